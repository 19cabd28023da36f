"""One game of one bot, driven as in a tournament: for replays, and for people who play a bot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.engine.played import Failure
from arena.entrants.playing import play_games
from arena.game.feedback import Code, Turn
from arena.support.errors import InputError
from arena.tournament.plan import Plan


class SingleGame(NamedTuple):
    turns: list[Turn]
    failure: Failure | None  # None if the bot won
    log: str
    # The illegal guesses that cost a move: its number, and the text. A run of format 1 has neither.
    illegal: Sequence[tuple[int | None, str]] = ()


def the_only_bot(plan: Plan) -> str:
    if len(plan.bots) != 1:
        options = ", ".join(bot.source[0] if bot.source else bot.name for bot in plan.bots)
        raise InputError(f"That names {len(plan.bots)} bots. Choose one of: {options}.")
    return plan.bots[0].name


def play_single(plan: Plan, secret: Code, trial: int = 0) -> SingleGame:
    """Play the plan's only bot once, on its first variant. It is never told the secret."""
    name, variant = the_only_bot(plan), plan.variants[0]
    secrets = np.array([variant.rules.secrets.table.index(secret)], np.int32)
    played = play_games(plan.bots[0], variant.rules, plan.settings, plan.workers, secrets, trial)
    if played.games is None:
        raise InputError(f"{name} does not support {variant.name}.")
    turns = played.games.history(variant.rules, 0)
    return SingleGame(turns, played.failure, played.log, played.illegal.get(secret, ()))
