"""A first look at a set of candidates: how many parts each guess makes, and what that proves."""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.kernels.lanes import LANES, bit_count, highest, lanes, load, store
from arena.kernels.scoring import FROM_TABLE, Bytes
from arena.solver import bounds, priced_survey, tabled
from arena.solver.answers import answers_of, count_for_candidates
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.costs import Costs
from arena.solver.recall import closed_form
from arena.solver.standard_form import to_standard
from arena.solver.table import NO_GUESS, Key, Known, remember
from arena.solver.workspace import CANDIDATES, HARD_MODE, RUNNING, Counts, Numbers, Problem, Scratch

# Reading a few rows of answers from end to end is twice as quick as reading a bit of every row.
_ROWS_AT_A_TIME = 4


@inlined
def _mark_answers(
    problem: Problem, seen: Bytes, candidates: Indices, first_block: int, first_answer: int
) -> None:
    """For the guesses of some blocks, set a bit for each of sixteen answers that occurs."""
    none = lanes(0, np.uint8)
    for row in range(0, len(candidates), _ROWS_AT_A_TIME):
        if problem.status[0] != RUNNING:
            return
        for at in range(len(seen)):
            low, high = (load(seen[at, 0]), load(seen[at, 1])) if row else (none, none)
            for ahead in range(_ROWS_AT_A_TIME):
                code = candidates[np.uint32(min(row + ahead, len(candidates) - 1))]
                answer = answers_of(problem, code, first_block + at)
                bit, byte = lanes(1, np.uint8) << (answer & 7), answer & 0xF8
                low |= bit & (none - (byte == first_answer))
                high |= bit & (none - (byte == first_answer + 8))
            store(seen[at, 0], low)
            store(seen[at, 1], high)


@inlined
def _count_candidates_parts(
    problem: Problem, scratch: Scratch, candidates: Indices, counts: Counts
) -> int:
    """Count parts where only the candidates may be guessed. Other guesses keep old counts."""
    most = 0
    for first in range(0, len(candidates), LANES):
        count_for_candidates(problem, scratch, candidates, first)
        for lane in range(min(LANES, len(candidates) - first)):
            parts = 0
            for answer in range(problem.answers - 1):
                parts += scratch.sizes[answer, lane] > 0
            counts[candidates[first + lane]] = parts
            most = max(most, parts)
    return most


@inner
def count_all_parts(
    problem: Problem,
    scratch: Scratch,
    played: Numbers,
    candidates: Indices,
    counts: Counts,
    enough: int,
) -> int:
    """Write how many parts each guess leaves, the win aside, and return the most.

    The count stops soon after a guess with `enough` parts. One that hard mode forbids gets none.
    """
    if problem.kind == FROM_TABLE:
        return tabled.count_all_parts(problem, scratch.counts, played, candidates, counts, enough)
    if problem.legal == CANDIDATES:
        return _count_candidates_parts(problem, scratch, candidates, counts)
    most, win = 0, problem.answers - 1
    for first_block in range(0, len(problem.blocks), len(scratch.seen)):
        seen = scratch.seen[: len(problem.blocks) - first_block]
        for first_answer in range(0, win, 16):
            _mark_answers(problem, seen, candidates, first_block, first_answer)
            wanted = (1 << min(win - first_answer, 16)) - 1
            for at in range(len(seen)):
                written = counts[np.uint32((first_block + at) * LANES) :]
                parts = bit_count(load(seen[at, 0]) & wanted)
                parts += bit_count(load(seen[at, 1]) & (wanted >> 8))
                if first_answer:
                    parts += load(written)
                store(written, parts)
                most = max(most, highest(parts))
        if most >= enough or problem.status[0] != RUNNING:
            break
    return most


@inlined
def _first_look(
    problem: Problem,
    scratch: Scratch,
    played: Numbers,
    candidates: Indices,
    counts: Counts,
    moves_left: int,
) -> Known:
    """Return a closed form, or else the bound from the most parts.

    Where n candidates take at least 2n, any guess that separates them all reaches that.
    """
    size = len(candidates)
    known = closed_form(problem, scratch, candidates, moves_left)
    if known.upper < IMPOSSIBLE:
        return known
    may_stop = known.lower == 2 * size and problem.legal <= HARD_MODE and moves_left >= 2
    enough = size if may_stop else IMPOSSIBLE
    branching = count_all_parts(problem, scratch, played, candidates, counts, enough)
    if may_stop and branching == size:
        guess = 0
        while counts[guess] < size:
            guess += 1
        return Known(2 * size, 2 * size, guess, 0, 0)
    parts = 0
    for code in candidates:
        parts = max(parts, int(counts[code]))
    if problem.legal == CANDIDATES:
        lower = bounds.after_guess(size, 1, parts, parts, moves_left)
    else:
        lower = bounds.for_any_guess(size, parts, branching, moves_left)
    return Known(lower, IMPOSSIBLE, NO_GUESS, 0, 0)


@inner
def _priced_look(
    problem: Problem,
    costs: Costs,
    scratch: Scratch,
    played: Numbers,
    candidates: Indices,
    counts: Counts,
    moves_left: int,
) -> Known:
    known = priced_survey.among_candidates(problem, costs, scratch.counts, candidates, moves_left)
    if priced_survey.is_settled(costs, candidates, moves_left, known):
        return known
    enough = len(candidates) if problem.legal <= HARD_MODE and moves_left >= 2 else IMPOSSIBLE
    branching = count_all_parts(problem, scratch, played, candidates, counts, enough)
    return priced_survey.among_all(
        problem, costs, candidates, counts, branching, branching == enough, moves_left, known
    )


@inner
def survey(
    problem: Problem,
    costs: Costs | None,
    scratch: Scratch,
    played: Numbers,
    candidates: Indices,
    key: Key,
    counts: Counts,
    moves_left: int,
) -> Known:
    """Take a first look at a set that the table doesn't know, and return its new entry there."""
    if costs is None:
        known = _first_look(problem, scratch, played, candidates, counts, moves_left)
    else:
        known = _priced_look(problem, costs, scratch, played, candidates, counts, moves_left)
    guess = to_standard(problem, scratch, candidates, known.guess)
    known = Known(known.lower, known.upper, guess, 0, 0)
    if problem.status[0] == RUNNING:  # or else the count was cut short
        remember(problem.table, key, len(candidates), known)
    return known
