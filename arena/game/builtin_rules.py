"""The feedback rules that come with Arena, each for one pair of codes and for many at once.

Nothing here is shared with the compiled kernels, so each is a check on the other.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import NO_KEY, Answer, Code, Digits, Feedback, Indices
from arena.game.feedback_rule import FeedbackRule, Space

# A Feedback's key is bulls * 32 + cows. Random bots are seeded by it, so it can't change.
_KEY_BASE = 32
_PEGS = [Feedback(*divmod(key, _KEY_BASE)) for key in range(_KEY_BASE**2)]
_PEG_KEYS: dict[object, int] = {answer: key for key, answer in enumerate(_PEGS)}
_TILES = "BYG"
LONGEST_FOR_TILE_KEYS = 10


@dataclass(frozen=True)
class BuiltinRule(FeedbackRule):
    length: int
    ignores_names = True

    def keys(self, space: Space, hidden: Indices, guesses: Indices | int) -> Indices:
        # `take` copies rows several times as fast as indexing does.
        secrets = space.hidden.digits.take(hidden, axis=0)
        guessed = np.atleast_2d(space.guesses.digits.take(guesses, axis=0))
        return self._keys(np.ascontiguousarray(secrets.T), np.ascontiguousarray(guessed.T))

    @abstractmethod
    def _keys(self, hidden: Digits, guessed: Digits) -> Indices:
        """Return the keys for hidden and guessed codes, which have a row for each place."""


class PegRule(BuiltinRule):
    """A rule whose answer is a Feedback."""

    gives_pairs = True

    def key_of(self, answer: Answer) -> int:
        try:
            return _PEG_KEYS.get(tuple(answer), NO_KEY)
        except TypeError:
            return NO_KEY

    def answer_of(self, key: int) -> Feedback:
        return _PEGS[key]


class BullsCows(PegRule):
    """Each symbol of either code counts once, for a bull before a cow."""

    name = kind = "bulls-cows"
    summary = ""
    most_cows = _KEY_BASE

    def score(self, secret: Code, guess: Code) -> Feedback:
        bulls = cows = 0
        unmatched = []
        misplaced = []
        for hidden, guessed in zip(secret, guess, strict=True):
            if hidden == guessed:
                bulls += 1
            else:
                unmatched.append(hidden)
                misplaced.append(guessed)
        for guessed in misplaced:
            if guessed in unmatched and cows < self.most_cows:
                unmatched.remove(guessed)
                cows += 1
        return Feedback(bulls, cows)

    def _keys(self, hidden: Digits, guessed: Digits) -> Indices:
        bulls = _count(hidden == guessed).astype(np.int32)
        cows = np.minimum(_in_common(hidden, guessed) - bulls, self.most_cows)
        keys: Indices = bulls * _KEY_BASE + cows
        return keys


class CowsPresent(BullsCows):
    name = kind = "cows-present"
    summary = "only whether there are cows"
    most_cows = 1


class BullsOnly(BullsCows):
    name = kind = "bulls-only"
    summary = "bulls only"
    most_cows = 0


class CowsAnywhere(PegRule):
    """Every misplaced symbol of the guess that occurs in the secret is a cow."""

    name = kind = "cows-anywhere"
    summary = "every misplaced copy is a cow"

    def score(self, secret: Code, guess: Code) -> Feedback:
        bulls = sum(map(str.__eq__, secret, guess))
        return Feedback(bulls, sum(map(secret.__contains__, guess)) - bulls)

    def _keys(self, hidden: Digits, guessed: Digits) -> Indices:
        bulls = (hidden == guessed).sum(axis=0, dtype=np.int32)
        present = sum((hidden == symbol).any(axis=0).astype(np.int32) for symbol in guessed)
        keys: Indices = bulls * _KEY_BASE + present - bulls
        return keys


class Common(BuiltinRule):
    """Jotto's: how many symbols the two codes share, each counting once."""

    name = kind = "common"
    summary = "only how many are in common"

    def score(self, secret: Code, guess: Code) -> int:
        return sum(min(secret.count(symbol), guess.count(symbol)) for symbol in set(guess))

    def _keys(self, hidden: Digits, guessed: Digits) -> Indices:
        return _in_common(hidden, guessed)

    def key_of(self, answer: Answer) -> int:
        counts = range(self.length + 1)
        return counts.index(answer) if answer in counts else NO_KEY

    def answer_of(self, key: int) -> int:
        return key


class Tiles(BuiltinRule):
    """Wordle's: G, Y or B for each place. A symbol counts once, for a G and then from the left.

    The key reads the answer as a number in base 3.
    """

    name = kind = "positions"
    summary = "an answer for each place"

    def score(self, secret: Code, guess: Code) -> str:
        pairs = list(zip(secret, guess, strict=True))
        unmatched = [hidden for hidden, guessed in pairs if hidden != guessed]
        answer = ""
        for hidden, guessed in pairs:
            if hidden == guessed:
                answer += "G"
            elif guessed in unmatched:
                unmatched.remove(guessed)
                answer += "Y"
            else:
                answer += "B"
        return answer

    def _keys(self, hidden: Digits, guessed: Digits) -> Indices:
        missed = hidden != guessed
        keys = np.zeros(missed.shape[1], np.int32)
        for place, symbol in enumerate(guessed):
            unmatched = _count((hidden == symbol) & missed)
            taken = _count((guessed[:place] == symbol) & missed[:place])
            keys = keys * 3 + np.where(missed[place], unmatched > taken, np.int32(2))
        return keys

    def key_of(self, answer: Answer) -> int:
        if not isinstance(answer, str) or len(answer) != self.length or answer.strip(_TILES):
            return NO_KEY
        return int(answer.translate(str.maketrans(_TILES, "012")), 3)

    def answer_of(self, key: int) -> str:
        return "".join(_TILES[key // 3**power % 3] for power in reversed(range(self.length)))


def _count(marks: NDArray[np.bool_]) -> Digits:
    counts: Digits = marks.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _in_common(hidden: Digits, guessed: Digits) -> Indices:
    common = np.zeros(hidden.shape[1], np.uint8)
    for place, symbol in enumerate(guessed):
        # The nth copy of a symbol in the guess scores if the secret has n copies or more.
        common += _count(hidden == symbol) > _count(guessed[:place] == symbol)
    return common.astype(np.int32)


BUILTIN: dict[str, Callable[[int], BuiltinRule]] = {
    rule.name: rule for rule in (BullsCows, CowsPresent, BullsOnly, CowsAnywhere, Common, Tiles)
}
