"""The guesses that might beat a total, queued with the most promising first.

An item of the queue is one number, so that less is sooner:

    put off (1 bit) | estimated total (38) | guess (24)
"""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.kernels.lanes import LANES, highest, load
from arena.kernels.partitions import count_parts
from arena.kernels.scoring import FROM_TABLE
from arena.kernels.symmetry import find_swaps, is_first
from arena.solver import bounds
from arena.solver.answers import answer_of, count_for_candidates
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.costs import Costs, after_guess, by_size, price, weight_of
from arena.solver.workspace import (
    CANDIDATES,
    CONSISTENT,
    ESTIMATE_SCALE,
    RUNNING,
    Numbers,
    Problem,
    Scratch,
    Stack,
)

GUESS_BITS = 24
GUESS_MASK = (1 << GUESS_BITS) - 1
PUT_OFF = 1 << 62
# The first few guesses of a block are looked up one by one, since most blocks have no more.
_WORTH_COUNTING_TOGETHER = 6


@inlined
def push(queue: Numbers, count: int, item: int) -> int:
    """Add to a binary heap of `count` items, and return the new count."""
    child = count
    while child and queue[(child - 1) >> 1] > item:
        queue[child] = queue[(child - 1) >> 1]
        child = (child - 1) >> 1
    queue[child] = item
    return count + 1


@inlined
def pop(queue: Numbers, count: int) -> int:
    """Take the least item from a binary heap of `count` items."""
    least, item = queue[0], queue[count - 1]
    parent = 0
    while 2 * parent + 2 < count:
        child = 2 * parent + 1
        child += child + 2 < count and queue[child + 1] < queue[child]
        if queue[child] >= item:
            break
        queue[parent] = queue[child]
        parent = child
    queue[parent] = item
    return int(least)


@inlined
def _is_consistent(problem: Problem, played: Numbers, candidate: int, guess: int) -> bool:
    """Return whether a guess would have answered each earlier one as the candidates did."""
    for earlier in played:
        if answer_of(problem, earlier, guess) != answer_of(problem, earlier, candidate):
            return False
    return True


@inlined
def _tabulate_bounds(
    problem: Problem,
    costs: Costs | None,
    scratch: Scratch,
    candidates: Indices,
    branching: int,
    moves_left: int,
) -> None:
    """Fill in the bounds by a guess's number of parts and by a part's size.

    Sizes don't tell which secrets are where. So with costs, `by_size` counts each as the lightest,
    and `beyond_sizes` has the guess itself and the rest of the weights. The two add up soundly,
    because a tree's cost is linear in the weights.
    """
    size = len(candidates)
    if costs is not None:
        lightest = costs.weights[candidates[-1]]
    for can_win in range(2):
        for parts in range(min(problem.answers, size) + 1):
            if costs is None:
                bound = bounds.after_guess(size, can_win, parts, branching, moves_left)
            else:
                bound = after_guess(costs, candidates, can_win, parts, branching, moves_left, 0)
                rest = after_guess(
                    costs, candidates, can_win, parts, branching, moves_left, lightest
                )
                scratch.beyond_sizes[can_win, parts] = rest + size * lightest * price(
                    costs, moves_left
                )
            # A guess that leaves all in one part only wastes a move.
            useless = not can_win and parts < 2
            scratch.by_parts[can_win, parts] = IMPOSSIBLE if useless else bound
    for part in range(size + 1):
        if costs is None:
            scratch.by_size[part] = bounds.by_counting(part, 1, branching, moves_left - 1)
        else:
            scratch.by_size[part] = by_size(costs, part, lightest, branching, moves_left - 1)


@inlined
def _weigh(problem: Problem, scratch: Scratch, candidates: Indices, guess: int) -> tuple[int, int]:
    """Return a guess's bound by the sizes of its parts, and its estimate."""
    tally, occurring = scratch.counts, scratch.candidate_answers
    parts = 0
    for code in candidates:
        answer = np.uint32(answer_of(problem, guess, code))
        occurring[np.uint32(parts)] = answer
        parts += tally[answer] == 0
        tally[answer] += 1
    tally[problem.answers - 1] = 0
    floor, estimate = len(candidates), 0
    for answer in occurring[:parts]:
        size = np.uint32(tally[answer])
        tally[answer] = 0
        floor += scratch.by_size[size]
        estimate += problem.estimates[size]
    return floor, estimate


@inner
def shortlist(
    problem: Problem,
    costs: Costs | None,
    stack: Stack,
    scratch: Scratch,
    level: int,
    candidates: Indices,
    branching: int,
    moves_left: int,
    least: int,
    cutoff: int,
    target: int,
) -> int:
    """Queue the guesses whose bound by number of parts is from `least` up to `cutoff`.

    Of those, only one of each symmetry class goes in, and only if its bound by the sizes of its
    parts is under `target`. Returns how many.
    """
    size = len(candidates)
    _tabulate_bounds(problem, costs, scratch, candidates, branching, moves_left)
    if costs is not None:
        weight = max(weight_of(costs, candidates), 1)
    group = stack.groups[level, : stack.group_sizes[level]]
    find_swaps(group, problem.codes, candidates, problem.swap_policy, problem.pinned, scratch.swaps)
    counts, queue, can_win = stack.part_counts[level], stack.queues[level], scratch.can_win
    by_parts, of_size, sizes = scratch.by_parts, scratch.by_size, scratch.sizes
    for code in candidates:
        can_win[code] = 1
    queued = 0
    together = _WORTH_COUNTING_TOGETHER if len(problem.scores) else 1
    only_candidates = problem.legal == CANDIDATES
    guess_count = size if only_candidates else len(problem.codes)
    for start in range(0, guess_count, LANES):
        if problem.status[0] != RUNNING:
            break
        if not only_candidates:
            top = highest(load(counts[start:]))
            if by_parts[highest(load(can_win[start:])), top] >= cutoff:
                continue
        weighed = 0
        for lane in range(min(LANES, guess_count - start)):
            guess = int(np.int64(candidates[start + lane])) if only_candidates else start + lane
            index = np.uint32(guess)
            if not least <= by_parts[can_win[index], counts[index]] < cutoff:
                continue
            if not is_first(problem.codes[index], group, scratch.swaps):
                continue
            if problem.legal == CONSISTENT and not _is_consistent(
                problem, stack.guesses[:level], candidates[0], guess
            ):
                continue
            weighed += 1
            if problem.kind == FROM_TABLE or weighed < together:
                floor, estimate = _weigh(problem, scratch, candidates, guess)
            else:
                if weighed == together and only_candidates:
                    count_for_candidates(problem, scratch, candidates, start)
                elif weighed == together:
                    layout, kind = problem.blocks[start // LANES], problem.kind
                    count_parts(problem.rows, candidates, layout, kind, scratch.answers, sizes)
                floor, estimate = size, 0
                for answer in range(problem.answers - 1):
                    part = sizes[answer, np.uint32(lane)]
                    floor += of_size[part]
                    estimate += problem.estimates[part]
            if costs is not None:
                floor += scratch.beyond_sizes[can_win[index], counts[index]] - size
                if can_win[index]:  # winning spares about two moves, of its weight and not the mean
                    spared = 2 * ESTIMATE_SCALE * (costs.weights[index] * size - weight) // weight
                    estimate = max(estimate - spared, 0)
            if floor < target:
                stack.floors[level, index] = floor
                queued = push(queue, queued, estimate << GUESS_BITS | guess)
    for code in candidates:
        can_win[code] = 0
    return queued
