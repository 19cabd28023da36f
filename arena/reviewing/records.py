"""Reading a file of JSON Lines or CSV into records, each with its line number."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.support.errors import InputError

COLUMNS = ("player", "secret", "guesses")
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
    """The separator is the one under which the first row has the most of the needed columns."""
    lines = [line for line in text.split("\n", 100)[:100] if not _is_filler(line)]
    if not lines:
        return
    delimiter = max(",;\t", key=lambda each: len(set(COLUMNS) & set(_headings(lines[0], each))))
    headings = _headings(lines[0], delimiter)
    first = text.split("\n", 100).index(lines[0]) + 1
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


def _is_filler(line: str) -> bool:
    """Whether a line is empty, or is Excel's note of the separator."""
    return not line.strip(' ,;\t"') or line.lower().startswith("sep=")


def _headings(line: str, delimiter: str) -> list[str]:
    return [_heading(cell.strip().strip('"')) for cell in line.split(delimiter)]
