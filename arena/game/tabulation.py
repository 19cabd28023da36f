"""Asking a feedback function about every pair of codes, and checking its answers."""

import base64
import contextlib
import hashlib
import json
import numbers
import random
import sys
import zlib
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import CodeList, read_only
from arena.game.feedback import KEY_LIMIT, Answer, Code, Feedback, FeedbackFunction, answer_text
from arena.game.feedback_rule import Space
from arena.support.errors import InputError
from arena.support.text import shorten

MAX_PAIRS = 100_000_000
MAX_ANSWERS = KEY_LIMIT - 1  # the kernels need one more number, for the win
DAMAGED = "The stored answers of a feedback rule are damaged."
_ASKED_AGAIN = 100_000
_TRIED_FIRST = 100
_WORTH_A_NOTICE = 1_000_000  # pairs
_LONGEST_ANSWER = 200


class AnswerTable(NamedTuple):
    answers: list[Answer]  # by key
    keys: NDArray[Any]  # a row for each hidden code, and a column for each guess

    def _about(self, space: Space) -> dict[str, Any]:
        return {
            "answers": self.answers,
            "are_feedback": all(isinstance(answer, Feedback) for answer in self.answers),
            "codes": digest_of(space),
        }

    def digest(self, space: Space) -> str:
        digest = hashlib.sha256(json.dumps(self._about(space)).encode())
        digest.update(self.keys.data)
        return digest.hexdigest()[:16]

    def packed(self, space: Space) -> dict[str, Any]:
        """Return the table as JSON, with the keys deflated and in base 64."""
        keys = base64.b64encode(zlib.compress(self.keys.data, level=1)).decode()
        return self._about(space) | {"keys": keys}

    @classmethod
    def unpacked(cls, packed: dict[str, Any], space: Space) -> Self:
        try:
            answers = [
                Feedback(*each) if packed["are_feedback"] else _plain(_frozen(each))
                for each in packed["answers"]
            ]
            shape = len(space.hidden), len(space.guesses)
            most = 2 * shape[0] * shape[1] + 1
            data = zlib.decompressobj().decompress(base64.b64decode(packed["keys"]), most)
            keys = np.frombuffer(data, _key_type(len(answers))).reshape(shape)
            if keys.max() >= len(answers):
                raise ValueError
        except (ValueError, TypeError, KeyError, zlib.error):
            raise InputError(DAMAGED) from None
        return cls(answers, keys)


def _frozen(stored: object) -> object:
    return tuple(stored) if isinstance(stored, list) else stored


def _key_type(answers: int) -> str:
    return "u1" if answers <= 256 else "<u2"


def digest_of(space: Space) -> str:
    text = f"{space.hidden.length} {space.hidden.text} {space.guesses.text}"
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _plain(given: object, nested: bool = False) -> Answer:
    """Return an answer in Python's own types. Raise TypeError if it is no answer."""
    if isinstance(given, numbers.Integral | np.bool_):
        return int(given)
    if isinstance(given, str) and given.isprintable() and len(given) <= _LONGEST_ANSWER:
        return str.__str__(given)
    if isinstance(given, tuple) and not nested:
        items = tuple(_plain(item, nested=True) for item in given)
        return Feedback(*items) if isinstance(given, Feedback) else items
    raise TypeError(given)


class Questioner:
    """This calls a feedback function, and raises InputError for whatever is wrong with it."""

    def __init__(self, name: str, function: FeedbackFunction, space: Space) -> None:
        self.name = name
        self.function = function
        self.space = space
        self._first_answers: list[tuple[Code, Code, Answer]] = []

    def _refusal(self, did: str, secret: Code, guess: Code, more: str) -> InputError:
        return InputError(
            f"The feedback rule {self.name} {did} for the secret {secret} and the guess {guess}"
            f"{more}"
        )

    def ask(self, secret: Code, guess: Code) -> Answer:
        try:
            given = self.function(secret, guess)
        except (Exception, SystemExit) as error:
            did = f"raised {type(error).__name__}"
            raise self._refusal(did, secret, guess, f": {shorten(str(error), 300)}") from error
        try:
            return _plain(given)
        except TypeError:
            more = ". An answer is a short line of text, an int, or a tuple of those."
            raise self._refusal(f"gave {shorten(repr(given))}", secret, guess, more) from None

    def _ask_again(self, secret: Code, guess: Code, first: Answer) -> None:
        if (then := self.ask(secret, guess)) != first:
            more = ". An answer may depend on nothing but those two."
            raise self._refusal(f"gave {first!r} and then {then!r}", secret, guess, more)

    def _pairs(self, count: int) -> Iterator[tuple[int, int, Code, Code]]:
        """Yield rows, columns and their codes, in no order."""
        hidden, guesses = self.space
        pairs = range(len(hidden) * len(guesses))
        for pair in random.Random(0).sample(pairs, min(count, len(pairs))):
            row, column = divmod(pair, len(guesses))
            yield row, column, hidden.code(row), guesses.code(column)

    def try_some(self) -> None:
        """Refuse a function that is plainly unfit, without waiting for the whole table."""
        pairs = [(secret, guess) for _, _, secret, guess in self._pairs(_TRIED_FIRST)]
        self._first_answers = [(*pair, self.ask(*pair)) for pair in pairs]
        for asked in reversed(self._first_answers):
            self._ask_again(*asked)

    def table(self) -> AnswerTable:
        """Return every answer. None is kept for later: no key could cover all that they rest on."""
        if (pairs := len(self.space.hidden) * len(self.space.guesses)) >= _WORTH_A_NOTICE:
            print(f"Asking {self.name} for {pairs:,} answers.", file=sys.stderr, flush=True)
        for asked in self._first_answers:  # it may have changed since the rules were made
            self._ask_again(*asked)
        table = self._ask_all()
        for row, column, secret, guess in self._pairs(_ASKED_AGAIN):
            self._ask_again(secret, guess, table.answers[table.keys.item(row, column)])
        return table

    def _ask_all(self) -> AnswerTable:
        hidden, guesses = (list(CodeList.whole(codes)) for codes in self.space)
        keys = np.empty((len(hidden), len(guesses)), np.uint16)
        numbered: dict[Answer, int] = {}
        by_text: dict[str, Answer] = {}
        for row, secret in enumerate(hidden):
            # Most rows hold no new answer and no fault, and need no Python but the function's.
            with contextlib.suppress(Exception, SystemExit):
                keys[row] = [
                    *map(numbered.__getitem__, map(self.function, repeat(secret), guesses))
                ]
                continue
            for column, guess in enumerate(guesses):
                if (answer := self.ask(secret, guess)) not in numbered:
                    if (twin := by_text.setdefault(answer_text(answer), answer)) != answer:
                        more = f", and elsewhere {twin!r}, which reads the same."
                        raise self._refusal(f"gave {answer!r}", secret, guess, more)
                    if len(numbered) == MAX_ANSWERS:
                        raise InputError(
                            f"The feedback rule {self.name} has more different answers than the "
                            f"limit of {MAX_ANSWERS:,}."
                        )
                    numbered[answer] = len(numbered)
                keys[row, column] = numbered[answer]
        return AnswerTable(list(numbered), read_only(keys.astype(_key_type(len(numbered)))))
