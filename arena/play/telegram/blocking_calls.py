"""All that blocks, moved off the event loop.

Each kind of work has threads of its own, so that a queue for one kind never delays another.
"""

import asyncio
import contextlib
import logging
import random
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from sqlalchemy.exc import InterfaceError, OperationalError

from arena.game.books import optimal_mean
from arena.game.feedback import Code
from arena.game.variants import bundled
from arena.play.bots import SLOW_BOT, bundled_bench
from arena.play.contest import BotGame, Contest
from arena.play.telegram.daemon_thread import DaemonThread
from arena.play.telegram.store import Store
from arena.tournament.variants import Variant

log = logging.getLogger(__name__)
Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")

# Each can play every secret of every bundled variant in seconds.
YARDSTICKS = ("random-fit", "minimax", "entropy")
_AT_ONCE = 4  # hints, and races being prepared
_RACE_SECONDS = 120
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 30.0


def pauses() -> Iterator[float]:
    """Yield the seconds to wait between attempts during an outage."""
    pause = _FIRST_PAUSE
    while True:
        yield pause
        pause = min(pause * 2, _LONGEST_PAUSE)


class BlockingCalls(contextlib.ExitStack):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        # Each method of the store is one transaction, so a stop need not wait for one that hangs.
        self._database = self.enter_context(contextlib.closing(DaemonThread()))
        self._hints = self._threads(_AT_ONCE)
        self._races = self._threads(_AT_ONCE)
        self._slow_races = self._threads(1)
        self._matches = self._threads(1)
        # The benches close first, which stops the bots that the threads are waiting for.
        self._racers = self.enter_context(bundled_bench(_AT_ONCE + 1, _RACE_SECONDS))
        self._yardsticks = self.enter_context(bundled_bench())
        self._means: dict[str, dict[str, float]] = {}

    def _threads(self, count: int) -> ThreadPoolExecutor:
        threads = ThreadPoolExecutor(count)
        self.callback(threads.shutdown, cancel_futures=True)
        return threads

    async def stored(self, method: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
        """Call a method of the store, for as long as it takes the database to come back."""
        waits = pauses()
        while True:
            try:
                return await asyncio.wrap_future(self._database.submit(lambda: method(*arguments)))
            except (OperationalError, InterfaceError) as error:
                log.warning("The database failed, trying again: %s", error.orig)
                await asyncio.sleep(next(waits))

    async def hint(self, contest: Contest) -> int | Code:
        return await asyncio.wrap_future(self._hints.submit(contest.hint))

    async def bot_game(self, name: str, variant: str, secret: Code) -> BotGame:
        rules, trial = Variant(variant, bundled(variant), variant), random.getrandbits(31)
        threads = self._slow_races if name == SLOW_BOT else self._races
        return await asyncio.wrap_future(
            threads.submit(self._racers.play, name, rules, secret, trial)
        )

    async def means(self, variant: str) -> dict[str, float]:
        """By bot. They are played out when they are first asked for."""
        if variant not in self._means:
            await asyncio.wrap_future(self._matches.submit(self._measure, variant))
        return self._means[variant]

    def _measure(self, variant: str) -> None:
        if variant in self._means:  # by a request that was ahead in the queue
            return
        rules = bundled(variant)
        means = {name: self._yardsticks.mean(name, rules) for name in YARDSTICKS}
        means["optimal"] = optimal_mean(rules)
        self._means[variant] = {name: mean for name, mean in means.items() if mean is not None}
