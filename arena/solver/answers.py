"""The answer that a code, as the secret, gives to a guess.

A table has a row for each code, so the rows of a position's candidates stay in the cache.
"""

import numpy as np

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.kernels.lanes import LANES, Lanes, lanes, load, store
from arena.kernels.partitions import count_parts
from arena.kernels.scoring import FROM_TABLE, score_block, score_pair
from arena.kernels.tables import look_up
from arena.solver.workspace import Problem, Scratch


@inlined
def answer_of(problem: Problem, guess: int, code: int) -> int:
    if problem.kind == FROM_TABLE:
        return look_up(problem.scores, problem.high, problem.row_of[np.uint32(code)], guess)
    if len(problem.scores):
        return int(np.int64(problem.scores[np.uint32(code), np.uint32(guess)]))
    return score_pair(problem.rows[code], problem.codes[guess], problem.kind)


@inner
def count_for_candidates(
    problem: Problem, scratch: Scratch, candidates: Indices, first: int
) -> None:
    """Write to `scratch.sizes` the parts that LANES candidates, from `first` on, would leave."""
    block = scratch.block
    for row in range(len(block)):
        store(block[row], lanes(0, np.uint8))
    for lane in range(min(LANES, len(candidates) - first)):
        code = problem.codes[candidates[first + lane]]
        for place in range(len(code)):
            block[place, lane] = code[place]
            block[len(code) + code[place], lane] += 1
    count_parts(problem.rows, candidates, block, problem.kind, scratch.answers, scratch.sizes)


@inlined
def answers_of(problem: Problem, code: int, block: int) -> Lanes:
    """Return a code's bulls and cows for a block of guesses."""
    if len(problem.scores):
        return load(problem.scores[np.uint32(code), np.uint32(block * LANES) :])
    return score_block(problem.rows[np.uint32(code)], problem.blocks[block], problem.kind)
