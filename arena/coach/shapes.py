"""A position's shape: what is left of it when its places and symbols lose their names.

Positions of one shape have one least total, and their best guesses translate into each other.
Places and symbols are put in a standard order by colour refinement, as in graph isomorphism: each
is coloured by the colours around it until nothing changes, and then one tie is broken at a time.
The key is a digest of the renamed codes themselves. So an unlucky tie-break can only give one shape
two keys, and never two shapes one.
"""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Digits
from arena.game.positions import Position
from arena.game.referee import legal_guesses_after, scored
from arena.game.rules import Rules

Colours = NDArray[np.uint64]


class PositionShape(NamedTuple):
    key: bytes
    places: NDArray[np.intp]  # the position's places, in the standard order
    symbols: NDArray[np.intp]  # and its symbols

    def to_standard(self, codes: Digits) -> Digits:
        return np.argsort(self.symbols).astype(np.uint8)[codes[..., self.places]]

    def from_standard(self, codes: Digits) -> Digits:
        return self.symbols.astype(np.uint8)[codes[..., np.argsort(self.places)]]


def shape_of(rules: Rules, position: Position, guess: int | None = None) -> PositionShape:
    """Return the position's shape, or with a guess the shape of the two together."""
    codes = _deciding_codes(rules, position)
    marked = rules.legal_guesses.table.digits[[] if guess is None else [guess]]
    if not rules.has_symmetry:
        shape = PositionShape(b"", np.arange(rules.length), np.arange(len(rules.symbols)))
    else:
        shape = PositionShape(b"", *_standard_order(rules, codes, marked))
    renamed = shape.to_standard(codes)
    text = renamed[np.lexsort(renamed.T)].tobytes() + shape.to_standard(marked).tobytes()
    return shape._replace(key=hashlib.sha256(text).digest()[:16])


def _deciding_codes(rules: Rules, position: Position) -> Digits:
    """Return the candidates, and the guesses still legal if those depend on the history.

    Every candidate is legal, so the candidates are then the codes that occur twice.
    """
    candidates = rules.secrets.table.digits[position.secrets]
    if not rules.history_matters:
        return candidates
    played = map(rules.legal_guesses.table.code, position.played)
    history = scored(rules, rules.secrets[position.secrets.item(0)], played)
    legal = legal_guesses_after(rules, history)
    return np.vstack([candidates, legal.table.digits[legal.indices]])


def _standard_order(
    rules: Rules, codes: Digits, marked: Digits
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    length = rules.length
    # One array colours the places and then the symbols; a row lists its symbols by that array.
    colours = np.repeat(np.array([1, 2], np.uint64), [length, len(rules.symbols)])
    if rules.banned_first is not None:
        colours[[0, length + rules.banned_first]] = 3, 4
    rows = np.vstack([codes, marked]).astype(np.intp) + length
    marks = (np.arange(len(rows)) >= len(codes)).astype(np.uint64)
    used = np.concatenate([np.arange(length), np.unique(rows)])
    while True:
        colours = _refined(colours, rows, marks)
        _, first, counts = np.unique(colours[used], return_index=True, return_counts=True)
        if counts.max() == 1:
            break
        colours[used[first[counts > 1][0]]] ^= np.uint64(1)
    if rules.banned_first is not None:  # first in both orders, so that the key tells them
        colours[[0, length + rules.banned_first]] = 0
    return np.argsort(colours[:length], kind="stable"), np.argsort(colours[length:], kind="stable")


def _refined(colours: Colours, rows: NDArray[np.intp], marks: Colours) -> Colours:
    length = rows.shape[1]
    while True:
        cells = _scrambled(colours[:length] * np.uint64(3) + colours[rows])
        cells = _scrambled(cells + _scrambled(cells.sum(axis=1) + marks)[:, None])
        finer = _scrambled(colours)
        finer[:length] += cells.sum(axis=0)
        np.add.at(finer, rows.ravel(), cells.ravel())
        if len(set(finer.tolist())) <= len(set(colours.tolist())):
            return finer
        colours = finer


def _scrambled(bits: Colours) -> Colours:
    bits = (bits ^ bits >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return bits ^ bits >> np.uint64(32)
