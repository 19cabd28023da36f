"""What a match leaves behind."""

from dataclasses import dataclass, field
from typing import Any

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


@dataclass
class Trial:
    """Some secrets, played under one seed. It has no games if the bot declined the rules."""

    games: Games | None = None
    failure: Failure | None = None  # that of the first secret
    gave_up: bool = False  # nothing more of this match can be played
    is_ordinary: bool = False  # an audit could add nothing
    shared_something: bool = False  # its games could reach one another, through a clock or a file
    seconds: float = 0  # on the clock
    cpu_seconds: float = 0
    log: str = ""


@dataclass
class Played:
    """A finished match. It has no trials if the bot declined the rules."""

    trials: list[Games] = field(default_factory=list)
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


# By strategy and variant.
Matches = dict[tuple[str, str], Played]
