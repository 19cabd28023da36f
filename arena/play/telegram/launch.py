"""Starts and stops the bot, and keeps its token and the database's password out of all output."""

import asyncio
import contextlib
import logging
import os
import re
import signal
from collections.abc import Iterable, Iterator
from urllib.parse import quote, urlsplit

from sqlalchemy import Engine

from arena.play.telegram.blocking_calls import BlockingCalls
from arena.play.telegram.schema import open_database
from arena.play.telegram.store import Store
from arena.support.database import database_url, label
from arena.support.errors import InputError
from arena.support.text import printable

log = logging.getLogger(__name__)

TOKEN_VARIABLE = "TELEGRAM_BOT_TOKEN"
_TOKEN = re.compile(r"[0-9]+:[A-Za-z0-9_-]+")


class Censor(logging.Formatter):
    """The token is part of every request's address, which the HTTP client's errors quote."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        spellings = {each for secret in secrets if secret for each in (secret, quote(secret, ""))}
        self._spellings = sorted(spellings, key=len, reverse=True)

    def clean(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, "***")
        return printable(text, keep="\n")

    def format(self, record: logging.LogRecord) -> str:
        return self.clean(super().format(record))


def launch(database: str, api_url: str) -> None:
    """Serve until interrupted."""
    token = _take_token()
    _check_address(api_url)
    url = database_url(database)
    passwords = (
        each for key in ("password", "passwd") for each in url.normalized_query.get(key, ())
    )
    with _censored([token.partition(":")[2], url.password or "", *passwords]):
        engine = open_database(url)
        try:
            log.info("Games are kept in %s.", label(url))
            _run(token, api_url, engine)
        finally:
            engine.dispose()


def _take_token() -> str:
    # Taken out, so that no process that starts later inherits it.
    token = os.environ.pop(TOKEN_VARIABLE, "").strip()
    if not token:
        raise InputError(f"Set {TOKEN_VARIABLE} to the token that @BotFather gave you.")
    if not _TOKEN.fullmatch(token):
        raise InputError(f"{TOKEN_VARIABLE} is not a token, which looks like 123456:ABC-DEF.")
    return token


def _check_address(api_url: str) -> None:
    with contextlib.suppress(ValueError):
        parts = urlsplit(api_url)
        plain = not set(api_url) & set("{}?# ")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and plain:
            return
    raise InputError("--api-url takes an address such as http://localhost:8081.")


@contextlib.contextmanager
def _censored(secrets: Iterable[str]) -> Iterator[None]:
    """Pass every library's log, and whatever is raised, through the censor."""
    censor, handler = Censor(secrets), logging.StreamHandler()
    handler.setFormatter(censor)
    logging.getLogger().addHandler(handler)
    logging.getLogger(__package__).setLevel(logging.INFO)
    try:
        yield
    except InputError as error:
        raise InputError(censor.clean(str(error))) from None
    except Exception:
        log.exception("The bot stopped.")
        raise RuntimeError("The bot stopped, for the reason logged above.") from None
    finally:
        logging.getLogger().removeHandler(handler)


def _run(token: str, api_url: str, engine: Engine) -> None:
    # aiogram takes seconds to import, and bad input should not have to wait for that.
    from arena.play.telegram.client import Client
    from arena.play.telegram.server import Server

    async def serve(blocking_calls: BlockingCalls) -> None:
        task = asyncio.current_task()
        assert task
        # Windows' event loop has no signal handlers. Nor can a process there be sent SIGTERM.
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        async with contextlib.aclosing(Client(token, api_url)) as client:
            await Server(client, blocking_calls).serve()

    with BlockingCalls(Store(engine)) as blocking_calls:
        try:
            asyncio.run(serve(blocking_calls))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
