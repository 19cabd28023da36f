"""Entrants and their tokens. Only a token's hash is stored, so a lost link is replaced."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from arena.contest.folder import AnyRow, DataFolder
from arena.contest.schema import entrants
from arena.submissions.roster import Student
from arena.support import names
from arena.support.errors import InputError
from arena.support.text import printable, quoted

LONGEST_NAME = 100


class Invitation(NamedTuple):
    name: str
    token: str
    link: str


def hashed(token: str) -> str:
    """Return the form in which a token is stored. It has 192 random bits, so it needs no salt."""
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest()


def _invitation(folder: DataFolder, name: str) -> Invitation:
    token = secrets.token_hex(24)
    return Invitation(name, token, f"{folder.record.address}/join?token={token}")


def invite_organiser(folder: DataFolder) -> str:
    """Return a new link for the organiser. The one before stops working."""
    invitation = _invitation(folder, "")
    folder.set_state(organiser_hash=hashed(invitation.token))
    return invitation.link


def entrant_with(folder: DataFolder, token: str) -> AnyRow | None:
    with folder.reading() as db:
        return db.execute(select(entrants).where(entrants.c.token_hash == hashed(token))).first()


def all_entrants(folder: DataFolder) -> Sequence[AnyRow]:
    with folder.reading() as db:
        return db.execute(select(entrants).order_by(entrants.c.name)).all()


def invite(
    folder: DataFolder, named: Sequence[str], roster: Sequence[Student] = ()
) -> list[Invitation]:
    """Give a new link to each who is named, and to those of the roster who have none yet."""
    with folder.writing() as db:
        known = {names.fold(each.name): each for each in db.execute(select(entrants))}
        wanted = {names.fold(name): (name, "") for name in map(_checked, named)}
        ids = {each.roster_id for each in known.values()} - {""}
        uses = Counter(names.fold(student.name) for student in roster)
        for student in (each for each in roster if each.id not in ids):
            name = _checked(student.name)
            other = known.get(names.fold(name))
            if uses[names.fold(name)] > 1 or (other and other.roster_id and student.id):
                name += f" ({_checked(student.id or min(student.logins, default='?'))})"
            if names.fold(name) not in known:
                wanted[names.fold(name)] = name, student.id
        return [_store(folder, db, *each, known.get(key)) for key, each in wanted.items()]


def _store(
    folder: DataFolder, db: Connection, name: str, roster_id: str, known: AnyRow | None
) -> Invitation:
    invitation = _invitation(folder, known.name if known else name)
    change = entrants.insert().values(name=name, roster_id=roster_id)
    replacement = entrants.update().where(entrants.c.id == (known and known.id))
    db.execute(replacement if known else change, {"token_hash": hashed(invitation.token)})
    return invitation


def _checked(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME or printable(name) != name:
        raise InputError(
            f"{quoted(typed)} can't be a name: it takes 1 to {LONGEST_NAME} visible characters."
        )
    return name
