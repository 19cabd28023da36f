"""The pseudo-terminal on which a program runs, so that it need not flush. Windows has pipes."""

import contextlib
import os
import select
import time

from arena.runner.supervisor import waiting
from arena.runner.supervisor.waiting import Waiting

_LONGEST_PROMPT = 4096


class Terminal:
    def __init__(self, log: int, hears_errors: bool) -> None:
        """Standard error goes to `log`. With `hears_errors`, it passes through here on its way."""
        self._log = self.theirs_errors = log
        self._errors: list[int] = []  # their pipe, while it is open
        self._said_on_errors = b""
        self._name = ""
        if hasattr(os, "openpty"):
            import tty

            self._incoming, self.theirs_in = self._outgoing, self.theirs_out = os.openpty()
            self._name = os.ttyname(self.theirs_in)
            tty.setraw(self.theirs_in)
            if hears_errors:
                errors, self.theirs_errors = os.pipe()
                self._errors.append(errors)
        else:
            self._incoming, self.theirs_out = os.pipe()
            self.theirs_in, self._outgoing = os.pipe()

    def handed_over(self) -> None:
        for descriptor in {self.theirs_in, self.theirs_out, self.theirs_errors} - {self._log}:
            os.close(descriptor)

    def close(self) -> None:
        if self._errors and select.select(self._errors, [], [], 0)[0]:
            self._pass_errors_on()
        for descriptor in {self._incoming, self._outgoing, *self._errors}:
            os.close(descriptor)

    def write(self, data: bytes) -> None:
        # A program may print its last guess and exit without reading.
        with contextlib.suppress(OSError):
            os.write(self._outgoing, data)

    def read(self, seconds: float) -> bytes | None:
        """Some output; nothing at its end; None if none came in time."""
        deadline = time.monotonic() + seconds
        while self._name:
            left = deadline - time.monotonic()
            ready = select.select([self._incoming, *self._errors], [], [], max(left, 0))[0]
            if self._incoming in ready:
                break
            if ready:
                self._pass_errors_on()
            if not ready or left < 0:
                return None
        try:
            return os.read(self._incoming, 65536)
        except OSError:  # how a terminal says that it has closed
            return b""

    def _pass_errors_on(self) -> None:
        if data := os.read(self._errors[0], 65536):
            os.write(self._log, data)
            self._said_on_errors = (self._said_on_errors + data)[-_LONGEST_PROMPT:]
        else:
            os.close(self._errors.pop())

    def take_errors(self) -> bytes:
        """The end of what came on standard error since this was last called."""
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
        unheard = select.select([self._incoming, *self._errors], [], [], 0)[0]
        return Waiting.NO if unread or unheard else state
