"""The arrays that a search reads and writes. The kernels allocate nothing themselves."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import read_only
from arena.game.feedback import Digits, Indices
from arena.game.rules import Rules
from arena.kernels.board import Board
from arena.kernels.lanes import LANES
from arena.kernels.partitions import SCRATCH_SHAPE, Counters, fill_answers
from arena.kernels.scoring import Bytes, blocks_of, secret_rows
from arena.kernels.table_board import TableBoard
from arena.solver.table import Table, new_table
from arena.toolkit.costs import usual_total

Numbers = NDArray[np.int64]
Counts = NDArray[np.uint16]

# Which guesses are legal in a position.
ANY_GUESS, HARD_MODE, CANDIDATES, CONSISTENT = range(4)
RUNNING, STOPPED, TOO_DEEP = range(3)
ESTIMATE_SCALE = 16
_CLAIMS = 4096
_BLOCKS_AT_A_TIME = 32
# Past these, finding a standard form would cost more than it saves.
_MOST_SYMBOLS_TO_RENAME = 32
_MOST_CODES_TO_NUMBER = 2**20


class Problem(NamedTuple):
    """What all threads share. Codes, secrets among them, are indices into the legal guesses."""

    codes: Digits
    rows: Bytes  # each code as `scoring` lays out a secret
    blocks: Bytes  # all codes, as `scoring` lays out guesses
    # A row of answers to all guesses: for each code, or for none if that is too large. With the
    # table back end it is the board's table, and the next two say how to read it.
    scores: Bytes
    row_of: Indices
    high: int
    kind: int
    answers: int
    legal: int
    swap_policy: int
    pinned: int
    # A code's number is its symbols times these values. `index_of` leads from that to the code.
    place_values: Numbers
    index_of: Indices
    hashes: NDArray[np.uint64]  # two for each code; a set's key is their sums
    estimates: Numbers  # by size: the total that such a set usually has, times ESTIMATE_SCALE
    table: Table
    claims: NDArray[np.uint64]  # guesses that some thread is working on
    status: Numbers  # a single one: RUNNING, STOPPED or TOO_DEEP


class Stack(NamedTuple):
    """One thread's state. The first axis of each array is the level: the moves made so far."""

    guesses: Numbers  # the guess being tried
    salts: NDArray[np.uint64]  # hash of the history, where it decides which guesses are legal
    candidates: Indices  # the parts of the level above, end to end
    groups: Bytes
    group_sizes: Numbers
    part_counts: Counts  # for every guess
    queues: Numbers  # a heap of the guesses to try
    floors: Indices  # the bound of each queued guess
    parts: Numbers  # a row for each part of the guess being tried


class Scratch(NamedTuple):
    """One thread's space for work that doesn't recurse."""

    answers: Bytes
    sizes: Counters
    block: Bytes  # some candidates, as `scoring` lays out guesses
    seen: Bytes  # for the guesses of some blocks, two bytes with a bit for each answer
    can_win: Bytes  # for every guess; all zero between uses
    by_size: Numbers
    by_parts: Numbers
    beyond_sizes: Numbers
    swaps: Bytes
    candidate_answers: Counts
    counts: Indices  # for every answer; all zero between uses
    # For `standard_form`: by place, by symbol, and by both.
    place_marks: NDArray[np.uint64]
    place_names: Numbers
    symbol_marks: NDArray[np.uint64]
    symbol_names: Numbers
    worth: Indices


def _hashes(count: int) -> NDArray[np.uint64]:
    """SplitMix64 (Steele, Lea and Flood), written out because saved searches depend on it."""
    bits = np.arange(1, 2 * count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31))).reshape(count, 2)


def _numbering(board: Board, weighted: bool) -> tuple[Numbers, Indices]:
    """Return `place_values` and `index_of`, or empty arrays if renaming could change a cost."""
    rules, symbols = board.rules, len(board.rules.symbols)
    names_matter = weighted or rules.history_matters or not rules.has_symmetry
    too_many = symbols > _MOST_SYMBOLS_TO_RENAME or symbols**rules.length > _MOST_CODES_TO_NUMBER
    if names_matter or too_many or rules.guess_count < rules.length:
        return np.empty(0, np.int64), np.empty(0, np.int32)
    place_values = symbols ** np.arange(rules.length, dtype=np.int64)
    index_of = np.zeros(symbols**rules.length, np.int32)
    index_of[board.codes @ place_values] = rules.legal_guesses.indices
    return place_values, index_of


