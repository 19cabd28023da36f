"""The classic ways to judge a guess by the parts into which it splits the candidates.

A cost takes a row of part sizes for each guess, and returns a number for each. Less is better.
A row is padded with zeros, in no particular order, and counts the winning answer as a part.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from arena.kernels.arrays import Scores, Sizes
from arena.toolkit import loader

# From a row of part sizes for each guess, padded with zeros, to a number for each. Less is better.
Cost = Callable[[Sizes], Scores]

# For each cost that `summed` made: its value for each size up to some length.
_tables: WeakKeyDictionary[Cost, Callable[[int], NDArray[np.float64]]] = WeakKeyDictionary()
# Costs of this size can be added and scaled with no fear of overflow.
_TINY, _HUGE = 1e-100, 1e100


def largest_part(sizes: Sizes) -> Scores:
    """Return the most candidates that can be left."""
    return np.asarray(sizes.max(axis=1))


def summed(of_size: Callable[[Sizes], Scores]) -> Cost:
    """Return the cost that adds up `of_size` over the parts.

    That gets an array of sizes, 0 first.
    """

    @cache
    def table(length: int) -> NDArray[np.float64]:
        return np.array(of_size(np.arange(length)), np.float64)

    def cost(sizes: Sizes) -> Scores:
        candidates = sum(sizes[0].tolist())
        sums: Scores = loader.kernels().sum_by_size(table(1 << candidates.bit_length()), sizes)
        return sums

    _tables[cost] = table
    return cost


@lru_cache(maxsize=256)
def convex_table(cost: Cost, bits: int) -> NDArray[np.float64] | None:
    """Return the cost of sizes of up to so many bits, as `kernels.cheapest` takes it, if it can."""
    if cost is largest_part:
        return np.empty(0)
    if cost not in _tables:
        return None
    table = _tables[cost](1 << bits)
    values = np.abs(table[table != 0])
    is_tame = table.shape == (1 << bits,) and ((values > _TINY) & (values < _HUGE)).all()
    return table if is_tame and (np.diff(table, 2) >= 0).all() else None


def usual_total(sizes: Sizes) -> Scores:
    """Return, for each size, about how many moves good play needs for a part of that size.

    The curve is a rough fit to good play on four digits. It only serves to rank guesses.
    """
    return np.where(sizes > 1, sizes * (1.15 + 0.46 * np.log(np.maximum(sizes, 1))), sizes)


# The mean number of candidates left, times the number there are now.
expected_part = summed(lambda size: size**2)
# The bits still unknown after the answer, summed over the candidates.
lost_information = summed(lambda size: size * np.log2(np.maximum(size, 1)))
# Minus the number of different answers.
fewest_parts = summed(lambda size: -np.minimum(size, 1))
# About how many more moves good play needs, summed over the candidates.
usual_moves = summed(usual_total)
