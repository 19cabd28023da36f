"""`grades.csv` and `similar.csv` for Excel: with a byte-order mark, and text kept text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from arena.grading.grades import Grade
from arena.grading.similarity import Pair
from arena.report.spreadsheet import as_text

_COLUMNS = ("name", "id", "late", "file", "status", "solved", "mean", "worst", "score", "notes")
# A spreadsheet keeps such an id as it is, and a gradebook would not know it with an apostrophe.
_SAFE_NUMBER = re.compile(r"[1-9][0-9]{0,10}")


def grades_csv(grades: Iterable[Grade]) -> bytes:
    return _csv(_COLUMNS, map(_row, grades))


def _row(grade: Grade) -> list[object]:
    number = grade.student.id
    return [
        as_text(grade.name),
        number if _SAFE_NUMBER.fullmatch(number) else as_text(number),
        "true" if grade.student.late else "false",
        as_text(grade.file or ""),
        grade.status,
        _share(grade.solved, 6),
        grade.mean and round(grade.mean, 6),
        grade.worst,
        f"{grade.score:.2f}",
        as_text(" ".join(grade.failures + grade.notes)),
    ]


def similar_csv(pairs: Iterable[Pair], names: Mapping[str, str]) -> bytes:
    shown = {key: as_text(name) for key, name in names.items()}
    rows = ([shown[a], shown[b], *(_share(each, 4) for each in shares)] for a, b, *shares in pairs)
    return _csv(Pair._fields, rows)


def _share(share: float | None, digits: int) -> str:
    """Format a share. Anything less than the whole stays below 1."""
    if share is None:
        return ""
    rounded = share if share >= 1 else min(share, 1 - 10**-digits)
    return f"{rounded:.{digits}f}".rstrip("0").rstrip(".")


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([headings, *rows])
    return buffer.getvalue().encode("utf-8-sig")
