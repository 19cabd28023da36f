"""Codes, answers and turns."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Code = str  # a secret or a guess, with one character for each place
# Codes as rows of positions in the alphabet.
Digits = NDArray[np.uint8]
Indices = NDArray[np.int32]
# A Feedback, or under other rules a str, an int or a tuple of them. A bot knows which from its
# rules, and its type checker can't, so this is no union.
Answer = Any
FeedbackFunction = Callable[[Code, Code], Answer]

# In arrays an answer is a number, its key, which is less than this under every rule.
KEY_LIMIT = 1 << 16
NO_KEY = -1


class Feedback(NamedTuple):
    """Right symbols in the right place, and right symbols in a wrong place."""

    bulls: int
    cows: int


class Turn(NamedTuple):
    """A guess and its answer."""

    guess: Code
    feedback: Answer  # the answer, under any rule


class History(tuple[Turn, ...]):
    """A game's turns. It also equals the same turns in lists, as people and JSON write them."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple) or len(other) != len(self):
            return False
        return tuple.__eq__(self, other) is True or _as_tuples(self) == _as_tuples(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __getitem__(self, item: Any) -> Any:
        found = tuple.__getitem__(self, item)
        return History(found) if isinstance(item, slice) else found


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value


def plain(answer: Answer) -> Answer:
    """Return the answer, with a Feedback turned into a bare tuple."""
    return tuple(answer) if isinstance(answer, tuple) else answer


def answer_text(answer: Answer, separator: str = ",") -> str:
    """Return an answer as text, such as `0,1`, `YYGGB` or `4`."""
    return separator.join(map(str, answer)) if isinstance(answer, tuple) else str(answer)
