"""Branch and bound over sets of candidates.

A search of `width` guesses tries only that many of the most promising in each position. It finds
good trees quickly and proves nothing; its trees then give the exact search tight cutoffs.

To refute a guess, the bounds of its parts must rise by what their sum lacks of the best total.
Each part is asked for a share of that in proportion to its bound, the smallest part first. A bound
gets steeply more expensive as it nears the least total, so this is far cheaper than
solving any one part.
Sound because a search only ever returns a part's least total, or a bound that it has proven.

With `costs`, every total here is the cost that they define.

Every thread runs the same search and shares the table. A thread puts off a guess that another has
claimed; when it comes back to it, the answers are in the table (after Weill's ABDADA).
"""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inner, kernel
from arena.solver import bounds
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.costs import Costs, by_counting, price, weight_of
from arena.solver.parts import (
    FLOOR,
    OPEN,
    SETTLED,
    STATE,
    bound_parts,
    narrow_symmetry,
    open_floors,
    salt_after,
    span,
    split,
)
from arena.solver.recall import closed_form, recall
from arena.solver.shortlist import GUESS_BITS, GUESS_MASK, PUT_OFF, pop, push, shortlist
from arena.solver.standard_form import from_standard, to_standard
from arena.solver.survey import count_all_parts, survey
from arena.solver.table import EXACT, Known, floor_of, is_unknown, remember
from arena.solver.workspace import RUNNING, TOO_DEEP, Numbers, Problem, Scratch, Stack

# Sets up to this size are searched exactly at any width, and those from that size are shared out.
_ALWAYS_EXACT = 8
WORTH_SHARING = 48


@inner
def _search(
    problem: Problem,
    costs: Costs | None,
    stack: Stack,
    scratch: Scratch,
    level: int,
    candidates: Indices,
    moves_left: int,
    cutoff: int,
    width: int,
) -> int:
    """Return the least total for three or more candidates if it is under `cutoff`; else a bound."""
    size = len(candidates)
    key, known = recall(problem, costs, scratch, candidates, stack.salts[level], moves_left)
    played, counts = stack.guesses[:level], stack.part_counts[level]
    if is_unknown(known):
        known = survey(problem, costs, scratch, played, candidates, key, counts, moves_left)
    if size <= _ALWAYS_EXACT:
        width = EXACT
    floor = floor_of(known, width)
    if floor >= min(cutoff, known.upper):
        return floor
    if level + 2 > len(stack.guesses):
        problem.status[0] = TOO_DEEP
        return IMPOSSIBLE

    if cutoff > IMPOSSIBLE // 2:  # what was left of no cutoff at all
        cutoff = IMPOSSIBLE
    best, upper, best_guess = min(cutoff, known.upper), known.upper, known.guess
    branching = count_all_parts(problem, scratch, played, candidates, counts, IMPOSSIBLE)
    paid = size if costs is None else weight_of(costs, candidates) * price(costs, moves_left)
    queue, parts = stack.queues[level], stack.parts[level]
    # The guesses with the best bound go first: they often reach it, and spare listing the rest.
    least, most = 0, floor + 1 if width == EXACT else IMPOSSIBLE
    tried, last_estimate = 0, -1
    while floor < best and least < best:
        most = min(most, best)
        queued = shortlist(
            problem,
            costs,
            stack,
            scratch,
            level,
            candidates,
            branching,
            moves_left,
            least,
            most,
            best,
        )
        least, most = most, IMPOSSIBLE
        while queued and floor < best:
            item = pop(queue, queued)
            queued -= 1
            guess = item & GUESS_MASK
            if stack.floors[level, guess] >= best:
                continue
            if width != EXACT and item < PUT_OFF:
                # Guesses with one estimate are mostly the same split: the first stands for all.
                if tried == width or item >> GUESS_BITS == last_estimate:
                    continue
                tried, last_estimate = tried + 1, item >> GUESS_BITS
            claim = key.check ^ problem.hashes[guess, 0]
            slot = claim % np.uint64(len(problem.claims))
            if size >= WORTH_SHARING:
                if problem.claims[slot] == claim and item < PUT_OFF:
                    queued = push(queue, queued, item | PUT_OFF)
                    continue
                problem.claims[slot] = claim

            count = split(problem, stack, scratch, level, candidates, guess)
            total = paid + bound_parts(
                problem,
                costs,
                stack,
                scratch,
                level,
                count,
                branching,
                moves_left - 1,
                best - paid,
                width,
            )
            if total < best:
                narrow_symmetry(problem, stack, level)
            while total < best and open_floors(parts, count):
                floors = open_floors(parts, count)
                for part in range(count - 1, -1, -1):
                    if total >= best or parts[part, STATE] != OPEN:
                        continue
                    before, share = parts[part, FLOOR], best - total
                    if best < IMPOSSIBLE:
                        share = -(-share * (before + 1) // floors)
                    floors -= before + 1
                    left = stack.candidates[level + 1, span(parts, part)]
                    stack.salts[level + 1] = salt_after(problem, stack, level, left[0])
                    after = _search(
                        problem,
                        costs,
                        stack,
                        scratch,
                        level + 1,
                        left,
                        moves_left - 1,
                        before + share,
                        width,
                    )
                    total += after - before
                    parts[part, FLOOR] = after
                    parts[part, STATE] = SETTLED if after < before + share else OPEN

            if size >= WORTH_SHARING:
                problem.claims[slot] = 0
            if problem.status[0] != RUNNING:
                return IMPOSSIBLE
            if total < best:
                best = upper = total
                best_guess = to_standard(problem, scratch, candidates, guess)
                remember(problem.table, key, size, Known(known.lower, upper, best_guess, 0, 0))

    if problem.status[0] != RUNNING:
        return IMPOSSIBLE
    if width == EXACT:
        remember(problem.table, key, size, Known(best, upper, best_guess, 0, 0))
    else:
        remember(problem.table, key, size, Known(known.lower, upper, best_guess, best, width))
    return best


@kernel
def search(
    problem: Problem,
    costs: Costs | None,
    stack: Stack,
    scratch: Scratch,
    played: Numbers,
    candidates: Indices,
    moves_left: int,
    cutoff: int,
    width: int,
) -> Known:
    """Search the position after the guesses `played`, and return what is then known of it.

    With a cutoff of 0 this only looks.
    """
    if costs is None:
        counted = bounds.by_counting(len(candidates), 1, problem.answers - 1, moves_left)
    else:
        counted = by_counting(costs, candidates, 1, problem.answers - 1, moves_left, 0)
    if len(candidates) <= 2:  # guess one, and then the other
        return Known(counted, counted, int(np.int64(candidates[0])), 0, 0)
    if costs is None:
        known = closed_form(problem, scratch, candidates, moves_left)
        if known.upper < IMPOSSIBLE:
            return known
    for level in range(len(played)):
        stack.guesses[level] = played[level]
        stack.salts[level + 1] = salt_after(problem, stack, level, candidates[0])
        narrow_symmetry(problem, stack, level)
    level = len(played)
    if cutoff:
        _search(problem, costs, stack, scratch, level, candidates, moves_left, cutoff, width)
    _, known = recall(problem, costs, scratch, candidates, stack.salts[level], moves_left)
    guess = from_standard(problem, scratch, candidates, known.guess)
    return Known(max(known.lower, counted), known.upper, guess, 0, known.width)
