"""Runs the compiled search on every core."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import pairwise
from typing import TypeVar

import numpy as np

from arena.game.feedback import Indices
from arena.game.positions import Position
from arena.game.rules import Rules
from arena.kernels.boards import board_of
from arena.kernels.weighted_symmetry import keeping_weights
from arena.solver.bounds import IMPOSSIBLE, NO_LIMIT
from arena.solver.costs import Costs
from arena.solver.search import search
from arena.solver.table import EXACT, NO_GUESS, Known, is_crowded, spread
from arena.solver.workspace import (
    CANDIDATES,
    RUNNING,
    STOPPED,
    TOO_DEEP,
    new_problem,
    new_workspace,
)
from arena.support.errors import InputError

Result = TypeVar("Result")
Tick = Callable[[], None]  # called now and then while the threads search

_TICK_SECONDS = 0.25
_FIRST_SLOTS = 1 << 20  # of the table, for each thread
_TOO_DEEP = "These rules need longer games than the solver can search."


class Engine:
    """One transposition table, and the threads that fill it.

    `depth` is the most moves that may be made from a position. A deadline is a `time.monotonic()`.
    """

    def __init__(self, rules: Rules, jobs: int, memory_mb: int, costs: Costs | None = None) -> None:
        self.rules = rules
        self.costs = costs
        self.board = board_of(rules)
        if costs is not None:
            self.board = keeping_weights(self.board, costs.weights)
        self.problem = new_problem(self.board, memory_mb, costs is not None)
        self._whole_table = self.problem.table
        first_slots = self._whole_table[: _FIRST_SLOTS << (jobs - 1).bit_length()]
        self.problem = self.problem._replace(table=first_slots)
        # The last workspace is for the calling thread, which looks on while the others search.
        self._workspaces = [new_workspace(self.board, self.problem) for _ in range(jobs + 1)]
        # It compiles now, and not on the clock.
        self.search(Position((), rules.secrets.indices), costs.depth if costs else 0)
        spread(first_slots, 0)

    def grow_table(self, factor: int | None = None) -> None:
        """Use so many times more of the table, or else all of it. No thread may be searching."""
        used = len(self.problem.table)
        self.problem = self.problem._replace(table=self._whole_table[: factor and used * factor])
        if len(self.problem.table) > used:
            spread(self.problem.table, used)

    def search(
        self, position: Position, depth: int, cutoff: int = 0, width: int = 0, thread: int = -1
    ) -> Known:
        """Search in this thread, however long it takes. With no cutoff, only look in the table."""
        stack, scratch = self._workspaces[thread]
        if len(position.played) >= len(stack.guesses) and len(position.secrets) > 2:
            if cutoff:
                raise InputError(_TOO_DEEP)
            return Known(0, IMPOSSIBLE, NO_GUESS, 0, 0)
        depth = max(depth, 0)  # in the table, -1 would have the key of no limit at all
        played = np.array(position.played, np.int64)
        candidates = self.rules.winning_guesses[position.secrets]
        if self.costs:
            candidates = self._heaviest_first(self.costs, candidates)
        return search(
            self.problem, self.costs, stack, scratch, played, candidates, depth, cutoff, width
        )

    def _heaviest_first(self, costs: Costs, candidates: Indices) -> Indices:
        """Sort by weight. Drop those of none, unless they bear on the depth or on what is legal."""
        weights = costs.weights[candidates]
        ordered = candidates[np.argsort(-weights, kind="stable")]
        if costs.depth < NO_LIMIT or self.problem.legal == CANDIDATES:
            return ordered
        return ordered[: max(np.count_nonzero(weights), 1)]

    def cost(self, secrets: Indices, moves: Indices) -> int:
        """Return what it costs to play the first so many moves for each of these secrets."""
        if self.costs is None:
            return int(moves.sum())
        weights, prices, _ = self.costs
        paid = prices.take(np.arange(moves.max()), mode="clip").cumsum()
        return int(weights[self.rules.winning_guesses[secrets]] @ paid[moves - 1])

    def search_together(
        self, position: Position, depth: int, cutoff: int, width: int, deadline: float, tick: Tick
    ) -> Known | None:
        """Search one position with every thread. None if the deadline came first."""
        return self._on_threads(
            lambda thread: self.search(position, depth, cutoff, width, thread), deadline, tick
        )

    def search_each(
        self,
        positions: Sequence[Position],
        depth: int,
        width: int,
        deadline: float,
        tick: Tick = lambda: None,
    ) -> dict[int, Known]:
        """Search small positions, a thread to each. Returns those done in time, by their index."""
        waiting = iter(range(len(positions)))
        done = {}

        def work(thread: int) -> None:
            for at in waiting:
                known = self.search(positions[at], depth, IMPOSSIBLE, width, thread)
                if self.problem.status[0] != RUNNING:
                    return
                done[at] = known

        self._on_threads(work, deadline, tick, wait_for_all=True)
        return done

    def solve_each(self, positions: Sequence[Position], deadline: float) -> dict[int, Known]:
        """Return those of these small positions that could be proven in time, by their index."""
        done = self.search_each(positions, NO_LIMIT, EXACT, deadline)
        return {at: known for at, known in done.items() if known.lower == known.upper}

    def _on_threads(
        self, work: Callable[[int], Result], deadline: float, tick: Tick, wait_for_all: bool = False
    ) -> Result | None:
        """Return what a thread returned, or None at the deadline. Either way, all have stopped."""
        if is_crowded(self.problem.table):
            self.grow_table(4)
        status = self.problem.status
        threads = range(len(self._workspaces) - 1)
        try:
            with ThreadPoolExecutor(len(threads)) as pool:
                try:
                    running = {pool.submit(work, thread) for thread in threads}
                    while (left := deadline - time.monotonic()) > 0:
                        done, running = wait(running, min(left, _TICK_SECONDS), FIRST_COMPLETED)
                        results = [future.result() for future in done]
                        if status[0] == TOO_DEEP:
                            raise InputError(_TOO_DEEP)
                        if not done:
                            tick()
                        elif not (wait_for_all and running):
                            return results[0]
                    return None
                finally:
                    status[0] = STOPPED
        finally:
            status[0] = RUNNING

    def parts(self, position: Position, guess: int) -> list[Position]:
        """Return the positions that a guess can lead to, the win aside."""
        answers = self.board.answers(position.secrets, guess)
        order = answers.argsort(kind="stable")
        secrets, answers = position.secrets[order], answers[order]
        starts = [0, *((answers[1:] != answers[:-1]).nonzero()[0] + 1).tolist()]
        if answers[-1] != self.board.answer_count - 1:  # or else the last part is the win
            starts.append(len(secrets))
        played = position.after(guess, secrets).played
        return [Position(played, secrets[start:end]) for start, end in pairwise(starts)]
