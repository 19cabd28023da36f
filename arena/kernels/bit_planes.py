"""Counts the parts of a thousand guesses at once, with one bit for each guess.

A plane is a vector that says yes or no of each guess in a slab of SLAB guesses. Guess g has bit
g // LANES of lane g % LANES. A slab holds two planes for each symbol and each k below the length:

    slab[0, symbol, k]      the guess has the symbol in place k
    slab[1, symbol, k]      the guess has more than k copies of it

A secret, laid out as in `scoring`, picks a plane of each sort for each of its places. Adding those
up gives its bulls and its matches. Numbers are written in binary, a plane for each digit, and added
as a circuit adds them, so that one instruction serves eight times as many guesses as with bytes.
"""

import math
from typing import NamedTuple

import numpy as np

from arena.game.feedback import Digits, Indices
from arena.kernels.jit import inlined, inner, kernel
from arena.kernels.lanes import LANES, Lanes, lanes, load, store
from arena.kernels.scoring import BULLS_ONLY, COWS_PRESENT, Bytes, answer_list

SLAB = 8 * LANES
MOST_COUNTED = 255  # candidates at a time, so that a size fits a byte

_AT_ONCE = 8  # secrets that are scored before their answers are added up
_MOST_IN_REGISTERS = 7  # places whose sum takes three digits
_CACHE_LINE = 64


class Counter(NamedTuple):
    """What one thread needs to count the parts under one rule."""

    kind: int
    # A column for each secret. Its rows come in three runs: the guesses with exactly n bulls, those
    # with exactly n matches, and those without exactly n matches.
    marks: Bytes
    conditions: Bytes  # for each answer, the two rows that both mark a guess that gets it
    sizes: Bytes  # the result: [answer, g // LANES, g % LANES] is how often guess g gets it


def new_counter(length: int, kind: int) -> Counter:
    run = max(length, _MOST_IN_REGISTERS) + 1
    conditions = []
    for bulls, cows in answer_list(length, kind):
        if kind == BULLS_ONLY:
            conditions.append((bulls, bulls))
        elif kind == COWS_PRESENT and cows:
            conditions.append((bulls, 2 * run + bulls))
        else:
            conditions.append((bulls, run + bulls + cows))
    marks = _aligned_zeros(3 * run, _AT_ONCE, LANES)
    sizes = _aligned_zeros(len(conditions), 8, LANES)
    return Counter(kind, marks, np.array(conditions, np.uint8), sizes)


def _aligned_zeros(*shape: int) -> Bytes:
    """Return zeros in which no vector straddles two cache lines."""
    spare = np.zeros(math.prod(shape) + _CACHE_LINE, np.uint8)
    start = -spare.ctypes.data % _CACHE_LINE
    return spare[start : start - _CACHE_LINE].reshape(shape)


