"""Many games of one variant, as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import KEY_LIMIT, Code, Indices, Turn
from arena.game.referee import scored
from arena.game.rules import Rules

NOT_PLAYED = -1
Rows = NDArray[np.intp]


class Outcome(IntEnum):
    """How a game ended."""

    SOLVED = 0
    ILLEGAL = 1
    ERROR = 2
    LOAD_ERROR = 3
    TIMEOUT = 4
    MEMORY = 5
    MOVE_LIMIT = 6
    SKIPPED = 7
    PENDING = 8
    UNFINISHED = 9  # an independent bot's game was cut short, perhaps by the network
    MISSING = 10  # the student handed in nothing

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


@dataclass
class Games:
    """A row for each game. A pending game holds its guesses so far, and can be played on."""

    secrets: Indices  # into the rules' secrets
    guesses: Indices  # a column a move, into the rules' legal guesses, padded with NOT_PLAYED
    outcomes: NDArray[np.uint8]
    # Illegal guesses that cost a move each, which only an independent bot may make.
    wasted: Indices = field(default_factory=lambda: np.zeros(0, np.int32))
    # The trial of each game, while those of several are played together.
    trials: Indices = field(default_factory=lambda: np.zeros(0, np.int32))

    def __post_init__(self) -> None:
        if not len(self.trials):
            self.trials = np.zeros(len(self.secrets), np.int32)
        if not len(self.wasted):
            self.wasted = np.zeros(len(self.secrets), np.int32)

    @classmethod
    def unplayed(cls, secrets: Indices, trial: int = 0) -> Self:
        pending = np.full(len(secrets), Outcome.PENDING, np.uint8)
        trials = np.full(len(secrets), trial, np.int32)
        return cls(secrets, np.empty((len(secrets), 0), np.int32), pending, trials=trials)

    @classmethod
    def from_moves(cls, secrets: Indices, moves: Indices, guesses: Indices) -> Self:
        """Solved games, from the number of moves in each and all their guesses end to end."""
        games = cls.unplayed(secrets)
        games.widen(int(moves.max(initial=0)))
        games.guesses[np.arange(games.width) < moves[:, None]] = guesses
        games.outcomes[:] = Outcome.SOLVED
        return games

    @classmethod
    def concatenated(cls, parts: Sequence[Self]) -> Self:
        """Return the games of all parts, one part after another."""
        width = max(part.width for part in parts)
        for part in parts:
            part.widen(width)
        return cls(
            np.concatenate([part.secrets for part in parts]),
            np.concatenate([part.guesses for part in parts]),
            np.concatenate([part.outcomes for part in parts]),
            np.concatenate([part.wasted for part in parts]),
            np.concatenate([part.trials for part in parts]),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the games of all parts, in the order of their trials and then of their secrets."""
        whole = cls.concatenated(parts)
        return whole.take(np.argsort(whole.ids, kind="stable"))

    def __len__(self) -> int:
        return len(self.secrets)

    @property
    def ids(self) -> NDArray[np.int64]:
        """A number for each game, made of its trial and its secret."""
        return self.trials.astype(np.int64) << 32 | self.secrets

    @property
    def width(self) -> int:
        return int(self.guesses.shape[1])

    @property
    def made(self) -> Indices:
        """How many legal guesses each game holds."""
        made: Indices = (self.guesses != NOT_PLAYED).sum(axis=1, dtype=np.int32)
        return made

    @property
    def moves(self) -> Indices:
        return self.made + self.wasted

    def histogram(self) -> list[int]:
        """Return how many games took 1, 2, 3... moves."""
        return list(np.bincount(self.moves)[1:].tolist())

    def rows(self, outcome: Outcome) -> Rows:
        return np.flatnonzero(self.outcomes == outcome)

    def take(self, rows: NDArray[Any]) -> Self:
        columns = (self.secrets, self.guesses, self.outcomes, self.wasted, self.trials)
        return type(self)(*(column[rows] for column in columns))

    def widen(self, width: int) -> None:
        """Make room for `width` moves in every game."""
        if width > self.width:
            padding = ((0, 0), (0, width - self.width))
            self.guesses = np.pad(self.guesses, padding, constant_values=NOT_PLAYED)

    def codes(self, rules: Rules, row: int) -> list[Code]:
        """Return the guesses of one game."""
        code = rules.legal_guesses.table.code
        return [code(guess) for guess in self.guesses[row].tolist() if guess != NOT_PLAYED]

    def history(self, rules: Rules, row: int) -> list[Turn]:
        secret = rules.secrets[self.secrets.item(row)]
        return scored(rules, secret, self.codes(rules, row))

    def keys(self, rules: Rules, rows: Rows, move: int) -> Indices:
        """Return the referee's answer to one move of these games."""
        return rules.keys(self.secrets[rows], self.guesses[rows, move])

    def same_as(self, other: Self) -> bool:
        """Return whether both hold the same guesses for the same secrets."""
        width = max(self.width, other.width)
        self.widen(width)
        other.widen(width)
        return np.array_equal(self.secrets, other.secrets) and np.array_equal(
            self.guesses, other.guesses
        )

    def open_histories(self, rules: Rules) -> Rows:
        """Return a number for each game: the same for a trial's games with the same turns."""
        numbers = np.unique(self.trials, return_inverse=True)[1]
        for move in range(self.width):
            rows = np.flatnonzero(self.guesses[:, move] != NOT_PLAYED)
            numbers *= KEY_LIMIT + 1
            numbers[rows] += self.keys(rules, rows, move) + 1
            numbers = np.unique(numbers, return_inverse=True)[1]
        return numbers

    def positions(self, rules: Rules) -> Iterator[tuple[int, Rows, Rows]]:
        """Yield, for each move, the games that made it and a number for each one's position."""
        rows = np.arange(len(self))
        nodes = np.zeros(len(self), np.intp)
        for move in range(self.width):
            moved = self.guesses[rows, move] != NOT_PLAYED
            rows, nodes = rows[moved], nodes[moved]
            yield move, rows, nodes
            answered = nodes * KEY_LIMIT + self.keys(rules, rows, move)
            nodes = np.unique(answered, return_inverse=True)[1]
