"""Playing a guess: its parts, and what is known of them without a search.

The parts are rows of `stack.parts[level]`, the largest first, with these columns.
"""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined
from arena.kernels.symmetry import keep_fixing
from arena.solver import bounds
from arena.solver.answers import answer_of
from arena.solver.costs import Costs, by_counting
from arena.solver.hard_mode import hints_of, salt_of
from arena.solver.recall import FEW, closed_form, recall
from arena.solver.survey import survey
from arena.solver.table import floor_of, is_unknown
from arena.solver.workspace import CONSISTENT, HARD_MODE, Numbers, Problem, Scratch, Stack

START, SIZE, FLOOR, STATE = range(4)
UNSEEN, OPEN, SETTLED = range(3)


@inlined
def _insert(parts: Numbers, count: int, start: int, size: int) -> None:
    row = count
    while row and parts[row - 1, SIZE] < size:
        parts[row, START], parts[row, SIZE] = parts[row - 1, START], parts[row - 1, SIZE]
        row -= 1
    parts[row, START], parts[row, SIZE] = start, size


@inlined
def split(
    problem: Problem, stack: Stack, scratch: Scratch, level: int, candidates: Indices, guess: int
) -> int:
    """Sort the candidates into parts on the next level, the win aside. Returns how many parts."""
    answers, counts, parts = scratch.candidate_answers, scratch.counts, stack.parts[level]
    win = problem.answers - 1
    for row in range(len(candidates)):
        answers[row] = answer_of(problem, guess, candidates[row])
        counts[answers[row]] += 1
    # Once a part has its place, its count is minus the index that it fills next.
    found = start = 0
    for row in range(len(candidates)):
        answer = answers[row]
        size = counts[answer]
        if size > 0:
            if answer != win:
                _insert(parts, found, start, size)
                found += 1
            counts[answer] = -start
            start += size
        stack.candidates[level + 1, -counts[answer]] = candidates[row]
        counts[answer] -= 1
    for row in range(len(candidates)):
        counts[answers[row]] = 0
    stack.guesses[level] = guess
    return found


@inlined
def span(parts: Numbers, part: int) -> slice:
    """Return where a part's candidates lie on the next level."""
    return slice(parts[part, START], parts[part, START] + parts[part, SIZE])


@inlined
def salt_after(problem: Problem, stack: Stack, level: int, candidate: int) -> np.uint64:
    """Hash the history into the key where it, and not the candidates alone, says what is legal."""
    if problem.legal == HARD_MODE:
        hints = hints_of(problem, stack.guesses[: level + 1], candidate)
        return salt_of(problem, hints, candidate)
    if problem.legal != CONSISTENT:
        return np.uint64(0)
    guess = stack.guesses[level]
    answer = answer_of(problem, guess, candidate)
    turn = problem.hashes[guess, 0] + np.uint64(answer + 1)
    return np.uint64(stack.salts[level] + (turn ^ turn >> np.uint64(31)) * turn)


@inlined
def narrow_symmetry(problem: Problem, stack: Stack, level: int) -> None:
    """Give the next level the symmetries that survive this level's guess."""
    group = stack.groups[level, : stack.group_sizes[level]]
    guess = problem.codes[stack.guesses[level]]
    stack.group_sizes[level + 1] = keep_fixing(group, guess, stack.groups[level + 1])


@inlined
def bound_parts(
    problem: Problem,
    costs: Costs | None,
    stack: Stack,
    scratch: Scratch,
    level: int,
    count: int,
    branching: int,
    moves_left: int,
    cutoff: int,
    width: int,
) -> int:
    """Return a bound for all the parts, raised by ever slower means until it reaches `cutoff`.

    Sound because the parts are separate games: their totals add up.
    """
    parts = stack.parts[level]
    total = 0
    for part in range(count):
        size = parts[part, SIZE]
        parts[part, STATE] = SETTLED if size <= 2 else UNSEEN
        if costs is None:
            parts[part, FLOOR] = bounds.by_counting(size, 1, branching, moves_left)
        else:
            candidates = stack.candidates[level + 1, span(parts, part)]
            parts[part, FLOOR] = by_counting(costs, candidates, 1, branching, moves_left, 0)
        total += parts[part, FLOOR]
    for surveying in (False, True):
        for part in range(count):
            if total >= cutoff:
                return total
            if parts[part, STATE] != UNSEEN:
                continue
            candidates = stack.candidates[level + 1, span(parts, part)]
            if costs is None and len(candidates) <= FEW and not surveying:
                known = closed_form(problem, scratch, candidates, moves_left)
                if known.upper < bounds.IMPOSSIBLE:
                    total += known.upper - parts[part, FLOOR]
                    parts[part, FLOOR], parts[part, STATE] = known.upper, SETTLED
                    continue
            salt = salt_after(problem, stack, level, candidates[0])
            key, known = recall(problem, costs, scratch, candidates, salt, moves_left)
            if surveying and is_unknown(known):
                played, counts = stack.guesses[: level + 1], stack.part_counts[level + 1]
                known = survey(problem, costs, scratch, played, candidates, key, counts, moves_left)
            if not is_unknown(known):
                floor = max(floor_of(known, width), parts[part, FLOOR])
                total += floor - parts[part, FLOOR]
                parts[part, FLOOR] = floor
                parts[part, STATE] = SETTLED if floor >= known.upper else OPEN
    return total


@inlined
def open_floors(parts: Numbers, count: int) -> int:
    """Return the sum of the bounds of the parts that are still to be searched."""
    floors = 0
    for part in range(count):
        floors += (parts[part, STATE] == OPEN) * (parts[part, FLOOR] + 1)
    return floors
