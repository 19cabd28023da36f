"""The least totals of positions, from memory, the library or a search, within a time."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from arena.coach.library import LARGE, Best, Library
from arena.game.books import has_book
from arena.game.positions import Position
from arena.game.rules import Rules

if TYPE_CHECKING:
    from arena.solver.engine import Engine
    from arena.solver.pieces import Pieces

OnStatus = Callable[[str], None]

_MEMORY_MB = 256
_MOST_REMEMBERED = 200_000


class Values:
    """Finds and remembers the least totals of one variant's positions. See `values_within`."""

    def __init__(self, rules: Rules, jobs: int) -> None:
        self.rules = rules
        self.deadline = 0.0
        self.lock = threading.Lock()
        self._jobs = jobs
        self._library = Library(rules)
        self._solved: dict[object, Best] = {}
        self._engine: Engine | None = None

    @property
    def engine(self) -> "Engine":
        """The solver's engine. It is made on first use, and that is not counted as search time."""
        if self._engine is None:
            started = time.monotonic()
            from arena.solver.engine import Engine  # only now, since it loads numba

            self._engine = Engine(self.rules, self._jobs, _MEMORY_MB)
            self.deadline += time.monotonic() - started
        return self._engine

    def _key(self, position: Position) -> object:
        secrets = position.secrets.tobytes()
        return (position.played, secrets) if self.rules.history_matters else secrets

    def known(self, position: Position) -> Best | None:
        """Return the position's best if that needs no search."""
        secrets = position.secrets
        if len(secrets) <= 2:
            return Best(2 * len(secrets) - 1, self.rules.winning_guesses.item(secrets.item(0)))
        best = self._solved.get(self._key(position))
        if best is None and (best := self._library.find(position)):
            self._remember(position, best)
        return best

    def _remember(self, position: Position, best: Best) -> Best:
        if len(self._solved) > _MOST_REMEMBERED:
            self._solved.clear()
        self._solved[self._key(position)] = best
        return best

    def solve(
        self, positions: Sequence[Position], progress: OnStatus = lambda text: None
    ) -> list[Best | None]:
        """Return each position's best, or None where time ran out. The smallest go first."""
        keys = list(map(self._key, positions))
        distinct = dict(zip(keys, positions, strict=True))
        by_size = sorted(distinct, key=lambda key: len(distinct[key].secrets))
        small = [key for key in by_size if len(distinct[key].secrets) < LARGE]
        found = dict(zip(small, self._solve_small([distinct[key] for key in small]), strict=True))
        large = by_size[len(small) :]
        for done, key in enumerate(large):
            if time.monotonic() > self.deadline and not has_book(self.rules):
                break
            position = distinct[key]
            text = f"position {done + 1} of {len(large)}, with {len(position.secrets):,} candidates"
            progress(text)
            found[key] = self.known(position) or self.search(position, partial(progress, text))
        return list(map(found.get, keys))

    def _solve_small(self, positions: list[Position]) -> list[Best | None]:
        found = list(map(self.known, positions))
        unknown = [at for at, best in enumerate(found) if best is None]
        if unknown and time.monotonic() < self.deadline:
            engine = self.engine  # first, since loading it moves the deadline
            solved = engine.solve_each([positions[at] for at in unknown], self.deadline)
            for each, known in solved.items():
                at = unknown[each]
                found[at] = self._remember(positions[at], Best(known.upper, known.guess))
        return found

    def pieces(self, position: Position) -> "Pieces":
        """Return the search of one position, which also has its bounds so far."""
        engine = self.engine
        from arena.solver.bounds import NO_LIMIT
        from arena.solver.pieces import Pieces

        return Pieces(engine, [position], NO_LIMIT)

    def search(self, position: Position, tick: Callable[[], None]) -> Best | None:
        """Solve one position with every core. Return None if time runs out."""
        if time.monotonic() > self.deadline:
            return None
        pieces = self.pieces(position)
        for stage in pieces.stages():
            pieces.search(stage, self.deadline, tick)
            if time.monotonic() >= self.deadline:
                break
        if not pieces.solved:
            return None
        [known] = pieces.each()
        best = Best(known.upper, known.guess)
        self._library.keep(position, best)
        return self._remember(position, best)


_values_of = lru_cache(maxsize=2)(Values)


@contextmanager
def values_within(rules: Rules, seconds: float, jobs: int) -> Iterator[Values]:
    """Yield these rules' values, with `seconds` for new searches. Callers take turns."""
    values = _values_of(rules, jobs)
    with values.lock:
        values.deadline = time.monotonic() + seconds
        yield values
