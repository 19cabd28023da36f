"""Leads a bot that plays whole games along the histories that the supervisor orders.

To reach a history, the bot is started afresh and fed the recorded answers, and each of its guesses
on the way is checked against the record. Where getting to a position is expensive, and other
answers to it are still to come, the process stays there and forks a child for each.
"""

import contextlib
import gc
import os
import select
import sys
from collections.abc import Callable
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, NoReturn

from arena.engine.ways import Exchange, GameOver, Method
from arena.runner import protocol
from arena.runner.protocol import Assignment, Died, Differs, Failed, Guessed, Play
from arena.runner.worker.clock import cpu_now, now
from arena.runner.worker.errors import failure_of
from arena.runner.worker.link import Link
from arena.runner.worker.observer import Observer

# What a fork costs for each megabyte of the process, with its page faults and its exit.
_FORK_SECONDS_PER_MB = 0.00012
# A first game also imports libraries, which no later one need do.
_EXPENSIVE_FIRST_SECONDS = 0.1
_SMALL_SCRIPT_MB = 40
_SLOW_MOVE_SECONDS = _LONG_WAIT_SECONDS = 0.02


class Replayer:
    """`start` plays one game from its very beginning, and returns only to say how it ended."""

    def __init__(
        self, link: Link, job: Assignment, observer: Observer, start: Callable[["Replayer"], Failed]
    ) -> None:
        self.history: Exchange = ()
        self._link = link
        self._job = job
        self._observer = observer
        self._start = start
        self._order: Play = link.order()
        self.seeds = job.seeds  # of the game in progress
        self._forks_each_game = job.may_fork and job.way.method > Method.REPLAY
        self._forks_each_game &= not job.bot.independent
        self._handed_back, self._hand_back = Pipe(duplex=False)  # an order not for a child
        self._is_child = self.is_over = False
        self._spent = self._spent_before = 0.0  # by the bot: in this game, and in the last
        self._since, self._spoke = (now(), cpu_now()), now()

    def serve(self) -> NoReturn:
        while True:
            if self._forks_each_game:
                self._branch(lambda order: True, lambda order: True)
            if self.is_over:
                self._observer.flag("shared_process")
            self.history, self.is_over, self._spent = (), False, 0
            self.seeds = self._order.seeds or self.seeds
            self._since, self._spoke = (now(), cpu_now()), now()
            try:
                ending = self._start(self)
            except GameOver:
                continue
            except BaseException as error:
                ending = failure_of(error)
            if not self.is_over:
                with contextlib.suppress(GameOver):
                    self.fail(ending)

    def fail(self, failure: Failed) -> NoReturn:
        """End the game here, whatever the bot catches."""
        self.stop_if_over()
        self._observer.report()
        on_the_way = len(self.history) < len(self._order.history)
        self._link.say(Differs(len(self.history), "a failure") if on_the_way else failure)
        self._leave(self._link.order())

    def end_with(self, message: protocol.FromWorker) -> NoReturn:
        """Give the one reply that the task asks for, and exit."""
        self._observer.report()
        self._link.say_and_exit(message)

    def stop_if_over(self) -> None:
        """If a bare `except:` has swallowed the end of the game, fork for each game from now on."""
        if self.is_over:
            if self._job.may_fork and _threads() == 1:
                self._forks_each_game = True
            else:
                self._link.say_and_exit(protocol.Objection("catches the end of its game"))
            self.serve()

    def passed_a_step(self) -> None:
        """Have the move's clock restarted after a slow step on the way to the ordered position."""
        if now() > self._spoke + _SLOW_MOVE_SECONDS:
            self._link.say(protocol.Replayed())
            self._spoke = now()

    def ask(self, guess: str) -> Any:
        self.stop_if_over()
        # A short wait is more likely for a busy core than for anything that a replay would repeat.
        waited = now() - self._since[0]
        self._spent += waited if waited > _LONG_WAIT_SECONDS else cpu_now() - self._since[1]
        history, move = self.history, len(self.history)

        def goes_on(order: Play) -> bool:
            ordered = order.history if order.seeds in (None, self.seeds) else ()
            return len(ordered) > move and ordered[move][0] == guess and ordered[:move] == history

        if move == len(self._order.history):
            self._observer.report()
            self._link.say(Guessed(guess))
            self._order = self._link.order()
            self._spoke = now()
            if not goes_on(self._order):
                self._leave(self._order)
        elif goes_on(self._order):
            self.passed_a_step()
        else:
            self._observer.report()
            self._link.say_and_exit(Differs(move, guess))
        if move in self._order.revisited and self._is_worth_a_fork():
            self._branch(goes_on, lambda order: move in order.revisited)
        self.history += (self._order.history[move],)
        self._since = now(), cpu_now()
        return self.history[-1][1]

    def _leave(self, order: Play) -> NoReturn:
        """End this game, for an order that is about another."""
        if self._is_child:
            self._hand_back.send(order)
            os._exit(0)
        self._order, self.is_over, self._spent_before = order, True, self._spent
        raise GameOver

    def _is_worth_a_fork(self) -> bool:
        """Return whether to fork here. Each game below a fork costs one, so late is best."""
        job = self._job
        if not job.may_fork or job.way.method is not Method.REPLAY or self._observer.shares_files:
            return False
        # A small script forks from its first game on, so that no two games share a process.
        forks_anyway = self._is_child or (job.bot.talks and _megabytes() < _SMALL_SCRIPT_MB)
        if not forks_anyway and self._spent < _EXPENSIVE_FIRST_SECONDS:
            # Two games in a row, so that one slow moment decides nothing.
            cheaper = min(self._spent, self._spent_before)
            if cheaper < _FORK_SECONDS_PER_MB * 10 or cheaper < _FORK_SECONDS_PER_MB * _megabytes():
                return False
        # A thread doesn't survive a fork, and whatever waits for it would hang.
        return _threads() == 1 and self._open_files() is not None

    def _open_files(self) -> dict[int, int] | None:
        """Return the offset of each file being read, or None if forks could talk through one."""
        import fcntl

        pipes = self._handed_back.fileno(), self._hand_back.fileno()
        ours = 0, 1, 2, *self._link.descriptors, *pipes
        offsets = {}
        for name in os.listdir("/dev/fd") if self._observer.opened_files else ():  # noqa: PTH208
            with contextlib.suppress(OSError):
                if (descriptor := int(name)) not in ours:
                    access = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE
                    if access == os.O_RDWR:
                        return None
                    if access == os.O_RDONLY:
                        offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
        return offsets

    def _branch(
        self, is_mine: Callable[[Play], bool], more_to_come: Callable[[Play], bool]
    ) -> None:
        """Return in a child for each order that is this position's. The last one needs no child."""
        self._observer.report()
        offsets, reading = self._open_files() or {}, self._observer.clock.reading()
        gc.freeze()
        while more_to_come(self._order):
            if (child := os.fork()) == 0:
                self._is_child = True
                break
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if not select.select([self._handed_back], [], [], 0)[0]:  # far quicker than `poll`
                self._link.say_and_exit(Died(code))
            self._order = self._handed_back.recv()
            if not is_mine(self._order):
                self._leave(self._order)
        if not self._is_child:
            gc.unfreeze()
        for descriptor, offset in offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)
        self._observer.clock.resume_from(reading)
        self._spoke = now()


def _threads() -> int:
    """Count threads as the system does: those of polars don't show in `threading`."""
    if sys.platform == "linux":
        return os.stat("/proc/self/task").st_nlink - 2  # noqa: PTH116
    import psutil

    return psutil.Process().num_threads()


def _megabytes() -> float:
    if sys.platform != "linux":
        return 50
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
