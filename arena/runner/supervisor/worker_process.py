"""The supervisor's end of a worker: starting it, and reading what it says without trusting it."""

import contextlib
import os
import subprocess
import sys
import time
import traceback
from collections import deque
from pathlib import Path
from typing import Any, NoReturn

from arena.engine.ways import Seeds
from arena.runner import processes, protocol, sandbox, starting
from arena.runner.protocol import Assignment
from arena.runner.supervisor.setting import alphabet_of, bot_environment
from arena.runner.tasks import QuestionTask, RulesTask, Task, way_of
from arena.runner.worker.main import work
from arena.toolkit import loader

_LONGEST_LINE = 100_000_000  # a file may define a variant with a long word list
_GRACE_SECONDS = 1


class WorkerProcess:
    def __init__(self, task: Task[Any], log: int, scratch: Path) -> None:
        self.pid = 0
        self._task = task
        self._rules = task.rules if isinstance(task, RulesTask) else None
        self._log = log
        self._scratch = scratch
        self._environment = bot_environment(task, scratch)
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: deque[bytes] = deque()
        self._partial = b""
        self._pipes: tuple[int, int] | None = None  # from the worker, and to it

    @property
    def running(self) -> bool:
        return self._pipes is not None

    def start(self, fork: bool = False) -> None:
        """Fork only while this process holds no secret and has no other thread."""
        task = self._task
        if task.kernels and (fork or task.sandbox):
            loader.warm(self._rules)  # a sandbox can't keep what it compiles
        theirs_in, outgoing = os.pipe()
        incoming, theirs_out = os.pipe()
        self._pipes = incoming, outgoing
        kernels = loader.kernel_folder() if task.sandbox and task.kernels else None
        # A script gets a Python without numpy, which forks in a fraction of the time.
        if fork and not task.sandbox and not task.bot.talks:
            self.pid = os.fork()
            if self.pid == 0:
                _become_worker(theirs_in, theirs_out, self._log)
        else:
            self._process = subprocess.Popen(
                self._command(kernels),
                stdin=theirs_in,
                stdout=theirs_out,
                stderr=self._log,
                start_new_session=True,
            )
            self.pid = self._process.pid
        os.close(theirs_in)
        os.close(theirs_out)
        self.send(self._assignment(kernels))

    def _command(self, kernels: Path | None) -> list[str]:
        command = [sys.executable, "-P", "-m", "arena.runner.worker"]
        if not self._task.sandbox:
            return command
        settings = {"PYTHONPATH": os.environ["PYTHONPATH"], loader.CACHE_VARIABLE: "/tmp/.kernels"}
        visible = [self._scratch, *([kernels] if kernels else [])]
        return sandbox.wrap(command, self._task.bot, settings, visible)

    def _assignment(self, kernels: Path | None) -> Assignment:
        task, bot = self._task, self._task.bot
        is_script = bot.talks
        scratch = [str(bot.folder)] if bot.folder else []
        scratch += [sandbox.SCRATCH, "/dev/shm"] if task.sandbox else []
        return Assignment(
            bot,
            None if is_script else self._rules,
            alphabet_of(self._rules) if is_script and self._rules else None,
            way_of(task),
            task.seeds if isinstance(task, RulesTask) else Seeds(0, 0),
            task.kernels,
            starting.can_fork(),
            task.sandbox,
            isinstance(task, QuestionTask),
            tuple(scratch) if way_of(task).private else (),
            self._environment,
            str(kernels) if kernels else None,
        )

    def send(self, message: "protocol.ToWorker") -> None:
        if self._pipes:
            # If it has died, the next read will say so.
            with contextlib.suppress(OSError):
                protocol.send_down(self._pipes[1], message)

    def line(self) -> bytes | None:
        """None if the worker is gone."""
        while not self._lines:
            data = os.read(self._pipes[0], 1 << 16) if self._pipes else b""
            if not data or len(self._partial) > _LONGEST_LINE:
                return None
            *complete, self._partial = (self._partial + data).split(b"\n")
            self._lines += complete
        return self._lines.popleft()

    def plain_guesses(self, most: int) -> list[str]:
        """Those that have arrived already, up to any other kind of message."""
        lines, guesses = self._lines, list[str]()
        while lines and len(guesses) < most and lines[0].startswith(protocol.PLAIN_GUESS):
            guesses.append(lines.popleft()[1:].decode("utf-8", "replace"))
        return guesses

    def stop(self, wait: bool = False) -> int | None:
        """End the worker and all that it started. Returns how it ended."""
        if self._pipes is None:
            return None
        # Its pipe closes a moment before it has ended.
        until = time.monotonic() + _GRACE_SECONDS
        while wait and not processes.has_ended(self.pid) and time.monotonic() < until:
            time.sleep(0.001)
        code = processes.end_child(self._process or self.pid)
        for descriptor in self._pipes:
            os.close(descriptor)
        self._pipes, self._process, self._partial = None, None, b""
        self._lines.clear()
        # bubblewrap reports a signal as a shell does.
        return 128 - code if self._task.sandbox and code > 128 else code


def _become_worker(incoming: int, outgoing: int, log: int) -> NoReturn:
    try:
        os.setsid()
        os.dup2(log, 2)
        for name in os.listdir("/dev/fd"):  # noqa: PTH208
            if int(name) not in (0, 1, 2, incoming, outgoing):
                with contextlib.suppress(OSError):
                    os.close(int(name))
        work(incoming, outgoing)
    except BaseException:
        traceback.print_exc()
    os._exit(1)
