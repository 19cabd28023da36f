"""Each student's points."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from arena.grading.anchors import Anchors, anchors_of, entrant_named
from arena.report import wording
from arena.store.records import Row, Scheme, StudentRecord
from arena.store.results import Results
from arena.support.errors import InputError
from arena.tournament.file import locate, read_tournament


@dataclass(frozen=True)
class Mark:
    """The points on one variant. One that the bot declines earns none."""

    row: Row
    for_solving: float
    for_quality: float

    @property
    def solved(self) -> float:
        return self.row.solved / (self.row.games or 1)


@dataclass(frozen=True)
class Grade:
    strategy: str
    name: str
    student: StudentRecord
    file: str | None
    marks: list[Mark]
    factor: float  # for lateness
    notes: list[str]

    @property
    def status(self) -> str:
        statuses = {mark.row.status for mark in self.marks}
        if not self.student.handed_in:
            return "missing"
        return statuses.pop() if len(statuses) == 1 else "failed"

    @property
    def solved(self) -> float:
        return fmean(mark.solved for mark in self.marks)

    @property
    def mean(self) -> float | None:
        """None unless every game was solved: a mean over the easy ones would flatter a bot."""
        return fmean(mark.row.mean or 0 for mark in self.marks) if self.status == "ok" else None

    @property
    def worst(self) -> int | None:
        return max(mark.row.worst or 0 for mark in self.marks) if self.status == "ok" else None

    @property
    def score(self) -> float:
        return round(self.factor * fmean(m.for_solving + m.for_quality for m in self.marks), 2)

    @property
    def failures(self) -> list[str]:
        """Why it lost games, in sentences."""
        found = [failure_of(mark.row) for mark in self.marks if mark.row.status != "ok"]
        return list(dict.fromkeys(found))


def failure_of(row: Row) -> str:
    """For the author of the bot."""
    if row.error is None:
        return f"It declines {row.variant}."
    return row.error.message if row.error.outcome == "load-error" else wording.failure(row, "It")


@dataclass(frozen=True)
class Gradebook:
    results: Results
    scheme: Scheme
    anchors: dict[str, Anchors]  # by variant
    grades: list[Grade]  # by name

    @property
    def most(self) -> float:
        return self.scheme.solved + self.scheme.quality


def changed_table(results: Results, scheme: Scheme) -> str | None:
    """The run's tournament file, if it is still there and its [grading] is not this one."""
    name, folder = results.record.request.tournament, results.folder
    with contextlib.suppress(InputError):
        if name and folder and results.record.grading:
            file = read_tournament(locate(name, folder))
            return file.label if file.scheme(folder) != scheme else None
    return None


def gradebook_of(
    results: Results, scheme: Scheme, jobs: int | None = None, sandbox: bool | None = None
) -> Gradebook:
    anchors = anchors_of(results, scheme, jobs, sandbox)
    rows: dict[str, list[Row]] = {key: [] for key in _graded(results, scheme)}
    for row in results.rows:
        rows.get(row.strategy, []).append(row)
    grades = [_grade(results, some, scheme, anchors) for some in rows.values()]
    grades.sort(key=lambda grade: (grade.name.casefold(), grade.student.id, grade.strategy))
    return Gradebook(results, scheme, anchors, grades)


def _graded(results: Results, scheme: Scheme) -> list[str]:
    """All but the yardsticks: the anchors and the installed strategies, unless they are all."""
    bots = results.record.bots
    anchors = [entrant_named(results, anchor) for anchor in (scheme.zero_at, scheme.full_at)]
    found = [key for key, bot in bots.items() if bot.kind != "installed" and key not in anchors]
    return found or list(bots)


def _grade(
    results: Results, rows: list[Row], scheme: Scheme, anchors: Mapping[str, Anchors]
) -> Grade:
    def mark(row: Row) -> Mark:
        if row.status != "ok":
            # One failure in thousands must not be rounded away.
            most = max(scheme.solved - 0.01, 0)
            return Mark(row, min(scheme.solved * row.solved / (row.games or 1), most), 0)
        quality = anchors[row.variant].share(row.total / row.solved) if anchors else 0
        return Mark(row, scheme.solved, scheme.quality * quality)

    key = rows[0].strategy
    student = results.record.bots[key].student or StudentRecord()
    source, notes = results.remarks.get(key, (None, []))
    if any(row.status == "ok" and row.rank is None for row in rows):
        notes = ["It is not certified, and no sandbox kept the secrets from it.", *notes]
    factor = scheme.late if student.late else 1
    return Grade(key, rows[0].name, student, source, list(map(mark, rows)), factor, notes)
