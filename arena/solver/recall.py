"""What is known of a set of candidates without counting its parts: a closed form, or the table."""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined
from arena.kernels.scoring import FROM_TABLE
from arena.solver import tabled
from arena.solver.answers import answer_of
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.costs import Costs, prices_will_change
from arena.solver.standard_form import add_codes, to_standard
from arena.solver.table import LEAST_SAVED, NO_GUESS, Key, Known, is_unknown, look_up, remember
from arena.solver.workspace import Problem, Scratch

# Up to this size, trying each candidate is quicker than the table.
FEW = 7


@inlined
def _empty_key(costs: Costs | None, size: int, salt: np.uint64, moves_left: int) -> Key:
    """Return the key of no codes. It holds the moves left, if they can run out or set prices."""
    depth_matters = moves_left < size
    if costs is not None:
        depth_matters |= prices_will_change(costs, moves_left)
    if depth_matters:
        salt += np.uint64(moves_left + 1) * np.uint64(0xD6E8FEB86659FD93)
    return Key(salt, salt)


@inlined
def recall(
    problem: Problem,
    costs: Costs | None,
    scratch: Scratch,
    candidates: Indices,
    salt: np.uint64,
    moves_left: int,
) -> tuple[Key, Known]:
    """Return a position's key, and its entry in the table, whose guess is in the standard form."""
    size = len(candidates)
    empty = _empty_key(costs, size, salt, moves_left)
    key = add_codes(problem, scratch, candidates, empty, True)
    known = look_up(problem.table, key)
    if is_unknown(known) and size >= LEAST_SAVED and len(problem.index_of):
        # A saved search may hold a set in any form.
        known = look_up(problem.table, add_codes(problem, scratch, candidates, empty, False))
        if not is_unknown(known):
            guess = to_standard(problem, scratch, candidates, known.guess)
            known = Known(known.lower, known.upper, guess, known.narrow_lower, known.width)
            remember(problem.table, key, size, known)
    return key, known


@inlined
def _best_candidate(problem: Problem, candidates: Indices) -> tuple[int, int]:
    """Return a candidate that merges at most one of the others, and how many; or else 2."""
    best, fewest = NO_GUESS, 2
    for guess in candidates:
        seen = merged = 0
        for code in candidates:
            bit = 1 << answer_of(problem, guess, code)
            merged += (seen & bit) != 0
            seen |= bit
            if merged >= fewest:
                break
        if merged < fewest:
            best, fewest = guess, merged
            if merged == 0:
                break
    return best, fewest


@inlined
def closed_form(problem: Problem, scratch: Scratch, candidates: Indices, moves_left: int) -> Known:
    """Return what trying each of n candidates as the guess proves of their total.

    2n - 1 is the least there can be: one secret is found at once and the rest with the next move.
    It takes a candidate that separates all. Failing that the least is 2n, which a candidate
    reaches if it merges only two.
    """
    size = len(candidates)
    if size > problem.answers or (problem.answers >= 64 and problem.kind != FROM_TABLE):
        return Known(0, IMPOSSIBLE, NO_GUESS, 0, 0)
    if problem.kind == FROM_TABLE:
        guess, merged = tabled.best_candidate(problem, scratch.counts, candidates)
    else:
        guess, merged = _best_candidate(problem, candidates)
    least = 2 * size - 1 + min(merged, 1)
    if merged < 2 and moves_left >= 2 + merged:
        return Known(least, least, guess, 0, 0)
    return Known(least, IMPOSSIBLE, NO_GUESS, 0, 0)
