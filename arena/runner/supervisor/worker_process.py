"""The supervisor's end of a worker: starting it, and reading what it says without trusting it."""

import contextlib
import multiprocessing
import os
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from arena.engine.ways import Seeds
from arena.kernels.cache import kernel_folder
from arena.runner import interpreters, processes, protocol, sandbox
from arena.runner.protocol import Assignment
from arena.runner.supervisor.setting import alphabet_of, bot_environment
from arena.runner.tasks import QuestionTask, RulesTask, Task, way_of
from arena.runner.worker.main import work
from arena.support.caches import CACHE_VARIABLE, user_cache
from arena.toolkit import loader

_LONGEST_MESSAGE = 100_000_000  # a file may define a variant with a long word list
_GRACE_SECONDS = 1
# Waking for every guess would cost more than a quick bot does, so a few are left to pile up.
_NAP_SECONDS = 0.002
_GUESSES_BETWEEN_NAPS = 16
_WORTH_A_NAP = 64  # guesses that are still to come


class WorkerProcess:
    def __init__(self, task: Task[Any], log: int, scratch: Path) -> None:
        self.pid = 0
        self._task = task
        self._rules = task.rules if isinstance(task, RulesTask) else None
        self._log = log
        self._scratch = scratch
        self._environment = bot_environment(task, scratch)
        self._put_back: bytes | None = None
        self._process: processes.Child | None = None
        self._pipes: tuple[Connection, Connection] | None = None  # from the worker, and to it

    @property
    def running(self) -> bool:
        return self._pipes is not None

    def start(self, fork: bool = False) -> None:
        """Fork only while this process holds no secret and has no other thread."""
        task = self._task
        if task.kernels and (fork or task.sandbox):
            loader.warm(self._rules)  # a sandbox can't keep what it compiles
        theirs_in, outgoing = multiprocessing.Pipe(duplex=False)
        incoming, theirs_out = multiprocessing.Pipe(duplex=False)
        self._pipes = incoming, outgoing
        # A script gets a Python without numpy, which forks in a fraction of the time.
        if fork and not task.sandbox and not task.bot.talks:
            arguments = theirs_in, theirs_out, self._log
            forked = multiprocessing.get_context("fork").Process(target=_work, args=arguments)
            with theirs_in, theirs_out:
                forked.start()
            self._process = forked
        else:
            theirs = [theirs_in, theirs_out]
            self._process = interpreters.start(self._command(), theirs, stderr=self._log)
        self.pid = self._process.pid or 0
        self.send(self._assignment())

    def _command(self) -> list[str]:
        command = interpreters.python("arena.runner.worker")
        if not self._task.sandbox:
            return command
        settings = {"PYTHONPATH": os.environ["PYTHONPATH"], CACHE_VARIABLE: str(user_cache())}
        task, visible = self._task, [kernel_folder()] if self._task.kernels else []
        return sandbox.wrap(
            command, task.bot, settings, visible, hidden=task.hidden, scratch=self._scratch
        )

    def _assignment(self) -> Assignment:
        task, bot = self._task, self._task.bot
        is_script = bot.talks
        scratch = [str(bot.top)] if bot.top else []
        scratch += [sandbox.SCRATCH, "/dev/shm"] if task.sandbox else []
        return Assignment(
            bot,
            None if is_script else self._rules,
            alphabet_of(self._rules) if is_script and self._rules else None,
            way_of(task),
            task.seeds if isinstance(task, RulesTask) else Seeds(0, 0),
            task.kernels,
            interpreters.can_fork(),
            task.sandbox,
            isinstance(task, QuestionTask),
            tuple(scratch) if way_of(task).private else (),
            self._environment,
        )

    def send(self, message: "protocol.ToWorker") -> None:
        if self._pipes:
            # If it has died, the next read will say so.
            with contextlib.suppress(OSError):
                self._pipes[1].send(message)

    def receive(self) -> bytes | None:
        """Return the next message as bytes, or None if the worker is gone or sends too much."""
        if (data := self._put_back) is not None:
            self._put_back = None
            return data
        try:
            return self._pipes[0].recv_bytes(_LONGEST_MESSAGE) if self._pipes else None
        except (EOFError, OSError):
            return None

    def plain_guesses(self, most: int, start_clock: Callable[[], None]) -> list[str]:
        """Return the guesses that come before any other message. It spares them the decoding."""
        guesses: list[str] = []
        while len(guesses) < most and self._pipes:
            start_clock()
            may_nap = (
                len(guesses) % _GUESSES_BETWEEN_NAPS == 0 and most - len(guesses) > _WORTH_A_NAP
            )
            if may_nap and not self._pipes[0].poll():
                time.sleep(_NAP_SECONDS)
            if (data := self.receive()) is None or not data.startswith(protocol.PLAIN_GUESS):
                self._put_back = data
                break
            guesses.append(data[1:].decode("utf-8", "replace"))
        return guesses

    def stop(self, wait: bool = False) -> int | None:
        """End the worker and all that it started. Returns how it ended."""
        if self._pipes is None or self._process is None:
            return None
        # Its pipe closes a moment before it has ended.
        until = time.monotonic() + _GRACE_SECONDS
        while wait and not processes.has_ended(self.pid) and time.monotonic() < until:
            time.sleep(0.001)
        code = processes.end_child(self._process)
        for connection in self._pipes:
            connection.close()
        self._pipes = self._process = self._put_back = None
        # bubblewrap reports a signal as a shell does.
        return 128 - code if self._task.sandbox and code > 128 else code


def _work(incoming: Connection, outgoing: Connection, log: int) -> None:
    """Become a worker, in a fork that has all of the supervisor's files open."""
    os.setsid()
    os.dup2(log, 2)
    for name in os.listdir("/dev/fd"):  # noqa: PTH208
        if int(name) not in (0, 1, 2, incoming.fileno(), outgoing.fileno()):
            with contextlib.suppress(OSError):
                os.close(int(name))
    work(incoming, outgoing)
