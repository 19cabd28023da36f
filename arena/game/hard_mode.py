"""Wordle's hard mode: every guess must use the hints that earlier answers gave.

A `G` letter must stay in its place. A letter must occur at least as often as an answer marked it
`G` or `Y`. A `B` letter may be used again, and a `Y` may stay where it was.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Code, Indices, Turn
from arena.game.rules import Rules
from arena.support.text import quoted


def ignored_hint(turn: Turn, guess: Code) -> str | None:
    """Return what a turn demands of later guesses and this one fails to do, if anything."""
    marked = list(zip(turn.guess, turn.feedback, strict=True))
    for place, (letter, tile) in enumerate(marked):
        if tile == "G" and guess[place] != letter:
            return f"have {quoted(letter)} in place {place + 1}"
    for letter, copies in Counter(letter for letter, tile in marked if tile != "B").items():
        if guess.count(letter) < copies:
            return f"contain {quoted(letter)}" + (f" {copies} times" if copies > 1 else "")
    return None


def uses_hints(
    rules: Rules, guesses: Indices, earlier: Indices, keys: Indices
) -> NDArray[np.bool_]:
    """Return whether each guess uses the hints of the earlier guess and answer in its row.

    One earlier guess with one answer stands for all rows.
    """
    digits = rules.legal_guesses.table.digits
    later, before = digits[guesses].T, digits[earlier].T
    answers, rows = np.unique(keys, return_inverse=True)
    tiles = np.array([list(rules.rule.answer_of(key)) for key in answers.tolist()], "U1")
    tiles = tiles.reshape(-1, rules.length)[rows].T
    is_legal: NDArray[np.bool_] = ((later == before) | (tiles != "G")).all(axis=0)
    is_marked = tiles != "B"
    for letter in before:
        is_legal &= (later == letter).sum(axis=0) >= ((before == letter) & is_marked).sum(axis=0)
    return is_legal
