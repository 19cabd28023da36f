"""The bot's main loop. A message is stored, confirmed, answered and sent, in that order.

So a kill at any point loses nothing and counts nothing twice; at worst a reply is sent again.
"""

import asyncio
import logging
import time
from weakref import WeakValueDictionary

from arena.play.language import language
from arena.play.telegram.blocking_calls import BlockingCalls
from arena.play.telegram.client import Client
from arena.play.telegram.conversation import Conversation
from arena.play.telegram.records import IncomingMessage, Player, Reply, Seat

log = logging.getLogger(__name__)


class Server:
    def __init__(self, client: Client, blocking_calls: BlockingCalls) -> None:
        self._client = client
        self._blocking_calls = blocking_calls
        # Locks are fair, so one seat's messages keep their order while other seats go ahead.
        self._turns: WeakValueDictionary[Seat, asyncio.Lock] = WeakValueDictionary()

    async def serve(self) -> None:
        """Until cancelled."""
        store, stored = self._blocking_calls.store, self._blocking_calls.stored
        me = await self._client.introduce()
        log.info("@%s is ready. Ctrl-C stops it.", me.username)
        seated = await stored(store.unfinished)
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    for seat, message in seated:
                        tasks.create_task(self._handle(seat, message))
                    news = await self._client.poll(me)
                    seated = await stored(store.receive, news, int(time.time()))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _handle(self, seat: Seat, message: IncomingMessage) -> None:
        store, stored = self._blocking_calls.store, self._blocking_calls.stored
        async with self._turns.setdefault(seat, asyncio.Lock()):
            if (pending := await stored(store.pending, seat, message)) is None:
                return
            if (text := pending.reply) is None:
                reply = await self._reply(seat, message, pending.player)
                await stored(store.answer, seat, message, reply)
                text = reply.text
            await self._client.send(message, text)
            await stored(store.finish, message)

    async def _reply(self, seat: Seat, message: IncomingMessage, player: Player) -> Reply:
        try:
            return await Conversation(message, player, self._blocking_calls).reply()
        except Exception:
            # Left unanswered, the message would stop the bot again at every start.
            log.exception("Update %s met a fault in Arena.", message.update_id)
            saved = await self._blocking_calls.stored(self._blocking_calls.store.player, seat)
            return Reply(language(saved.language or message.locale)("chat.fault"), saved)
