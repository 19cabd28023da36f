"""The stages of a search: beam searches, the proof, and raising its lower bound."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from arena.solver.bounds import IMPOSSIBLE
from arena.solver.engine import Tick
from arena.solver.table import EXACT

_WIDTHS = (1, 3, 9, 27, 81, 243)
# Beams wider than this run only while the proof is far off: its first turn was not enough, and
# the bounds are further apart than this share.
_WIDEST_BEFORE_PROOF = 9
_FAR_APART = 0.07
# A search pauses after this share of the time so far. The table keeps what it has done.
_SHARE_FOR_TURN = 1 / 8
_LEAST_TURN_SECONDS = 3
_SHARE_FOR_BOUND = 1 / 6  # of a turn, spent after it on raising the lower bound


class Stage(NamedTuple):
    width: int
    seconds: float = math.inf
    raises_bound: bool = False

    @property
    def name(self) -> str:
        if self.raises_bound:
            return "raising the bound"
        return "exact search" if self.width == EXACT else f"width {self.width}"


class StagedSearch(ABC):
    """Something to solve, whose least total is from `lower` to `upper`."""

    def __init__(self) -> None:
        self._widths = list(_WIDTHS)  # the beams that may still find a better tree
        self._upper_after_beam = IMPOSSIBLE

    @property
    @abstractmethod
    def lower(self) -> int: ...

    @property
    @abstractmethod
    def upper(self) -> int: ...

    @property
    @abstractmethod
    def widest(self) -> int:
        """The widest beam that the table says has been tried."""

    @abstractmethod
    def search_at(self, width: int, deadline: float, tick: Tick) -> bool:
        """Search at one width, and return whether that ended before the deadline."""

    @abstractmethod
    def raise_bound(self, deadline: float, tick: Tick) -> None:
        """Work on the lower bound alone, until the deadline."""

    @property
    def solved(self) -> bool:
        return self.lower == self.upper

    def stages(self) -> Iterator[Stage]:
        """Yield what to search next, until all is solved."""
        started, is_far_off, tried_proof = time.monotonic(), False, False
        while not self.solved:
            seconds = max((time.monotonic() - started) * _SHARE_FOR_TURN, _LEAST_TURN_SECONDS)
            width = self._widths[0] if self._widths else EXACT
            if width > _WIDEST_BEFORE_PROOF and not is_far_off:
                width, tried_proof = EXACT, True
            yield Stage(width, math.inf if width == 1 else seconds)  # the first tree comes first
            was_cut_short = width in self._widths or (width == EXACT and not self.solved)
            if was_cut_short and self.upper < IMPOSSIBLE:
                yield Stage(EXACT, seconds * _SHARE_FOR_BOUND, raises_bound=True)
            is_far_off = tried_proof and self.lower < self.upper * (1 - _FAR_APART)

    def search(self, stage: Stage, deadline: float, tick: Tick) -> bool:
        """Run one stage, and return whether it ended within its time."""
        deadline = min(deadline, time.monotonic() + stage.seconds)
        if stage.raises_bound:
            self.raise_bound(deadline, tick)
            return False
        finished = self.search_at(stage.width, deadline, tick)
        if finished and stage.width in self._widths:
            self._widths.remove(stage.width)
            # A beam that a resumed search had already passed takes no time, and improves nothing.
            is_new = self.widest <= stage.width
            in_vain = is_new and self.upper >= self._upper_after_beam
            if in_vain and stage.width > _WIDEST_BEFORE_PROOF:
                self._widths.clear()
            self._upper_after_beam = self.upper
        return finished
