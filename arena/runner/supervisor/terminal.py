"""The pseudo-terminal on which a program runs, so that it need not flush. Windows has pipes."""

import contextlib
import os
import queue
import select
import threading
import time

from arena.runner.supervisor import waiting
from arena.runner.supervisor.waiting import Waiting

_LONGEST_PROMPT = 4096
_MOST_UNREAD = 16  # reads, so that a program which floods has to wait


class PseudoTerminal:
    def __init__(self, log: int, hears_errors: bool) -> None:
        """Standard error goes to `log`. With `hears_errors`, it passes through here on its way."""
        import tty  # which Windows lacks

        self._log = self.theirs_errors = log
        self._errors: list[int] = []  # their pipe, while it is open
        self._said_on_errors = b""
        self._ours, self.theirs_in = _, self.theirs_out = os.openpty()
        self._name = os.ttyname(self.theirs_in)
        tty.setraw(self.theirs_in)
        if hears_errors:
            errors, self.theirs_errors = os.pipe()
            self._errors.append(errors)

    def handed_over(self) -> None:
        for descriptor in {self.theirs_in, self.theirs_out, self.theirs_errors} - {self._log}:
            os.close(descriptor)

    def close(self) -> None:
        if self._errors and select.select(self._errors, [], [], 0)[0]:
            self._pass_errors_on()
        for descriptor in (self._ours, *self._errors):
            os.close(descriptor)

    def write(self, data: bytes) -> None:
        # A program may print its last guess and exit without reading.
        with contextlib.suppress(OSError):
            os.write(self._ours, data)

    def read(self, seconds: float) -> bytes | None:
        """Return some output, no bytes at its end, or None if none came in time."""
        deadline = time.monotonic() + seconds
        while True:
            left = deadline - time.monotonic()
            ready = select.select([self._ours, *self._errors], [], [], max(left, 0))[0]
            if self._ours in ready:
                break
            if ready:
                self._pass_errors_on()
            if not ready or left < 0:
                return None
        try:
            return os.read(self._ours, 65536)
        except OSError:  # how a terminal says that it has closed
            return b""

    def _pass_errors_on(self) -> None:
        if data := os.read(self._errors[0], 65536):
            os.write(self._log, data)
            self._said_on_errors = (self._said_on_errors + data)[-_LONGEST_PROMPT:]
        else:
            os.close(self._errors.pop())

    def take_errors(self) -> bytes:
        """Return the end of what came on standard error since this was last called."""
        said, self._said_on_errors = self._said_on_errors, b""
        return said

    def waiting(self) -> Waiting | None:
        """Whether the program has read all that it was sent, and waits. None if that is hidden."""
        if not waiting.CAN_SEE:
            return None
        try:
            theirs = os.open(self._name, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            # In this order: input takes a moment to arrive, and output to come through.
            unread = select.select([theirs], [], [], 0)[0]
            os.close(theirs)
            state = waiting.waiting_on(self._name)
        except OSError:
            return None
        unheard = select.select([self._ours, *self._errors], [], [], 0)[0]
        return Waiting.NO if unread or unheard else state


class Pipes:
    """The same over plain pipes. A thread reads, since Windows has no `select` for a pipe."""

    def __init__(self, log: int, hears_errors: bool) -> None:
        incoming, self.theirs_out = os.pipe()
        self.theirs_in, self._outgoing = os.pipe()
        self.theirs_errors = log
        self._output: queue.Queue[bytes] = queue.Queue(_MOST_UNREAD)
        threading.Thread(target=self._read_all, args=[incoming], daemon=True).start()

    def _read_all(self, incoming: int) -> None:
        while data := os.read(incoming, 65536):
            self._output.put(data)
        os.close(incoming)
        self._output.put(b"")

    def handed_over(self) -> None:
        os.close(self.theirs_in)
        os.close(self.theirs_out)

    def close(self) -> None:
        os.close(self._outgoing)
        while self.read(0):  # to make room, so that the thread can end
            pass

    def write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            os.write(self._outgoing, data)

    def read(self, seconds: float) -> bytes | None:
        try:
            return self._output.get(timeout=seconds)
        except queue.Empty:
            return None

    def take_errors(self) -> bytes:
        """Return nothing: a program prompts on standard error only where it has a terminal."""
        return b""

    def waiting(self) -> None:
        """Whether the program waits can't be seen."""


Terminal = PseudoTerminal if hasattr(os, "openpty") else Pipes
