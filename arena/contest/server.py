"""`arena serve`: the web application under waitress, with the judges beside it."""

import contextlib
import json
import logging
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from sqlalchemy import select
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

from arena.contest import queue
from arena.contest.conditions import Contest
from arena.contest.folder import DataFolder
from arena.contest.invitations import invite_organiser
from arena.contest.organiser import move_deadline
from arena.contest.processes import judges_at_work, start_logging
from arena.contest.schema import rounds, state, submissions
from arena.contest.uploads import too_large
from arena.contest.visit import RECEIVED
from arena.contest.web import application
from arena.support import files
from arena.support.errors import InputError

log = logging.getLogger(__name__)

# A client that is still sending may miss an early answer. So a body that is too large by less than
# this is read to its end before it is refused.
_SLACK = 32 * files.MEGABYTE
_MOST_CONNECTIONS = 500


def serve(
    contest: Contest,
    path: Path,
    database: str | None,
    listen: tuple[str, int],
    address: str | None,
    judges: int,
) -> None:
    """Serve and judge until interrupted. `address` is the one that others use, if it differs."""
    start_logging()
    # Under a rush of uploads it would warn of each that has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    address = address and _checked_address(address)
    with DataFolder(path, database) as folder, _only_server(folder), _listener(*listen) as listener:
        folder.record.address = address or _own_address(listen[0], listener.getsockname()[1])
        folder.save()
        adopt(folder, contest)
        server: Any = create_server(
            application(folder, contest),
            sockets=[listener],
            max_request_body_size=contest.upload_bytes + _SLACK,
            connection_limit=_MOST_CONNECTIONS,
            asyncore_use_poll=True,  # select() takes no more than 1,024 descriptors
        )
        server.channel_class = _channel(contest)
        with judges_at_work(folder.path, contest, judges):
            link = invite_organiser(folder)
            print(f"Serving at {folder.record.address}\nOrganiser's link: {link}", flush=True)
            server.run()


def adopt(folder: DataFolder, contest: Contest) -> None:
    """Bring the database in line with the contest's file, as a server starts."""
    queue.release(folder)
    deadline = contest.table.deadline and contest.table.deadline.timestamp()
    with folder.writing() as db:
        before = db.execute(select(state)).one()
        db.execute(state.update().values(conditions=contest.digest()))
        # The organiser's own deadline holds until the file's is edited.
        if deadline != before.file_deadline:
            db.execute(state.update().values(file_deadline=deadline))
            move_deadline(db, deadline)
        if before.conditions != contest.digest():
            if number := queue.judge_again(db, submissions.c.state == "judged"):
                log.warning("The rules or limits have changed: %s are judged again.", number)
            db.execute(rounds.delete())
        # The house's bots may have been edited.
        db.execute(rounds.update().where(rounds.c.name != "final").values(field=None))
        stored = db.scalars(select(rounds.c.name)).all()
        for name in {"house", "duels", "final"}.difference(stored):
            db.execute(rounds.insert().values(name=name))


@contextlib.contextmanager
def _only_server(folder: DataFolder) -> Iterator[None]:
    try:
        lock = FileLock(folder.path / ".server.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another server is using {folder.path}.") from None
    with lock:
        yield


def _listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Can't listen on {host}, port {port}: {files.reason(error)}.") from None


def _own_address(host: str, port: int) -> str:
    host = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _checked_address(address: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(address := address.rstrip("/"))
        if parts.scheme in ("http", "https") and parts.hostname and not any(parts[2:]):
            return address
    raise InputError("--url takes an address with no path, such as https://contest.example.org.")


def _channel(contest: Contest) -> type[HTTPChannel]:
    """Return waitress's connection class, with two things that it has no setting for."""

    class TooLarge(RequestEntityTooLarge):
        def to_response(self, ident: str | None = None) -> Any:
            body = json.dumps({"error": self.body}).encode()
            return f"{self.code} {self.reason}", [("Content-Type", "application/json")], body

    class Parser(HTTPRequestParser):
        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            # A request may then wait for a thread, and that must not make it late.
            self.headers[RECEIVED] = repr(time.time())  # type: ignore[index]
            if isinstance(self.error, RequestEntityTooLarge):
                self.error = TooLarge(too_large(contest).description)
            return consumed

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel
