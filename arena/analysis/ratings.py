"""Bradley-Terry ratings, on the Elo scale."""

import math

import numpy as np

from arena.analysis.head_to_head import Matrix

AVERAGE = 1500
_POINTS_PER_LOGIT = 400 / math.log(10)
# Were one strategy never to drop a point, its best-fitting rating would be infinite. So this share
# of every pair's meetings is taken as drawn, which puts such a pair 1320 points apart.
_ASSUMED_DRAWS = 0.001
_MOST_STEPS = 200


def ratings(points: Matrix) -> list[float]:
    """Return the likeliest ratings, given `points[a, b]`, the share that `a` takes from `b`."""
    if not len(points):
        return []
    taken = (1 - _ASSUMED_DRAWS) * points + _ASSUMED_DRAWS / 2
    strength = np.zeros(len(points))
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weights = expected * expected.T
        # Newton's step. Only differences matter, and adding 1 throughout holds the mean at zero.
        curvature = np.diag(weights.sum(axis=1)) - weights + 1
        step = np.linalg.solve(curvature, (taken - expected).sum(axis=1))
        longest = np.abs(step).max()
        strength += step / max(longest, 1)
        if longest < 1e-9:
            break
    return [AVERAGE + _POINTS_PER_LOGIT * float(each) for each in strength]
