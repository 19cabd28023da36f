"""Runs a script that prints guesses and reads answers inside a worker, as if it took `ask`."""

import _thread
import io
import os
import sys
from typing import Any

from arena.engine.ways import GameOver
from arena.runner.bot import ScriptBot
from arena.runner.dialogue import Dialogue
from arena.runner.protocol import Assignment, Failed, Objection
from arena.runner.worker import modules
from arena.runner.worker.errors import failure_of
from arena.runner.worker.link import Link
from arena.runner.worker.replay import Replayer

_SILENT = " With no function marked @strategy, it ran as a script, and it printed no guess."
_THREADS = Objection("talks from a thread of its own")


class _Streams(io.RawIOBase):
    """Standard input and output in one. A guess that is printed is asked, and its answer queued."""

    def __init__(self, link: Link, replayer: Replayer, dialogue: Dialogue) -> None:
        self.in_use = True
        self._link = link
        self._replayer = replayer
        self._dialogue = dialogue
        self._thread = _thread.get_ident()
        self._unread = b""

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.in_use:
            self._dialogue.hear(bytes(data))
            self._answer_guesses()
        return len(data)

    def come_to_rest(self, ended: bool = False) -> None:
        if not sys.stdout.closed:
            sys.stdout.flush()
        self._answer_guesses(at_rest=True, ended=ended)

    def _answer_guesses(self, at_rest: bool = False, ended: bool = False) -> None:
        while (guess := self._dialogue.guess(at_rest, ended)) is not None:
            self._refuse_other_threads()
            self._dialogue.tell(self._replayer.ask(guess))

    def _refuse_other_threads(self) -> None:
        if _thread.get_ident() != self._thread:
            self._link.say_and_exit(_THREADS)

    def readinto(self, buffer: Any) -> int:
        self._refuse_other_threads()
        self._replayer.stop_if_over()
        if not self._unread:
            self.come_to_rest()
            if not self._dialogue.unsent:
                stuck = f"It waits for input without having guessed.{self._dialogue.hint()}"
                self._replayer.fail(Failed("error", stuck))
            # A line at a time, so that each `input()` comes here and ends its own prompt.
            self._unread = self._dialogue.next_line()
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def close(self) -> None:
        """Stay open, since a wrapper closes its stream when the script replaces it."""


def play(link: Link, job: Assignment, replayer: Replayer) -> Failed:
    """Play one game. This returns only if the script ends before the win."""
    assert job.alphabet
    dialogue = Dialogue(job.alphabet, job.bot.dialect, _log)
    streams: Any = _Streams(link, replayer, dialogue)
    stdin = io.TextIOWrapper(io.BufferedReader(streams), "utf-8")
    stdout = io.TextIOWrapper(streams, "utf-8", "backslashreplace", write_through=True)
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)
    try:
        ending = _run(job, replayer)
        threading = sys.modules.get("threading")
        if threading and sum(not each.daemon for each in threading.enumerate()) > 1:
            link.say_and_exit(_THREADS)
        if not replayer.is_over:
            streams.come_to_rest(ended=True)
    finally:
        streams.in_use = False
    hint = dialogue.hint() or ("" if replayer.history else _SILENT)
    return ending or Failed("error", f"It ended before it had found the secret.{hint}")


def _run(job: Assignment, replayer: Replayer) -> Failed | None:
    assert isinstance(job.bot, ScriptBot)
    try:
        modules.run_file(str(job.bot.path), "__main__", job.bot.package)
    except GameOver:
        raise
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            # A script has no loading of its own: its imports run as its first move.
            loading = isinstance(error, ImportError | SyntaxError) and not replayer.history
            return failure_of(error, loading)
    return None


def _log(text: str) -> None:
    os.write(2, text.encode("utf-8", "replace"))
