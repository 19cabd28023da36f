"""The worker's end of its connections to the supervisor."""

import os
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from arena.runner import protocol
from arena.runner.protocol import FromWorker


class Link:
    def __init__(self, incoming: Connection, outgoing: Connection) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self.descriptors = incoming.fileno(), outgoing.fileno()

    def order(self) -> Any:
        try:
            return self._incoming.recv()
        except EOFError:
            os._exit(0)

    def say(self, message: FromWorker) -> None:
        self._outgoing.send_bytes(protocol.encode(message))

    def say_and_exit(self, message: FromWorker) -> NoReturn:
        self.say(message)
        os._exit(0)
