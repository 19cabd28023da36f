"""Positions that are solved already: those in the books, and the large ones of earlier searches."""

import contextlib
import json
import sqlite3
from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from arena.coach.shapes import PositionShape, shape_of
from arena.game import books
from arena.game.positions import Position, decisions
from arena.game.rules import Rules
from arena.kernels.cache import cache_folder

# A smaller position is solved about as quickly as its shape is found.
LARGE = 48
# With more codes than this, finding a shape would take time from a search that is short of it.
_MOST_CODES = 20_000
_TABLE = "CREATE TABLE IF NOT EXISTS best (rules, shape, total, guess, PRIMARY KEY (rules, shape))"


class Best(NamedTuple):
    """A position's least total, and a guess that reaches it."""

    total: int
    guess: int


class Library:
    """Keeps positions by their shape, so that one stands for all its symmetric copies."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._identity = json.dumps(rules.identity())
        self._from_books: dict[bytes, tuple[int, bytes]] = {}

    @cached_property
    def _book_positions(self) -> dict[int, list[tuple[Position, Best]]]:
        """The books' positions whose shape is yet to be found, by their number of candidates.

        A book's guess is a best one in each, since every subtree of a best tree is a best tree.
        """
        rules, by_size = self._rules, defaultdict(list)
        trees = [books.book(rules), *books.other_openings(rules)] if books.has_book(rules) else []
        for number, tree in enumerate(trees):
            # Only the first tree's opening is a best one.
            for each in decisions(rules, tree, LARGE)[1 if number else 0 :]:
                if self._is_worth_keeping(each.position):
                    by_size[each.size].append((each.position, Best(each.total, each.guess)))
        return by_size

    def _is_worth_keeping(self, position: Position) -> bool:
        size = len(position.secrets)
        codes = self._rules.guess_count if self._rules.history_matters else size
        # The books have every position after an opening, and its loss needs them all.
        return (size >= LARGE or len(position.played) == 1) and codes <= _MOST_CODES

    def find(self, position: Position) -> Best | None:
        if not self._is_worth_keeping(position):
            return None
        for in_book, best in self._book_positions.pop(len(position.secrets), []):
            shape = shape_of(self._rules, in_book)
            entry = best.total, self._in_standard_form(shape, best.guess)
            self._from_books.setdefault(shape.key, entry)
        shape = shape_of(self._rules, position)
        found = self._from_books.get(shape.key) or _execute(
            "SELECT total, guess FROM best WHERE rules = ? AND shape = ?", self._identity, shape.key
        )
        if found is None:
            return None
        guess = shape.from_standard(np.frombuffer(found[1], np.uint8)[None])
        return Best(found[0], self._rules.legal_guesses.table.find_digits(guess).item())

    def keep(self, position: Position, best: Best) -> None:
        if not self._is_worth_keeping(position):
            return
        shape = shape_of(self._rules, position)
        row = self._identity, shape.key, best.total, self._in_standard_form(shape, best.guess)
        _execute("INSERT OR IGNORE INTO best VALUES (?, ?, ?, ?)", *row)

    def _in_standard_form(self, shape: PositionShape, guess: int) -> bytes:
        return shape.to_standard(self._rules.legal_guesses.table.digits[guess]).tobytes()


def _execute(statement: str, *values: object) -> Any:
    """Return the first row, if any. A cache that is damaged, full or busy only costs time."""
    path = cache_folder() / "positions.sqlite"
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=0.2)) as cache, cache:
            cache.execute("PRAGMA synchronous = OFF")
            cache.execute(_TABLE)
            return cache.execute(statement, values).fetchone()
    except sqlite3.Error:
        return None
