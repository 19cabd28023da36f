"""Puts a batch of questions to a codemaker, or to a bot that watches its rival."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from arena.engine.agent import Forfeit, GuessOrForfeit, ShortcutFails
from arena.engine.match import seeds_of
from arena.engine.seeds import derived_seed
from arena.engine.ways import Exchange, Method, Observed, PlayMode, Seeds, slower
from arena.game.games import Outcome
from arena.runner.bot import Bot, BrokenBot
from arena.runner.tasks import MAX_KILLS, PickTask, QuestionTask, Report, RulesTask
from arena.support.errors import InputError
from arena.support.waiting import first_done
from arena.tournament.plan import Plan
from arena.tournament.variants import Variant

_WORTH_A_CORE = 200  # questions

T = TypeVar("T")


class Unsupported(InputError):
    """A codemaker declines the rules."""


@dataclass
class DuelAgent:
    """A codemaker or a duellist in its workers. Like a match, it takes the fastest way that holds.

    Its methods raise Unsupported.
    """

    bot: Bot
    variant: Variant
    plan: Plan
    side: str  # the name of the entrant that it plays for
    way: PlayMode = PlayMode(Method.REPLAY)  # noqa: RUF009 (it is a tuple)
    observed: Observed = field(default_factory=Observed)
    cpu_seconds: float = 0  # in play, without its loading
    gave_up: bool = False  # some questions were never put to it
    _seeds: dict[int, Seeds] = field(default_factory=dict)
    _needs_kernels: bool = False
    _kills: int = 0
    _seconds: float = 0

    @property
    def is_random(self) -> bool:
        return self.observed.used_seed or self.observed.used_entropy

    def __call__(self, questions: Sequence[Exchange], trial: int) -> list[GuessOrForfeit]:
        """Return what it says next after each exchange."""
        # In this order, questions that start alike are neighbours, and share their forks.
        ordered = sorted(questions, key=repr)
        replies = self._in_a_way_that_holds(lambda: self._checked_replies(ordered, trial))
        if isinstance(replies, Forfeit):
            return [replies] * len(questions)
        reply_to = dict(zip(ordered, replies, strict=True))
        return [reply_to[question] for question in questions]

    def pick(self, trial: int) -> dict[str, Any] | Forfeit:
        """Return a codemaker's weight for each secret that it picks."""

        def attempt() -> dict[str, Any] | Forfeit:
            report = self._noted(self._submit(PickTask, trial))
            failure = report.failure
            return Forfeit(Outcome.ERROR, failure.message) if failure else report.weights

        return self._in_a_way_that_holds(attempt)

    def _in_a_way_that_holds(self, attempt: Callable[[], T]) -> T | Forfeit:
        if isinstance(self.bot, BrokenBot):
            return Forfeit(Outcome.LOAD_ERROR, self.bot.problem, self.bot.details)
        while True:
            try:
                return attempt()
            except ShortcutFails as reason:
                if (way := slower(self.way, self.observed)).method is Method.EACH:
                    message = f"It {reason}, so it can't be led through a game again."
                    return Forfeit(Outcome.ERROR, message)
                self.way = way

    def _checked_replies(self, questions: list[Exchange], trial: int) -> list[GuessOrForfeit]:
        """Return the replies. A function is asked twice, in opposite orders, to show any state."""
        replies = self._replies(questions, trial)
        if self.way.method is Method.WALK and not self.bot.is_trusted and not self.gave_up:
            costs = self.cpu_seconds, self._seconds, self._kills
            again = self._replies(questions[::-1], trial)[::-1]
            self.cpu_seconds, self._seconds, self._kills = costs
            if list(map(_gist, again)) != list(map(_gist, replies)):
                raise ShortcutFails("keeps state between calls")
        return replies

    def _replies(self, questions: list[Exchange], trial: int) -> list[GuessOrForfeit]:
        cores = 1 if self.way.method is Method.ALONE else self.plan.workers.slots
        size = max(-(-len(questions) // cores), _WORTH_A_CORE)
        parts = [tuple(questions[at : at + size]) for at in range(0, len(questions), size)]
        running = [self._submit(QuestionTask, trial, part) for part in parts]
        replies: list[GuessOrForfeit] = []
        for part, future in zip(parts, running, strict=True):
            done = self._noted(future).replies
            # A worker that is killed leaves the rest of its questions open.
            while len(done) < len(part):
                last = done[-1] if done and isinstance(done[-1], Forfeit) else None
                if last and (last.final or self._kills >= MAX_KILLS):
                    self.gave_up = True
                    done += [last] * (len(part) - len(done))
                else:
                    rest = self._submit(QuestionTask, trial, part[len(done) :])
                    done += self._noted(rest).replies
            replies += done
        return replies

    def _submit(
        self, kind: Callable[..., RulesTask[Report]], trial: int, *own_fields: object
    ) -> Future[Report]:
        settings = self.plan.settings
        # On its rival's stream, a codemaker's random secret would be the rival's random guess.
        role = "codemaker" if self.bot.declared.is_maker else "duellist"
        stream = derived_seed(role, self.side, settings.seed)
        task = kind(
            self.bot,
            settings.limits,
            settings.confines(self.bot.is_submission),
            self.variant.rules,
            self.way,
            self._seeds.setdefault(trial, seeds_of(stream, trial)),
            *own_fields,
            kernels=self._needs_kernels or self.bot.declared.kernels,
            spent_seconds=self._seconds,
        )
        return self.plan.workers.submit(task)

    def _noted(self, future: Future[Report]) -> Report:
        """Wait for a task's report, and keep what it shows of the bot. Raises ShortcutFails."""
        report = first_done([future]).result()
        self.observed.add(report.observed)
        self._seconds += report.seconds
        self._kills += report.kills
        self._needs_kernels |= report.needs_kernels
        self.cpu_seconds += report.play_cpu
        if report.unsupported:
            role = "codemaker" if self.bot.declared.is_maker else "strategy"
            raise Unsupported(f"The {role} {self.bot.name} does not support {self.variant.name}.")
        if report.objection:
            raise ShortcutFails(report.objection)
        return report


def _gist(reply: GuessOrForfeit) -> object:
    return reply if isinstance(reply, str) else reply.outcome
