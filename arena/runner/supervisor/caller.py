"""The supervisor's end of its connection to the process that gave it the task."""

import contextlib
import os
import queue
import shutil
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from arena.runner import processes
from arena.runner.protocol import CheckIn, Fault, Instruction, Spared
from arena.runner.tasks import TaskReport

ToCaller = CheckIn | Spared | Fault | TaskReport


class Caller:
    def __init__(self, connection: Connection, scratch: Path) -> None:
        self._connection = connection
        self._scratch = scratch
        self._instructions: queue.SimpleQueue[Instruction] = queue.SimpleQueue()
        self._leaving = threading.Lock()

    def receive_secrets(self) -> dict[str, Any]:
        """Return the task's secret fields. From now on the supervisor leaves if the caller does."""
        secrets: dict[str, Any] = self._connection.recv()
        threading.Thread(target=self._listen, daemon=True).start()
        return secrets

    def _listen(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while (instruction := self._connection.recv()).action != "leave":
                self._instructions.put(instruction)
        self.leave()

    def say(self, message: ToCaller) -> None:
        self._connection.send(message)

    def check_in(self, news: CheckIn) -> Instruction:
        self.say(news)
        return self._instructions.get()

    def leave(self, last_words: ToCaller | None = None) -> NoReturn:
        self._leaving.acquire()  # for good: the other thread must not go on, or leave too
        processes.end_descendants()
        shutil.rmtree(self._scratch, ignore_errors=True)
        if last_words:
            with contextlib.suppress(OSError):
                self.say(last_words)
        os._exit(0)
