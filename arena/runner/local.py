"""Performs tasks on this machine: starts supervisors, and stops them when the caller stops."""

import contextlib
import os
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from arena.engine.played import Failure
from arena.game.games import Games, Outcome
from arena.runner import protocol, starting
from arena.runner.bot import Bot
from arena.runner.protocol import CheckIn, Fault, Instruction, Spared, Task, TaskReport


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
    def submit(self, task: Task, listener: Listener | None = None) -> Future[TaskReport]: ...
    def close(self) -> None: ...


def lost(task: Task, message: str) -> TaskReport:
    """The report of a task that never gave one."""
    games = task.games
    if games is not None:
        games = replace(games, outcomes=np.full_like(games.outcomes, Outcome.ERROR))
    return TaskReport(games, Failure(Outcome.ERROR.label, message), kills=1)


class LocalExecutor:
    is_remote = False

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots)
        self._lock = threading.Lock()
        self._supervisors: set[int] | None = set()  # the pipe to each; None once closed
        self._unfinished: set[Future[TaskReport]] = set()

    def require(self, bots: list[Bot]) -> None:
        """What was found on this machine can run on it."""

    def submit(self, task: Task, listener: Listener | None = None) -> Future[TaskReport]:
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

    def _perform(self, task: Task, listener: Listener | None) -> TaskReport:
        report = self._attempt(task, listener)
        if report.needs_kernels and (report.games is None or task.audit):
            return replace(self._attempt(replace(task, kernels=True), listener), needs_kernels=True)
        return report

    def _attempt(self, task: Task, listener: Listener | None) -> TaskReport:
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
                    # The games come second: a worker is forked before its supervisor knows them.
                    surroundings = (starting.environment(), Path.cwd())
                    protocol.send_down(sending, (replace(task, games=None), *surroundings))
                    protocol.send_down(sending, task.games)
                finally:
                    os.close(sending)
                while True:
                    match protocol.decode(protocol.receive(incoming)):
                        case CheckIn() as news:
                            self._instruct(outgoing, news, listener)
                        case Spared(games) if listener and task.games:
                            kept = ~np.isin(task.games.secrets, games.secrets)
                            task = replace(task, games=task.games.take(kept))
                            listener.take_spared(games)
                        case Fault(traceback):
                            raise RuntimeError(f"A supervisor failed:\n{traceback}")
                        case TaskReport() as report:
                            return report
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
