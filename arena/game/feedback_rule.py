"""What every feedback rule can do."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from arena.game.codes import CodeTable
from arena.game.feedback import Answer, Code, Indices


class Space(NamedTuple):
    """The codes that a rule scores. Under `consistent_only` every legal guess is `hidden`."""

    hidden: CodeTable
    guesses: CodeTable


class FeedbackRule(ABC):
    """How a guess is answered. No answer means the win: only guessing the secret does."""

    name: str
    kind: str  # the name of a built-in rule, or else "custom"
    summary: str  # for a line that describes the rules
    # Whether renaming the places and the symbols leaves every split of the secrets as it was.
    ignores_names = False

    @property
    def gives_pairs(self) -> bool:
        """Whether every answer is two numbers, which a program may read as bulls and cows."""
        return False

    @property
    def explanation(self) -> str:
        """For a player, what the author of a custom rule says of it."""
        return ""

    @abstractmethod
    def score(self, secret: Code, guess: Code) -> Answer:
        """The answer to one guess."""

    @abstractmethod
    def keys(self, space: Space, hidden: Indices, guesses: Indices | int) -> Indices:
        """The key of each hidden code's answer to the guess in its row, or to a single guess."""

    @abstractmethod
    def key_of(self, answer: object) -> int:
        """NO_KEY for anything that is not an answer of this rule."""

    @abstractmethod
    def answer_of(self, key: int) -> Answer:
        """The answer that a key stands for."""
