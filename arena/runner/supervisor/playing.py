"""Runs the engine's walk, or its audit, by the clock."""

import itertools
import operator
from dataclasses import dataclass

import numpy as np

from arena.engine.agent import Forfeit, GuessOrForfeit, Positions, branch_points
from arena.engine.audit import first_difference
from arena.engine.walk import Walk
from arena.engine.ways import Method, Seeds
from arena.runner.protocol import CheckIn, Spared
from arena.runner.supervisor.caller import Caller
from arena.runner.supervisor.program_agent import ProgramAgent
from arena.runner.supervisor.python_agent import PythonAgent
from arena.runner.supervisor.watchdog import Watchdog
from arena.runner.tasks import AuditTask, PlayReport, PlayTask, QuestionReport, QuestionTask

_CHECK_IN_SECONDS = 0.05
# Another task is worth starting for this much work, and not before this much has been done.
_WORTH_SHARING_SECONDS = 0.15
# In the sandbox, that task and its audit each start a new Python.
_WORTH_NEW_PYTHONS_SECONDS = 1.0


@dataclass
class _Clocked:
    """An agent under the match's clock."""

    agent: ProgramAgent | PythonAgent
    watchdog: Watchdog

    @property
    def batch_size(self) -> int:
        return self.agent.batch_size

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        overtime = self.watchdog.overtime()
        return [overtime] if overtime else self.agent.guess(positions, revisited)

    def won(self) -> None:
        self.agent.won()

    def reseed(self, seeds: Seeds) -> None:
        self.agent.reseed(seeds)


def play(
    task: PlayTask,
    agent: ProgramAgent | PythonAgent,
    watchdog: Watchdog,
    report: PlayReport,
    caller: Caller,
) -> None:
    """Play until no game is left, or those that are must go back to the caller."""
    method, games = task.way.method, task.games
    walk = Walk(task.rules, games, task.limits.moves, method)
    kept = np.ones(len(games), bool)
    checked_in, reported, start_seconds, stopping = 0.0, 0, None, False
    starts_python = task.sandbox and isinstance(agent, PythonAgent)
    worth_sharing = _WORTH_NEW_PYTHONS_SECONDS if starts_python else _WORTH_SHARING_SECONDS
    try:
        for _ in walk.steps(_Clocked(agent, watchdog), task.trial_seeds):
            report.kills = sum(forfeit.killed for forfeit in walk.forfeits)
            report.gave_up = report.kills >= task.kills_left or any(f.final for f in walk.forfeits)
            if report.gave_up or not agent.usable:
                return
            seconds = watchdog.seconds
            if start_seconds is None and seconds:
                # Another task would repeat the first move, in play or in its audit. A bundled
                # function is asked only for new positions.
                repeated = method is Method.REPLAY or task.spent_seconds or not task.bot.is_trusted
                start_seconds = seconds if repeated and method < Method.FRESH else 0
            if seconds > checked_in + _CHECK_IN_SECONDS:
                left = seconds * (kept.sum() - walk.finished) / max(walk.finished, 1)
                worth = min(seconds, left) > worth_sharing and walk.can_spare
                news = CheckIn(walk.finished - reported, seconds, start_seconds or 0, bool(worth))
                action, elsewhere = caller.check_in(news)
                watchdog.spent_elsewhere = max(watchdog.spent_elsewhere, elsewhere)
                checked_in, reported, stopping = seconds, walk.finished, action == "stop"
                if action == "spare":
                    kept[rows := walk.spare()] = False
                    caller.say(Spared(games.take(rows)))
            # A game that is not part of a tree can't be taken up again halfway.
            if stopping and (method is not Method.EACH or walk.between_games):
                return
    finally:
        report.games, report.failure = games.take(kept), walk.failure
        report.reversed_order = [] if task.bot.is_trusted else walk.reversed_order
        if isinstance(agent, ProgramAgent):
            report.printed, report.waits = agent.printed, agent.waits
        else:
            report.illegal, report.games.wasted[:] = agent.illegal, len(agent.illegal)


def audit(task: AuditTask, agent: ProgramAgent | PythonAgent, watchdog: Watchdog) -> str:
    """Return the first difference that the task's audit finds, or "" if there is none."""
    clocked = _Clocked(agent, watchdog)
    return first_difference(clocked, task.way.method, task.rules, task.games, task.audit)


def consult(
    task: QuestionTask, agent: PythonAgent, watchdog: Watchdog, report: QuestionReport
) -> None:
    """Ask the task's questions in their order, until one kills the bot."""
    shared = [
        sum(itertools.takewhile(bool, map(operator.eq, history, later)))
        for history, later in itertools.pairwise(task.questions)
    ]
    for history, moves in zip(task.questions, branch_points(shared), strict=True):
        report.replies.append(reply := watchdog.overtime() or agent.reply_after(history, moves))
        if isinstance(reply, Forfeit) and (reply.killed or reply.final):
            report.kills += reply.killed
            return
