"""Hard mode in the search: the hints that the guesses so far have given, and who uses them.

All candidates gave the same answers, so any one of them tells the hints. They are two bits for each
of its places: that a guess had its symbol there, and that a guess had enough copies of the symbol
to reach this one. A later guess must do the same.

Hints only add up, and every candidate uses them all. So the legal guesses only get fewer, and what
`bounds` says of all guesses holds for the legal ones.
"""

import numpy as np

from arena.kernels.jit import inlined, inner
from arena.kernels.lanes import Lanes, lanes, load
from arena.solver.workspace import Numbers, Problem

_PLACED, _PRESENT = 1, 2


@inner
def hints_of(problem: Problem, played: Numbers, candidate: int) -> int:
    """Return the hints that these guesses have given, by the places of a candidate."""
    row, length = problem.rows[candidate], problem.codes.shape[1]
    hints = 0
    for guess in played:
        for place in range(length):
            copies = 0
            for symbol in problem.codes[guess]:
                copies += symbol == row[place]
            is_placed = problem.codes[guess, place] == row[place]
            hints |= (is_placed * _PLACED + (copies > row[length + place]) * _PRESENT) << 2 * place
    return hints


@inlined
def _hashed(kind: int, symbol: int, number: int) -> np.uint64:
    bits = np.uint64(kind << 16 | symbol << 8 | number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.uint64(bits ^ bits >> np.uint64(27))


@inlined
def salt_of(problem: Problem, hints: int, candidate: int) -> np.uint64:
    """Return a hash of the hints, which is the same whichever candidate tells them."""
    row, length = problem.rows[candidate], problem.codes.shape[1]
    salt = np.uint64(0)
    for place in range(length):
        if hints >> 2 * place & _PLACED:
            salt += _hashed(_PLACED, row[place], place)
        if hints >> 2 * place & _PRESENT:
            salt += _hashed(_PRESENT, row[place], row[length + place])
    return salt


@inlined
def legal_in_block(problem: Problem, hints: int, candidate: int, block: int) -> Lanes:
    """Return 1 for each guess of a block that uses the hints."""
    row, length = problem.rows[candidate], problem.codes.shape[1]
    guesses, legal = problem.blocks[block], lanes(1, np.uint8)
    for place in range(length):
        if hints >> 2 * place & _PLACED:
            legal &= load(guesses[place]) == row[place]
        if hints >> 2 * place & _PRESENT:
            legal &= load(guesses[length + row[place]]) > row[length + place]
    return legal
