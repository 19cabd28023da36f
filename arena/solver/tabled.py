"""The search's inner loops for a table of answers, which may have hundreds of different ones.

None of them makes a pass for each answer. `tally` has a zero for every answer, before and after.
"""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.kernels.lanes import LANES, Lanes, bit_count, highest, lanes, load, store
from arena.kernels.tables import look_up
from arena.solver.hard_mode import hints_of, legal_in_block
from arena.solver.table import NO_GUESS
from arena.solver.workspace import HARD_MODE, RUNNING, Counts, Numbers, Problem

# Up to here, comparing every two candidates for a block of guesses beats tallying each guess.
_MOST_TO_COMPARE = 128
_FEW_TO_COMPARE = 48  # where an answer takes two bytes, or hard mode leaves few guesses to tally
_FEW_ANSWERS = 16


@inlined
def _answer(problem: Problem, code: int, guess: int) -> np.uint32:
    return np.uint32(look_up(problem.scores, problem.high, problem.row_of[np.uint32(code)], guess))


@inlined
def _block(problem: Problem, code: int, column: int) -> Lanes:
    return load(problem.scores[np.uint32(problem.row_of[np.uint32(code)]), column:])


@inlined
def _by_masks(problem: Problem, candidates: Indices, start: int) -> Lanes:
    """Count the parts of a block of guesses, by setting a bit for each answer that occurs."""
    seen = lanes(0, np.uint16)
    for code in candidates:
        seen |= lanes(1, np.uint16) << _block(problem, code, start)
    return bit_count(seen & ((1 << (problem.answers - 1)) - 1))


@inlined
def _by_comparing(problem: Problem, candidates: Indices, start: int) -> Lanes:
    """Count the candidates whose answer is neither the win nor that of an earlier candidate."""
    win, parts = problem.answers - 1, lanes(0, np.uint8)
    for at in range(len(candidates)):
        low = _block(problem, candidates[at], start)
        known = low == win
        if problem.high:
            high = _block(problem, candidates[at], start + problem.high)
            known = known & (high == win >> 8)
            for earlier in candidates[:at]:
                same = _block(problem, earlier, start + problem.high) == high
                known |= same & (_block(problem, earlier, start) == low)
        else:
            for earlier in candidates[:at]:
                known |= _block(problem, earlier, start) == low
        parts += known ^ 1
    return parts


@inlined
def _by_tallying(
    problem: Problem, tally: Indices, candidates: Indices, start: int, counts: Counts
) -> None:
    """Count for the guesses that `counts` marks. An answer is stamped with the last to get it."""
    for guess in range(start, start + LANES):
        if not counts[guess]:
            continue
        parts = 0
        tally[problem.answers - 1] = guess + 1
        for code in candidates:
            answer = _answer(problem, code, guess)
            parts += tally[answer] != guess + 1
            tally[answer] = guess + 1
        counts[guess] = parts
    for stamped in range(problem.answers):
        tally[stamped] = 0


@inner
def count_all_parts(
    problem: Problem,
    tally: Indices,
    played: Numbers,
    candidates: Indices,
    counts: Counts,
    enough: int,
) -> int:
    """Do as `survey.count_all_parts` does, from the table of answers."""
    hints = hints_of(problem, played, candidates[0]) if problem.legal == HARD_MODE else 0
    most_to_compare = _FEW_TO_COMPARE if problem.high or hints else _MOST_TO_COMPARE
    most = 0
    for block in range(len(problem.blocks)):
        start, legal = block * LANES, legal_in_block(problem, hints, candidates[0], block)
        store(counts[start:], legal)
        if not highest(legal):
            continue
        if problem.answers <= _FEW_ANSWERS:
            store(counts[start:], _by_masks(problem, candidates, start) * legal)
        elif len(candidates) <= most_to_compare:
            store(counts[start:], _by_comparing(problem, candidates, start) * legal)
        else:
            _by_tallying(problem, tally, candidates, start, counts)
        most = max(most, highest(load(counts[start:])))
        if most >= enough or problem.status[0] != RUNNING:
            break
    return most


@inner
def best_candidate(problem: Problem, tally: Indices, candidates: Indices) -> tuple[int, int]:
    """Return a candidate that merges at most one of the others, and how many; or else 2."""
    best, fewest = NO_GUESS, 2
    for guess in candidates:
        merged = seen = 0
        while seen < len(candidates) and merged < fewest:
            answer = _answer(problem, candidates[seen], guess)
            merged += tally[answer]
            tally[answer] = 1
            seen += 1
        for code in candidates[:seen]:
            tally[_answer(problem, code, guess)] = 0
        if merged < fewest:
            best, fewest = guess, merged
            if merged == 0:
                break
    return best, fewest
