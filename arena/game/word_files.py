"""The entries of a word file: one a line, a table's first column, a running list, or JSON."""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.support.errors import InputError

# The first cell of a row, quoted or not, without hunspell's /FLAGS or a comment.
_FIRST_CELL = re.compile(r'\s*(?:"([^"]*)"\s*(?=[,;\t|#]|$)|([^,;\t|#/]*))')
_BETWEEN_WORDS = re.compile(r"""[\s,;|"\[\]]+""")
_DELIMITERS = ",;\t|"
_HEADINGS = {"word", "words", "слово", "слова", "term", "lemma", "entry", "text", "name"}
_MOST_TITLE_LINES = 5
_STARTS_AS_JSON = re.compile(r'\s*[\[{][\s\[{]*"')
# In JSON, or in a program's source: const WORDS = ["bird", 'cake'];
_ARRAY = re.compile(r"""(?:[^\[\n]*=)?\s*\[(\s*["'][^\[\]]*)\][\s;]*""")
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")


class Entries(NamedTuple):
    """All that a file holds, so that a word which is not read can at least be counted."""

    words: list[str]
    headings: Sequence[str] = ()  # the first cells of the lines above the words
    beside: Sequence[str] = ()  # the words in a table's other columns


class _Line(NamedTuple):
    first: str
    rest: str

    @property
    def has_more_cells(self) -> bool:
        return self.rest.startswith(tuple(_DELIMITERS)) and bool(self.rest.strip(f"{_DELIMITERS} "))

    @property
    def has_numbers(self) -> bool:
        return bool(re.search(r"(?<!\w )\b\d", self.rest))

    @property
    def is_heading(self) -> bool:
        """A heading such as "word" is also a word, so it takes another heading beside it."""
        named = re.search(r"[^\W\d]", self.rest.partition("#")[0])
        return self.first.lower() in _HEADINGS and self.has_more_cells and bool(named)


def entries_of(text: str, path: Path) -> Entries:
    """Return the entries in a file's text, in whichever layout they are."""
    text = unicodedata.normalize("NFC", _ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text))
    if array := _ARRAY.fullmatch(text.strip()):
        return Entries([word for line in array[1].split("\n") for word in _words(line)])
    if _STARTS_AS_JSON.match(text):
        return Entries(_words_of_json(text, path))
    return _entries_of_lines(text, path)


def _words_of_json(text: str, path: Path) -> list[str]:
    """Return the one array of words in an object, or the keys of an object of counts."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this starts as JSON, but is damaged: {error}.") from None
    values = list(found.values()) if isinstance(found, dict) else [None]
    arrays = [value for value in values if isinstance(value, list)]
    if all(isinstance(value, int | float) for value in values):
        return list(found)
    if len(arrays) == 1 and all(isinstance(word, str) for word in arrays[0]):
        return arrays[0]
    raise InputError(f'{path}: which are the words? Save them as one array: ["bird", "cake"].')


def _entries_of_lines(text: str, path: Path) -> Entries:
    rows = []
    for line in text.split("\n"):
        if line.isalpha():
            rows.append(_Line(line, ""))
            continue
        cell = _FIRST_CELL.match(line)
        assert cell, "the pattern matches the empty string"
        if (entry := (cell[1] or cell[2] or "").strip()) and not line.lower().startswith("sep="):
            rows.append(_Line(entry, line[cell.end() :]))
    heading, firsts = _heading_lines(rows), [row.first for row in rows]
    if any(_BETWEEN_WORDS.search(first + rest) for first, rest in rows):
        lines = [_words(row.first + row.rest) for row in rows]
        # A running list may well start with "name" or "text".
        if _is_running_list(lines) and (not heading or len(lines[0]) > 2):
            return Entries([word for line in lines for word in line])
        if not heading and rows[0].has_more_cells and "word" in map(str.lower, lines[0][1:]):
            raise InputError(
                f'{path}: only the first column is read. Move the column "word" there.'
            )
    others = () if heading else (_words(row.rest) for row in rows if row.has_more_cells)
    beside = [word for line in others for word in line if word.isalpha()]
    return Entries(firsts[heading:], firsts[:heading], beside)


def _words(line: str) -> list[str]:
    cells = _BETWEEN_WORDS.split(line.partition("#")[0])
    return [word for cell in cells if (word := cell.strip("'"))]


def _heading_lines(rows: list[_Line]) -> int:
    """Return how many rows are hunspell's count, or a table's headings and any title above them."""
    for at, row in enumerate(rows[: _MOST_TITLE_LINES + 1]):
        if row.is_heading:
            return at + 1
        # Above the headings, a row of cells is a heading too only if numbers follow them.
        if row.has_more_cells and (row.has_numbers or not rows[-1].has_numbers):
            break
    if not rows:
        return 0
    first, *others = (row.first.lower() for row in rows[:50])
    if first not in _HEADINGS or rows[0].has_more_cells:
        return int(first.isdigit())
    # Alone on its line, it is a title if it stands before a sorted list where it doesn't belong.
    return int(len(others) > 2 and others == sorted(others) and first > others[0])


def _is_running_list(lines: list[list[str]]) -> bool:
    """Return whether the later words of a line are entries, and not labels of the first.

    They are if there is one line, or if all words have one length and they seldom recur.
    """
    lines = list(filter(None, lines))
    later = [word for line in lines for word in line[1:]]
    if not later or not all(word[0].isalpha() for word in later):
        return False
    if len(lines) == 1:
        return True
    one_length = len({len(word) for line in lines for word in line if word.isalpha()}) == 1
    return one_length and len({word for line in lines for word in line}) > 0.9 * (
        len(lines) + len(later)
    )
