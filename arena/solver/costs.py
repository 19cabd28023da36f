"""The search's bounds when each secret has a weight and each move a price.

A tree costs the sum, over all moves, of the move's price times the weight not found before it.
With every weight and price 1 that is its total, which `bounds` handles faster. The kernels take
None for that case, and numba then leaves all of this out.

Candidates always come heaviest first, and splitting keeps them so. No weight or price is negative.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.solver.bounds import IMPOSSIBLE


class Costs(NamedTuple):
    weights: NDArray[np.int64]  # for every legal guess; 0 for one that is no secret
    prices: NDArray[np.int64]  # of the first move, the second...; the last holds from there on
    depth: int  # the moves that are left before the first


@inlined
def price(costs: Costs, moves_left: int) -> int:
    """Return the price of the next move."""
    return int(costs.prices[min(costs.depth - moves_left, len(costs.prices) - 1)])


@inlined
def prices_will_change(costs: Costs, moves_left: int) -> bool:
    return costs.depth - moves_left < len(costs.prices) - 1


@inlined
def weight_of(costs: Costs, candidates: Indices) -> int:
    weight = 0
    for code in candidates:
        weight += costs.weights[np.uint32(code)]
    return weight


@inner
def by_counting(
    costs: Costs, candidates: Indices, parts: int, branching: int, moves_left: int, base: int
) -> int:
    """Return a bound for candidates spread over `parts` parts, with `base` off each weight.

    Sound because each move finds no more of them than in `bounds.by_counting`, and the weight
    that is left is least if those are the heaviest. It is exact for one part of one or two.
    """
    left = weight_of(costs, candidates) - base * len(candidates)
    cost = found = 0
    while found < len(candidates):
        if moves_left <= 0 or parts == 0:
            return IMPOSSIBLE
        cost += left * price(costs, moves_left)
        for code in candidates[found : found + parts]:
            left -= costs.weights[np.uint32(code)] - base
        found += parts
        parts *= branching
        moves_left -= 1
    return min(cost, IMPOSSIBLE)


@inner
def after_guess(
    costs: Costs,
    candidates: Indices,
    can_win: int,
    parts: int,
    branching: int,
    moves_left: int,
    base: int,
) -> int:
    """Return a bound for a guess that leaves `parts` parts, the win aside.

    Sound because all pay for the guess, it finds at best the heaviest, and counting bounds the
    rest. More parts never raise it, nor does being able to win.
    """
    paid = (weight_of(costs, candidates) - base * len(candidates)) * price(costs, moves_left)
    rest = by_counting(costs, candidates[can_win:], parts, branching, moves_left - 1, base)
    return min(paid + rest, IMPOSSIBLE)


@inlined
def by_size(costs: Costs, size: int, weight: int, branching: int, moves_left: int) -> int:
    """Return a bound for one part, knowing only its size and that none weighs under `weight`.

    Sound because it is `by_counting` with every weight lowered to that one.
    """
    cost, parts = 0, 1
    while size > 0:
        if moves_left <= 0 or parts == 0:
            return IMPOSSIBLE
        cost += size * weight * price(costs, moves_left)
        size -= parts
        parts *= branching
        moves_left -= 1
    return min(cost, IMPOSSIBLE)
