"""The kernels that Python calls: part sizes of many guesses, and the guesses worth weighing."""

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Digits, Indices
from arena.kernels.arrays import Sizes
from arena.kernels.bit_planes import MOST_COUNTED, SLAB, Counter, count_slab
from arena.kernels.jit import inlined, inner, kernel
from arena.kernels.lanes import LANES, Lanes, lanes, load, store
from arena.kernels.scoring import Bytes, score_block, score_pair
from arena.kernels.symmetry import Group, Swaps, find_swaps, is_first, keep_fixing

Hashes = NDArray[np.uint64]
Counters = NDArray[np.uint32]

_NIBBLE = 15
_RUN = 7 * _NIBBLE  # candidates counted at a time: they fit a byte, and the fastest cache
SCRATCH_SHAPE = (_RUN, 2, LANES)


@inlined
def _add_count(sizes: Counters, answer: int, count: Lanes, first: bool) -> None:
    if answer < len(sizes):
        total = lanes(count, np.uint32)
        store(sizes[answer], total if first else total + load(sizes[answer]))


@inner
def count_parts(
    secrets: Bytes, candidates: Indices, block: Bytes, kind: int, scratch: Bytes, sizes: Counters
) -> None:
    """Count how often each guess of a block gets each answer.

    One pass counts two answers, an even one in the low half of a byte and the next in the high.
    """
    for start in range(0, len(candidates), _RUN):
        run = min(_RUN, len(candidates) - start)
        for row in range(run):
            answers = score_block(secrets[candidates[start + row]], block, kind)
            store(scratch[row, 0], answers >> 1)
            store(scratch[row, 1], (answers & 1) * _NIBBLE + 1)
        for pair in range((len(sizes) + 1) >> 1):
            even = odd = lanes(0, np.uint8)
            for first in range(0, run, _NIBBLE):
                both = lanes(0, np.uint8)
                for row in range(first, min(first + _NIBBLE, run)):
                    at = np.uint32(row)
                    both += (load(scratch[at, 0]) == pair) * load(scratch[at, 1])
                even += both & _NIBBLE
                odd += both >> 4
            _add_count(sizes, 2 * pair, even, start == 0)
            _add_count(sizes, 2 * pair + 1, odd, start == 0)


@inlined
def _scramble(bits: np.uint32, factor: int) -> np.uint32:
    product = np.uint32(bits * factor)
    return np.uint32(product ^ (product >> 15))


@inlined
def _hash_sizes(sizes: Counters, sums: Counters) -> None:
    """Hash each guess's sizes as two sums, which ignore their order."""
    for lane in range(LANES):
        sums[0, lane] = sums[1, lane] = 1
    for answer in range(len(sizes)):
        for lane in range(LANES):
            bits = _scramble(_scramble(sizes[answer, lane], 0x9E3779B1), 0x85EBCA6B)
            sums[0, lane] += bits
            sums[1, lane] += bits * bits


@inlined
def is_new(seen: Hashes, value: np.uint64) -> bool:
    """Add a value to an open-addressed set."""
    mask = np.uint64(len(seen) - 1)
    slot = value & mask
    while seen[slot] != value:
        if seen[slot] == 0:
            seen[slot] = value
            return True
        slot = (slot + np.uint64(1)) & mask
    return False


@inner
def _keep_new(
    guesses: Indices,
    sizes: Counters,
    sums: Counters,
    seen: Hashes,
    kept_guesses: Indices,
    kept_sizes: Sizes,
    kept: int,
) -> tuple[int, int]:
    """Append the guesses whose sizes are new. Returns how many are kept, and their most parts."""
    most = 0
    for lane in range(len(guesses)):
        if is_new(seen, np.uint64(sums[1, lane]) << np.uint64(32) | np.uint64(sums[0, lane])):
            parts = 0
            for answer in range(len(sizes)):
                kept_sizes[answer, np.uint32(kept)] = sizes[answer, lane]
                parts += sizes[answer, lane] > 0
            kept_guesses[kept] = guesses[lane]
            kept += 1
            most = max(most, parts)
    return kept, most


@inner
def _keep_all(
    guesses: Indices, sizes: Counters, kept_guesses: Indices, kept_sizes: Sizes, kept: int
) -> int:
    for answer in range(len(sizes)):
        for lane in range(len(guesses)):
            kept_sizes[answer, np.uint64(kept + lane)] = sizes[answer, lane]
    for lane in range(len(guesses)):
        kept_guesses[kept + lane] = guesses[lane]
    return kept + len(guesses)


