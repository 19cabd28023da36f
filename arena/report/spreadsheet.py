"""The summary as CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re

from arena.report import wording
from arena.report.leaderboard import Leaderboard, boards_of
from arena.report.sections import more_keys
from arena.store.records import Row
from arena.store.results import Results
from arena.support.text import printable

# What a spreadsheet would run as a formula, or turn into a number or a date.
_NOT_TEXT = re.compile(r"\s*[=+\-@].*|[\s.,$(]*\d[\d\s.,:/%)eE+-]*", re.S)


def as_text(text: str) -> str:
    """Return text with an apostrophe before it, if a spreadsheet would else convert or run it."""
    text = printable(text, keep="\n")
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def render(results: Results) -> str:
    longest = max(len(row.histogram) for row in results.rows)
    boards = boards_of(results)
    more = more_keys(boards)
    records = [
        _record(board, row, longest) | more[row.strategy, row.variant]
        for board in boards
        for row in board.rows
    ]
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(as_text, records[0]))
    for record in records:
        writer.writerow(
            as_text(cell) if isinstance(cell, str) else cell for cell in record.values()
        )
    return buffer.getvalue()


def _record(board: Leaderboard, row: Row, longest: int) -> dict[str, object]:
    histogram = row.histogram + [0] * (longest - len(row.histogram))
    return {
        **row.model_dump(exclude={"histogram", "error"}),
        **{
            name: json.dumps(table, ensure_ascii=False, default=str) if table else ""
            for name, table in (("params", row.params), ("dialect", row.dialect))
        },
        "notes": " ".join(row.notes),
        "coverage": wording.coverage(board.results, board.variant),
        "elo": board.ratings.get(row.strategy),
        **{
            f"error_{name}": row.error and getattr(row.error, name)
            for name in ("outcome", "message", "secret")
        },
        **{f"solved_in_{moves}": games for moves, games in enumerate(histogram, 1)},
    }
