"""Every message between Arena's processes, which docs/architecture.md draws.

What comes up from a worker is plain data that is checked on arrival, since a bot can write whatever
it likes. All else is pickled. A script's worker imports this, so it must not load numpy.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from arena.engine.ways import Exchange, Observed, PlayMode, Seeds

if TYPE_CHECKING:
    from arena.engine.agent import Positions
    from arena.game.games import Games
    from arena.game.rules import Rules
    from arena.runner.bot import Bot
    from arena.runner.code_finder import Alphabet

# From the caller to a supervisor: a Task (see tasks.py), then an Instruction for each CheckIn.


class Instruction(NamedTuple):
    # "spare" sends half of the games that are left to another core; "stop" hands them all back;
    # "leave" ends the supervisor at once, and may come unasked.
    action: Literal["go on", "spare", "stop", "leave"] = "go on"
    spent_seconds: float = 0  # of the match's time, by all other tasks


# From a supervisor to the caller: any number of CheckIn and Spared, then a report or a Fault.


class CheckIn(NamedTuple):
    finished: int  # games, since the last one
    seconds: float
    start_seconds: float  # what another task would spend before it got anywhere
    worth_sharing: bool


class Spared(NamedTuple):
    games: Games


class Fault(NamedTuple):
    traceback: str


# From a supervisor to a worker: an Assignment, and then Positions for a walk, or else Play.
# In a walk, Seeds begin another trial.


class Assignment(NamedTuple):
    bot: Bot
    rules: Rules | None  # none for a script, or to list what a file holds
    alphabet: Alphabet | None  # for a script
    way: PlayMode
    seeds: Seeds
    kernels: bool
    may_fork: bool
    sandboxed: bool
    consulted: bool  # it is a codemaker or a duellist, and no answer is a plain one
    scratch: tuple[str, ...]  # folders to put back as they were, before each game
    environment: dict[str, str]


class GoOn(NamedTuple):
    """The answer to Wasted, if the bot has moves left."""


class Play(NamedTuple):
    """Give the guess after this history: by going on with the game, or by starting another."""

    history: Exchange
    revisited: frozenset[int]  # the moves to which other answers are still to come
    seeds: Seeds | None = None  # of its trial, if they are not those of the Assignment


if TYPE_CHECKING:
    ToWorker = Assignment | Positions | Seeds | Play | GoOn

# From a worker to its supervisor. A Guessed or a Failed answers each position.


class Started(NamedTuple):
    """Arena's own work is over, and the bot's code comes next."""

    cpu: float


class Loaded(NamedTuple):
    supported: bool
    cpu: float


class Listed(NamedTuple):
    listing: dict  # type: ignore[type-arg]


class Picked(NamedTuple):
    """The secrets of a codemaker that does not adapt, each with its weight."""

    weights: dict  # type: ignore[type-arg]


class Guessed(NamedTuple):
    text: str


class Guesses(NamedTuple):
    """The guesses for several positions in a row, from a bot that is Arena's own code."""

    texts: list  # type: ignore[type-arg]


class Failed(NamedTuple):
    outcome: str  # illegal, error, memory or load-error
    message: str
    traceback: str = ""


class Wasted(NamedTuple):
    """An independent bot has made an illegal guess, and goes on."""

    text: str


class Replayed(NamedTuple):
    """A slow move of the history is done, so the next has a clock of its own."""


class Differs(NamedTuple):
    """On the way to the ordered position, the bot did not repeat this move."""

    move: int
    instead: str


class Died(NamedTuple):
    """A forked process has ended with this status."""

    code: int


class Saw(NamedTuple):
    """The fields of `Observed` that are new."""

    observed: dict  # type: ignore[type-arg]


class Objection(NamedTuple):
    """The bot does something that this way of playing can't be trusted with."""

    what: str


class NeedsKernels(NamedTuple):
    """The bot has called the toolkit, and must start again with the kernels loaded."""


FromWorker = (
    Started | Loaded | Listed | Guessed | Failed | Wasted | Replayed | Differs | Died | Saw
) | (Guesses | Picked | Objection | NeedsKernels)

_FROM_WORKER: dict[str, Any] = {kind.__name__: kind for kind in FromWorker.__args__}
# A guess goes as bare text after this mark, since a worker sends them by the thousand.
PLAIN_GUESS = b"="


def encode(message: FromWorker) -> bytes:
    if type(message) is Guessed and message.text.isalnum():
        return PLAIN_GUESS + message.text.encode()
    return json.dumps([type(message).__name__, *message]).encode()


def decode(data: bytes) -> FromWorker:
    """Raises ValueError for anything that is not a message."""
    if data.startswith(PLAIN_GUESS):
        return Guessed(data[1:].decode())
    try:
        name, *values = json.loads(data)
        message: FromWorker = _FROM_WORKER[name](*values)
    except (TypeError, KeyError, RecursionError):
        raise ValueError(data) from None
    wanted = [each.__forward_arg__ for each in type(message).__annotations__.values()]
    if [type(value).__name__ for value in message] != wanted:
        raise ValueError(data)
    return message


def observed_from(data: dict[str, Any]) -> Observed:
    """Raises TypeError unless the data has the right shape."""
    observed = Observed(**data)
    sets = (observed.written, observed.variables, observed.packages, observed.built)
    for mapping, kind in ((observed.read, str), *((each, bool) for each in sets)):
        if not isinstance(mapping, dict) or not all(type(v) is kind for v in mapping.values()):
            raise TypeError(mapping)
    if not all(type(value) in (bool, dict) for value in data.values()):
        raise TypeError(data)
    return observed