@inlined
def _count_all(
    secrets: Bytes, candidates: Indices, slab: Bytes, counter: Counter, sizes: Counters
) -> None:
    """Write how often guess g of a slab gets each answer to [g // LANES, answer, g % LANES]."""
    for start in range(0, len(candidates), MOST_COUNTED):
        count_slab(secrets, candidates[start : start + MOST_COUNTED], slab, counter)
        for row in range(len(sizes)):
            for answer in range(len(counter.sizes)):
                for lane in range(LANES):
                    before = sizes[row, answer, lane] if start else np.uint32(0)
                    sizes[row, answer, lane] = before + counter.sizes[answer, row, lane]


@kernel
def new_partitions(
    secrets: Bytes,
    candidates: Indices,
    guesses: Indices,
    slabs: Bytes,
    first: int,
    enough_parts: int,
    counter: Counter,
    sizes: Counters,
    sums: Counters,
    seen: Hashes,
    kept_guesses: Indices,
    kept_sizes: Sizes,
) -> tuple[int, int]:
    """Collect each guess whose part sizes are not in `seen`, with those sizes as a column.

    Returns how many, and the guess to go on from once the caller has emptied the output. That is
    -1 if a guess has `enough_parts`. If `seen` has no room at all, every guess is collected.
    """
    kept = 0
    for start in range(first, len(guesses), LANES):
        row = start % SLAB // LANES
        if row == 0:
            if kept + SLAB > len(kept_guesses):
                return kept, start
            rows = -((start - len(guesses)) // LANES)
            _count_all(secrets, candidates, slabs[start // SLAB], counter, sizes[:rows])
        chosen = guesses[start : start + LANES]
        if not len(seen):
            kept = _keep_all(chosen, sizes[row], kept_guesses, kept_sizes, kept)
            continue
        _hash_sizes(sizes[row], sums)
        kept, most = _keep_new(chosen, sizes[row], sums, seen, kept_guesses, kept_sizes, kept)
        if most >= enough_parts:
            return kept, -1
    return kept, len(guesses)


@kernel
def sum_by_size(table: NDArray[np.float64], by_answer: Sizes, sums: NDArray[np.float64]) -> None:
    """Add to each sum the table's values for a column of part sizes."""
    last = np.uint64(len(table) - 1)
    for answer in range(len(by_answer)):
        for guess in range(len(sums)):
            sums[guess] += table[min(np.uint64(by_answer[answer, guess]), last)]


@kernel
def separating_candidate(
    secrets: Bytes, candidates: Indices, kind: int, last_given_by: Indices
) -> int:
    """Return the position of the first candidate to which all answer differently, or -1."""
    length = secrets.shape[1] >> 1
    for answer in range(len(last_given_by)):
        last_given_by[answer] = -1
    for position in range(len(candidates)):
        guess = secrets[candidates[position], :length]
        for other in candidates:
            answer = score_pair(secrets[other], guess, kind)
            if last_given_by[answer] == position:
                break
            last_given_by[answer] = position
        else:
            return position
    return -1


@kernel
def answers_to(
    secrets: Bytes, candidates: Indices, guess: Digits, kind: int, answers: Bytes
) -> None:
    """Write each candidate's answer to one guess."""
    for row in range(len(candidates)):
        answers[row] = score_pair(secrets[candidates[row]], guess, kind)


def fill_answers(secrets: Bytes, blocks: Bytes, kind: int, table: Bytes) -> None:
    """Write each secret's answers to the guesses of all blocks, as far as its row has room."""
    _fill_answers(secrets, blocks, kind, table, np.empty(LANES, np.uint8))


@kernel
def _fill_answers(secrets: Bytes, blocks: Bytes, kind: int, table: Bytes, last: Bytes) -> None:
    for row in range(len(table)):
        for block in range(len(blocks)):
            answers = score_block(secrets[row], blocks[block], kind)
            rest = table[row, block * LANES :]
            if len(rest) >= LANES:
                store(rest, answers)
            else:
                store(last, answers)
                for lane in range(len(rest)):
                    rest[lane] = last[lane]


@kernel
def symmetries_after(
    group: Group,
    played: Digits,
    secrets: Digits,
    candidates: Indices,
    policy: int,
    pinned: int,
    swaps: Swaps,
) -> int:
    """Move up the symmetries that the guesses so far leave, and return how many. Write `swaps`."""
    count = len(group)
    for move in range(len(played)):
        count = keep_fixing(group[:count], played[move], group)
    find_swaps(group, secrets, candidates, policy, pinned, swaps)
    return count


@kernel
def first_of_each_class(
    codes: Digits, guesses: Indices, group: Group, swaps: Swaps, kept: Indices
) -> int:
    """Write those guesses to `kept`, and return how many."""
    count = 0
    for guess in guesses:
        kept[count] = guess
        count += is_first(codes[guess], group, swaps)
    return count
