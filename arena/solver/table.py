"""What is known about each set of candidates, in a limited amount of memory that threads share.

A slot is four 64-bit words:

    0   the key's check, XOR the other three words
    1   lower (32 bits)          | upper (32)
    2   narrow_lower (32)        | guess (32)
    3   the key's address (32)   | size (24) | width (8)

There are no locks: a slot torn by two writers fails the XOR and reads as missing (Hyatt and Mann's
lockless hashing). Forgetting is always safe; a full bucket forgets its smaller set.

A search starts with the first few slots, and spreads over more of them as they fill. So a short
search pays for little memory, and finds more of it in the processor's cache.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.kernels.jit import inlined, inner, kernel
from arena.solver.bounds import IMPOSSIBLE

Table = NDArray[np.uint64]

EXACT = 255  # the width of a search that tries every guess
NO_GUESS = (1 << 32) - 1
# Smaller sets are most of the table, and take microseconds to solve again.
LEAST_SAVED = 24
_SLOT_BYTES = 32
_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)


class Key(NamedTuple):
    """Two independent hashes of a position."""

    address: np.uint64
    check: np.uint64


class Known(NamedTuple):
    """`lower` is proven, and `guess` achieves `upper`.

    `narrow_lower` proves nothing: it is what a search of `width` guesses could not beat.
    """

    lower: int
    upper: int
    guess: int
    narrow_lower: int
    width: int

    @property
    def has_tree(self) -> bool:
        return self.upper < IMPOSSIBLE


def new_table(most_bytes: int) -> Table:
    slots = max(1024, most_bytes // _SLOT_BYTES)
    return np.zeros((1 << (slots.bit_length() - 1), 4), np.uint64)


def is_crowded(table: Table) -> bool:
    """Return whether a third of the slots are taken. The first of them stand for all."""
    sample = table[:1024, 3]
    return bool(3 * np.count_nonzero(sample) > len(sample))


def entries(table: Table) -> Table:
    """Return the slots that are worth saving."""
    return np.asarray(table[(table[:, 3] & _LOW) >> np.uint64(8) >= LEAST_SAVED])


@inlined
def _pair(high: int, low: int) -> np.uint64:
    return np.uint64(high) << _HALF | np.uint64(low)


@inlined
def _bucket(table: Table, address: np.uint64) -> int:
    return int(np.int64(address & _LOW) & (len(table) - 2))


@inlined
def _size(table: Table, slot: int) -> int:
    return int(np.int64(table[slot, 3] & _LOW) >> 8)


@inner
def look_up(table: Table, key: Key) -> Known:
    first = _bucket(table, key.address)
    for slot in range(first, first + 2):
        check, totals, choice, label = (
            table[slot, 0],
            table[slot, 1],
            table[slot, 2],
            table[slot, 3],
        )
        if check ^ totals ^ choice ^ label == key.check:
            return Known(
                int(np.int64(totals >> _HALF)),
                int(np.int64(totals & _LOW)),
                int(np.int64(choice & _LOW)),
                int(np.int64(choice >> _HALF)),
                int(np.int64(label & np.uint64(255))),
            )
    return Known(0, IMPOSSIBLE, NO_GUESS, 0, 0)


@inlined
def _slot_for(table: Table, address: np.uint64) -> int:
    """Return the slot that holds this address, or else the one with the smaller set."""
    first = _bucket(table, address)
    for slot in range(first, first + 2):
        if table[slot, 3] >> _HALF == address & _LOW:
            return slot
    return first + (_size(table, first + 1) < _size(table, first))


@inner
def remember(table: Table, key: Key, size: int, new: Known) -> None:
    """Store the better of what was known and what is new."""
    old = look_up(table, key)
    reached = new if new.upper < old.upper else old
    widest = new if (new.width, new.narrow_lower) > (old.width, old.narrow_lower) else old
    totals = _pair(max(old.lower, new.lower), reached.upper)
    choice = _pair(widest.narrow_lower, reached.guess)
    label = key.address << _HALF | np.uint64(size << 8 | widest.width)
    slot = _slot_for(table, key.address)
    table[slot, 0] = key.check ^ totals ^ choice ^ label
    table[slot, 1], table[slot, 2], table[slot, 3] = totals, choice, label


@kernel
def spread(table: Table, used: int) -> None:
    """Move the entries of the first `used` slots to where they belong in the whole table."""
    for slot in range(used):
        home = _bucket(table, table[slot, 3] >> _HALF) + (slot & 1)
        if home >= used:
            for word in range(4):
                table[home, word], table[slot, word] = table[slot, word], 0


@kernel
def restore(table: Table, saved: Table) -> None:
    """Put saved slots into a table of any size."""
    for row in range(len(saved)):
        slot = _slot_for(table, saved[row, 3] >> _HALF)
        for word in range(4):
            table[slot, word] = saved[row, word]


@inlined
def is_unknown(known: Known) -> bool:
    return known.lower == 0 and known.upper == IMPOSSIBLE


@inlined
def floor_of(known: Known, width: int) -> int:
    """Return a total that a search of this width will not get under."""
    narrow = min(known.narrow_lower, known.upper) if known.width >= width else 0
    return max(known.lower, narrow)
