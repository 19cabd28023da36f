"""What to search for, in what order, so that there is always a best tree so far."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.rules import Rules
from arena.game.state import Game
from arena.solver import checkpoint
from arena.solver.bounds import IMPOSSIBLE, NO_LIMIT
from arena.solver.costs import Costs
from arena.solver.engine import Engine
from arena.solver.goal import Goal
from arena.solver.stages import Stage
from arena.solver.table import EXACT

Objective = Literal["mean", "worst"]

_SAVE_SECONDS = 300
# The tree of a stage that was quicker than this is left in the table: the next will better it.
_QUICK_SECONDS = 1


@dataclass
class SearchResult:
    """The best tree found. `tree` is None if none fits the depth; `proven` then says none can.

    `lower_bound` is on what was minimised, the cost or the worst case. It is None if no tree can
    exist. Without `Costs`, the cost is the total. Moves count from the position that was solved.
    """

    tree: Games | None = None
    lower_bound: int | None = 0
    proven: bool = False
    interrupted: bool = False
    stage: str = "starting"
    cost: int | None = None

    @property
    def total(self) -> int | None:
        return int(self.tree.moves.sum()) if self.tree else None


class _Stop(Exception):
    """Time is up, or the tree is good enough."""


def solve(
    start: Rules | Game,
    objective: Objective = "mean",
    depth: int | None = None,
    seconds: float | None = None,
    jobs: int = 1,
    memory_mb: int = 1024,
    state: Path | None = None,
    resume: bool = False,
    progress: Callable[[SearchResult], None] = lambda result: None,
    openings: Sequence[Code] = (),
    costs: Costs | None = None,
    good_enough: Callable[[Games], bool] | None = None,
) -> SearchResult:
    """Find the best strategy, with one of `openings` as its next guess if any are given.

    A search that doesn't finish is saved to `state`. `costs` go with the objective "mean".
    """
    game = start if isinstance(start, Game) else Game(start)
    limit = min(depth or NO_LIMIT, NO_LIMIT)
    engine = Engine(game.rules, jobs, memory_mb, costs and costs._replace(depth=limit))
    goal = Goal(engine, game, openings)
    saved = checkpoint.load(state, goal) if state and resume else None
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    schedule = _Schedule(goal, objective, limit, deadline, state, progress, good_enough)
    result = schedule.result
    if saved:
        schedule.offer(saved)
    try:
        schedule.least_worst() if objective == "worst" else schedule.least_total(schedule.limit)
    except (_Stop, KeyboardInterrupt) as stop:
        result.interrupted = isinstance(stop, KeyboardInterrupt)
        try:
            schedule.offer(goal.tree(schedule.depth, schedule.width_to_finish))
            schedule.update_bound()
        finally:  # even at a second Ctrl-C
            schedule.save()
    else:
        if state:
            state.unlink(missing_ok=True)
    if result.tree and not goal.is_met_by(result.tree):
        raise AssertionError("The referee rejects the solver's tree.")
    return result


class _Schedule:
    def __init__(
        self,
        goal: Goal,
        objective: Objective,
        limit: int,
        deadline: float,
        state: Path | None,
        progress: Callable[[SearchResult], None],
        good_enough: Callable[[Games], bool] | None,
    ) -> None:
        self.good_enough = good_enough
        self.goal = goal
        self.objective = objective
        self.limit = self.depth = limit
        self.deadline = deadline
        self.state = state
        self.progress = progress
        self.result = SearchResult()
        self.saved_at = time.monotonic()
        # What fills the gaps in a tree that is cut short. Even a width of 1 may be too slow.
        self.width_to_finish = 0

    def least_worst(self) -> None:
        """Find the least depth that has a tree, and within it the least total."""
        self.depth = NO_LIMIT
        self._search(Stage(1))
        for depth in range(1, self.limit + 1):
            self.result.lower_bound = depth
            if self.least_total(depth):
                return
        self.result.lower_bound, self.result.proven = None, True

    def least_total(self, depth: int) -> bool:
        """Search until the least total within this depth is proven. True if there is a tree."""
        self.depth = depth
        pieces = self.goal.pieces(depth)
        for stage in pieces.stages():
            self._search(stage)
            if self.result.tree and self.good_enough and self.good_enough(self.result.tree):
                raise _Stop
        if pieces.upper < IMPOSSIBLE:
            self._build_tree(EXACT)
        self._tick()
        return pieces.upper < IMPOSSIBLE

    def _search(self, stage: Stage) -> None:
        within = "" if self.depth == NO_LIMIT else f" within {self.depth} moves"
        self.result.stage = stage.name + within
        started = time.monotonic()
        finished = self.goal.pieces(self.depth).search(stage, self.deadline, self._tick)
        if finished:
            self.width_to_finish = 1
        elif time.monotonic() >= self.deadline:
            raise _Stop
        was_slow = time.monotonic() > started + _QUICK_SECONDS
        if self.width_to_finish and (was_slow or self.good_enough or not self.result.tree):
            self._build_tree(stage.width if finished else self.width_to_finish)
        self._tick()

    def _build_tree(self, width: int) -> None:
        """Take the table's tree, if it promises to be the best so far."""
        best = self.result.tree
        comparable = self.objective == "mean" or (best and best.width == self.depth)
        built = self.result.cost if comparable else None
        if self.goal.upper_bound(self.depth) < (IMPOSSIBLE if built is None else built):
            self.offer(self.goal.tree(self.depth, width))

    def offer(self, tree: Games) -> None:
        """Keep a tree if it is the best so far."""

        def cost(games: Games) -> tuple[int, int]:
            worst = games.width if self.objective == "worst" else 0
            return worst, self.goal.engine.cost(games.secrets, games.moves)

        best = self.result.tree
        if tree.width <= self.limit and (best is None or cost(tree) < cost(best)):
            self.result.tree, self.result.cost = tree, cost(tree)[1]

    def update_bound(self) -> None:
        result = self.result
        if self.objective == "worst":
            result.proven = bool(result.tree and result.tree.width == result.lower_bound)
        elif result.lower_bound is not None:
            bound = max(result.lower_bound, self.goal.lower_bound(self.depth))
            result.lower_bound = None if bound >= IMPOSSIBLE else bound
            result.proven = result.lower_bound == result.cost

    def _tick(self) -> None:
        self.update_bound()
        self.progress(self.result)
        if time.monotonic() > self.saved_at + _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self.state:
            checkpoint.save(self.state, self.goal, self.result.tree)
        self.saved_at = time.monotonic()
