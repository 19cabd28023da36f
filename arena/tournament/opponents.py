"""One codemaker or rival, for the solver or a person to face. It runs as in a tournament."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.engine.rounds import Hunt, RoundReferee
from arena.game.feedback import Code
from arena.game.state import Game
from arena.runner.bot import Bot
from arena.runner.consulting import Unsupported
from arena.support.errors import InputError
from arena.tournament.makers import Maker, MakerFails
from arena.tournament.plan import Plan


class Unsupporting(InputError):
    """A codemaker declines the rules."""


class Hider:
    """A codemaker on a plan's first variant. Whatever goes wrong with it is an InputError."""

    def __init__(self, bot: Bot, plan: Plan, trial: int = 0) -> None:
        self.name, self.adapts = bot.name, bot.declared.adapts
        self._variant, self._trial = plan.variants[0], trial
        self._maker = Maker(bot, self._variant.rules, plan.settings, plan.workers)

    @property
    def is_random(self) -> bool:
        """As far as it has shown."""
        return self._maker.consult.is_random

    def tried(self) -> Self:
        """Put a first question to it: only then does it show that it declines the rules."""
        rules = self._variant.rules
        if self.adapts:
            self.answer(Game(rules), [rules.secrets[0]])
        else:
            self.chances()
        return self

    def chances(self) -> NDArray[np.float64]:
        """Of each secret, for one that picks. If it is random, over its trials."""
        try:
            return np.asarray(self._maker.weights().mean(axis=0))
        except (MakerFails, Unsupported) as error:
            raise self._refusal(error) from None

    def answer(self, game: Game, guesses: Sequence[Code]) -> list[Game | None]:
        """For one that adapts: the game after each of these legal guesses, or None for a win."""
        hunts = {Hunt(game.candidates, self._trial, turns=[*game.history]): g for g in guesses}
        try:
            RoundReferee(game.rules, len(game.history) + 1).answer(hunts, self._maker.consult)
        except Unsupported as error:
            raise self._refusal(error) from None
        for hunt in hunts:
            if hunt.maker_forfeit:
                raise self._refusal(MakerFails(hunt.maker_forfeit.message))
        return [None if s.won else game.after(s.turns[-1], s.candidates) for s in hunts]

    def _refusal(self, error: Exception) -> InputError:
        if isinstance(error, Unsupported):
            return Unsupporting(f"The codemaker {self.name} does not support {self._variant.name}.")
        return InputError(f"The codemaker {self.name} fails: {error}")


def the_only_maker(plan: Plan) -> Bot:
    if len(plan.makers) != 1:
        options = ", ".join(maker.name for maker in plan.makers)
        raise InputError(
            f"That names {len(plan.makers)} codemakers: {options}. Choose one, as FILE:NAME."
        )
    return plan.makers[0]