def slabs_of(codes: Digits, guesses: Indices, symbols: int) -> Bytes:
    """Lay guesses out in slabs. The bits left over mean nothing."""
    length = codes.shape[1]
    slabs = np.zeros((-(-len(guesses) // SLAB), 2, symbols, length, LANES), np.uint8)
    _fill_slabs(codes, guesses, np.empty((length, LANES), np.uint8), slabs)
    return slabs


@kernel
def _fill_slabs(codes: Digits, guesses: Indices, places: Bytes, slabs: Bytes) -> None:
    for start in range(0, len(guesses), LANES):
        for lane in range(min(LANES, len(guesses) - start)):
            for place in range(len(places)):
                places[place, lane] = codes[np.uint32(guesses[start + lane]), place]
        slab, bit = slabs[start // SLAB], 1 << (start % SLAB // LANES)
        for symbol in range(slab.shape[1]):
            copies = lanes(0, np.uint8)
            for place in range(len(places)):
                here, plane = load(places[place]) == symbol, slab[0, symbol, place]
                store(plane, load(plane) | here * bit)
                copies += here
            for fewer in range(len(places)):
                plane = slab[1, symbol, fewer]
                store(plane, load(plane) | (copies > fewer) * bit)


@inlined
def _mark_sums(planes: Bytes, secret: Bytes, by_copies: bool, marks: Bytes, column: int) -> None:
    """In row n, mark the guesses for which n of the secret's planes say yes."""
    length = len(secret) >> 1
    ones = twos = fours = lanes(0, np.uint8)
    for place in range(min(length, _MOST_IN_REGISTERS)):
        plane = load(
            planes[secret[place], secret[length + place] if by_copies else np.uint8(place)]
        )
        carry = ones & plane
        ones ^= plane
        fours |= twos & carry
        twos ^= carry
    three = ones & twos
    low = (ones | twos) ^ 255, ones ^ three, twos ^ three, three
    for total in range(4):
        store(marks[total, column], low[total] & (fours ^ 255))
        store(marks[total + 4, column], low[total] & fours)
    # In a longer code, each further yes moves a guess down a row.
    for place in range(_MOST_IN_REGISTERS, length):
        plane = load(
            planes[secret[place], secret[length + place] if by_copies else np.uint8(place)]
        )
        arriving = lanes(0, np.uint8)
        for total in range(place + 1):
            here = load(marks[total, column])
            store(marks[total, column], here & (plane ^ 255) | arriving)
            arriving = here & plane
        store(marks[place + 1, column], arriving)


@inlined
def _mark(secret: Bytes, slab: Bytes, kind: int, marks: Bytes, column: int) -> None:
    run = len(marks) // 3
    for sort in range(1 if kind == BULLS_ONLY else 2):
        _mark_sums(slab[sort], secret, sort == 1, marks[sort * run :], column)
    if kind == COWS_PRESENT:
        for total in range(run):
            store(marks[2 * run + total, column], load(marks[run + total, column]) ^ 255)


@inlined
def _add_two(digit: Bytes, one: Lanes, other: Lanes) -> Lanes:
    """Add two planes to a digit, as a full adder does, and return the carry."""
    before, differ = load(digit), one ^ other
    store(digit, before ^ differ)
    return one & other | before & differ


@inlined
def _add_four(digits: Bytes, first: Bytes, second: Bytes, at: int) -> Lanes:
    """Add the guesses that both rows mark, for four secrets. Returns the carry into the fours."""
    one = _add_two(
        digits[0], load(first[at]) & load(second[at]), load(first[at + 1]) & load(second[at + 1])
    )
    other = _add_two(
        digits[0],
        load(first[at + 2]) & load(second[at + 2]),
        load(first[at + 3]) & load(second[at + 3]),
    )
    return _add_two(digits[1], one, other)


@inlined
def _transpose(rows: Bytes) -> None:
    """Turn digits into numbers: in each lane, swap bit j of row k with bit k of row j."""
    for step, mask in ((1, 0x55), (2, 0x33), (4, 0x0F)):
        for pair in range(4):
            upper = pair + (pair & -step)
            one, other = load(rows[upper]), load(rows[upper + step])
            moved = (one >> step ^ other) & mask
            store(rows[upper], one ^ moved << step)
            store(rows[upper + step], other ^ moved)


@inner
def count_slab(secrets: Bytes, candidates: Indices, slab: Bytes, counter: Counter) -> None:
    """Fill `counter.sizes`, for up to MOST_COUNTED candidates. The sum is Harley and Seal's."""
    kind, marks, conditions, sizes = counter
    nothing = lanes(0, np.uint8)
    for answer in range(len(sizes)):
        for digit in range(8):
            store(sizes[answer, digit], nothing)
    digits_used = 3
    for start in range(0, len(candidates), _AT_ONCE):
        for column in range(_AT_ONCE):
            if start + column < len(candidates):
                _mark(secrets[candidates[start + column]], slab, kind, marks, column)
            else:
                for bulls in range(len(marks) // 3):
                    store(marks[bulls, column], nothing)
        digits_used += min(start + _AT_ONCE, len(candidates)) >> digits_used
        for answer in range(len(sizes)):
            digits = sizes[answer]
            first, second = marks[conditions[answer, 0]], marks[conditions[answer, 1]]
            carry = _add_two(
                digits[2], _add_four(digits, first, second, 0), _add_four(digits, first, second, 4)
            )
            for digit in range(3, digits_used):
                carry = _add_two(digits[digit], carry, nothing)
    for answer in range(len(sizes)):
        _transpose(sizes[answer])
