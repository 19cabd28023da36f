"""Kernels over a table of answers, which assume nothing about the rule that filled it.

A row holds one secret's answers to all guesses, padded to whole blocks. An answer is one byte. If
there are over 256, the high bytes follow in the same row, from column `high` on:

                 guess 0  guess 1  ...  |  guess 0  guess 1  ...
    secret 0       low      low         |    high     high

Where the guess is the secret, the table holds the win: a number above all the rule's own.
"""

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Digits, Indices
from arena.kernels.arrays import Sizes
from arena.kernels.jit import inlined, kernel
from arena.kernels.lanes import LANES, Lanes, lanes, load, store
from arena.kernels.partitions import Counters, Hashes, is_new
from arena.kernels.scoring import BULLS_ONLY, Bytes, score_block

POSITIONS, COMMON, COWS_ANYWHERE = range(3)
AT_A_TIME = 64  # guesses, which take one cache line of a row

# A count for each answer. No table within the limits has 65,536 rows.
Tallies = NDArray[np.uint16]


@inlined
def look_up(table: Bytes, high: int, row: int, guess: int) -> int:
    answer = np.int64(table[np.uint32(row), np.uint32(guess)])
    if high:
        answer |= np.int64(table[np.uint32(row), np.uint32(high + guess)]) << 8
    return int(answer)


@inlined
def _tiles(secret: Digits, block: Bytes) -> Lanes:
    """Return the answer in base 3, with 2 for green and 1 for yellow."""
    number = lanes(0, np.uint16)
    for place in range(len(secret)):
        symbol = load(block[place])
        unmatched = taken = lanes(0, np.uint8)
        for other in range(len(secret)):
            missed = (load(block[other]) == secret[other]) ^ 1
            unmatched += (symbol == secret[other]) & missed
            if other < place:
                taken += (symbol == load(block[other])) & missed
        green = symbol == secret[place]
        number = number * 3 + (green + (green | (unmatched > taken)))
    return number


@inlined
def _common(row: Bytes, block: Bytes) -> Lanes:
    length = len(row) >> 1
    matches = lanes(0, np.uint8)
    for place in range(length):
        matches += load(block[length + row[place]]) > row[length + place]
    return lanes(matches, np.uint16)


@inlined
def _cows_anywhere(row: Bytes, block: Bytes) -> Lanes:
    """Numbered as `scoring` numbers bulls and cows."""
    length = len(row) >> 1
    present = lanes(0, np.uint16)
    for place in range(length):
        if not row[length + place]:
            present += load(block[length + row[place]])
    return (present * (present + 1) >> 1) + score_block(row, block, BULLS_ONLY)


@kernel
def fill(secrets: Bytes, blocks: Bytes, rule: int, table: Bytes, high: int) -> None:
    """Write a built-in rule's answers. The codes are laid out as in `scoring`."""
    length = secrets.shape[1] >> 1
    for row in range(len(table)):
        for block in range(len(blocks)):
            if rule == POSITIONS:
                answers = _tiles(secrets[row, :length], blocks[block])
            elif rule == COMMON:
                answers = _common(secrets[row], blocks[block])
            else:
                answers = _cows_anywhere(secrets[row], blocks[block])
            store(table[row, block * LANES :], answers)
            if high:
                store(table[row, high + block * LANES :], answers >> 8)


@kernel
def answers_to(table: Bytes, high: int, rows: Indices, guess: int, answers: Tallies) -> None:
    for at in range(len(rows)):
        answers[at] = look_up(table, high, rows[at], guess)


@inlined
def _sizes_of_one(
    table: Bytes, high: int, rows: Indices, guess: int, tally: Tallies, sizes: Counters
) -> int:
    """Write the sizes of a guess's parts, and return how many. The cost is by the candidates."""
    parts = 0
    for row in rows:
        answer = np.uint32(look_up(table, high, row, guess))
        sizes[np.uint32(parts)] = answer
        parts += tally[answer] == 0
        tally[answer] += 1
    for part in range(parts):
        answer = sizes[part]
        sizes[part] = tally[answer]
        tally[answer] = 0
    return parts


@inlined
def _tally_many(table: Bytes, high: int, rows: Indices, guesses: Indices, tallies: Tallies) -> None:
    """Tally the answers to several guesses, along the table's rows, as many candidates need."""
    for row in rows:
        for at in range(len(guesses)):
            tallies[at, np.uint32(look_up(table, high, row, guesses[at]))] += 1


@inlined
def _sizes_from(tally: Tallies, sizes: Counters) -> int:
    parts = 0
    for answer in range(len(tally)):
        sizes[np.uint32(parts)] = tally[answer]
        parts += tally[answer] > 0
        tally[answer] = 0
    return parts


@inlined
def _hash(sizes: Counters) -> np.uint64:
    """Hash the sizes as a sum, which ignores their order."""
    digest = np.uint64(0)
    for size in sizes:
        bits = np.uint64(size) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        digest += bits ^ bits >> np.uint64(27)
    return digest


@kernel
def new_partitions(
    table: Bytes,
    high: int,
    rows: Indices,
    guesses: Indices,
    first: int,
    enough_parts: int,
    tallies: Tallies,
    sizes: Counters,
    seen: Hashes,
    kept_guesses: Indices,
    kept_sizes: Sizes,
) -> tuple[int, int]:
    """Do as `partitions.new_partitions` does, but into sizes that are all zero.

    `tallies` is all zero between calls. It has one row, or AT_A_TIME to count that many together.
    """
    many = len(tallies) > 1
    kept = 0
    for start in range(first, len(guesses), AT_A_TIME):
        if kept + AT_A_TIME > len(kept_guesses):
            return kept, start
        some = guesses[start : start + AT_A_TIME]
        if many:
            _tally_many(table, high, rows, some, tallies)
        for at in range(len(some)):
            if many:
                parts = _sizes_from(tallies[at], sizes)
            else:
                parts = _sizes_of_one(table, high, rows, some[at], tallies[0], sizes)
            if not len(seen) or is_new(seen, _hash(sizes[:parts])):
                for part in range(parts):
                    kept_sizes[part, np.uint32(kept)] = sizes[part]
                kept_guesses[kept] = some[at]
                kept += 1
                if parts >= enough_parts:
                    return kept, -1
    return kept, len(guesses)
