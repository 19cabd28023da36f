"""The interval of a mean, and Student's t, which the gate's test uses too."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.played import Played
from arena.game.games import Outcome
from arena.store.records import Row

# A trial has one opening, so trials' means can be far from normal: a few may all miss the rare bad
# opening. This many bring the hardest case that we simulated to 93 in 100.
ENOUGH_TRIALS = 200
ROUGH_NOTE = (
    "Its interval is rough: from so few trials, it may hold far less than 95 times in 100. "
    f"--trials {ENOUGH_TRIALS} gives a firm one."
)
# Beyond this the quantiles move by under 0.2%, and towards the safe side.
_MOST_FREEDOM = 1000


def _within(t: float, freedom: int) -> float:
    """P(|T| < t), by the finite series for whole degrees of freedom."""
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
    """The t for which P(|T| < t) is `coverage`."""
    low, high = 0.0, 1e6
    for _ in range(60):
        middle = (low + high) / 2
        if _within(middle, min(freedom, _MOST_FREEDOM)) < coverage:
            low = middle
        else:
            high = middle
    return high


def half_width(played: Played, secrets: int) -> float | None:
    """Half the 95% interval of the mean. An exact mean has none, nor has too little play."""
    if not played.trials:
        return None
    moves = np.array([games.moves for games in played.trials])  # a row a trial
    solved = np.array([games.outcomes == Outcome.SOLVED for games in played.trials])
    trials, sampled = moves.shape
    over_secrets = (
        [(moves.mean(axis=0), (1 - sampled / secrets) / sampled)] if sampled < secrets else []
    )
    if played.independent:
        widths = [_combined([(moves[solved], 1 / max(int(solved.sum()), 1))])]
        if trials > 1 and over_secrets:
            # More trials of the same secrets say nothing of those that weren't drawn.
            played_on = solved.any(axis=0)
            means = (moves * solved).sum(axis=0)[played_on] / solved.sum(axis=0)[played_on]
            widths.append(_combined([(means, (1 - sampled / secrets) / max(len(means), 1))]))
        return max((width for width in widths if width is not None), default=None)
    # The games of a trial share their early guesses, so only whole trials are independent.
    over_trials = [(moves.mean(axis=1), 1 / trials)] if played.random else []
    return _combined(over_trials + over_secrets) if solved.all() else None


def _combined(sources: list[tuple[NDArray[Any], float]]) -> float | None:
    """A source is some observations, and the share of their variance that the mean still has."""
    freedom = min((len(values) - 1 for values, _ in sources), default=0)
    if freedom < 1:
        return None
    variance = sum(float(values.var(ddof=1)) * share for values, share in sources)
    return t_quantile(0.95, freedom) * math.sqrt(variance)


def is_rough(row: Row) -> bool:
    """Whether the row has an interval that rests on too few trials to hold 95 times in 100."""
    over_trials = row.ci95 is not None and row.random and not row.independent
    return over_trials and row.trials < ENOUGH_TRIALS
