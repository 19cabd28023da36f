"""What `survey` proves of a set when there are `costs`, before and after it counts the parts."""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.solver.answers import answer_of
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.costs import Costs, after_guess, price, prices_will_change, weight_of
from arena.solver.table import NO_GUESS, Known
from arena.solver.workspace import CANDIDATES, Counts, Problem


@inlined
def _two_moves(costs: Costs, candidates: Indices, moves_left: int) -> int:
    """Return what all pay after a guess that can't win.

    It is all they pay if that separates them.
    """
    prices = price(costs, moves_left) + price(costs, moves_left - 1)
    return weight_of(costs, candidates) * prices


@inner
def among_candidates(
    problem: Problem, costs: Costs, tally: Indices, candidates: Indices, moves_left: int
) -> Known:
    """Return what is known of the trees that start with a candidate.

    All but the guess pay for two moves. Sound because the second move finds only one of each
    part, at best its heaviest, so the others pay for a third. If no part has over two, that is all.
    """
    size = len(candidates)
    is_free = not prices_will_change(costs, moves_left) and price(costs, moves_left) == 0
    if moves_left >= size and (is_free or weight_of(costs, candidates) == 0):
        return Known(0, 0, int(np.int64(candidates[0])), 0, 0)
    if size > problem.answers or moves_left < 3:
        return Known(0, IMPOSSIBLE, NO_GUESS, 0, 0)
    two_moves = _two_moves(costs, candidates, moves_left)
    second, third = price(costs, moves_left - 1), price(costs, moves_left - 2)
    lower, upper, best = IMPOSSIBLE, IMPOSSIBLE, NO_GUESS
    for row in range(size):
        guess = int(np.int64(candidates[row]))
        cost, is_exact = two_moves - second * costs.weights[guess], True
        if cost >= upper:  # and those that follow are no heavier
            break
        once, twice = 2 * row + 1, 2 * row + 2  # stamps for the answers that this guess has got
        for code in candidates:
            answer = answer_of(problem, guess, code)
            if tally[answer] < once:
                tally[answer] = once
                continue
            is_exact = is_exact and tally[answer] == once
            tally[answer] = twice
            cost += third * costs.weights[np.uint32(code)]
            if cost >= (upper if is_exact else lower):
                break
        lower = min(lower, cost)
        if is_exact and cost < upper:
            upper, best = cost, guess
    for answer in range(problem.answers):
        tally[answer] = 0
    return Known(lower, upper, best, 0, 0)


@inlined
def is_settled(costs: Costs, candidates: Indices, moves_left: int, known: Known) -> bool:
    """Return whether the best of `among_candidates` is the best of all guesses."""
    return known.upper <= min(known.lower, _two_moves(costs, candidates, moves_left))


@inner
def among_all(
    problem: Problem,
    costs: Costs,
    candidates: Indices,
    counts: Counts,
    branching: int,
    separates: bool,
    moves_left: int,
    known: Known,
) -> Known:
    """Add the other guesses to `among_candidates`. If one `separates`, `counts` end at it.

    Sound because a guess either is a candidate or isn't, and none leaves over `branching` parts.
    """
    size = len(candidates)
    upper, best, parts = known.upper, known.guess, 0
    if separates:
        parts = size - 1
        cost = _two_moves(costs, candidates, moves_left)
        if cost < upper:
            upper, best = cost, 0
            while counts[best] < size:
                best += 1
    else:
        for code in candidates:
            parts = max(parts, int(counts[code]))
    lower = max(known.lower, after_guess(costs, candidates, 1, parts, branching, moves_left, 0))
    if problem.legal != CANDIDATES:
        lower = min(lower, after_guess(costs, candidates, 0, branching, branching, moves_left, 0))
    return Known(lower, upper, best, 0, 0)
