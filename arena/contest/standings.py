"""The standings: each entrant's best submission, or the last round in which all those played."""

import bisect
import hashlib
import json
import time
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from arena.contest.conditions import Contest
from arena.contest.folder import AnyRow, DataFolder
from arena.contest.queue import merit
from arena.contest.schema import entrants, rounds, state, submissions
from arena.contest.times import local


class Line(NamedTuple):
    """One line of the standings."""

    name: str
    house: bool
    mean: float | None = None
    score: float | None = None  # its share of the points in the round robin
    submissions: int = 0
    rank: int | None = None


class Standings(NamedTuple):
    lines: list[Line]  # the best first
    is_final: bool
    is_closed: bool  # the deadline has passed


def bests(folder: DataFolder) -> Sequence[AnyRow]:
    """Return each entrant who has handed in. `id` is that of their best submission, if any."""
    own = entrants.c["name", "roster_id", "submissions"]
    query = select(*own, *submissions.c["id", "lease", "file", "solved", "mean"]).outerjoin_from(
        entrants, submissions, submissions.c.id == entrants.c.best
    )
    with folder.reading() as db:
        return db.execute(query.where(entrants.c.submissions > 0).order_by(entrants.c.id)).all()


def field_digest(field: Sequence[AnyRow], *conditions: object) -> str:
    """Return what tells whether a stored round still stands."""
    played = [(each.id, each.lease) for each in field if each.id]
    return hashlib.sha256(repr([played, conditions]).encode()).hexdigest()


def is_closed(now: AnyRow) -> bool:
    """Return whether the deadline in this row of the contest's state has passed."""
    return now.deadline is not None and time.time() > now.deadline


def standings(folder: DataFolder, contest: Contest) -> Standings:
    field = bests(folder)
    with folder.reading() as db:
        now = db.execute(select(state)).one()
        stored = {each.name: each for each in db.execute(select(rounds))}
    final = stored["final"].field
    is_final = is_closed(now) and final == field_digest(field, now.final_secret, now.conditions)
    shown = "final" if is_final else "duels" if contest.by_duels else "house"
    played = [Line(*each) for each in json.loads(stored[shown].standings)]
    figures = {line.name: (line.mean, line.score) for line in played if not line.house}
    lines = [line for line in played if line.house]
    for each in field:
        mean, score = each.mean, None
        if each.id and (is_final or contest.by_duels):
            mean, score = figures.get(each.name, (mean, score))
        lines.append(Line(each.name, False, mean, score, each.submissions))
    return Standings(_ranked(lines, contest.by_duels), is_final, is_closed(now))


def _ranked(lines: Sequence[Line], by_duels: bool) -> list[Line]:
    """Order the lines. Ties share a rank, and a line without the deciding figure has none."""
    costs = [(line.score and -line.score) if by_duels else line.mean for line in lines]
    known = sorted(cost for cost in costs if cost is not None)
    ranks = [None if cost is None else bisect.bisect_left(known, cost) + 1 for cost in costs]
    ranked = [Line(*line[:-1], rank) for line, rank in zip(lines, ranks, strict=True)]
    return sorted(ranked, key=lambda line: (line.rank or len(lines) + 1, line.name))


def progress(folder: DataFolder, names: Sequence[str]) -> dict[str, list[tuple[datetime, float]]]:
    """Return when each of these entrants bettered their submissions, and the mean from then on."""
    query = select(entrants.c.name, *submissions.c["received", "solved", "mean", "score"])
    query = query.join_from(entrants, submissions, entrants.c.id == submissions.c.entrant)
    query = query.where(entrants.c.name.in_(names), submissions.c.mean.is_not(None))
    steps: dict[str, list[AnyRow]] = {name: [] for name in names}
    with folder.reading() as db:
        for each in db.execute(query.order_by(submissions.c.received)).all():
            # MariaDB's comparison of names ignores accents, so it may find others too.
            own = steps.get(each.name)
            if own is not None and (not own or merit(each) < merit(own[-1])):
                own.append(each)
    return {name: [(local(s.received), s.mean) for s in own] for name, own in steps.items()}
