"""The tasks that an executor performs, each in a supervisor of its own, and their reports."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from arena.engine.agent import Forfeit, GuessOrForfeit
from arena.engine.audit import Audit
from arena.engine.played import Batch, Failure
from arena.engine.settings import Limits
from arena.engine.ways import Exchange, Method, Observed, PlayMode, Seeds
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot

MAX_KILLS = 5


@dataclass(kw_only=True)
class TaskReport:
    """What every task reports about the bot's process."""

    failure: Failure | None = None  # where there are games, that of the first secret
    unsupported: bool = False  # the bot declines the rules
    needs_kernels: bool = False  # the task stopped, and needs a worker that has them loaded
    objection: str = ""  # why this way of playing can't be trusted
    observed: Observed = field(default_factory=Observed)
    kills: int = 0
    seconds: float = 0
    load_cpu: float = 0
    play_cpu: float = 0
    log: str = ""

    def fail(self, forfeit: Forfeit) -> None:
        """Record that the task failed as a whole."""
        self.failure = Failure(forfeit.outcome.label, forfeit.message, traceback=forfeit.traceback)
        self.kills += forfeit.killed


Report = TypeVar("Report", bound=TaskReport, covariant=True)


@dataclass(frozen=True)
class Task(Generic[Report]):
    """What every task says: which bot to start, and how to confine it."""

    # A supervisor reads these fields only after it has forked the worker.
    secret_fields: ClassVar[tuple[str, ...]] = ()

    bot: Bot
    limits: Limits
    sandbox: bool
    kernels: bool = field(default=False, kw_only=True)  # load them before the bot's clock starts
    # A folder for builds, which lasts as long as the run. The executor fills it in.
    run_scratch: Path = field(default=Path(), kw_only=True)
    hidden: tuple[Path, ...] = field(default=(), kw_only=True)  # from the sandbox; filled in alike

    def new_report(self) -> Report:
        """Return the report of this task before any of it is done."""
        raise NotImplementedError

    def split(self) -> tuple[Self, dict[str, Any]]:
        """Return the task with its secret fields blank, and the values of those fields."""
        secrets = {name: getattr(self, name) for name in self.secret_fields}
        blanks: dict[str, Any] = dict.fromkeys(secrets)
        return replace(self, **blanks), secrets


@dataclass
class ListReport(TaskReport):
    provided: dict[str, Any] | None = None  # the bot's own word, so check it


@dataclass(frozen=True)
class ListTask(Task[ListReport]):
    """List the strategies, codemakers and variants that a bot's file holds."""

    def new_report(self) -> ListReport:
        return ListReport()


@dataclass(frozen=True)
class RulesTask(Task[Report]):
    """What the tasks share in which a bot plays."""

    rules: Rules
    way: PlayMode
    seeds: Seeds
    spent_seconds: float = field(default=0, kw_only=True)  # of the match's time


@dataclass
class PlayReport(TaskReport):
    games: Games
    gave_up: bool = False  # nothing more of this match can be played
    reversed_order: list[Batch] = field(default_factory=list)  # for the audit
    illegal: list[tuple[int, str]] = field(default_factory=list)  # see PythonAgent
    # Of a program's last game: what it printed before each line that it was sent, and at the end.
    printed: list[str] = field(default_factory=list)
    waits: bool = False  # and whether it was left waiting for input

    def fail(self, forfeit: Forfeit) -> None:
        super().fail(forfeit)
        self.games.outcomes[self.games.outcomes == Outcome.PENDING] = forfeit.outcome
        self.gave_up = forfeit.final


@dataclass(frozen=True)
class PlayTask(RulesTask[PlayReport]):
    """Play on the games that are pending."""

    secret_fields = ("games",)

    games: Games
    kills_left: int = MAX_KILLS
    trying_dialect: bool = False  # give up soon on a program that doesn't understand
    trial_seeds: Mapping[int, Seeds] | None = None  # where the games are of several trials

    def new_report(self) -> PlayReport:
        return PlayReport(copy.deepcopy(self.games))


@dataclass
class AuditReport(TaskReport):
    difference: str = ""  # the first that it found


@dataclass(frozen=True)
class AuditTask(RulesTask[AuditReport]):
    """Ask the positions of finished games again, until the bot replies otherwise."""

    secret_fields = ("games", "audit")

    games: Games
    audit: Audit

    def new_report(self) -> AuditReport:
        return AuditReport()


@dataclass
class QuestionReport(TaskReport):
    replies: list[GuessOrForfeit] = field(default_factory=list)

    def fail(self, forfeit: Forfeit) -> None:
        super().fail(forfeit)
        self.replies.append(forfeit)


@dataclass(frozen=True)
class QuestionTask(RulesTask[QuestionReport]):
    """Ask a duellist, or a codemaker that adapts, what it says after each of these exchanges."""

    secret_fields = ("questions",)

    questions: tuple[Exchange, ...]

    def new_report(self) -> QuestionReport:
        return QuestionReport()


@dataclass
class PickReport(TaskReport):
    weights: dict[str, Any] = field(default_factory=dict)  # the codemaker's own word, by secret


@dataclass(frozen=True)
class PickTask(RulesTask[PickReport]):
    """Ask a codemaker which secrets it picks, and how often."""

    def new_report(self) -> PickReport:
        return PickReport()


def way_of(task: Task[Any]) -> PlayMode:
    """Return the task's way of playing. A listing plays nothing, and takes the simplest."""
    return task.way if isinstance(task, RulesTask) else PlayMode(Method.WALK)
