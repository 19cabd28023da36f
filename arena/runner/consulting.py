"""Puts a batch of questions to a codemaker, or to a bot that watches its rival."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from arena.engine.agent import Forfeit, GuessOrForfeit, ShortcutFails
from arena.engine.match import seeds_of
from arena.engine.settings import Limits, Settings
from arena.engine.ways import Exchange, Method, Observed, PlayMode, Seeds, slower
from arena.game.games import Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot, BrokenBot
from arena.runner.local import Executor
from arena.runner.tasks import MAX_KILLS, PickTask, QuestionReport, QuestionTask, TaskReport
from arena.support.waiting import first_done

_WORTH_A_CORE = 200  # questions
_AUDITED = 8  # of each batch


class Unsupported(Exception):
    """The bot or codemaker declines these rules."""


@dataclass
class DuelAgent:
    """A `Consult` of the engine. Like a match, it takes the fastest way that holds."""

    bot: Bot
    rules: Rules
    settings: Settings
    workers: Executor
    way: PlayMode = PlayMode(Method.REPLAY)  # noqa: RUF009 (it is a tuple)
    observed: Observed = field(default_factory=Observed)
    cpu_seconds: float = 0  # in play, without its loading
    gave_up: bool = False  # some questions were never put to it
    _seeds: dict[int, Seeds] = field(default_factory=dict)
    _kills: int = 0
    _seconds: float = 0

    @property
    def is_random(self) -> bool:
        return self.observed.used_seed or self.observed.used_entropy

    def __call__(self, questions: Sequence[Exchange], trial: int) -> list[GuessOrForfeit]:
        """Raises Unsupported."""
        if isinstance(self.bot, BrokenBot):
            forfeit = Forfeit(Outcome.LOAD_ERROR, self.bot.problem, self.bot.details)
            return [forfeit] * len(questions)
        seeds = self._seeds.setdefault(trial, seeds_of(self.settings.seed, trial))
        # In this order, questions that start alike are neighbours, and share their forks.
        order = sorted(range(len(questions)), key=lambda at: repr(questions[at]))
        while True:
            try:
                replies = self._replies([questions[at] for at in order], seeds)
            except ShortcutFails as reason:
                self.way = slower(self.way, self.observed)
                if self.way.method < Method.EACH:
                    continue
                message = f"It {reason}, so it can't be led through a game again."
                return [Forfeit(Outcome.ERROR, message)] * len(questions)
            reply_at = dict(zip(order, replies, strict=True))
            return [reply_at[at] for at in range(len(questions))]

    def pick(self, trial: int) -> dict[str, Any] | Forfeit:
        """Return a codemaker's weights. Raises Unsupported."""
        if isinstance(self.bot, BrokenBot):
            return Forfeit(Outcome.LOAD_ERROR, self.bot.problem, self.bot.details)
        seeds = self._seeds.setdefault(trial, seeds_of(self.settings.seed, trial))
        while True:
            task = PickTask(*self._entry, self.way, seeds, kernels=self.bot.declared.kernels)
            task = replace(task, spent_seconds=self._seconds)
            try:
                self._note(report := first_done([self.workers.submit(task)]).result())
            except ShortcutFails as reason:
                self.way = slower(self.way, self.observed)
                if self.way.method < Method.EACH:
                    continue
                return Forfeit(Outcome.ERROR, f"It {reason}.")
            return (
                Forfeit(Outcome.ERROR, report.failure.message) if report.failure else report.weights
            )

    @property
    def _entry(self) -> tuple[Bot, Limits, bool, Rules]:
        """The fields with which each of its tasks begins."""
        return (
            self.bot,
            self.settings.limits,
            self.settings.confines(self.bot.is_submission),
            self.rules,
        )

    def _replies(self, questions: list[Exchange], seeds: Seeds) -> list[GuessOrForfeit]:
        replies = self._ask(questions, self.way, seeds)
        if self.way.method is Method.WALK and not self.bot.is_trusted:
            spread = slice(None, None, len(questions) // _AUDITED + 1)
            again = self._ask(questions[spread], PlayMode(Method.REPLAY), seeds)
            if [r if isinstance(r, str) else r.outcome for r in again] != [
                r if isinstance(r, str) else r.outcome for r in replies[spread]
            ]:
                raise ShortcutFails("keeps state between calls")
        return replies

    def _ask(self, questions: list[Exchange], way: PlayMode, seeds: Seeds) -> list[GuessOrForfeit]:
        cores = 1 if way.method is Method.ALONE else self.workers.slots
        size = max(-(-len(questions) // cores), _WORTH_A_CORE)
        parts = [questions[at : at + size] for at in range(0, len(questions), size)]
        task = QuestionTask(*self._entry, way, seeds, (), spent_seconds=self._seconds)
        running = [self.workers.submit(self._with(task, part)) for part in parts]
        replies: list[GuessOrForfeit] = []
        for part, future in zip(parts, running, strict=True):
            done = self._taken(first_done([future]).result())
            # A worker that is killed leaves the rest of its questions open.
            while len(done) < len(part):
                last = done[-1] if done and isinstance(done[-1], Forfeit) else None
                if last and (last.final or self._kills >= MAX_KILLS):
                    self.gave_up = True
                    done += [last] * (len(part) - len(done))
                else:
                    rest = self.workers.submit(self._with(task, part[len(done) :]))
                    done += self._taken(first_done([rest]).result())
            replies += done
        return replies

    def _with(self, task: QuestionTask, questions: list[Exchange]) -> QuestionTask:
        return replace(task, questions=tuple(questions), kernels=self.bot.declared.kernels)

    def _taken(self, report: QuestionReport) -> list[GuessOrForfeit]:
        self._note(report)
        return report.replies

    def _note(self, report: TaskReport) -> None:
        self.observed.add(report.observed)
        self._seconds += report.seconds
        self._kills += report.kills
        self.cpu_seconds += report.play_cpu
        if report.needs_kernels:
            self.bot = replace(self.bot, declared=replace(self.bot.declared, kernels=True))
        if report.unsupported:
            raise Unsupported
        if report.objection:
            raise ShortcutFails(report.objection)
