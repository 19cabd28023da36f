"""Loads the kernels late, so that a bot that needs none doesn't pay for numba."""

import importlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.game.builtin_rules import BullsCows
from arena.game.rules import Rules

if TYPE_CHECKING:
    from arena.kernels.board import Board

# The runner sets this in a worker that has not loaded them, to move the bot to one that has.
on_first_use: Callable[[], None] | None = None


def kernels() -> Any:
    """Return the module that binds the kernels. Importing it loads numba."""
    if on_first_use:
        on_first_use()
    return _imported()


@cache
def _imported() -> Any:
    return importlib.import_module("arena.kernels.boards")


def board(rules: Rules) -> "Board":
    """Return the kernels, set up for these rules."""
    found: Board = kernels().board_of(rules)
    return found


def warm(rules: Rules | None = None) -> None:
    """Compile or load the kernels for these rules now, so that no bot's clock pays for it.

    Without rules, those for bulls and cows.
    """
    _warm("bulls-cows" if rules is None or isinstance(rules.rule, BullsCows) else "common")


@cache
def _warm(feedback: str) -> None:
    """Call every kernel once, on tiny rules."""
    small = board(Rules(2, "123", feedback=feedback))
    candidates = small.rules.secrets.indices
    guesses = small.classes(small.symmetries(candidates, []))
    if small.most_for_cheapest:
        small.cheapest(candidates, [guesses], np.empty(0))
    list(small.partitions(candidates, [small.batch(np.zeros(1, np.int32))], True, False))
    small.separating_candidate(candidates)
    small.answers(candidates, 0)
    small.answer_table()
    sizes = np.ones((3, 3), np.int64)
    for layout in (sizes.T, sizes[::2]):  # the second stands for all others
        kernels().sum_by_size(np.zeros(4), layout)
