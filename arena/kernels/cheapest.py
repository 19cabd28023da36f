"""Finds the guess of least cost without handing any part sizes to Python.

The cost is the largest part, or the sum over the parts of a convex function f of their size. With
n candidates and A answers, such a sum is

    A f(0) + n (f(1) - f(0))  +  the sum over t >= 1 of  bend(t) overflow(t)

where bend(t) = f(t + 1) - 2 f(t) + f(t - 1), and overflow(t) is how many candidates would not fit
into parts of size t. The first two terms are the same for every guess, and no other is negative. So
a few terms, added for LANES guesses at a time, rule out nearly every guess; the rest are costed in
full.

Only a guess that costs less than all before it can be chosen, since ties go to the first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Indices
from arena.kernels.arrays import ROUNDING
from arena.kernels.bit_planes import SLAB, Counter, count_slab
from arena.kernels.jit import inlined, kernel
from arena.kernels.lanes import LANES, Lanes, excess, highest, lanes, load, store
from arena.kernels.scoring import Bytes

Floats = NDArray[np.float64]

_HALF_RANGE = 1 << 15  # of the 16 bits in which bounds are added


class Leaders(NamedTuple):
    """Each guess that cost less than all before it, in order."""

    guesses: Indices
    costs: Floats


@inlined
def _with_smaller_parts(sizes: Bytes, row: int, largest: float) -> Lanes:
    """Return 1 for each guess of a row whose parts are all smaller than `largest`."""
    too_many = lanes(0, np.uint8)
    for answer in range(len(sizes)):
        too_many |= excess(load(sizes[answer, row]), int(min(largest, 256.0)) - 1)
    return too_many == 0


@inlined
def _maybe_cheaper(sizes: Bytes, row: int, by_size: Floats, room: float) -> Lanes:
    """Return 0 for each guess of a row whose terms in t add up to `room` or more."""
    open_ = lanes(1, np.uint8)
    if room == np.inf:
        return open_
    # A power of two, so that whole costs stay whole and their ties are ruled out too.
    scale = 1.0
    while room * scale >= _HALF_RANGE:
        scale *= 0.5
    while room * scale * 16 < _HALF_RANGE:
        scale *= 16
    below = int(np.ceil(room * scale)) - 1
    # Rounding a weight down, capping it and wrapping round can each only lower a bound.
    bound = lanes(0, np.uint16)
    for size in range(1, len(by_size) - 1):
        bend = (by_size[size + 1] - by_size[size]) - (by_size[size] - by_size[size - 1])
        if not bend:
            break
        overflow = lanes(0, np.uint8)
        for answer in range(len(sizes)):
            overflow += excess(load(sizes[answer, row]), size)
        bound += lanes(overflow, np.uint16) * int(min(bend * scale, _HALF_RANGE))
        open_ &= (bound > below) ^ 1
        if not highest(overflow * open_):
            break
    return open_


@inlined
def _cost(sizes: Bytes, row: int, lane: int, by_size: Floats) -> float:
    cost = 0.0
    for answer in range(len(sizes)):
        size = sizes[answer, row, lane]
        cost = cost + by_size[size] if len(by_size) else max(cost, float(size))
    return cost


@kernel
def weigh(
    secrets: Bytes,
    candidates: Indices,
    guesses: Indices,
    slabs: Bytes,
    counter: Counter,
    by_size: Floats,
    leaders: Leaders,
    count: int,
) -> tuple[int, int]:
    """Add these guesses' leaders to the `count` so far. An empty `by_size` is the largest part.

    Returns how many there are, and the first guess that ties for the least cost.
    """
    sizes, open_lanes = counter.sizes, counter.marks[0, 0]
    least = leaders.costs[count - 1] if count else np.inf
    floor = 1.0
    if len(by_size):
        floor = len(sizes) * by_size[0] + len(candidates) * (by_size[1] - by_size[0])
    for start in range(0, len(guesses), LANES):
        if least <= floor:
            break
        row = start % SLAB // LANES
        if row == 0:
            count_slab(secrets, candidates, slabs[start // SLAB], counter)
        if len(by_size):
            open_ = _maybe_cheaper(sizes, row, by_size, least - floor)
        else:
            open_ = _with_smaller_parts(sizes, row, least)
        if highest(open_):
            store(open_lanes, open_)
            for lane in range(min(LANES, len(guesses) - start)):
                cost = _cost(sizes, row, lane, by_size) if open_lanes[lane] else np.inf
                if cost < least:
                    leaders.guesses[count], leaders.costs[count] = guesses[start + lane], cost
                    count, least = count + 1, cost
    first = 0
    while leaders.costs[first] > least + abs(least) * ROUNDING:
        first += 1
    return count, leaders.guesses[first]