def _legality(rules: Rules) -> int:
    if rules.consistent_only:
        return CONSISTENT if rules.history_matters else CANDIDATES
    return HARD_MODE if rules.hard_mode else ANY_GUESS


def new_problem(board: Board, memory_mb: int, weighted: bool) -> Problem:
    rules = board.rules
    place_values, index_of = _numbering(board, weighted)
    sizes = np.arange(rules.secret_count + 1)
    rows = secret_rows(board.codes)
    blocks = blocks_of(board.codes, rules.legal_guesses.indices, len(rules.symbols))
    memory = memory_mb * 2**20
    if isinstance(board, TableBoard):
        scores, row_of, high = board.table, board.row_of, board.high
    else:
        # An odd number of cache lines a row spreads a column over the whole cache.
        shape = (rules.guess_count, len(blocks) * LANES + 64)
        scores = np.empty(shape if math.prod(shape) <= memory // 2 else (0, 0), np.uint8)
        fill_answers(rows, blocks, board.kind, scores)
        row_of, high = rules.legal_guesses.indices, 0
    # Small rules can't fill a big table, and would only pay for its pages.
    enough = (8 if len(index_of) else 32) * rules.secret_count * rules.guess_count
    table_bytes = min(max(memory - scores.nbytes, memory // 2), enough)
    return Problem(
        codes=board.codes,
        rows=rows,
        blocks=blocks,
        scores=scores,
        row_of=row_of,
        high=high,
        kind=board.kind,
        answers=board.answer_count,
        legal=_legality(rules),
        swap_policy=board.policy,
        pinned=board.pinned,
        place_values=place_values,
        index_of=index_of,
        hashes=read_only(_hashes(rules.guess_count)),
        estimates=np.rint(ESTIMATE_SCALE * usual_total(sizes)).astype(np.int64),
        table=new_table(table_bytes),
        claims=np.zeros(_CLAIMS, np.uint64),
        status=np.zeros(1, np.int64),
    )


def new_workspace(board: Board, problem: Problem) -> tuple[Stack, Scratch]:
    secrets, padded = board.rules.secret_count, len(problem.blocks) * LANES
    # Every move rules out a code. Pages are only paid for once a search gets that deep.
    levels = min(board.rules.guess_count + 2, 300, max(32, 2**26 // padded))
    stack = Stack(
        guesses=np.zeros(levels, np.int64),
        salts=np.zeros(levels, np.uint64),
        candidates=np.empty((levels, secrets), np.int32),
        groups=np.empty((levels, *board.group.shape), np.uint8),
        group_sizes=np.zeros(levels, np.int64),
        part_counts=np.empty((levels, padded), np.uint16),
        queues=np.empty((levels, padded), np.int64),
        floors=np.empty((levels, padded), np.int32),
        parts=np.empty((levels, min(problem.answers, secrets), 4), np.int64),
    )
    stack.groups[0], stack.group_sizes[0] = board.group, len(board.group)
    length, symbols = board.rules.length, len(board.rules.symbols)
    scratch = Scratch(
        answers=np.empty(SCRATCH_SHAPE, np.uint8),
        sizes=np.empty((problem.answers, LANES), np.uint32),
        block=np.empty(problem.blocks.shape[1:], np.uint8),
        seen=np.empty((_BLOCKS_AT_A_TIME, 2, LANES), np.uint8),
        can_win=np.zeros(padded, np.uint8),
        by_size=np.empty(secrets + 1, np.int64),
        by_parts=np.empty((2, problem.answers + 1), np.int64),
        beyond_sizes=np.empty((2, problem.answers + 1), np.int64),
        swaps=np.empty((symbols, 2), np.uint8),
        candidate_answers=np.empty(secrets, np.uint16),
        counts=np.zeros(problem.answers, np.int32),
        place_marks=np.empty(length, np.uint64),
        place_names=np.empty(length, np.int64),
        symbol_marks=np.empty(symbols, np.uint64),
        symbol_names=np.empty(symbols, np.int64),
        worth=np.empty((length, symbols), np.int32),
    )
    return stack, scratch
