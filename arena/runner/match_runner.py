"""Plays a match's trials and audits in the runner's processes, on as many cores as are idle."""

import contextlib
import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from arena.engine.agent import ShortcutFails
from arena.engine.played import Trial
from arena.engine.settings import Limits, Settings
from arena.engine.ways import Audit, Audited, Method, Observed, PlayMode, Seeds
from arena.game.feedback import Indices
from arena.game.games import NOT_PLAYED, Games, Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot, ProgramBot, ScriptBot
from arena.runner.local import Executor
from arena.runner.log import log_for
from arena.runner.protocol import CheckIn, Instruction
from arena.runner.tasks import MAX_KILLS, AuditTask, PlayReport, PlayTask
from arena.support.waiting import first_done

# Each task starts the bot again. If that takes this long, make at most one task for each core.
_EXPENSIVE_START_SECONDS = 0.1


class _Exclusion:
    """Lets any number of one bot's matches play at once, or else one alone."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._playing: list[bool] = []

    @contextlib.contextmanager
    def take(self, alone: bool) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not (self._playing if alone else any(self._playing)))
            self._playing.append(alone)
        try:
            yield
        finally:
            with self._changed:
                self._playing.remove(alone)
                self._changed.notify_all()


_exclusions: defaultdict[tuple[Path | None, str], _Exclusion] = defaultdict(_Exclusion)


@dataclass
class ExecutorMatchRunner:
    bot: Bot
    rules: Rules
    settings: Settings
    workers: Executor
    progress: Callable[[int], None] = lambda games: None
    observed: Observed = field(default_factory=Observed)
    _kernels: bool = False
    _started_in: int = 0  # the second in which the last trial started

    @property
    def _entry(self) -> tuple[Bot, Limits, bool, Rules]:
        """The fields with which each of its tasks begins."""
        return (
            self.bot,
            self.settings.limits,
            self.settings.confines(self.bot.is_submission),
            self.rules,
        )

    def play(self, secrets: Indices, way: PlayMode, seeds: Seeds) -> Trial:
        self._let_the_clock_tick()
        self._started_in = int(time.time())
        kernels = self._kernels or self.bot.declared.kernels
        task = PlayTask(*self._entry, way, seeds, Games.unplayed(secrets), kernels=kernels)
        with self._admitted(way) as alone:
            reports = _Dealer(task, self.workers, self.progress, alone).play()
        for report in reports:
            self.observed.add(report.observed)
            self._kernels |= report.needs_kernels
        if objection := next((report.objection for report in reports if report.objection), ""):
            raise ShortcutFails(objection)
        return Trial() if any(report.unsupported for report in reports) else self._trial(reports)

    def audit(self, games: Games, way: PlayMode, seeds: Seeds, audit: Audit) -> Audited:
        self._let_the_clock_tick()
        kernels = self._kernels or self.bot.declared.kernels
        task = AuditTask(*self._entry, way, seeds, games, audit, kernels=kernels)
        with self._admitted(way):
            report = first_done([self.workers.submit(task)]).result()
        if report.objection:
            raise ShortcutFails(report.objection)
        return Audited(report.audited, report.difference)

    @contextlib.contextmanager
    def _admitted(self, way: PlayMode) -> Iterator[bool]:
        alone = way.method is Method.ALONE or self.observed.state_elsewhere
        with _exclusions[self.bot.folder, self.bot.name].take(alone):
            yield alone

    def _let_the_clock_tick(self) -> None:
        """A bot may take its randomness from the second, and a program can't be watched for it."""
        if isinstance(self.bot, ProgramBot) or self.observed.read_time:
            time.sleep(max(0, self._started_in + 1.01 - time.time()))

    def _trial(self, reports: list[PlayReport]) -> Trial:
        games = Games.joined([report.games for report in reports])
        index = self.rules.secrets.table.index
        failures = [report.failure for report in reports if report.failure]
        failure = min(failures, key=lambda each: index(each.secret or ""), default=None)
        log = log_for(self.bot)
        for report in reports:
            log.add(report.log)
        seconds, observed = sum(report.seconds for report in reports), self.observed
        # The first move of a new process is ordinary, unless it is a script's in Arena's Python.
        fails_at_once = not games.made.any() and (
            not isinstance(self.bot, ScriptBot) or games.outcomes[0] != Outcome.ERROR
        )
        return Trial(
            games,
            failure,
            gave_up=bool(len(games.rows(Outcome.SKIPPED))) or any(r.gave_up for r in reports),
            is_ordinary=fails_at_once or seconds > (self.settings.limits.match_time or math.inf),
            shared_something=(observed.forked and observed.unwatched_clock)
            or (observed.unwatched_files and bool(observed.written)),
            seconds=max(seconds / self.workers.slots, *(r.seconds for r in reports)),
            cpu_seconds=max(r.load_cpu for r in reports) + sum(r.play_cpu for r in reports),
            log=log.text(),
        )


class _Dealer:
    """Work stealing for one trial: while a core is idle, a running task spares half its games."""

    def __init__(
        self, task: PlayTask, workers: Executor, progress: Callable[[int], None], alone: bool
    ) -> None:
        self._task = task
        self._workers = workers
        self._progress = progress
        self._slots = 1 if alone else workers.slots
        self._lock = threading.RLock()
        self._running: dict[Future[PlayReport], _Share] = {}
        self._shares: list[_Share] = []
        self._spares = 0
        self._kills = 0
        self._over = False

    def play(self) -> list[PlayReport]:
        """Each report returned holds only finished games."""
        each = self._task.way.method is Method.EACH
        self.deal(self._task.games, self._slots if each else 1)
        reports = []
        while self._running:
            done = first_done(self._running)
            reports.append(report := done.result())
            with self._lock:
                self._running.pop(done).seconds = report.seconds
                self._collect(report)
        return reports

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
        with self._lock:
            for part in self._divided(games, parts):
                task = replace(
                    self._task,
                    games=part,
                    spent_seconds=sum(share.seconds for share in self._shares),
                    kills_left=MAX_KILLS - self._kills,
                )
                self._shares.append(share := _Share(self))
                self._running[self._workers.submit(task, share)] = share

    def _divided(self, games: Games, parts: int) -> list[Games]:
        """About equal parts, with the games that wait on one history together."""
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
            share.seconds = news.seconds
            others = sum(each.seconds for each in self._shares) - news.seconds
            if self._over:
                return Instruction("stop", others)
            expensive = (
                news.start_seconds > _EXPENSIVE_START_SECONDS and self._spares + 1 >= self._slots
            )
            if core_is_idle and news.worth_sharing and self._slots > 1 and not expensive:
                self._spares += 1
                return Instruction("spare", others)
            return Instruction("go on", others)

    @property
    def shares_cores(self) -> bool:
        return self._slots > 1


@dataclass(eq=False)
class _Share:
    """One task of a trial, as the workers see it."""

    dealer: _Dealer
    seconds: float = 0

    @property
    def may_be_shared(self) -> bool:
        return self.dealer.shares_cores

    def check_in(self, news: CheckIn, core_is_idle: bool) -> Instruction:
        return self.dealer.instruct(self, news, core_is_idle)

    def take_spared(self, games: Games) -> None:
        self.dealer.deal(games)
