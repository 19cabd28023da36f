"""The submissions, and each change of their state: queued, running, judged or withdrawn."""

import json
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, select

from arena.contest.folder import AnyRow, DataFolder
from arena.contest.schema import entrants, submissions, verdicts
from arena.store.records import Row, as_json

MOST_FAULTS = 3
UNFINISHED = submissions.c.state.in_(["queued", "running"])
RUNNING = submissions.c.state == "running"
_NO_FIGURES = dict.fromkeys(("solved", "mean", "score"))


class Figures(NamedTuple):
    """What ranks a bot. The columns of the same names in schema.py explain them."""

    solved: float
    mean: float | None
    score: float | None


class Verdict(NamedTuple):
    figures: Figures
    rows: list[Row]  # as their entrant may see them
    games: Mapping[str, str]  # by variant, the HTML that tells of its games


def merit(submission: AnyRow) -> tuple[float, float, float]:
    """Return the key by which an entrant's judged submissions are ordered. Less is better."""
    return -submission.solved, -(submission.score or 0), submission.mean or 0


def with_entrants(*conditions: ColumnElement[bool]) -> Select[Any]:
    """Return a query for submissions, each with its entrant's `name` and `roster_id`."""
    query = select(submissions, entrants.c.name, entrants.c.roster_id).where(*conditions)
    return query.join_from(submissions, entrants, entrants.c.id == submissions.c.entrant)


def listed(
    folder: DataFolder, *conditions: ColumnElement[bool], most: int | None = None
) -> Sequence[AnyRow]:
    """Return these submissions, the newest first."""
    query = with_entrants(*conditions).order_by(submissions.c.id.desc()).limit(most)
    with folder.reading() as db:
        return db.execute(query).all()


def verdict_of(folder: DataFolder, submission: AnyRow) -> tuple[list[Row], dict[str, str]]:
    """Return a submission's rows and HTML. Both are empty unless it is judged."""
    with folder.reading() as db:
        found = db.execute(select(verdicts).where(verdicts.c.submission == submission.id)).first()
    if found is None or submission.state != "judged":
        return [], {}
    return list(map(Row.model_validate, json.loads(found.summary))), json.loads(found.games)


def add(db: Connection, entrant: int, file: str, received: float) -> int:
    new = submissions.insert().values(entrant=entrant, file=file, received=received, state="queued")
    number: int = db.execute(new).lastrowid
    update_entrants(db, [entrant])
    return number


def take(folder: DataFolder, judge: int) -> AnyRow | None:
    """Lease the next submission. Entrants take turns, and each has one judge at most."""
    busy = select(submissions.c.entrant).where(RUNNING)
    waiting = with_entrants(submissions.c.state == "queued", entrants.c.id.not_in(busy))
    first = waiting.order_by(entrants.c.served, submissions.c.id).limit(1)
    with folder.reading() as db:
        if db.execute(first).first() is None:
            return None  # an idle judge takes no lock
    with folder.writing() as db:
        if (found := db.execute(first).first()) is None:
            return None
        it = submissions.c.id == found.id
        _change(db, it, state="running", judge=judge, lease=secrets.token_hex(4))
        entrant = entrants.update().where(entrants.c.id == found.entrant)
        db.execute(entrant.values(served=time.time()))
        return db.execute(with_entrants(it)).one()


def finish(folder: DataFolder, taken: AnyRow, verdict: Verdict) -> None:
    """Store a verdict, unless the lease has ended: the submission was withdrawn or queued again."""
    leased = RUNNING & (submissions.c.id == taken.id) & (submissions.c.lease == taken.lease)
    with folder.writing() as db:
        if _change(db, leased, state="judged", fault=None, **verdict.figures._asdict()):
            db.execute(verdicts.delete().where(verdicts.c.submission == taken.id))
            shown = {"summary": as_json(verdict.rows), "games": json.dumps(verdict.games)}
            db.execute(verdicts.insert().values(submission=taken.id, **shown))


def release(folder: DataFolder, judge: int | None = None, fault: str | None = None) -> None:
    """End one judge's lease, or all. A `fault` counts against the submission that it held."""
    held = RUNNING if judge is None else RUNNING & (submissions.c.judge == judge)
    with folder.writing() as db:
        if fault:
            _change(db, held, faults=submissions.c.faults + 1, fault=fault)
            hopeless = held & (submissions.c.faults >= MOST_FAULTS)
            _change(db, hopeless, state="withdrawn", set_aside=True)
        _change(db, held, state="queued")


def withdraw(folder: DataFolder, number: int) -> None:
    with folder.writing() as db:
        _change(db, submissions.c.id == number, state="withdrawn", **_NO_FIGURES)


def judge_again(db: Connection, which: ColumnElement[bool]) -> int:
    """Queue these submissions again, and return how many they are."""
    return _change(db, which, state="queued", faults=0, set_aside=False, **_NO_FIGURES)


def _change(db: Connection, which: ColumnElement[bool], **values: object) -> int:
    owners = db.scalars(select(submissions.c.entrant).where(which)).all()
    db.execute(submissions.update().where(which).values(**values))
    update_entrants(db, set(owners))
    return len(owners)


def update_entrants(db: Connection, numbers: Iterable[int]) -> None:
    """Note each one's best submission and their count, for the standings."""
    for number in numbers:
        query = select(submissions).where(submissions.c.entrant == number)
        own = [row for row in db.execute(query) if row.state != "withdrawn"]
        judged = sorted((merit(row), row.id) for row in own if row.state == "judged")
        figures = {"best": judged[0][1] if judged else None, "submissions": len(own)}
        db.execute(entrants.update().where(entrants.c.id == number).values(**figures))
