"""Codemakers against stored games. One picks secrets by weight, or a path down each tree."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.engine.agent import Forfeit
from arena.engine.played import Played
from arena.engine.rounds import Ending, RoundReferee, StoredGuesser, play_alone
from arena.engine.settings import Settings
from arena.game.certify import first_fork
from arena.game.codes import NOT_FOUND
from arena.game.games import Outcome
from arena.game.referee import as_secret
from arena.game.rules import Rules
from arena.runner.bot import Bot
from arena.runner.consulting import DuelAgent
from arena.runner.local import Executor
from arena.support.errors import InputError

Weights = NDArray[np.float64]  # a row a trial and a column a secret; each row adds up to 1
NO_TREE = "Its games are not one tree, so what it does against a codemaker that adapts is unknown."


class MakerFails(Exception):
    """The message is the codemaker's row."""


class Hidden(NamedTuple):
    """What a codemaker does to one strategy."""

    weights: Weights  # a row is all 0 for a trial in which the codemaker fails
    failures: dict[int, tuple[int, str]]  # by trial: in which round, and how


@dataclass
class Maker:
    """A codemaker on one variant."""

    bot: Bot
    rules: Rules
    settings: Settings
    workers: Executor
    consult: DuelAgent = field(init=False)
    _picked: Weights | None = None
    _varies: bool = False

    def __post_init__(self) -> None:
        self.consult = DuelAgent(self.bot, self.rules, self.settings, self.workers)

    @property
    def is_random(self) -> bool:
        return self._varies or self.consult.is_random

    @property
    def _trials_to_tell(self) -> int:
        """Randomness that can't be watched shows only when it is asked again."""
        return 1 if self.bot.is_trusted else 2

    def weights(self) -> Weights:
        """Of one that picks its secrets. Raises MakerFails or Unsupported."""
        if self._picked is None:
            rows = [self._pick(trial) for trial in range(self._trials_to_tell)]
            self._varies = not np.array_equal(rows[0], rows[-1])
            trials = self.settings.trials if self.is_random else 1
            self._picked = np.array([*rows, *map(self._pick, range(len(rows), trials))][:trials])
        return self._picked

    def _pick(self, trial: int) -> Weights:
        picked = self.consult.pick(trial)
        if isinstance(picked, Forfeit):
            raise MakerFails(picked.message)
        weights = np.zeros(self.rules.secret_count)
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            places = self.rules.secrets.table.find(list(picked))
            if NOT_FOUND in places:
                try:
                    as_secret(self.rules, list(picked)[places.argmin()])
                except InputError as error:
                    raise MakerFails(str(error)) from None
            weights[places] = list(picked.values())
        if not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
            raise MakerFails("It picks no secret.")
        weights /= weights.sum()
        return weights

    def against(self, field: Mapping[str, Played]) -> dict[str, Hidden | str]:
        """For each strategy, or why that can't be said. Raises Unsupported."""
        if not self.bot.declared.adapts:
            try:
                hidden = Hidden(self.weights(), {})
            except MakerFails as failure:
                hidden = Hidden(np.zeros((1, self.rules.secret_count)), {0: (1, str(failure))})
            return dict.fromkeys(field, hidden)
        trees = {
            name: played
            for name, played in field.items()
            if not any(first_fork(self.rules, games) for games in played.trials)
        }
        found = self._follow(trees, 1)
        if self._trials_to_tell > 1 and not self.is_random:
            again = self._follow(trees, 1, first_trial=self.settings.trials)
            self._varies = any(
                not np.array_equal(found[n].weights, again[n].weights) for n in trees
            )
        if self.is_random:
            found = self._follow(trees, self.settings.trials)
        return {name: found.get(name, NO_TREE) for name in field}

    def _follow(
        self, trees: Mapping[str, Played], least_trials: int, first_trial: int = 0
    ) -> dict[str, Hidden]:
        """Its answers to one tree lead to one secret, which it might as well have picked."""
        referee = RoundReferee(self.rules, self.settings.limits.moves)
        hunts = {
            name: [referee.hunt(trial) for trial in range(max(len(played.trials), least_trials))]
            for name, played in trees.items()
        }
        guessers = {name: StoredGuesser(self.rules, each.trials) for name, each in trees.items()}
        players = [(guessers[name], hunt) for name in trees for hunt in hunts[name]]
        play_alone(referee, players, lambda asked, trial: self.consult(asked, first_trial + trial))
        found = {}
        for name, some in hunts.items():
            found[name] = hidden = Hidden(np.zeros((len(some), self.rules.secret_count)), {})
            for hunt in some:
                if hunt.maker_forfeit:
                    hidden.failures[hunt.trial] = len(hunt.turns) + 1, hunt.maker_forfeit.message
                else:
                    hidden.weights[hunt.trial, hunt.candidates.indices[0]] = 1
        return found


def moves_by_chance(played: Played, weights: Weights, longest: int) -> NDArray[np.float64]:
    """For each trial, the chance of 0, 1, 2... moves. The last column is that of a lost game."""
    rows = []
    for trial in range(max(len(played.trials), len(weights))):
        games = played.trials[trial % len(played.trials)]
        moves = np.where(games.outcomes == Outcome.SOLVED, games.moves, longest + 1)
        rows.append(np.bincount(moves, weights[trial % len(weights)], longest + 2))
    return np.array(rows, float)


def endings_by_chance(played: Played, hidden: Hidden, longest: int) -> NDArray[np.float64]:
    """For each trial, the chance of each `Ending` but the last, in each round."""
    trials, rounds = max(len(played.trials), len(hidden.weights)), longest + 2
    chances = np.zeros((trials, Ending.GOES_ON, rounds))
    for trial in range(trials):
        games, own = played.trials[trial % len(played.trials)], trial % len(hidden.weights)
        failed = games.outcomes != Outcome.SOLVED
        places = np.where(failed, Ending.FAILED, Ending.FOUND) * rounds + games.moves + failed
        chances[trial].flat = np.bincount(places, hidden.weights[own], chances[trial].size)
        if own in hidden.failures:
            chances[trial, Ending.MAKER_FAILED, hidden.failures[own][0]] = 1
    return chances


def longest_game(field: Sequence[Played]) -> int:
    return max((int(games.moves.max()) for played in field for games in played.trials), default=0)
