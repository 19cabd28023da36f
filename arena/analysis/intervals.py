"""The interval of a mean, and Student's t, which the gate's test uses too."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.engine.settings import ENOUGH_TRIALS as ENOUGH_TRIALS
from arena.game.games import Games, Outcome

# Beyond this the quantiles move by under 0.2%, and towards the safe side.
_MOST_FREEDOM = 1000


def _within(t: float, freedom: int) -> float:
    """Return P(|T| < t), by the finite series for whole degrees of freedom."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    term = math.cos(angle) if odd else 1.0
    total = 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


@cache
def t_quantile(coverage: float, freedom: int) -> float:
    """Return the t for which P(|T| < t) is `coverage`."""
    low, high = 0.0, 1e6
    for _ in range(60):
        middle = (low + high) / 2
        if _within(middle, min(freedom, _MOST_FREEDOM)) < coverage:
            low = middle
        else:
            high = middle
    return high


class Spread(NamedTuple):
    """How uncertain a mean is. An exact mean has neither figure, nor has too little play."""

    ci95: float | None = None  # half the width of the 95% interval
    trial_range: list[float] | None = None  # of the trials' means, if they are too few for that


def over_trials(means: NDArray[Any]) -> Spread:
    """Return the spread of a mean over trials, given each trial's own mean."""
    if len(means) >= ENOUGH_TRIALS:
        return Spread(_half_width([(means, 1 / len(means))]))
    return Spread(trial_range=[float(means.min()), float(means.max())] if len(means) > 1 else None)


def spread(trials: Sequence[Games], secrets: int, *, random: bool, independent: bool) -> Spread:
    """Return the spread of one match's mean. `secrets` is how many the rules have."""
    if not trials:
        return Spread()
    played = np.concatenate([games.secrets for games in trials])
    moves = np.concatenate([games.moves for games in trials])
    solved = np.concatenate([games.outcomes for games in trials]) == Outcome.SOLVED
    if independent:
        return Spread(_half_width([(moves[solved], 1 / max(int(solved.sum()), 1))]))
    if not solved.all():
        return Spread()
    sources = []
    if random:
        # The games of a trial share their first guesses, so only whole trials are independent.
        means, sizes = np.array([(games.moves.mean(), len(games)) for games in trials]).T
        if len(trials) < ENOUGH_TRIALS:
            return over_trials(means)
        sources.append(((means - moves.mean()) * sizes / sizes.mean(), 1 / len(trials)))
    plays = np.bincount(played)
    if (sampled := np.count_nonzero(plays)) < secrets:
        by_secret = np.bincount(played, moves)[plays > 0] / plays[plays > 0]
        sources.append((by_secret, (1 - sampled / secrets) / sampled))
    return Spread(_half_width(sources))


def _half_width(sources: list[tuple[NDArray[Any], float]]) -> float | None:
    """Each source is some observations, and the share of their variance that the mean has."""
    freedom = min((len(values) - 1 for values, _ in sources), default=0)
    if freedom < 1:
        return None
    variance = sum(float(values.var(ddof=1)) * share for values, share in sources)
    if not variance and freedom + 1 < ENOUGH_TRIALS:
        return None  # a few equal observations don't show that all would be equal
    return t_quantile(0.95, freedom) * math.sqrt(variance)
