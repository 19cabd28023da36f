"""The least mean cost, when each secret has a chance and each length of game a cost."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.state import Game
from arena.kernels.jit import loading_seconds
from arena.solver import schedule
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.costs import Costs
from arena.solver.objectives.whole_numbers import Reals, as_whole
from arena.support.errors import InputError

_MOST_COST = IMPOSSIBLE // 2
_USUAL_MOST_MOVES = 32  # twice that still fits, and past it the search says that it can't


class Found(NamedTuple):
    """A tree with its figure. The figure that was sought is from `lower` to `upper`.

    With no tree, `proven` says whether none can exist.
    """

    tree: Games | None
    figure: float = 0
    lower: float = 0
    upper: float = 0
    proven: bool = False
    fraction: Fraction | None = None  # the mean number of moves, where it is proven


@dataclass
class Search:
    """Searches of one position that share a deadline, which is a `time.monotonic()`."""

    game: Game
    openings: tuple[Code, ...] = ()
    depth: int | None = None
    deadline: float = np.inf
    jobs: int = 1
    memory_mb: int = 1024
    show: Callable[[str], None] = lambda text: None
    state: Path | None = None  # where a search that stops is saved
    resume: bool = False
    interrupted: bool = False

    @property
    def is_over(self) -> bool:
        return self.interrupted or time.monotonic() >= self.deadline

    def evenly(self) -> Reals:
        return np.full(len(self.game.candidates), 1 / len(self.game.candidates))

    def least(
        self,
        chances: Reals,
        by_length: Reals | None = None,
        good_enough: Callable[[Games], bool] = lambda tree: False,
        heading: str = "",
    ) -> Found:
        """Find the tree of least mean cost. `chances` has a chance for each candidate.

        `by_length` is the cost of a game of 1, 2... moves. It never falls, and its last holds for
        all longer games. Without it, a game costs its moves.
        """
        rules, size = self.game.rules, len(chances)
        if by_length is None:
            prices, unit, is_exact = np.ones(1, np.int64), 1.0, True
            highest_cost = max(_USUAL_MOST_MOVES, min(self.depth or 0, size))
        else:
            paid, unit, is_exact = as_whole(by_length, _MOST_COST // size)
            prices, highest_cost = np.append(np.diff(paid, prepend=0), 0), max(int(paid[-1]), 1)
        whole = as_whole(
            chances, max(int(_MOST_COST / highest_cost / (chances / chances.max()).sum()), 1)
        )
        weights = np.zeros(rules.guess_count, np.int64)
        weights[rules.winning_guesses[self.game.candidates.indices]] = whole.numbers
        is_plain = by_length is None and (whole.numbers == 1).all()
        loaded = loading_seconds()
        result = schedule.solve(
            self.game,
            depth=self.depth,
            seconds=0 if self.is_over else self.deadline - time.monotonic(),
            jobs=self.jobs,
            memory_mb=self.memory_mb,
            state=self.state,
            resume=self.resume,
            progress=lambda so_far: self.show(heading + so_far.stage),
            openings=self.openings,
            costs=None if is_plain else Costs(weights, prices, 0),
            good_enough=good_enough,
        )
        self.deadline += loading_seconds() - loaded  # compiling is off the clock
        self.interrupted |= result.interrupted
        if result.lower_bound is None and self.depth is None:
            raise InputError("These rules need longer games than the solver can weigh.")
        if result.tree is None or result.lower_bound is None:
            return Found(None, proven=result.proven)
        moves = result.tree.moves
        cost = float(
            chances @ (moves if by_length is None else by_length.take(moves - 1, mode="clip"))
        )
        if not (result.proven and is_exact and whole.is_exact):
            return Found(result.tree, cost, min(result.lower_bound * unit * whole.unit, cost), cost)
        mean = Fraction(result.lower_bound, int(whole.numbers.sum()))
        return Found(result.tree, cost, cost, cost, True, mean if by_length is None else None)
