"""Serves a bot that is a Python function: a batch of positions at a time, or game by game."""

import functools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from arena.engine.agent import IllegalGuess, Positions
from arena.engine.calling import OWN_GENERATOR, WholeGames, as_guess, games_at
from arena.engine.seeds import generators, unrepeatable_seeds
from arena.engine.ways import Seeds
from arena.game.feedback import Answer, Code
from arena.game.rules import Rules
from arena.game.state import Rival
from arena.plugins.codemakers import AnyCodemaker
from arena.plugins.decorator import AnyStrategy
from arena.runner import protocol
from arena.runner.protocol import Assignment, Failed, Guessed
from arena.runner.worker import duels, loading
from arena.runner.worker.clock import now
from arena.runner.worker.duels import answer_from
from arena.runner.worker.errors import failure_of
from arena.runner.worker.link import Link
from arena.runner.worker.observer import Observer
from arena.runner.worker.replay import Replayer
from arena.toolkit import loader

_GATHERING_SECONDS = 0.002


def prepare(link: Link, job: Assignment) -> None:
    """Load the kernels off the bot's clock, or have the bot moved if it turns out to need them."""
    if not job.kernels:
        loader.on_first_use = lambda: link.say_and_exit(protocol.NeedsKernels())
        return
    loader.warm(job.rules)
    if job.rules:
        loader.board(job.rules)


def list_strategies(link: Link, job: Assignment) -> NoReturn:
    try:
        link.say_and_exit(protocol.Listed(loading.listing(job.bot)))
    except BaseException as error:
        link.say_and_exit(failure_of(error, loading=True))


def _load(job: Assignment, rules: Rules) -> tuple[Callable[..., Any], protocol.Loaded]:
    started = time.process_time()
    found: AnyStrategy | AnyCodemaker
    if job.bot.declared.is_maker:
        found = loading.load_maker(job.bot)
        function = found.declared
    else:
        found = loading.load(job.bot, rules)
        function = loading.respelt(found, job.bot.dialect.symbols, rules)
    supported = found.supports is None or bool(found.supports(rules))
    bot = functools.partial(function, **job.bot.params) if job.bot.params else function
    return bot, protocol.Loaded(supported, time.process_time() - started)


def answer_positions(
    link: Link, job: Assignment, rules: Rules, observer: Observer, restart: Callable[[Seeds], None]
) -> NoReturn:
    """Answer the supervisor's batches of positions, and load the bot afresh for each trial."""

    def load() -> Callable[..., Any]:
        try:
            bot, loaded = _load(job, rules)
        except BaseException as error:
            observer.report()
            link.say_and_exit(failure_of(error, loading=True))
        observer.report()
        link.say(loaded)
        return bot

    bot = load()
    if job.consulted:
        duels.answer_directly(link, bot, rules, observer)
    while True:
        order: Positions | Seeds = link.order()
        if isinstance(order, Seeds):
            restart(order)
            bot = load()
        else:
            _answer_batch(link, job, observer, _replies(bot, rules, order), len(order))


def _replies(bot: Callable[..., Any], rules: Rules, batch: Positions) -> Iterator[Code | Failed]:
    for game in games_at(rules, batch):
        try:
            reply: Code | Failed = as_guess(rules, bot(game))
        except BaseException as error:
            reply = failure_of(error)
        yield reply


def _answer_batch(
    link: Link, job: Assignment, observer: Observer, replies: Iterator[Code | Failed], size: int
) -> None:
    """Send each reply at once: if the bot then dies, the supervisor knows in which position.

    A message costs more than a bundled bot's move, so their quick guesses go together.
    """
    held: list[Code] = []
    gathers, due = job.bot.is_trusted, now() + _GATHERING_SECONDS
    for left, reply in zip(range(size, 0, -1), replies, strict=True):
        if left == 1:
            observer.report()
            if generators.carried_over:
                link.say_and_exit(protocol.Objection(OWN_GENERATOR))
        if gathers and left > 1 and isinstance(reply, str) and now() < due:
            held.append(reply)
            continue
        if held:
            link.say(protocol.Guesses(held))
        link.say(Guessed(reply) if isinstance(reply, str) else reply)
        held, due = [], now() + _GATHERING_SECONDS


@dataclass
class _RemoteUmpire:
    """Takes each answer from the history that the supervisor has ordered."""

    link: Link
    job: Assignment
    rules: Rules
    replayer: Replayer

    def answer(self, guess: Code) -> Answer:
        told = self.replayer.ask(guess)
        return answer_from(self.rules, told[0] if self.job.consulted else told)

    def refuse(self, given: str, error: IllegalGuess) -> None:
        if not (self.job.bot.independent and self.job.bot.takes_ask):
            self.replayer.fail(failure_of(error))
        self.link.say(protocol.Wasted(given))
        self.link.order()

    def rival(self) -> Rival | None:
        return duels.as_seen(self.rules, self.replayer.history)[1] if self.job.consulted else None


class GameStarter:
    """Starts the function's games for a Replayer."""

    def __init__(self, link: Link, job: Assignment, rules: Rules) -> None:
        self._link = link
        self._job = job
        self._rules = rules
        self._whole_games = WholeGames(rules)
        self._announced = False

    def play(self, replayer: Replayer) -> Failed:
        job, rules = self._job, self._rules
        if job.bot.independent:
            generators.restart(unrepeatable_seeds())
        try:
            bot, loaded = _load(job, rules)
        except BaseException as error:
            return failure_of(error, loading=not self._announced)
        if self._announced:
            replayer.passed_a_step()
        else:
            self._link.say(loaded)
            self._announced = True
        if job.bot.declared.is_maker:
            duels.make(bot, job, self._whole_games, replayer)
        umpire = _RemoteUmpire(self._link, job, rules, replayer)
        return Failed("error", self._whole_games.play(bot, job.bot.takes_ask, umpire))
