"""A codemaker on one variant. It picks secrets by weight, or answers as the game goes."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.duels.agent import DuelAgent
from arena.duels.chances import SecretWeights, Weights
from arena.duels.rounds import LiveGame, RoundReferee, StoredGuesser, play_alone
from arena.engine.agent import Forfeit
from arena.engine.played import Played
from arena.game.certify import first_fork
from arena.game.codes import NOT_FOUND
from arena.game.feedback import Code
from arena.game.referee import as_secret
from arena.game.state import Game
from arena.runner.bot import Bot
from arena.support.errors import InputError
from arena.tournament.plan import Plan
from arena.tournament.variants import Variant

NO_TREE = "Its games are not one tree, so what it does against a codemaker that adapts is unknown."


class CodemakerFails(InputError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"The codemaker {name} fails: {reason}")
        self.reason = reason


class Codemaker:
    """A codemaker that faces a tournament's strategies, the solver or a person.

    In a duel, `owner` is the entrant whose secret it hides. Its methods raise Unsupported.
    """

    def __init__(self, bot: Bot, plan: Plan, variant: Variant, owner: str = "") -> None:
        self.name, self.adapts = bot.name, bot.declared.adapts
        self.agent = DuelAgent(bot, variant, plan, owner or bot.name)
        self._rules = variant.rules
        self._settings = plan.settings
        self._picked: Weights | None = None
        self._varies = False

    @property
    def is_random(self) -> bool:
        """Whether it has shown any randomness so far."""
        return self._varies or self.agent.is_random

    def tried(self) -> Self:
        """Put a first question to it, which shows whether it fails or declines the rules."""
        if self.adapts:
            self.answer(Game(self._rules), [self._rules.secrets[0]])
        else:
            self.chances()
        return self

    def answer(self, game: Game, guesses: Sequence[Code], trial: int = 0) -> list[Game | None]:
        """Return the game after its answer to each of these legal guesses, or None for a win."""
        live = {LiveGame(game.candidates, trial, turns=[*game.history]): each for each in guesses}
        RoundReferee(game.rules, len(game.history) + 1).answer(live, self.agent)
        for each in live:
            if each.maker_forfeit:
                raise CodemakerFails(self.name, each.maker_forfeit.message)
        return [None if g.won else game.after(g.turns[-1], g.candidates) for g in live]

    def chances(self) -> NDArray[np.float64]:
        """Return the chance that it picks each secret. If it is random, that is over its trials."""
        return np.asarray(self._weights().mean(axis=0))

    def _weights(self) -> Weights:
        if self._picked is None:
            # Randomness that can't be watched shows only when it is asked again.
            rows = [self._pick(trial) for trial in range(1 if self.agent.bot.is_trusted else 2)]
            self._varies = not np.array_equal(rows[0], rows[-1])
            trials = self._settings.whole_trials if self.is_random else 1
            self._picked = np.array([*rows, *map(self._pick, range(len(rows), trials))][:trials])
        return self._picked

    def _pick(self, trial: int) -> Weights:
        picked = self.agent.pick(trial)
        if isinstance(picked, Forfeit):
            raise CodemakerFails(self.name, picked.message)
        weights = np.zeros(self._rules.secret_count)
        places = self._rules.secrets.table.find(list(picked))
        if NOT_FOUND in places:
            try:
                as_secret(self._rules, list(picked)[places.argmin()])
            except InputError as error:
                raise CodemakerFails(self.name, str(error)) from None
        # A codemaker can forge the message, so its weights need not be numbers.
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            weights[places] = list(picked.values())
        if not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
            raise CodemakerFails(self.name, "It picks no secret.")
        weights /= weights.sum()
        return weights

    def against(self, field: Mapping[str, Played]) -> dict[str, SecretWeights | str]:
        """Return the secrets that it hides from each strategy, or why that can't be said."""
        if not self.adapts:
            try:
                hidden = SecretWeights(self._weights(), {})
            except CodemakerFails as failure:
                hidden = SecretWeights(
                    np.zeros((1, self._rules.secret_count)), {0: (1, failure.reason)}
                )
            return dict.fromkeys(field, hidden)
        trees = {
            name: played
            for name, played in field.items()
            if not any(first_fork(self._rules, games) for games in played.trials)
        }
        found = self._follow(trees, 1)
        if not self.agent.bot.is_trusted and not self.is_random:
            again = self._follow(trees, 1, first_trial=self._settings.whole_trials)
            self._varies = any(
                not np.array_equal(found[n].weights, again[n].weights) for n in trees
            )
        if self.is_random:
            found = self._follow(trees, self._settings.whole_trials)
        return {name: found.get(name, NO_TREE) for name in field}

    def _follow(
        self, trees: Mapping[str, Played], least_trials: int, first_trial: int = 0
    ) -> dict[str, SecretWeights]:
        """Follow its answers down each tree to a secret, which it might as well have picked."""
        referee = RoundReferee(self._rules, self._settings.limits.moves)
        games = {
            name: [
                referee.new_game(trial) for trial in range(max(len(played.trials), least_trials))
            ]
            for name, played in trees.items()
        }
        guessers = {name: StoredGuesser(self._rules, each.trials) for name, each in trees.items()}
        players = [(guessers[name], game) for name in trees for game in games[name]]
        play_alone(referee, players, lambda asked, trial: self.agent(asked, first_trial + trial))
        found = {}
        for name, some in games.items():
            found[name] = hidden = SecretWeights(
                np.zeros((len(some), self._rules.secret_count)), {}
            )
            for game in some:
                if game.maker_forfeit:
                    hidden.failures[game.trial] = len(game.turns) + 1, game.maker_forfeit.message
                else:
                    hidden.weights[game.trial, game.candidates.indices[0]] = 1
        return found


def the_only_maker(plan: Plan) -> Bot:
    if len(plan.makers) != 1:
        options = ", ".join(maker.name for maker in plan.makers)
        raise InputError(
            f"That names {len(plan.makers)} codemakers: {options}. Choose one, as FILE:NAME."
        )
    return plan.makers[0]
