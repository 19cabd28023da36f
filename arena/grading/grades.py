"""Each student's points."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from arena.analysis.anonymous import without_sample
from arena.grading.anchors import Anchors, anchors_of, is_anchor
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
        """The mean moves, or None if a game was lost: a mean of the easy ones would flatter."""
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
    """Return why the bot lost games, in words for its author."""
    if row.error is None:
        return f"It declines {row.variant}."
    never_played = row.error.outcome in ("load-error", "missing")
    return row.error.message if never_played else wording.failure(row, "It")


def check_matched(results: Results) -> None:
    """Refuse to grade while a student may be marked missing, or for older work, by mistake."""
    students = (bot.student for bot in results.record.bots.values() if bot.student)
    if doubts := [student.doubt for student in students if student.doubt]:
        more = f" There are {len(doubts) - 5:,} more like these." if len(doubts) > 5 else ""
        raise InputError(
            f"{' '.join(doubts[:5])}{more} So a student could get a wrong grade. Correct the "
            f"roster or the export, and run: arena run --resume --out {results.folder}. If the "
            "class is right as it stands, add --allow-unmatched."
        )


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
    """Return the run's tournament file, if it is still there and has another [grading]."""
    name, folder = results.record.request.tournament, results.folder
    with contextlib.suppress(InputError):
        if name and folder and results.record.grading:
            file = read_tournament(locate(name, folder))
            return file.label if file.scheme(folder) != scheme else None
    return None


def gradebook_of(
    results: Results, scheme: Scheme, jobs: int | None = None, sandbox: bool | None = None
) -> Gradebook:
    """Return the grades. All of it may reach students, so it says nothing of a hidden sample."""
    anchors, results = anchors_of(results, scheme, jobs, sandbox), without_sample(results)
    rows: dict[str, list[Row]] = {key: [] for key in _graded(results, scheme)}
    for row in results.rows:
        rows.get(row.strategy, []).append(row)
    grades = [_grade(results, some, scheme, anchors) for some in rows.values()]
    grades.sort(key=lambda grade: (grade.name.casefold(), grade.student.id, grade.strategy))
    return Gradebook(results, scheme, anchors, grades)


def _graded(results: Results, scheme: Scheme) -> list[str]:
    """Return all entrants but the anchors and the installed strategies, if any are left."""
    bots = results.record.bots
    found = [k for k in bots if bots[k].kind != "installed" and not is_anchor(results, k, scheme)]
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
