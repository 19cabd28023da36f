"""The limits on time, memory and processes, enforced from outside the bot by a thread."""

import contextlib
import math
import os
import threading
import time
from pathlib import Path
from typing import Any

from arena.engine.agent import Forfeit
from arena.game.games import Outcome
from arena.runner import processes, sandbox
from arena.runner.tasks import RulesTask, Task

_POLL_SECONDS = 0.02
NO_GUESS_CAME = "No guess came"


class Watchdog:
    """Kills a bot that breaks a limit. The supervisor's blocked read then ends, and it asks why."""

    def __init__(self, task: Task[Any]) -> None:
        self._limits = task.limits
        self._sandboxed = task.sandbox
        self._started: float | None = None
        self._deadline: float | None = None
        self._broken: Forfeit | None = None
        self._lock = threading.Lock()
        self._starved = 0.0  # seconds in which the bot was ready to run, and others had the cores
        self._scheduled: dict[Path, tuple[int, int]] = {}
        # How much of the match's time other tasks have used.
        self.spent_elsewhere = task.spent_seconds if isinstance(task, RulesTask) else 0
        self.pid = 0  # the process that the supervisor started
        self.if_late = NO_GUESS_CAME  # how the message of a time-out begins

    def start(self) -> None:
        threading.Thread(target=self._patrol, daemon=True).start()

    def _now(self) -> float:
        return time.monotonic() - self._starved

    @property
    def seconds(self) -> float:
        """The time on the match's clock, which starts with the bot's first code."""
        return 0 if self._started is None else self._now() - self._started

    def arm(self) -> None:
        """Start the clock of a move."""
        now = self._now()
        if self._started is None:
            self._started = now
        self._deadline = now + (self._limits.move_time or math.inf)

    def disarm(self) -> Forfeit | None:
        """Stop the move's clock, and return any limit that was broken, which voids the reply."""
        with self._lock:
            late = self._deadline is not None and self._now() > self._deadline
            broken = self._broken or (self._too_late() if late else None)
            self._broken = self._deadline = None
        return broken

    @property
    def has_killed(self) -> bool:
        return self._broken is not None

    def reset(self) -> None:
        """Start the match's clock again: a build is no part of it."""
        self._started, self.if_late = None, NO_GUESS_CAME

    def overtime(self) -> Forfeit | None:
        if self.seconds + self.spent_elsewhere <= (self._limits.match_time or math.inf):
            return None
        message = f"The match took more than {self._limits.match_time:g} s (match_time)."
        return Forfeit(Outcome.TIMEOUT, message, killed=True, final=True)

    def _patrol(self) -> None:
        while True:
            before = time.monotonic()
            time.sleep(_POLL_SECONDS)
            with self._lock:
                if self._deadline is not None:
                    self._check(self._deadline, time.monotonic() - before)

    def _check(self, deadline: float, elapsed: float) -> None:
        below = processes.descendants(os.getpid())
        if self._sandboxed:
            self._starved += self._seconds_starved(below, elapsed)
        # The children of a process that has ended may hold its pipe open.
        if not processes.has_ended(self.pid):
            self._broken = self._broken or self._broken_limit(below, deadline)
            if not self._broken:
                return
        processes.kill(below)

    def _broken_limit(self, below: list[int], deadline: float) -> Forfeit | None:
        limits = self._limits
        if self._sandboxed and len(below) > sandbox.MOST_PROCESSES:
            message = (
                f"It ran over {sandbox.MOST_PROCESSES} processes at once, the sandbox's limit."
            )
            return Forfeit(Outcome.ERROR, message, killed=True)
        if limits.memory_mb and processes.uses_more_than(below, limits.memory_mb * 2**20):
            message = f"It used more than {limits.memory_mb} MB of memory (memory_mb)."
            return Forfeit(Outcome.MEMORY, message, killed=True)
        return self.overtime() or (self._too_late() if self._now() > deadline else None)

    def _too_late(self) -> Forfeit:
        message = f"{self.if_late} within {self._limits.move_time:g} s (move_time)."
        return Forfeit(Outcome.TIMEOUT, message, killed=True)

    def _seconds_starved(self, pids: list[int], elapsed: float) -> float:
        """Return how long the bot has waited for a core, except behind its own threads."""
        now = {}
        for pid in pids:
            with contextlib.suppress(OSError, ValueError):
                for thread in Path(f"/proc/{pid}/task").iterdir():
                    ran, queued, _ = map(int, (thread / "schedstat").read_bytes().split())
                    now[thread] = ran, queued
        before, self._scheduled = self._scheduled, now
        ran = sum(now[each][0] - before.get(each, (0, 0))[0] for each in now)
        queued = max((now[each][1] - before.get(each, (0, 0))[1] for each in now), default=0)
        # Linux counts a wait only once it is over, so one look may find more than has elapsed.
        return max(0, queued / 1e9 - max(0, ran / 1e9 - elapsed / 2) * (len(now) - 1))
