"""Serves a codemaker, or a bot in a duel. `duels/rounds.py` says what each is told and says."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from arena.engine.agent import IllegalGuess
from arena.engine.calling import OWN_GENERATOR, History, WholeGames, as_guess
from arena.engine.seeds import generators
from arena.game.feedback import NO_KEY, Answer, Turn
from arena.game.referee import as_code
from arena.game.rules import Rules
from arena.game.state import Rival
from arena.runner import protocol
from arena.runner.protocol import Assignment, Failed, Guessed, Play
from arena.runner.worker.errors import failure_of
from arena.runner.worker.link import Link
from arena.runner.worker.observer import Observer
from arena.runner.worker.replay import Replayer
from arena.support.text import shorten


def answer_from(rules: Rules, told: object) -> Answer:
    """Return an answer as a bot gets it, from its plain form."""
    return rules.rule.answer_of(rules.rule.key_of(told))


def as_seen(rules: Rules, exchange: Any) -> tuple[History, Rival]:
    """Return a watcher's own turns, and what it may know of its rival's."""
    history = tuple(Turn(guess, answer_from(rules, own)) for guess, (own, _, _) in exchange)
    answers = tuple(answer_from(rules, theirs) for _, (_, theirs, _) in exchange)
    return history, Rival(answers, exchange[-1][1][2] if exchange else rules.secret_count)


def answer_directly(
    link: Link, bot: Callable[..., Any], rules: Rules, observer: Observer
) -> NoReturn:
    """Answer each order with one call. A function that keeps no state needs no replay."""
    games = WholeGames(rules)
    while True:
        order: Play = link.order()
        try:
            game = games.moment(*as_seen(rules, order.history))
            reply: Guessed | Failed = Guessed(as_guess(rules, bot(game)))
        except BaseException as error:
            reply = failure_of(error)
        observer.report()
        if generators.carried_over:
            link.say_and_exit(protocol.Objection(OWN_GENERATOR))
        link.say(reply)


def make(
    maker: Callable[..., Any], job: Assignment, games: WholeGames, replayer: Replayer
) -> NoReturn:
    """Play one game as a codemaker, from its start."""
    rules = job.rules
    assert rules
    if not job.bot.declared.adapts:
        replayer.end_with(protocol.Picked(_weights(rules, maker(rules))))
    history: History = ()
    said = ""
    while True:
        guess = str(replayer.ask(said))
        answer = maker(games.moment(history), guess)
        key = rules.rule.key_of(answer.tolist() if hasattr(answer, "tolist") else answer)
        if key == NO_KEY:
            raise IllegalGuess(f"{shorten(repr(answer))} is not an answer under these rules.")
        history += (Turn(guess, rules.rule.answer_of(key)),)
        said = str(key)


def _weights(rules: Rules, picked: Any) -> dict[str, float]:
    """Return a weight for each code that was picked. One that is listed twice counts twice."""
    picked = [picked] if isinstance(picked, str) else picked
    weights: dict[str, float] = {}
    try:
        pairs = picked.items() if isinstance(picked, Mapping) else zip(picked, itertools.repeat(1))
        for secret, weight in pairs:
            if not 0 <= weight < math.inf:
                raise TypeError(f"the weight of {secret} is {weight}")
            code = as_code(rules, secret)
            weights[code] = weights.get(code, 0) + float(weight)
    except TypeError as error:
        raise IllegalGuess(
            f"It must return secrets, or a weight of 0 or more for each: {error}."
        ) from None
    return weights
