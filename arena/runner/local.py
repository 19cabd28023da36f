"""Performs tasks on this machine: starts supervisors, and stops them when the caller stops."""

import atexit
import contextlib
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import Pipe, reduction
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np

from arena.engine.agent import Forfeit
from arena.game.games import Games, Outcome
from arena.runner import interpreters
from arena.runner.bot import Bot
from arena.runner.protocol import CheckIn, Fault, Instruction, Spared
from arena.runner.tasks import PlayTask, Report, Task

_POLL_SECONDS = 0.1
# How long a process gets to end its children, once it has been told to.
_LEAVE_SECONDS = 2


class Listener(Protocol):
    """Whoever gave a task hears how it goes, and may have some of it played elsewhere."""

    @property
    def may_be_shared(self) -> bool: ...
    def check_in(self, news: CheckIn, core_is_idle: bool) -> Instruction: ...
    def take_spared(self, games: Games) -> None: ...


class Executor(Protocol):
    """Where tasks are performed: here, or on a cluster."""

    is_remote: bool  # then a bot has only its own files

    @property
    def slots(self) -> int: ...
    def require(self, bots: list[Bot]) -> None: ...
    def submit(self, task: Task[Report], listener: Listener | None = None) -> Future[Report]: ...
    def close(self) -> None: ...


def lost(task: Task[Report], message: str) -> Report:
    """Return the report of a task that never gave one."""
    report = task.new_report()
    report.fail(Forfeit(Outcome.ERROR, message, killed=True))
    return report


class LocalExecutor:
    is_remote = False

    def __init__(
        self, slots: int, run_scratch: Path | None = None, hidden: Iterable[Path] = ()
    ) -> None:
        """No sandbox shows the `hidden` folders.

        `run_scratch` is given where it must outlast this executor, as on a cluster's worker.
        """
        self._hidden = tuple(hidden)
        self.slots = slots
        self._own_scratch = tempfile.TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True)
        self._run_scratch = run_scratch or Path(self._own_scratch.name)
        self._threads = ThreadPoolExecutor(slots)
        self._closed = False
        self._unfinished: set[Future[Any]] = set()

    def require(self, bots: list[Bot]) -> None:
        """Check nothing, since a bot that was found on this machine can run on it."""

    def submit(self, task: Task[Report], listener: Listener | None = None) -> Future[Report]:
        task = replace(task, run_scratch=self._run_scratch, hidden=self._hidden)
        future = self._threads.submit(self._perform, task, listener)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def close(self) -> None:
        """Stop every supervisor, and wait until its processes are gone."""
        self._closed = True
        self._threads.shutdown()
        self._own_scratch.cleanup()

    def _perform(self, task: Task[Report], listener: Listener | None) -> Report:
        report = self._attempt(task, listener)
        if report.needs_kernels and not isinstance(task, PlayTask):
            return replace(self._attempt(replace(task, kernels=True), listener), needs_kernels=True)
        return report

    def _attempt(self, task: Task[Report], listener: Listener | None) -> Report:
        if self._closed:
            raise CancelledError
        try:
            with _new_supervisor(task.kernels) as supervisor:
                self._await_start(supervisor)
                # The secrets come second: a worker is forked before its supervisor knows them.
                blank, secrets = task.split()
                supervisor.send((blank, interpreters.environment(), Path.cwd()))
                supervisor.send(secrets)
                while True:
                    match self._next_message(supervisor):
                        case CheckIn() as news:
                            is_idle = len(self._unfinished) < self.slots
                            order = listener.check_in(news, is_idle) if listener else Instruction()
                            supervisor.send(order)
                        case Spared(games) if listener and isinstance(task, PlayTask):
                            kept = task.games.take(~np.isin(task.games.ids, games.ids))
                            task = cast(Task[Report], replace(task, games=kept))
                            listener.take_spared(games)
                        case Fault(traceback):
                            raise RuntimeError(f"A supervisor failed:\n{traceback}")
                        case report:
                            return cast(Report, report)
        except (EOFError, ConnectionError):
            if self._closed:
                raise CancelledError from None
            return lost(task, "The process that referees the bot was killed.")

    def _await_start(self, supervisor: Connection) -> None:
        """Wait for the supervisor. No bot has run yet, so a failure here is Arena's fault."""
        while not supervisor.poll(_POLL_SECONDS):
            if self._closed:
                raise CancelledError
        try:
            supervisor.recv()
        except (EOFError, ConnectionError):
            raise RuntimeError("A supervisor did not start.") from None

    def _next_message(self, supervisor: Connection) -> object:
        """Wait for a message. If the executor is closed first, have the supervisor leave."""
        while not self._closed:
            if supervisor.poll(_POLL_SECONDS):
                return supervisor.recv()
        supervisor.send(Instruction("leave"))
        while supervisor.poll(_LEAVE_SECONDS):
            supervisor.recv()  # until EOFError, which comes once the bot's processes are gone
        raise CancelledError


@contextlib.contextmanager
def _new_supervisor(kernels: bool) -> Iterator[Connection]:
    """Yield the connection to a new supervisor, which ends when that is closed."""
    ours, theirs = Pipe()
    with contextlib.ExitStack() as started, ours, theirs:
        if interpreters.can_fork():
            _fork_server.fork_supervisor(theirs, kernels)
        else:
            started.enter_context(_start("arena.runner.supervisor.main", theirs))
        yield ours


def _start(module: str, connection: Connection) -> subprocess.Popen[bytes]:
    command = interpreters.python(module)
    return interpreters.start(command, [connection], env=interpreters.environment())


class _ForkServer:
    """The caller's end of the fork server, which all executors and threads of a process share."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        atexit.register(self._stop)

    def fork_supervisor(self, connection: Connection, kernels: bool) -> None:
        """Hand a connection over to a new supervisor. Starts the server if it is not running."""
        with self._lock, connection:
            if self._running is None or self._running[0].poll() is not None:
                self._stop()
                ours, theirs = Pipe()
                self._running = _start("arena.runner.fork_server", theirs), ours
            process, control = self._running
            control.send(kernels)
            reduction.send_handle(control, connection.fileno(), process.pid)

    def _stop(self) -> None:
        if self._running:
            process, control = self._running
            control.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_LEAVE_SECONDS)
            process.kill()  # it may be compiling the kernels
            process.wait()


_fork_server = _ForkServer()
