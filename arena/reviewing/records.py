"""Reading a file of JSON Lines or CSV into records, each with its line number."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.support.errors import InputError

COLUMNS = ("player", "secret", "guesses")
_TITLE_ROWS = 20  # a title, or Excel's "sep=;", may stand above the headings
_NEEDED = "A game has player, secret and guesses."

Record = dict[str, Any]


def records_in(text: str, path: Path) -> Iterator[tuple[str, Record]]:
    """Yield each game's place, such as `line 3`, and its values by lower-case column."""
    start = text.lstrip()[:1]
    read = _json_list if start == "[" else _json_lines if start == "{" else _csv_rows
    for place, record in read(text, path):
        if not isinstance(record, dict):
            raise InputError(f"{path}: {place} is not a JSON object. {_NEEDED}")
        record = {_heading(key): value for key, value in record.items()}
        if missing := [column for column in COLUMNS if record.get(column) is None]:
            raise InputError(f'{path}: {place} has no "{missing[0]}". {_NEEDED}')
        yield place, record


def _heading(text: str) -> str:
    return text.strip().casefold()


def _json_lines(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield f"line {number}", _json(line, path, number)


def _json_list(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    for number, record in enumerate(_json(text, path, 1), start=1):
        yield f"item {number}", record


def _json(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line, cause = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "msg", error)
        raise InputError(f"{path}: line {line} is not JSON: {cause}.") from None


def _csv_rows(text: str, path: Path) -> Iterator[tuple[str, Record]]:
    """The headings are the first line that has the most needed columns, under any separator."""
    if not text.strip():
        return
    lines = text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]
    tries = [(n, each, _headings(line, each)) for n, line in enumerate(lines, 1) for each in ",;\t"]
    first, delimiter, headings = max(tries, key=lambda each: len(set(COLUMNS) & set(each[2])))
    for column in (*COLUMNS, "answers", "variant"):
        if headings.count(column) > 1:
            raise InputError(f'{path}: line {first} has two columns "{column}".')
        if column in COLUMNS and column not in headings:
            raise InputError(f'{path}: line {first} has no column "{column}". {_NEEDED}')
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            place = f"line {reader.line_num}"
            if reader.line_num <= first or not "".join(cells).strip():
                continue
            if "".join(cells[len(headings) :]).strip():
                raise InputError(
                    f"{path}: {place} has more cells than there are headings. Put spaces between "
                    "guesses, and quotes round a cell that holds a comma."
                )
            yield place, dict(zip(headings, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num} is not CSV: {error}.") from None


def _headings(line: str, delimiter: str) -> list[str]:
    return [_heading(cell.strip().strip('"')) for cell in line.split(delimiter)]
