"""A feedback rule that a function defines.

The function is asked once about every pair of codes, and from then on its table is the rule. Only
the table goes to other processes and into a run folder, so that they never run the function.
"""

import inspect
from functools import cached_property
from typing import Any, Self

import numpy as np

from arena.game import tabulation
from arena.game.codes import NOT_FOUND
from arena.game.feedback import NO_KEY, Answer, Code, FeedbackFunction, Indices
from arena.game.feedback_rule import FeedbackRule, Space
from arena.game.tabulation import AnswerTable, Questioner
from arena.support.errors import InputError

# Up to this many pairs of codes take only milliseconds, so all are tried when the rules are made.
_TRIED_AT_ONCE = 5_000


class TableRule(FeedbackRule):
    # Both are set by `over`, the second only where the source is a function.
    _space: Space
    _questioner: Questioner

    def __init__(
        self, name: str, source: FeedbackFunction | dict[str, Any], kind: str = "custom"
    ) -> None:
        """`source` is the function, or what `to_json` made of it."""
        self.name = name
        self.kind = kind
        self.summary = f"answers by {name}"
        self.source = source

    @classmethod
    def from_json(cls, name: object, stored: object) -> Self:
        if not isinstance(name, str) or not isinstance(stored, dict):
            raise InputError(tabulation.DAMAGED)
        return cls(name, stored, "positions" if stored.get("kind") == "positions" else "custom")

    def over(self, space: Space) -> Self:
        """Return the rule for these codes. A function that is plainly unfit is refused here."""
        bound = type(self)(self.name, self.source, self.kind)
        bound._space = space
        if callable(self.source):
            bound._questioner = Questioner(self.name, self.source, space)
            if len(space.hidden) * len(space.guesses) <= _TRIED_AT_ONCE:
                bound.table  # noqa: B018 (making it is the check)
            else:
                bound._questioner.try_some()
        elif self.source.get("codes") != tabulation.digest_of(space):
            raise InputError(
                f"The rule {self.name} is known here only by its answers to other codes."
            )
        return bound

    @cached_property
    def table(self) -> AnswerTable:
        if callable(self.source):
            return self._questioner.table()
        return AnswerTable.unpacked(self.source, self._space)

    @cached_property
    def _packed(self) -> dict[str, Any]:
        if not callable(self.source):
            return self.source
        return self.table.packed(self._space) | {"kind": self.kind}

    def to_json(self) -> dict[str, Any]:
        return self._packed

    @cached_property
    def digest(self) -> str:
        """This is equal for two rules only if all their answers are."""
        return self.table.digest(self._space)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableRule) and (self is other or self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.kind)

    @property
    def gives_pairs(self) -> bool:
        answers = self.table.answers
        return all(isinstance(each, tuple) and [*map(type, each)] == [int, int] for each in answers)

    @property
    def explanation(self) -> str:
        """The first paragraph of the function's docstring."""
        text = inspect.getdoc(self.source) if inspect.isroutine(self.source) else None
        return " ".join((text or "").partition("\n\n")[0].split())

    def covers(self, secret: Code) -> bool:
        return self._space.hidden.index(secret) != NOT_FOUND

    def score(self, secret: Code, guess: Code) -> Answer:
        row, column = self._space.hidden.index(secret), self._space.guesses.index(guess)
        listed = NOT_FOUND not in (row, column)
        if callable(self.source) and not (listed and "table" in vars(self)):
            return self._questioner.ask(secret, guess)
        if not listed:
            raise ValueError(
                f"The rule {self.name} scores a secret and then a legal guess, "
                f"and {secret!r} and {guess!r} are not those."
            )
        return self.table.answers[self.table.keys.item(row, column)]

    def keys(self, space: Space, hidden: Indices, guesses: Indices | int) -> Indices:
        return np.asarray(self.table.keys[hidden, guesses], np.int32)

    @cached_property
    def _keys_by_answer(self) -> dict[object, int]:
        return {answer: key for key, answer in enumerate(self.table.answers)}

    def key_of(self, answer: object) -> int:
        try:
            return self._keys_by_answer.get(
                tuple(answer) if type(answer) is list else answer, NO_KEY
            )
        except TypeError:
            return NO_KEY

    def answer_of(self, key: int) -> Answer:
        return self.table.answers[key]
