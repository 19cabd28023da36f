"""Runs the engine's walk, or its audit, by the clock."""

import itertools
import operator
import os
from dataclasses import dataclass

import numpy as np

from arena.engine.agent import Forfeit, GuessOrForfeit, Positions
from arena.engine.audit import differences
from arena.engine.walk import Walk
from arena.engine.ways import Audited, Method
from arena.game.games import Games
from arena.runner.bot import ProgramBot
from arena.runner.protocol import CheckIn, Spared
from arena.runner.supervisor.caller import Caller
from arena.runner.supervisor.program_agent import ProgramAgent
from arena.runner.supervisor.python_agent import PythonAgent
from arena.runner.supervisor.watchdog import Watchdog
from arena.runner.tasks import AuditTask, PlayReport, PlayTask, QuestionReport, QuestionTask

_CHECK_IN_SECONDS = 0.05
# Another task is worth starting for this much work, and not before this much has been done.
_WORTH_SHARING_SECONDS = 0.15
_LEAST_AUDIT_SECONDS = 0.2  # an audit may always take this long
_WHOLE_AUDIT_SECONDS = 1.0  # and it plays every game, if that takes no longer than this
_EXPENSIVE_GAME_SECONDS = 0.4
_GAMES_OF_A_PROGRAM = 16


@dataclass
class _Clocked:
    """An agent under the match's clock. It also heads each game of an independent bot's log."""

    agent: ProgramAgent | PythonAgent
    task: PlayTask
    watchdog: Watchdog
    games: Games
    log: int

    @property
    def batch_size(self) -> int:
        return self.agent.batch_size

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        if overtime := self.watchdog.overtime():
            return [overtime]
        if not self.task.bot.independent:
            return self.agent.guess(positions, revisited)
        secret = positions.candidates.item(0)
        if not positions.depth:
            os.write(self.log, f"--- The secret {self.task.rules.secrets[secret]}\n".encode())
        replies = self.agent.guess(positions, revisited)
        self.games.wasted[self.games.secrets == secret] = self.agent.wasted
        return replies

    def won(self) -> None:
        self.agent.won()


def play(
    task: PlayTask,
    agent: ProgramAgent | PythonAgent,
    watchdog: Watchdog,
    report: PlayReport,
    caller: Caller,
    log: int,
) -> None:
    """Play until no game is left, or those that are must go back to the caller."""
    method, games = task.way.method, task.games
    walk = Walk(task.rules, games, task.limits.moves, method)
    kept = np.ones(len(games), bool)
    checked_in, reported, start_seconds, stopping = 0.0, 0, None, False
    try:
        for _ in walk.steps(_Clocked(agent, task, watchdog, games, log)):
            report.kills = sum(forfeit.killed for forfeit in walk.forfeits)
            report.gave_up = report.kills >= task.kills_left or any(f.final for f in walk.forfeits)
            if report.gave_up or not agent.usable:
                return
            seconds = watchdog.seconds
            if start_seconds is None and seconds:
                # Another task would have to replay the first move, unless the bot is a function,
                # which is asked only for new positions.
                repeated = method is Method.REPLAY or task.spent_seconds
                start_seconds = seconds if repeated and method < Method.FRESH else 0
            if seconds > checked_in + _CHECK_IN_SECONDS:
                left = seconds * (kept.sum() - walk.finished) / max(walk.finished, 1)
                worth = min(seconds, left) > _WORTH_SHARING_SECONDS and walk.can_spare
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
        if isinstance(agent, ProgramAgent):
            report.printed, report.waits = agent.printed, agent.waits


def audit(task: AuditTask, agent: ProgramAgent | PythonAgent, watchdog: Watchdog) -> Audited:
    """As many of the games as there is time for."""
    rules, games = task.rules, task.games
    allowed, first = max(task.audit.seconds, _LEAST_AUDIT_SECONDS), 0.0
    # A program's games were ordinary already, and all that is left to try is another seed.
    only_a_probe = isinstance(task.bot, ProgramBot) and not task.audit.doubtful
    done = 0
    for done, difference in enumerate(differences(agent, rules, games), start=1):
        if difference or not agent.usable:
            return Audited(done, difference or "")
        seconds = watchdog.seconds
        first = first or seconds
        if only_a_probe:
            if done == _GAMES_OF_A_PROGRAM or seconds > max(allowed, _WHOLE_AUDIT_SECONDS):
                break
            continue
        # Forks spare a replay the slow first move, but nothing spares a new process.
        expensive = task.way.method > Method.REPLAY and first > _EXPENSIVE_GAME_SECONDS
        if expensive and not task.audit.doubtful:
            break
        each = (seconds - first) / max(done - 1, 1)
        if seconds - first + each > allowed and each * len(games) > _WHOLE_AUDIT_SECONDS:
            break
    return Audited(done)


def consult(
    task: QuestionTask, agent: PythonAgent, watchdog: Watchdog, report: QuestionReport
) -> None:
    """Ask the task's questions in their order, until one kills the bot."""
    # For each question, the moves at which later ones branch off it. Worked out from the last.
    revisited = [frozenset[int]()]
    for later, history in itertools.pairwise(reversed(task.questions)):
        shared = sum(1 for _ in itertools.takewhile(bool, map(operator.eq, history, later)))
        revisited.append(frozenset([shared, *(move for move in revisited[-1] if move < shared)]))
    for history, moves in zip(task.questions, reversed(revisited), strict=True):
        report.replies.append(reply := watchdog.overtime() or agent.reply_after(history, moves))
        if isinstance(reply, Forfeit) and (reply.killed or reply.final):
            report.kills += reply.killed
            return
