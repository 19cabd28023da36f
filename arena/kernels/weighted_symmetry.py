"""Symmetry when the secrets have weights: only what maps each to one as heavy may be used."""

import copy

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Digits
from arena.kernels.board import Board
from arena.kernels.symmetry import FREE


def keeping_weights(board: Board, weights: NDArray[np.int64]) -> Board:
    """Return the board with a group that keeps these weights, one for each legal guess.

    It holds the orders of places that keep them, and frees the largest set of symbols of which
    any two can be swapped. Sound because whatever is made of those keeps the weights too. Swapping
    dead symbols moves no candidate at all.
    """
    rules = board.rules
    if not rules.has_symmetry:
        return board
    secrets, weights = rules.secrets.table.digits, weights[rules.winning_guesses]
    places = len(rules.symbols) ** np.arange(rules.length - 1, -1, -1)
    numbers = secrets @ places
    order = numbers.argsort()

    def keeps(images: Digits) -> bool:
        at = order[numbers.searchsorted(images @ places, sorter=order)]
        return np.array_equal(weights[at], weights)

    def can_swap(one: int, other: int) -> bool:
        images = np.arange(len(rules.symbols), dtype=np.uint8)
        images[[one, other]] = other, one
        return keeps(images[secrets])

    if (weights == weights[0]).all():
        return board
    alike: list[list[int]] = []
    for symbol in np.flatnonzero(board.group[0, rules.length :] == FREE).tolist():
        if found := next((each for each in alike if can_swap(each[0], symbol)), None):
            found.append(symbol)
        else:
            alike.append([symbol])
    narrowed = copy.copy(board)
    narrowed.group = board.group[[keeps(secrets[:, row[: rules.length]]) for row in board.group]]
    for symbols in sorted(alike, key=len)[:-1]:
        narrowed.group[:, rules.length + np.array(symbols)] = symbols
    return narrowed
