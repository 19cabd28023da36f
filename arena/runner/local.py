"""Performs tasks on this machine: starts supervisors, and stops them when the caller stops."""

import contextlib
import os
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np

from arena.engine.agent import Forfeit
from arena.game.games import Games, Outcome
from arena.runner import protocol, starting
from arena.runner.bot import Bot
from arena.runner.protocol import CheckIn, Fault, Instruction, Spared
from arena.runner.tasks import PlayTask, Report, Task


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

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots)
        self._lock = threading.Lock()
        self._supervisors: set[int] | None = set()  # the pipe to each; None once closed
        self._unfinished: set[Future[Any]] = set()

    def require(self, bots: list[Bot]) -> None:
        """What was found on this machine can run on it."""

    def submit(self, task: Task[Report], listener: Listener | None = None) -> Future[Report]:
        future = self._threads.submit(self._perform, task, listener)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def close(self) -> None:
        """Stop every supervisor, and wait until its processes are gone."""
        with self._lock:
            for descriptor in self._supervisors or ():
                os.close(descriptor)
            self._supervisors = None
        self._threads.shutdown()

    def _perform(self, task: Task[Report], listener: Listener | None) -> Report:
        report = self._attempt(task, listener)
        if report.needs_kernels and not isinstance(task, PlayTask):
            return replace(self._attempt(replace(task, kernels=True), listener), needs_kernels=True)
        return report

    def _attempt(self, task: Task[Report], listener: Listener | None) -> Report:
        with self._lock:
            if self._supervisors is None:
                raise CancelledError
            theirs_in, outgoing = os.pipe()
            incoming, theirs_out = os.pipe()
            self._supervisors.add(outgoing)
            # Writing may block for long, so it goes through a copy that `close` leaves alone.
            sending = os.dup(outgoing)
        try:
            with _start_supervisor(theirs_in, theirs_out, task.kernels):
                try:
                    # The secrets come second: a worker is forked before its supervisor knows them.
                    surroundings = (starting.environment(), Path.cwd())
                    blank, secrets = task.split()
                    protocol.send_down(sending, (blank, *surroundings))
                    protocol.send_down(sending, secrets)
                finally:
                    os.close(sending)
                while True:
                    match protocol.receive_down(incoming):
                        case CheckIn() as news:
                            self._instruct(outgoing, news, listener)
                        case Spared(games) if listener and isinstance(task, PlayTask):
                            kept = ~np.isin(task.games.secrets, games.secrets)
                            task = cast(Task[Report], replace(task, games=task.games.take(kept)))
                            listener.take_spared(games)
                        case Fault(traceback):
                            raise RuntimeError(f"A supervisor failed:\n{traceback}")
                        case report:
                            return cast(Report, report)
        except (EOFError, ConnectionError):
            if self._supervisors is None:
                raise CancelledError from None
            return lost(task, "The process that referees the bot was killed.")
        finally:
            os.close(incoming)
            with self._lock:
                if self._supervisors is not None:
                    self._supervisors.remove(outgoing)
                    os.close(outgoing)

    def _instruct(self, supervisor: int, news: CheckIn, listener: Listener | None) -> None:
        core_is_idle = len(self._unfinished) < self.slots
        instruction = listener.check_in(news, core_is_idle) if listener else Instruction()
        with self._lock:
            if self._supervisors is not None:
                protocol.send_down(supervisor, instruction)


def _start_supervisor(
    incoming: int, outgoing: int, kernels: bool
) -> contextlib.AbstractContextManager[object]:
    try:
        if starting.can_fork():
            starting.fork_servers.fork_supervisor(kernels, [incoming, outgoing])
            return contextlib.nullcontext()
        return starting.python("arena.runner.supervisor.main", stdin=incoming, stdout=outgoing)
    finally:
        os.close(incoming)
        os.close(outgoing)
