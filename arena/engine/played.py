"""What a match leaves behind."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.engine.ways import Observed
from arena.game.games import Games


@dataclass
class Failure:
    """One unsolved game, and why."""

    outcome: str
    message: str
    secret: str | None = None
    guesses: list[str] = field(default_factory=list)
    traceback: str = ""
    trial: int = 0


class Batch(NamedTuple):
    """Positions after `depth` moves, each named by a secret whose game passes through it."""

    depth: int
    secrets: list[int]


# The illegal guesses that cost an independent bot a move each. For each secret: the number of each
# such move, counted from 1, and what the bot gave.
IllegalGuesses = dict[str, list[tuple[int, str]]]


@dataclass
class Trial:
    """Some games, as they were played. There are none if the bot declined the rules."""

    games: Games | None = None
    failure: Failure | None = None  # that of the first secret
    gave_up: bool = False  # nothing more of this match can be played
    # For each process that played, what the audit asks a new one: see `Walk.reversed_order`.
    reversed_orders: list[list[Batch]] = field(default_factory=list)
    illegal: IllegalGuesses = field(default_factory=dict)
    seconds: float = 0  # on the clock, summed over the cores
    cpu_seconds: float = 0
    log: str = ""


@dataclass
class Played:
    """A finished match. It has no trials if the bot declined the rules."""

    trials: list[Games] = field(default_factory=list)  # the games that count
    # If each trial has only some of the secrets: the games for all of them, under trial 0's seed.
    tree: Games | None = None
    illegal: IllegalGuesses = field(default_factory=dict)
    random: bool = False
    certified: bool = True
    cpu_seconds: float = 0
    failure: Failure | None = None
    log: str = ""
    independent: bool = False  # every game was played on its own, so each is an observation
    method: int = 0  # the `Method` that its score comes from
    repeatable: bool = True  # the same seed gives the same games again
    dialect: dict[str, Any] | None = None  # one that was found by trial, as the keys of [bots]
    observed: Observed = field(default_factory=Observed)  # not stored, so empty if it is reused
    notes: list[str] = field(default_factory=list)  # sentences for whoever reads its row

    @property
    def first_tree(self) -> Games:
        """A game for every secret, under the first trial's seed."""
        return self.trials[0] if self.tree is None else self.tree


# By strategy and variant.
Matches = dict[tuple[str, str], Played]
