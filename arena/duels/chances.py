"""The chances of each result, worked out from stored games and a weight for each secret."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.duels.rounds import Ending, points
from arena.engine.played import Played
from arena.game.games import Outcome

Weights = NDArray[np.float64]  # a row a trial and a column a secret; each row adds up to 1

_POINTS = np.array([[points(own, rival) for rival in Ending] for own in Ending])


class SecretWeights(NamedTuple):
    """The secrets that a codemaker hides from one strategy."""

    weights: Weights  # a row is all 0 for a trial in which the codemaker fails
    failures: dict[int, tuple[int, str]]  # by trial: in which round, and how


def moves_by_chance(played: Played, weights: Weights, longest: int) -> NDArray[np.float64]:
    """Return each trial's chance of 0, 1, 2... moves. The last column is that of a lost game."""
    rows = []
    for trial in range(max(len(played.trials), len(weights))):
        games = played.trials[trial % len(played.trials)]
        moves = np.where(games.outcomes == Outcome.SOLVED, games.moves, longest + 1)
        rows.append(np.bincount(moves, weights[trial % len(weights)], longest + 2))
    return np.array(rows, float)


def endings_by_chance(played: Played, hidden: SecretWeights, longest: int) -> NDArray[np.float64]:
    """Return each trial's chance of each `Ending` but the last, in each round."""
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


def odds(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> list[float]:
    """Return the chances to win, draw and lose, from each side's chances of each ending.

    The two games are independent, so nothing else is needed.
    """

    def with_going_on(chances: NDArray[np.float64]) -> NDArray[np.float64]:
        by_round = chances.sum(axis=0)
        return np.vstack([chances, by_round[::-1].cumsum()[::-1] - by_round])

    together = with_going_on(ours) @ with_going_on(theirs).T
    together[Ending.GOES_ON, Ending.GOES_ON] = 0
    return [float(together[result == _POINTS].sum()) for result in (1, 0.5, 0)]
