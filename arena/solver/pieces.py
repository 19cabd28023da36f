"""Searching several positions as one: the parts of a guess, or the best of several guesses."""

import math

from arena.game.positions import Position
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.engine import Engine, Tick
from arena.solver.search import WORTH_SHARING
from arena.solver.stages import StagedSearch
from arena.solver.table import EXACT, NO_GUESS, Known


class Pieces(StagedSearch):
    """Positions that are separate games, so that their totals add up.

    What is known of them is kept here as well as in the table, which forgets small sets first.
    """

    def __init__(self, engine: Engine, positions: list[Position], depth: int) -> None:
        super().__init__()
        self._engine = engine
        self._positions = sorted(positions, key=lambda position: len(position.secrets))
        self._depth = depth
        self._known = [Known(0, IMPOSSIBLE, NO_GUESS, 0, 0)] * len(positions)
        self._step = 1 / 4  # the share of the gap by which a lower bound is raised at a time

    def _learn(self, at: int, new: Known) -> None:
        old = self._known[at]
        best = new if new.upper < old.upper else old
        self._known[at] = best._replace(lower=max(old.lower, new.lower), width=new.width)

    def _is_open(self, at: int) -> bool:
        return self._known[at].lower < self._known[at].upper

    def each(self) -> list[Known]:
        for at, position in enumerate(self._positions):
            if self._is_open(at):
                self._learn(at, self._engine.search(position, self._depth))
        return self._known

    @property
    def lower(self) -> int:
        return min(sum(known.lower for known in self.each()), IMPOSSIBLE)

    @property
    def upper(self) -> int:
        return min(sum(known.upper for known in self.each()), IMPOSSIBLE)

    @property
    def widest(self) -> int:
        return max((known.width for known in self._known), default=0)

    def search_at(self, width: int, deadline: float, tick: Tick, spare: int = 0) -> bool:
        """With moves to `spare`, prove only that no tree saves more than so many on `upper`.

        The last few moves of a proof are the most expensive, and more so in a large piece. So the
        large pieces get most of the spare moves.
        """
        unsolved = list(filter(self._is_open, range(len(self._positions))))
        # A guess can leave hundreds of small parts, and starting threads for each would cost more.
        small = [at for at in unsolved if len(self._positions[at].secrets) < WORTH_SHARING]
        if small:
            positions = [self._positions[at] for at in small]
            done = self._engine.search_each(positions, self._depth, width, deadline, tick)
            for each, known in done.items():
                self._learn(small[each], known)
            if len(done) < len(small):
                return False
        weights = {at: len(self._positions[at].secrets) ** 2 for at in unsolved[len(small) :]}
        for at, weight in weights.items():
            if any(known.lower >= IMPOSSIBLE for known in self._known):
                break
            share = spare * weight // sum(weights.values())
            cutoff = self._known[at].upper - share if share else IMPOSSIBLE
            if cutoff > self._known[at].lower and not self._search(
                at, cutoff, width, deadline, tick
            ):
                return False
        return True

    def raise_bound(self, deadline: float, tick: Tick) -> None:
        """Run exact searches with low cutoffs: each that fails proves its cutoff."""
        before = self.lower
        while True:
            cutoffs = {
                at: known.lower + math.ceil((known.upper - known.lower) * self._step)
                for at, known in enumerate(self.each())
                if known.lower < known.upper < IMPOSSIBLE
            }
            searched = (self._search(*each, EXACT, deadline, tick) for each in cutoffs.items())
            if not cutoffs or not all(searched):
                break
        if self.lower == before:
            self._step = max(self._step / 4, 1 / IMPOSSIBLE)

    def _search(self, at: int, cutoff: int, width: int, deadline: float, tick: Tick) -> bool:
        position = self._positions[at]
        known = self._engine.search_together(position, self._depth, cutoff, width, deadline, tick)
        if known:
            self._learn(at, known)
        return known is not None


class Alternatives(StagedSearch):
    """Several sets of pieces, of which only the best has to be solved. The others are refuted."""

    def __init__(self, choices: list[Pieces]) -> None:
        super().__init__()
        self.choices = choices

    @property
    def lower(self) -> int:
        return min(choice.lower for choice in self.choices)

    @property
    def upper(self) -> int:
        return min(choice.upper for choice in self.choices)

    @property
    def widest(self) -> int:
        return max(choice.widest for choice in self.choices)

    def search_at(self, width: int, deadline: float, tick: Tick) -> bool:
        best = self.upper
        for choice in sorted(self.choices, key=lambda choice: choice.upper):
            while choice.lower < best:
                can_refute = width == EXACT and choice.upper < IMPOSSIBLE
                if not choice.search_at(width, deadline, tick, can_refute * (choice.upper - best)):
                    return False
                best = min(best, choice.upper)
                if width != EXACT:
                    break
        return True

    def raise_bound(self, deadline: float, tick: Tick) -> None:
        min(self.choices, key=lambda choice: choice.lower).raise_bound(deadline, tick)
