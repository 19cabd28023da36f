"""The mean number of moves when the codemaker plays perfectly too, by column generation.

The codemaker picks a class of secrets by chance, and the codebreaker a tree. A linear programme
solves that game for the trees known so far, and the search looks for a tree that does better
against its chances. Neither bound trusts the programme:

- Any chances hold the codebreaker to the least mean against them, which the search bounds below.
- Any mix of trees holds the codemaker to the mix's mean on its worst class. Each tree is played
  under a random symmetry of the rules, so that the secrets of a class are equally hard.
"""

from fractions import Fraction
from functools import partial

import highspy
import numpy as np
from numpy.typing import NDArray

from arena.game.games import Games
from arena.game.secret_classes import secret_classes
from arena.solver.objectives.weighted import Found, Search
from arena.solver.objectives.whole_numbers import Reals

_TOLERANCE = 1e-9


class Programme:
    """The game in which only the trees that were added may be played."""

    def __init__(self, search: Search) -> None:
        game = search.game
        # A position or a fixed opening has less symmetry than the rules, and none is assumed.
        is_whole = not game.history and not search.openings
        self._classes = secret_classes(game.rules) if is_whole else np.arange(len(game.candidates))
        self._sizes = np.bincount(self._classes)
        self._totals: list[Reals] = []  # for each tree, its moves in each class
        self.trees: list[Games] = []
        # The variables are each class's chance, and last the value.
        count = len(self._sizes)
        self._columns = np.arange(count + 1, dtype=np.int32)
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        for side in ("primal", "dual"):
            highs.setOptionValue(f"{side}_feasibility_tolerance", _TOLERANCE / 10)
        highs.addVars(count + 1, np.zeros(count + 1), np.full(count + 1, np.inf))
        highs.changeColCost(count, -1)
        highs.addRow(1, 1, count, self._columns[:-1], np.ones(count))

    def add(self, tree: Games) -> None:
        self.trees.append(tree)
        self._totals.append(np.bincount(self._classes, tree.moves).astype(float))
        row = np.append(self._totals[-1] / self._sizes, -1)
        self._highs.addRow(0, np.inf, len(row), self._columns, row)
        self._highs.run()

    def chances(self) -> Reals:
        """Return the codemaker's best chance for each candidate."""
        by_class = _shares(self._highs.getSolution().col_value[:-1])
        return np.asarray((by_class / self._sizes)[self._classes])

    def _mix(self) -> Reals:
        return _shares(np.abs(self._highs.getSolution().row_dual[1:]))

    def upper_bound(self) -> float:
        return float((self._mix() @ np.array(self._totals) / self._sizes).max())

    def holds_to(self, value: Fraction) -> bool:
        """Return whether a mix needs no more than `value` in any class, in exact arithmetic.

        The programme's own is rounded. It tells which trees to mix, and which classes are at
        `value`, and the shares are worked out again from that.
        """
        rough = self._mix()
        totals = np.array(self._totals, np.int64)[rough > 0].T
        is_tight = totals @ rough[rough > 0] / self._sizes > float(value) - _TOLERANCE
        excess = totals.astype(object) - value * self._sizes[:, None].astype(object)
        mix = _shares_that_cancel(excess[is_tight])
        return bool(sum(mix) > 0 and (mix >= 0).all() and (excess @ mix <= 0).all())

    def gains_from(self, tree: Games, chances: Reals) -> bool:
        """Return whether a tree does better against these chances than all that are known."""
        by_class = np.bincount(self._classes, chances) / self._sizes
        known = min((float(totals @ by_class) for totals in self._totals), default=np.inf)
        return bool(chances @ tree.moves < known - _TOLERANCE)


def _shares(values: object) -> Reals:
    shares = np.array(values, float)
    shares[shares < _TOLERANCE] = 0
    return np.asarray(shares / shares.sum())


def _shares_that_cancel(rows: NDArray[np.object_]) -> NDArray[np.object_]:
    """Fractions that add up to 1 and give 0 with each row, if there are such: Gauss and Jordan."""
    count = rows.shape[1]
    system = np.vstack(
        [np.full(count + 1, Fraction(1)), np.column_stack([rows, np.full(len(rows), Fraction(0))])]
    )
    pivots: dict[int, int] = {}  # by row, its column
    for column in range(count):
        if free := [r for r in range(len(system)) if system[r, column] and r not in pivots]:
            row = free[0]
            unit = system[row] / system[row, column]
            system -= np.outer(system[:, column], unit)
            system[row], pivots[row] = unit, column
    shares = np.full(count, Fraction(0))
    shares[list(pivots.values())] = system[list(pivots), -1]
    return shares


def game_value(search: Search) -> tuple[Found, Reals]:
    """Return the value with its best tree, and the chances that prove its lower bound."""
    programme = Programme(search)
    chances = best_chances = search.evenly()
    best = Found(None)
    while True:
        heading = f"at most {programme.upper_bound():.5f}, " if programme.trees else ""
        is_new = partial(programme.gains_from, chances=chances)
        # The first search goes on to its proof, so that there is a good lower bound from then on.
        found = search.least(chances, None, is_new if programme.trees else lambda _: False, heading)
        if found.tree is None:
            if best.tree is None:
                return found, chances
            break
        if (found.lower + _TOLERANCE * found.proven) >= best.lower:
            best, best_chances = found, chances
        if not is_new(found.tree):
            break
        programme.add(found.tree)
        if search.is_over or programme.upper_bound() < best.lower + _TOLERANCE:
            break
        chances = programme.chances()
    if best.fraction is not None and programme.holds_to(best.fraction):
        value = float(best.fraction)
        return Found(best.tree, value, value, value, True, best.fraction), best_chances
    upper = max(programme.upper_bound(), best.lower)
    return Found(best.tree, upper, best.lower, upper), best_chances
