"""Scoring kernels: one secret against a block of guesses at a time.

A block lays LANES guesses side by side, a byte each, whatever the length of a code or the size of
the alphabet:

                    guess 0   guess 1   ...
    row 0              1         1              the symbol in each place
    ...
    row length+0       0         0              how many copies of each symbol
    ...

A secret is one row: its symbols, and then for each place how many copies came before it.

    1 2 1 1 | 0 0 1 2

A place is a bull where the symbols are equal, and a bull or a cow where the guess has more copies
of its symbol than came before. An answer is one byte, numbered so that the win comes last.
"""

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import read_only
from arena.game.feedback import Digits, Feedback, Indices
from arena.kernels.jit import inlined, kernel
from arena.kernels.lanes import LANES, Lanes, lanes, load

Bytes = NDArray[np.uint8]

BULLS_COWS, COWS_PRESENT, BULLS_ONLY, FROM_TABLE = range(4)
KINDS = {"bulls-cows": BULLS_COWS, "cows-present": COWS_PRESENT, "bulls-only": BULLS_ONLY}


def answer_count(length: int, kind: int) -> int:
    """Return how many numbers the answers take. Some, such as one cow and no miss, never occur."""
    return ((length + 1) * (length + 2) // 2, 2 * length + 1, length + 1)[kind]


def answer_list(length: int, kind: int) -> list[Feedback]:
    """Return the answer that each number stands for."""
    counts = range(length + 1)
    if kind == BULLS_COWS:
        return [Feedback(b, matches - b) for matches in counts for b in range(matches + 1)]
    if kind == COWS_PRESENT:
        return [Feedback(*divmod(number, 2)) for number in range(answer_count(length, kind))]
    return [Feedback(bulls, 0) for bulls in counts]


def secret_rows(secrets: Digits) -> Bytes:
    earlier = [
        (secrets[:, :place] == secrets[:, place, None]).sum(axis=1, dtype=np.uint8)
        for place in range(secrets.shape[1])
    ]
    return read_only(np.column_stack([secrets, *earlier]))


def blocks_of(codes: Digits, guesses: Indices, symbols: int) -> Bytes:
    """Lay guesses out in blocks. The last guess also fills the lanes left over."""
    blocks = np.zeros((-(-len(guesses) // LANES), codes.shape[1] + symbols, LANES), np.uint8)
    _fill_blocks(codes, guesses, blocks)
    return blocks


@kernel
def _fill_blocks(codes: Digits, guesses: Indices, blocks: Bytes) -> None:
    length = codes.shape[1]
    for block in range(len(blocks)):
        for lane in range(LANES):
            guess = guesses[min(block * LANES + lane, len(guesses) - 1)]
            for place in range(length):
                symbol = codes[guess, place]
                blocks[block, place, lane] = symbol
                blocks[block, length + symbol, lane] += 1


@inlined
def score_block(secret: Bytes, block: Bytes, kind: int) -> Lanes:
    """Return the secret's answer to each guess of a block."""
    length = len(secret) >> 1
    bulls = matches = lanes(0, np.uint8)
    for place in range(length):
        symbol = secret[place]
        bulls += load(block[place]) == symbol
        matches += load(block[length + symbol]) > secret[length + place]
    if kind == BULLS_COWS:
        wide = lanes(matches, np.uint16)
        return bulls + (wide * (wide + 1) >> 1)
    if kind == COWS_PRESENT:
        return bulls + bulls + (matches > bulls)
    return bulls


@inlined
def score_pair(secret: Bytes, guess: Digits, kind: int) -> int:
    """Return the secret's answer to a single guess."""
    length = len(guess)
    bulls = matches = 0
    for place in range(length):
        copies = 0
        for other in range(length):
            copies += guess[other] == secret[place]
        bulls += guess[place] == secret[place]
        matches += copies > secret[length + place]
    if kind == BULLS_COWS:
        return bulls + (matches * (matches + 1) >> 1)
    if kind == COWS_PRESENT:
        return bulls + bulls + (matches > bulls)
    return bulls
