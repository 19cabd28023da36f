"""The Bot API, through aiogram: long polling and sending, with their failures.

aiogram's dispatcher confirms an update before its handler has finished, so a kill would lose it.
"""

import asyncio
import logging
from http import HTTPStatus
from typing import Any, ClassVar, TypeVar

from aiogram import Bot, exceptions
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.methods import GetMe, Response, SendMessage, SetMyCommands, TelegramMethod
from aiogram.types import BotCommand, LinkPreviewOptions, Message, ReplyParameters, User
from pydantic import ValidationError

from arena.play.language import LANGUAGES, language
from arena.play.telegram.blocking_calls import pauses
from arena.play.telegram.conversation import MENU
from arena.play.telegram.messages import pieces, understood
from arena.play.telegram.records import IncomingMessage, Migration
from arena.support.errors import InputError

log = logging.getLogger(__name__)
Value = TypeVar("Value")

_POLL_SECONDS = 25  # within the HTTP client's own limit of 60
_OUTAGES = (
    exceptions.TelegramNetworkError,
    exceptions.TelegramServerError,
    exceptions.ClientDecodeError,  # such as a gateway's error page
    UnicodeDecodeError,
)
# The methods whose result the bot has no use for.
_NO_RESULT = (SendMessage, SetMyCommands)


class _GetRawUpdates(TelegramMethod[list[dict[str, Any]]]):
    """`getUpdates`, unparsed: one update that aiogram can't read must not block all the others."""

    __returning__: ClassVar[type] = list[dict[str, Any]]
    __api_method__: ClassVar[str] = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str]


# aiogram names these for each answer. Unless somebody holds them, pydantic builds them again
# after each garbage collection, which took a tenth of the bot's time.
_KEPT_MODELS = (Response[Message], Response[list[dict[str, Any]]])


class _Session(AiohttpSession):
    """Goes by the HTTP status where aiogram goes by a body that may be missing or odd."""

    def check_response(
        self, bot: Bot, method: TelegramMethod[Value], status_code: int, content: str
    ) -> Response[Value]:
        try:
            return super().check_response(bot, method, status_code, content)
        except exceptions.TelegramRetryAfter:
            raise
        # The TypeError is aiogram's own, on a 500 that has no description.
        except (exceptions.TelegramAPIError, exceptions.ClientDecodeError, TypeError) as error:
            if status_code == HTTPStatus.TOO_MANY_REQUESTS or status_code >= 500:
                reason = f"status {status_code}, {getattr(error, 'message', None) or 'no reason'}"
                raise exceptions.TelegramServerError(method, reason) from None
            is_unreadable = isinstance(error, exceptions.ClientDecodeError)
            if status_code == HTTPStatus.OK and is_unreadable and isinstance(method, _NO_RESULT):
                log.warning("%s was accepted, with an unreadable answer.", method.__api_method__)
                return Response(ok=True)
            raise


class Client:
    def __init__(self, token: str, api_url: str) -> None:
        self._bot = Bot(token, _Session(api=TelegramAPIServer.from_base(api_url)))
        self._offset: int | None = None

    async def aclose(self) -> None:
        await self._bot.session.close()

    async def _call(self, method: TelegramMethod[Value]) -> Value:
        """Try until the server answers, and wait for as long as it asks."""
        waits = pauses()
        while True:
            try:
                return await self._bot(method)
            except exceptions.TelegramRetryAfter as error:
                pause, reason = float(error.retry_after), "too many requests"
            except _OUTAGES as error:
                pause, reason = next(waits), getattr(error, "message", "an unreadable answer")
            log.warning("%s: %s. Trying again in %g s.", method.__api_method__, reason, pause)
            await asyncio.sleep(pause)

    async def _essential(self, method: TelegramMethod[Value]) -> Value:
        """A call without which the bot can't go on."""
        try:
            return await self._call(method)
        except exceptions.TelegramConflictError as error:
            raise InputError(
                f"Another program, or a webhook, is taking this bot's updates: {error.message}"
            ) from None
        except exceptions.TelegramAPIError as error:
            raise InputError(
                f"The Bot API server refused {method.__api_method__}: {error.message}. "
                "Check TELEGRAM_BOT_TOKEN and --api-url."
            ) from None

    async def introduce(self) -> User:
        """Check the token, and put the commands in each language's menu."""
        me = await self._essential(GetMe())
        for code in LANGUAGES:
            words = language(code)
            menu = [BotCommand(command=c, description=words(f"command.{c}")) for c in MENU]
            # A menu without a language is for everyone else.
            audience = None if code == "en" else code
            try:
                await self._call(SetMyCommands(commands=menu, language_code=audience))
            except exceptions.TelegramAPIError as error:
                log.warning("The menu of commands was not set: %s", error.message)
        return me

    async def poll(self, me: User) -> list[IncomingMessage | Migration]:
        """Wait for news. This confirms what the call before returned, so store that first."""
        updates = await self._essential(
            _GetRawUpdates(offset=self._offset, timeout=_POLL_SECONDS, allowed_updates=["message"])
        )
        # No offset outlives its use: after a silent week, ids start again from a random number.
        self._offset = max((update["update_id"] + 1 for update in updates), default=None)
        news = []
        for update in (each for each in updates if "message" in each):
            try:
                parsed = Message.model_validate(update["message"])
            except ValidationError:
                log.warning("Update %s is unreadable, and was skipped.", update["update_id"])
            else:
                news.append(understood(update["update_id"], parsed, me))
        return [item for item in news if item is not None]

    async def send(self, message: IncomingMessage, text: str) -> None:
        """Reply in plain text, or give up if the chat won't have it."""
        quote = ReplyParameters(message_id=message.message_id, allow_sending_without_reply=True)
        try:
            for piece in pieces(text):
                request = SendMessage(
                    chat_id=message.chat_id,
                    message_thread_id=message.thread_id,
                    text=piece,
                    link_preview_options=LinkPreviewOptions(is_disabled=True),
                    reply_parameters=None if message.private else quote,
                )
                await self._deliver(request)
        except exceptions.TelegramUnauthorizedError:
            raise InputError("The Bot API server no longer accepts TELEGRAM_BOT_TOKEN.") from None
        except exceptions.TelegramAPIError as error:  # the bot was blocked, or the chat is gone
            log.info("No reply to chat %s: %s", message.chat_id, error.message)

    async def _deliver(self, message: SendMessage) -> None:
        try:
            await self._call(message)
        except exceptions.TelegramMigrateToChat as moved:
            # The message that was to be quoted stayed behind in the old group.
            changes = {"chat_id": moved.migrate_to_chat_id, "reply_parameters": None}
            await self._call(message.model_copy(update=changes))
