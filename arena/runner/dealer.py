"""Deals a match's games out to tasks, so that no core is idle while games are left."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np

from arena.engine.ways import Method
from arena.game.games import NOT_PLAYED, Games, Outcome
from arena.runner.local import Executor
from arena.runner.protocol import CheckIn, Instruction
from arena.runner.tasks import MAX_KILLS, PlayReport, PlayTask
from arena.support.waiting import first_done

# Each task starts the bot again. If that takes this long, make at most one task for each core.
_EXPENSIVE_START_SECONDS = 0.1


class Dealer:
    """While a core is idle, a running task spares half of its games for a new one.

    An independent bot gets a task for each game instead, so that each is reported as it ends.
    """

    def __init__(
        self, task: PlayTask, workers: Executor, progress: Callable[[int], None], slots: int
    ) -> None:
        self._task = task
        self._workers = workers
        self._progress = progress
        self._slots = slots
        self._lock = threading.RLock()
        self._running: dict[Future[PlayReport], _Share] = {}
        self._started = time.monotonic()
        self._seconds = 0.0  # in all tasks
        self._spares = 0
        self._kills = 0
        self._over = False

    def play(self) -> Iterator[PlayReport]:
        """Yield each task's report as it comes, with only finished games in it."""
        games = self._task.games
        waiting: list[int] = []
        if self._task.bot.independent:
            # The order is not seeded: a bot that knew it could count its games and know the secret.
            waiting = np.random.default_rng().permutation(len(games)).tolist()
        else:
            self.deal(games, self._slots if self._task.way.method is Method.EACH else 1)
        while self._running or (waiting and not self._over):
            while waiting and not self._over and len(self._running) < self._slots:
                self.deal(games.take(np.array([waiting.pop()])))
            done = first_done(self._running)
            report = done.result()
            with self._lock:
                self._count_time(self._running.pop(done), report.seconds)
                self._collect(report)
            yield report
        if waiting:
            games.outcomes[waiting] = Outcome.SKIPPED
            yield PlayReport(games.take(np.array(waiting)))

    @property
    def _spent(self) -> float:
        """The match's time so far. A model's games wait side by side, so theirs is not summed."""
        return time.monotonic() - self._started if self._task.bot.is_model else self._seconds

    def _count_time(self, share: "_Share", seconds: float) -> None:
        self._seconds += seconds - share.seconds
        share.seconds = seconds

    def _collect(self, report: PlayReport) -> None:
        self._kills += report.kills
        self._over |= bool(report.gave_up or report.objection or report.unsupported)
        self._over |= self._kills >= MAX_KILLS
        self._task = replace(self._task, kernels=self._task.kernels or report.needs_kernels)
        games = report.games
        pending = games.outcomes == Outcome.PENDING
        if self._over:
            games.outcomes[pending] = Outcome.SKIPPED
        elif pending.any():
            if self._task.way.method is Method.EACH:  # such a game can't be taken up halfway
                games.guesses[pending] = NOT_PLAYED
            self.deal(games.take(pending), self._slots - len(self._running))
            report.games = games.take(~pending)

    def deal(self, games: Games, parts: int = 1) -> None:
        seeds = self._task.trial_seeds
        with self._lock:
            for part in self._divided(games, parts):
                task = replace(
                    self._task,
                    games=part,
                    seeds=seeds[part.trials.item(0)] if seeds else self._task.seeds,
                    spent_seconds=self._spent,
                    kills_left=MAX_KILLS - self._kills,
                )
                share = _Share(self, may_be_shared=self._slots > 1)
                self._running[self._workers.submit(task, share)] = share

    def _divided(self, games: Games, parts: int) -> list[Games]:
        """Return about equal parts, with the games that wait on one history together."""
        if parts <= 1:
            return [games]
        each = self._task.way.method is Method.EACH
        waiting_on = np.arange(len(games)) if each else games.open_histories(self._task.rules)
        # The histories are dealt from the largest down, to the parts back and forth: 0 1 2 2 1 0.
        turn = (-np.bincount(waiting_on)).argsort(kind="stable").argsort() % (2 * parts)
        owners = np.minimum(turn, 2 * parts - 1 - turn)[waiting_on]
        return [games.take(owners == owner) for owner in np.unique(owners)]

    def instruct(self, share: "_Share", news: CheckIn, core_is_idle: bool) -> Instruction:
        self._progress(news.finished)
        with self._lock:
            self._count_time(share, news.seconds)
            others = self._spent - news.seconds
            if self._over:
                return Instruction("stop", others)
            expensive = (
                news.start_seconds > _EXPENSIVE_START_SECONDS and self._spares + 1 >= self._slots
            )
            if core_is_idle and news.worth_sharing and share.may_be_shared and not expensive:
                self._spares += 1
                return Instruction("spare", others)
            return Instruction("go on", others)


@dataclass(eq=False)
class _Share:
    """One of the dealer's tasks, as the executor sees it."""

    dealer: Dealer
    may_be_shared: bool
    seconds: float = 0

    def check_in(self, news: CheckIn, core_is_idle: bool) -> Instruction:
        return self.dealer.instruct(self, news, core_is_idle)

    def take_spared(self, games: Games) -> None:
        self.dealer.deal(games)
