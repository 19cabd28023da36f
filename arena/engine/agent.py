"""The one interface between the game loop and a bot: positions in, guesses or forfeits out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from arena.engine.ways import Seeds
from arena.game.feedback import Indices, Turn
from arena.game.games import Outcome, Rows
from arena.game.rules import Rules


class IllegalGuess(ValueError):
    """A guess that the rules forbid. The message says which rule."""


class Forfeit(NamedTuple):
    """Why the games through a position end unsolved."""

    outcome: Outcome
    message: str
    traceback: str = ""
    killed: bool = False  # the bot's process is gone
    final: bool = False  # the match can't go on


class Diverged(Exception):
    """Started afresh and given the same answers, a bot did not repeat one of its moves."""

    def __init__(self, history: Sequence[tuple[str, object]], move: int, instead: str) -> None:
        super().__init__(
            f"after the same answers, its move {move + 1} was once {history[move][0]} "
            f"and once {instead}"
        )


class ShortcutFails(Exception):
    """This way of playing can't be trusted for this bot. The message says what the bot does."""


@dataclass(slots=True)
class Positions:
    """Histories of one length, a row each, with their candidates end to end.

    guesses   keys    ends   candidates
    [7 12]   [1 64]    2     [40 41 | 3 9 17]     two positions after two moves, with two
    [7 30]   [2 33]    5                          candidates and with three
    """

    guesses: Indices  # into the legal guesses
    keys: Indices  # of the answers
    candidates: Indices  # into the secrets
    ends: Rows

    @classmethod
    def openings(cls, candidates: Indices, ends: Rows) -> Self:
        none = np.empty((len(ends), 0), np.int32)
        return cls(none, none, candidates, ends)

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def depth(self) -> int:
        return int(self.guesses.shape[1])

    @property
    def sizes(self) -> Rows:
        return self.ends - self.starts

    @property
    def starts(self) -> Rows:
        starts = np.zeros(len(self.ends), np.intp)
        starts[1:] = self.ends[:-1]
        return starts

    def candidates_of(self, at: int) -> Indices:
        return self.candidates[self.ends[at - 1] if at else 0 : self.ends[at]]

    def history(self, rules: Rules, at: int) -> tuple[Turn, ...]:
        guesses = map(rules.legal_guesses.table.code, self.guesses[at].tolist())
        return tuple(map(Turn, guesses, map(rules.rule.answer_of, self.keys[at].tolist())))

    def cut(self, count: int) -> tuple["Positions", "Positions"]:
        """Return the first `count` positions, and the rest."""
        end = self.ends[count - 1]
        guesses, keys, candidates = self.guesses, self.keys, self.candidates
        return (
            Positions(guesses[:count], keys[:count], candidates[:end], self.ends[:count]),
            Positions(guesses[count:], keys[count:], candidates[end:], self.ends[count:] - end),
        )

    def take(self, places: Indices) -> "Positions":
        """Return the positions at these places, in that order."""
        last = self.ends[places]
        sizes = last - np.where(places, self.ends[places - 1], 0)
        ends = sizes.cumsum()
        candidates = self.candidates[np.arange(ends[-1]) + (last - ends).repeat(sizes)]
        return Positions(self.guesses[places], self.keys[places], candidates, ends)

    def where(self, wanted: np.ndarray) -> "Positions":
        sizes = self.sizes
        candidates = self.candidates[wanted.repeat(sizes)]
        return Positions(
            self.guesses[wanted], self.keys[wanted], candidates, sizes[wanted].cumsum()
        )


GuessOrForfeit = str | Forfeit


class Agent(Protocol):
    """A bot as the game loop sees it: a function here, a worker process, or a program."""

    @property
    def batch_size(self) -> int:
        """How many positions to ask at once. With 1, a game goes on for as long as it can."""

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        """Reply to each position, or to the first few if the last of those killed the bot.

        `revisited` are the moves of this history to which other answers are still to come.
        Raises Diverged or ShortcutFails.
        """

    def won(self) -> None:
        """Take note that the last guess has ended its game."""

    def reseed(self, seeds: Seeds) -> None:
        """Begin another trial: from here on the bot plays as if just loaded under these seeds."""


def branch_points(shared: Sequence[int]) -> list[frozenset[int]]:
    """Return `revisited` for each of some histories that are asked one after another.

    `shared` says how many turns each history has in common with the next.
    """
    found = [frozenset[int]()]
    for turns in reversed(shared):
        found.append(frozenset([turns, *(move for move in found[-1] if move < turns)]))
    return found[::-1]
