"""A Python bot in a worker, as an agent: asked a batch of positions, or led through whole games."""

import math
import time
from typing import Any, TypeVar

from arena.engine.agent import Diverged, Forfeit, GuessOrForfeit, Positions, ShortcutFails
from arena.engine.walk import out_of_moves
from arena.engine.ways import Exchange, Method, Seeds
from arena.game.feedback import plain
from arena.game.games import Outcome
from arena.runner import interpreters, processes, protocol
from arena.runner.protocol import FromWorker, Play
from arena.runner.supervisor.watchdog import NO_GUESS_CAME, Watchdog
from arena.runner.supervisor.worker_process import WorkerProcess
from arena.runner.tasks import RulesTask, Task, TaskReport, way_of

_MOST_POSITIONS = 8192
_BATCH_SECONDS = 0.1
_LONGEST_TEXT = 4000
_OUTCOMES = {each.label: each for each in (Outcome.ILLEGAL, Outcome.MEMORY, Outcome.LOAD_ERROR)}
_NONSENSE = Forfeit(Outcome.ERROR, "It wrote to the referee's own pipe.", killed=True)

Message = TypeVar("Message")


class Interrupted(Exception):
    """The worker has said why the task ends here, and the report has that."""


class PythonAgent:
    def __init__(
        self, task: Task[Any], worker: WorkerProcess, watchdog: Watchdog, report: TaskReport
    ):
        self.batch_size = 1
        # Of an independent bot, which plays one game in a task: each move's number, and its text.
        self.illegal: list[tuple[int, str]] = []
        self._seeds = task.seeds if isinstance(task, RulesTask) else None
        self._task = task
        self._method = way_of(task).method
        self._worker = worker
        self._watchdog = watchdog
        watchdog.if_late = "It did not load"
        self._report = report
        self._started = self._loaded = self._ever_loaded = self._in_a_game = False
        self._history: Exchange = ()
        self._replays_left = 0
        self._own_cpu = 0.0  # Arena's, and the bot's for loading
        self._cpu_before = processes.cpu_below()

    @property
    def usable(self) -> bool:
        """Whether the worker lives. Only a new supervisor, with no secret yet, may fork another."""
        return self._worker.running

    def only_reply(self, kind: type[Message], order: Play | None = None) -> Message | Forfeit:
        """Return the one message that the task asks for: a listing, or a codemaker's weights."""
        self._begin(order)
        message = self._next()
        if isinstance(message, kind):
            return self._watchdog.disarm() or message
        reply = self._as_reply(message)
        return reply if isinstance(reply, Forfeit) else _NONSENSE

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        if self._method is Method.WALK:
            return self._ask_all(positions)
        assert isinstance(self._task, RulesTask)
        history = positions.history(self._task.rules, 0)
        return [self.reply_after(tuple((g, plain(answer)) for g, answer in history), revisited)]

    def reseed(self, seeds: Seeds) -> None:
        if seeds != self._seeds and self._method is Method.WALK:
            self._worker.send(seeds)
            self._loaded = False
        self._seeds, self._in_a_game = seeds, False

    def reply_after(self, history: Exchange, revisited: frozenset[int]) -> GuessOrForfeit:
        goes_on = self._in_a_game and bool(history) and history[:-1] == self._history
        if not goes_on and self._method > Method.REPLAY and self._ever_loaded:
            self._loaded = False
            if not interpreters.can_fork():
                self._worker.stop()
                self._worker.start()
                self._started = False
        if self.illegal and len(history) + len(self.illegal) >= self._task.limits.moves:
            return out_of_moves(self._task.limits.moves)
        self._history, self._replays_left, self._in_a_game = history, len(history) + 1, True
        self._begin(Play(history, revisited, self._seeds))
        return self._as_reply(self._next())

    def _ask_all(self, positions: Positions) -> list[GuessOrForfeit]:
        started, wanted = time.monotonic(), len(positions)
        replies: list[GuessOrForfeit] = []
        self._begin(positions)
        while len(replies) < wanted and self.usable:
            self._watchdog.arm()
            if isinstance(message := self._next(), protocol.Guesses) and self._task.bot.is_trusted:
                replies += message.texts
            else:
                replies.append(self._as_reply(message))
            # Not the last, which must stop the clock.
            replies += self._worker.plain_guesses(wanted - len(replies) - 1, self._watchdog.arm)
        pace = _BATCH_SECONDS / max(time.monotonic() - started, 1e-6) * wanted
        self.batch_size = int(min(max(pace, 1), 8 * self.batch_size, _MOST_POSITIONS))
        return replies

    def _begin(self, order: "protocol.ToWorker | None") -> None:
        """Wait for the worker to be ready, and then start the clock and send the order."""
        if not self._started:
            self._watchdog.pid = self._worker.pid
            if isinstance(message := self._message(), protocol.Started):
                self._own_cpu += message.cpu
            self._started = True
        self._watchdog.arm()
        if order is not None:
            self._worker.send(order)

    def _message(self) -> FromWorker | Forfeit:
        if (data := self._worker.receive()) is None or self._watchdog.has_killed:
            return _death(self._worker.stop(wait=True))
        try:
            return protocol.decode(data)
        except ValueError:
            return _NONSENSE

    def _next(self) -> FromWorker | Forfeit:
        """Return the next reply. Messages that only tell of progress are dealt with here."""
        report = self._report
        while True:
            match message := self._message():
                case protocol.Saw(observed):
                    try:
                        report.observed.add(protocol.observed_from(observed))
                    except TypeError:
                        return _NONSENSE
                case protocol.Loaded(supported, cpu) if not self._loaded:
                    if not self._ever_loaded and 0 <= cpu < math.inf:
                        report.load_cpu = cpu
                    self._loaded = self._ever_loaded = True
                    self._watchdog.if_late = NO_GUESS_CAME
                    report.unsupported = not supported
                    if report.unsupported:
                        raise Interrupted
                    self._watchdog.arm()
                case protocol.Loaded():
                    pass
                case protocol.Replayed() if self._replays_left:
                    self._replays_left -= 1
                    self._watchdog.arm()
                case protocol.Wasted(text) if self._task.bot.independent:
                    move = len(self._history) + len(self.illegal) + 1
                    self.illegal.append((move, text[:200]))
                    if move >= self._task.limits.moves:
                        return out_of_moves(self._task.limits.moves)
                    self._begin(protocol.GoOn())
                case protocol.NeedsKernels() if not self._task.kernels:
                    report.needs_kernels = True
                    raise Interrupted
                case protocol.Objection(what) if self._method < Method.ALONE:
                    raise ShortcutFails(what[:_LONGEST_TEXT])
                case protocol.Differs(move, instead) if 0 <= move < len(self._history):
                    raise Diverged(self._history, move, instead[:200])
                case _:
                    return message

    def _as_reply(self, message: FromWorker | Forfeit) -> GuessOrForfeit:
        match self._watchdog.disarm() or message:
            case protocol.Guessed(text):
                return text
            case protocol.Failed(label, text, traceback):
                outcome = _OUTCOMES.get(label, Outcome.ERROR)
                forfeit = Forfeit(outcome, text[:_LONGEST_TEXT], traceback[:_LONGEST_TEXT])
            case protocol.Died(code):
                forfeit = _death(code)
            case Forfeit() as forfeit:
                pass
            case _:
                forfeit = _NONSENSE
        if forfeit.killed or forfeit.outcome is Outcome.MOVE_LIMIT:
            self._worker.stop()
        if forfeit.final or (self._ever_loaded and forfeit.outcome is not Outcome.LOAD_ERROR):
            return forfeit
        text = forfeit.message
        if forfeit.outcome is Outcome.TIMEOUT:
            text += ' Code outside functions runs at import: guard it with __name__ == "__main__".'
        return Forfeit(Outcome.LOAD_ERROR, text, forfeit.traceback, final=True)

    def won(self) -> None:
        """Do nothing, since the winning `ask` does not return."""

    def close(self) -> None:
        self._watchdog.disarm()
        living = processes.cpu_below()
        self._worker.stop()
        spent = max(living, processes.cpu_below()) - self._cpu_before
        self._report.play_cpu = max(0, spent - self._own_cpu - self._report.load_cpu)


def _death(code: int | None) -> Forfeit:
    return Forfeit(Outcome.ERROR, f"Its process {processes.describe_exit(code)}.", killed=True)
