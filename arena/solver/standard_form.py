"""One key for all the sets of candidates that differ only in the names of places and symbols.

Places and symbols are renamed in an order that depends on how often each symbol stands in each
place. The renamed set is the standard form, and the table keeps what is known under its key, with
the guess renamed too.

Sound because a renaming maps legal guesses to legal guesses and keeps every split, so both sets
have the same trees. Any renaming would do: ties go by the old names, which can give one shape two
standard forms, but never two shapes one. Rules that tell names apart have an empty `index_of`, and
there a set is its own standard form.

`coach.shapes` does the same job for stored positions: more thoroughly, and far slower.
"""

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Indices
from arena.kernels.jit import inlined, inner
from arena.solver.table import NO_GUESS, Key
from arena.solver.workspace import Numbers, Problem, Scratch


@inlined
def _scrambled(bits: np.uint64) -> np.uint64:
    bits *= np.uint64(0x9E3779B97F4A7C15)
    return np.uint64(bits ^ bits >> np.uint64(29))


@inlined
def _rank(marks: NDArray[np.uint64], names: Numbers, kept: int) -> None:
    """Name each item by the order of its mark. The item `kept`, unless it is -1, keeps its own."""
    for item in range(len(names)):
        marks[item] = marks[item] << np.uint64(8) | np.uint64(item)
    for item in range(len(names)):
        name = 0
        for other in range(len(names)):
            name += marks[other] < marks[item]
        if kept >= 0:
            name -= marks[kept] < marks[item]
            name = kept if item == kept else name + (name >= kept)
        names[item] = name


@inner
def _choose_names(problem: Problem, scratch: Scratch, candidates: Indices) -> None:
    """Fill in `scratch.worth`: what each symbol in each place adds to the renamed code's number."""
    usage, place_marks, symbol_marks = scratch.worth, scratch.place_marks, scratch.symbol_marks
    length, symbols = usage.shape
    for place in range(length):
        place_marks[place] = 0
        for symbol in range(symbols):
            usage[place, symbol] = 0
    for code in candidates:
        for place in range(length):
            usage[place, problem.codes[np.uint32(code), place]] += 1
    for symbol in range(symbols):
        mark = np.uint64(1)
        for place in range(length):
            mark += _scrambled(np.uint64(usage[place, symbol]))
        for place in range(length):
            place_marks[place] += _scrambled(mark * np.uint64(usage[place, symbol]))
    # Where one symbol may not lead a secret, it and the first place keep their names.
    _rank(place_marks, scratch.place_names, min(problem.pinned, 0))
    for symbol in range(symbols):
        mark = np.uint64(0)
        for place in range(length):
            factor = problem.hashes[np.uint32(scratch.place_names[place]), 0]
            mark += factor * np.uint64(usage[place, symbol])
        symbol_marks[symbol] = mark
    _rank(symbol_marks, scratch.symbol_names, problem.pinned)
    for place in range(length):
        value = problem.place_values[np.uint32(scratch.place_names[place])]
        for symbol in range(symbols):
            scratch.worth[place, symbol] = value * scratch.symbol_names[symbol]


@inlined
def _renamed(problem: Problem, scratch: Scratch, code: int) -> int:
    number = 0
    for place in range(len(scratch.worth)):
        number += scratch.worth[place, problem.codes[np.uint32(code), place]]
    return int(np.int64(problem.index_of[np.uint32(number)]))


@inner
def add_codes(
    problem: Problem, scratch: Scratch, candidates: Indices, key: Key, standard: bool
) -> Key:
    """Return the key with the hashes of these codes added, or with those of their standard form."""
    address, check = key
    renaming = standard and len(problem.index_of) > 0
    if renaming:
        _choose_names(problem, scratch, candidates)
    for code in candidates:
        index = np.uint32(_renamed(problem, scratch, code) if renaming else code)
        address += problem.hashes[index, 0]
        check += problem.hashes[index, 1]
    return Key(address, check)


@inner
def to_standard(problem: Problem, scratch: Scratch, candidates: Indices, guess: int) -> int:
    """Return what a guess for these candidates is called in their standard form."""
    if guess == NO_GUESS or not len(problem.index_of):
        return guess
    _choose_names(problem, scratch, candidates)
    return _renamed(problem, scratch, guess)


@inner
def from_standard(problem: Problem, scratch: Scratch, candidates: Indices, guess: int) -> int:
    """Undo `to_standard`."""
    if guess == NO_GUESS or not len(problem.index_of):
        return guess
    _choose_names(problem, scratch, candidates)
    number = 0
    for place in range(len(scratch.place_names)):
        for symbol in range(len(scratch.symbol_names)):
            if scratch.symbol_names[symbol] == problem.codes[guess, scratch.place_names[place]]:
                number += problem.place_values[place] * symbol
    return int(np.int64(problem.index_of[number]))
