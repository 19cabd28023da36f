"""Plays a match's trials and audits in the runner's processes, on as many cores as are idle."""

import contextlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from arena.engine.agent import ShortcutFails
from arena.engine.audit import Audit
from arena.engine.calling import RETURNED
from arena.engine.played import Trial
from arena.engine.settings import Limits, Settings
from arena.engine.ways import Method, Observed, PlayMode, Seeds
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot, ProgramBot
from arena.runner.dealer import Dealer
from arena.runner.local import Executor
from arena.runner.log import log_for
from arena.runner.tasks import AuditReport, AuditTask, PlayReport, PlayTask
from arena.support.waiting import first_done

_BY_ITS_OWN_PLAY = (Outcome.SOLVED, Outcome.ILLEGAL, Outcome.MOVE_LIMIT)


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
    starts_processes = True

    bot: Bot
    rules: Rules
    settings: Settings
    workers: Executor
    progress: Callable[[float], None] = lambda games: None
    # For a model: the games that it has played before, and what to do with each new one.
    kept: Sequence[PlayReport] = ()
    keep: Callable[[PlayReport], None] = lambda game: None
    observed: Observed = field(default_factory=Observed)
    _kernels: bool = False
    _started_in: int = 0  # the second in which the last trial started

    @property
    def _entry(self) -> tuple[Bot, Limits, bool, Rules]:
        """The fields with which each of its tasks begins."""
        return (
            self.bot,
            self.settings.model_limits if self.bot.is_model else self.settings.limits,
            self.settings.confines(self.bot.is_submission),
            self.rules,
        )

    def play(self, games: Games, way: PlayMode, seeds: Mapping[int, Seeds]) -> Trial:
        self._wait_for_next_second()
        self._started_in = int(time.time())
        first, kernels = seeds[min(seeds)], self._kernels or self.bot.declared.kernels
        reports = list(self.kept)
        self.progress(len(reports))
        games = games.take(~np.isin(games.secrets, [r.games.secrets.item(0) for r in reports]))
        task = PlayTask(*self._entry, way, first, games, kernels=kernels, trial_seeds=seeds)
        with self._admitted(way) as slots:
            for report in Dealer(task, self.workers, self._advance, slots).play():
                reports.append(report)
                self.observed.add(report.observed)
                self._kernels |= report.needs_kernels
                if self.bot.is_model and len(report.games) == 1:
                    self._settle(report)
        if objection := next((report.objection for report in reports if report.objection), ""):
            raise ShortcutFails(objection)
        return Trial() if any(report.unsupported for report in reports) else self._trial(reports)

    def _advance(self, games: int) -> None:
        """Report progress. A game that is still to be audited counts as half done."""
        self.progress(games if self.bot.is_trusted or self.bot.independent else games / 2)

    def _settle(self, game: PlayReport) -> None:
        """Keep a model's game if its own play ended it. An exception leaves it unfinished."""
        outcome, failure = game.games.outcomes.item(0), game.failure
        if outcome in _BY_ITS_OWN_PLAY or (failure and failure.message == RETURNED):
            self.keep(replace(game, observed=self.observed))
        elif outcome == Outcome.ERROR and failure:
            game.games.outcomes[:] = Outcome.UNFINISHED
            failure.outcome = Outcome.UNFINISHED.label

    def audit(self, games: Games, way: PlayMode, seeds: Seeds, audits: Sequence[Audit]) -> str:
        if not audits:
            return ""
        self._wait_for_next_second()
        bot, limits, sandbox, rules = self._entry
        # It has a clock of its own, with room to spare: a bot must not fail for being checked.
        entry = bot, replace(limits, match_time=2 * limits.match_time), sandbox, rules
        kernels = self._kernels or bot.declared.kernels
        waiting = [AuditTask(*entry, way, seeds, games, each, kernels=kernels) for each in audits]
        running: set[Future[AuditReport]] = set()
        reports = []
        with self._admitted(way) as slots:
            while waiting or running:
                while waiting and len(running) < slots:
                    running.add(self.workers.submit(waiting.pop(0)))
                running.remove(done := first_done(running))
                reports.append(report := done.result())
                if report.objection or report.difference or report.failure:
                    waiting.clear()
        if objection := next((report.objection for report in reports if report.objection), ""):
            raise ShortcutFails(objection)
        found = (
            report.failure.message if report.failure else report.difference for report in reports
        )
        return next(filter(None, found), "")

    @contextlib.contextmanager
    def _admitted(self, way: PlayMode) -> Iterator[int]:
        """Wait until the bot may play. Yield how many of its tasks may run at once."""
        alone = way.method is Method.ALONE or self.observed.state_elsewhere
        with _exclusions[self.bot.folder, self.bot.name].take(alone):
            yield 1 if alone else self.workers.slots

    def _wait_for_next_second(self) -> None:
        """Let the second pass in which the last trial began, since a bot may use it as a seed."""
        if isinstance(self.bot, ProgramBot) or self.observed.read_time:
            time.sleep(max(0, self._started_in + 1.01 - time.time()))

    def _trial(self, reports: list[PlayReport]) -> Trial:
        games = Games.joined([report.games for report in reports])
        index, code = self.rules.secrets.table.index, self.rules.secrets.table.code
        unfinished = Outcome.UNFINISHED.label
        failure = min(
            (report.failure for report in reports if report.failure),
            key=lambda it: (it.outcome == unfinished, it.trial, index(it.secret or "")),
            default=None,
        )
        log = log_for(self.bot)
        for report in reports:
            if self.bot.independent and report.log and len(report.games):
                log.add(f"--- The secret {code(report.games.secrets.item(0))}\n")
            log.add(report.log)
        return Trial(
            games,
            failure,
            gave_up=bool(len(games.rows(Outcome.SKIPPED))) or any(r.gave_up for r in reports),
            reversed_orders=[report.reversed_order for report in reports],
            illegal={
                code(report.games.secrets.item(0)): report.illegal
                for report in reports
                if report.illegal and len(report.games)
            },
            seconds=sum(report.seconds for report in reports),
            cpu_seconds=max(r.load_cpu for r in reports) + sum(r.play_cpu for r in reports),
            log=log.text(),
        )
