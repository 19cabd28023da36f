"""Every message between Arena's processes. docs/architecture.md draws them.

What goes down towards a bot is pickled. What comes up is plain data that is checked on arrival,
since a bot can write whatever it likes. A script's worker imports this, so it must not load numpy.
"""

from __future__ import annotations

import json
import math
import os
import pickle
import struct
from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from arena.engine.ways import Audit, Exchange, Method, Observed, PlayMode, Seeds

if TYPE_CHECKING:
    from arena.engine.agent import Positions
    from arena.engine.played import Failure
    from arena.engine.settings import Limits
    from arena.game.games import Games
    from arena.game.rules import Rules
    from arena.runner.bot import Bot
    from arena.runner.dialogue import Alphabet

MAX_KILLS = 5

# From the caller to a supervisor: a Task, then its Games, then an Instruction for each CheckIn.


@dataclass(frozen=True)
class Task:
    """Play on the pending games, or audit finished ones. With no rules, list what a file holds."""

    bot: Bot
    limits: Limits
    sandbox: bool
    rules: Rules | None = None
    games: Games | None = None
    way: PlayMode = PlayMode(Method.WALK)  # noqa: RUF009 (it is a tuple)
    seeds: Seeds = Seeds(0, 0)  # noqa: RUF009
    kernels: bool = False  # in a worker that has the toolkit's kernels loaded
    spent_seconds: float = 0  # of the match's time
    kills_left: int = MAX_KILLS
    audit: Audit | None = None
    questions: tuple[Exchange, ...] = ()  # in place of games: for a codemaker, or in a duel
    trying_dialect: bool = False  # give up soon on a program that doesn't understand


class Instruction(NamedTuple):
    # "spare" sends half of the games that are left to another core; "stop" hands them all back.
    action: Literal["go on", "spare", "stop"] = "go on"
    spent_seconds: float = 0  # of the match's time, by all other tasks


# From a supervisor to the caller: any number of CheckIn and Spared, then a TaskReport or a Fault.


class CheckIn(NamedTuple):
    finished: int  # games, since the last one
    seconds: float
    start_seconds: float  # what another task would spend before it got anywhere
    worth_sharing: bool


class Spared(NamedTuple):
    games: Games


class Fault(NamedTuple):
    traceback: str


@dataclass
class TaskReport:
    games: Games | None = None
    failure: Failure | None = None  # that of the first secret
    provided: dict[str, Any] | None = None  # by the bot's file, where the task had no rules
    replies: list[Any] = field(default_factory=list)  # to its questions: text, or a Forfeit
    unsupported: bool = False
    needs_kernels: bool = False  # send the task again, to a worker that has them
    objection: str = ""  # why this way of playing won't do
    audited: int = 0  # games
    difference: str = ""  # what the audit found
    observed: Observed = field(default_factory=Observed)
    kills: int = 0
    gave_up: bool = False  # nothing more of this match can be played
    seconds: float = 0
    load_cpu: float = 0
    play_cpu: float = 0
    log: str = ""
    # Of a program's last game: what it printed before each line that it was sent, and at the end.
    printed: list[str] = field(default_factory=list)
    waits: bool = False  # and whether it was left waiting for input


ToCaller = CheckIn | Spared | Fault | TaskReport

# From a supervisor to a worker: an Assignment, and then Positions for a walk, or else Play.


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
    kernel_copy: str | None  # in a sandbox: where the compiled kernels can be read


class GoOn(NamedTuple):
    """The answer to Wasted, if the bot has moves left."""


class Play(NamedTuple):
    """Give the guess after this history: by going on with the game, or by starting another."""

    history: Exchange
    revisited: frozenset[int]  # the moves to which other answers are still to come


if TYPE_CHECKING:
    ToWorker = Assignment | Positions | Play | GoOn

# From a worker to its supervisor, a line each. A Guessed or a Failed answers each position.


class Started(NamedTuple):
    """Arena's own work is over, and the bot's code comes next."""

    cpu: float


class Loaded(NamedTuple):
    supported: bool
    cpu: float


class Listed(NamedTuple):
    listing: dict  # type: ignore[type-arg]


class Guessed(NamedTuple):
    text: str


class Failed(NamedTuple):
    outcome: str  # illegal, error, memory or load-error
    message: str
    traceback: str = ""


class Wasted(NamedTuple):
    """An independent bot has made an illegal guess, and goes on."""


class Replayed(NamedTuple):
    """A slow move of the history is done, so the next has a clock of its own."""


class Differs(NamedTuple):
    move: int
    instead: str


class Died(NamedTuple):
    """A forked process has ended with this status."""

    code: int


class Saw(NamedTuple):
    observed: dict  # type: ignore[type-arg]


class Objection(NamedTuple):
    what: str


class NeedsKernels(NamedTuple):
    pass


FromWorker = (
    Started | Loaded | Listed | Guessed | Failed | Wasted | Replayed | Differs | Died | Saw
) | (Objection | NeedsKernels)

_FROM_WORKER: dict[str, Any] = {kind.__name__: kind for kind in FromWorker.__args__}
_LENGTH = struct.Struct("<Q")
PLAIN_GUESS = b"="


def to_line(message: FromWorker) -> bytes:
    if type(message) is Guessed and message.text.isalnum():
        return guess_line(message.text)
    return json.dumps([type(message).__name__, *message]).encode() + b"\n"


def guess_line(text: str) -> bytes:
    """As `to_line`, for the message that a worker sends by the thousand."""
    return PLAIN_GUESS + text.encode() + b"\n" if text.isalnum() else to_line(Guessed(text))


def from_line(line: bytes) -> FromWorker:
    """Raises ValueError for anything that is not a message."""
    if line.startswith(PLAIN_GUESS):
        return Guessed(line[1:].decode("utf-8", "replace"))
    try:
        name, *values = json.loads(line)
        message: FromWorker = _FROM_WORKER[name](*values)
    except (TypeError, KeyError, RecursionError):
        raise ValueError(line) from None
    wanted = [each.__forward_arg__ for each in type(message).__annotations__.values()]
    if [type(value).__name__ for value in message] != wanted:
        raise ValueError(line)
    return message


def observed_from(data: dict[str, Any]) -> Observed:
    """Raises TypeError unless the data has the right shape."""
    observed = Observed(**data)
    for mapping, kind in ((observed.read, str), (observed.written, bool)):
        if not isinstance(mapping, dict) or not all(type(v) is kind for v in mapping.values()):
            raise TypeError(mapping)
    if not all(type(value) in (bool, dict) for value in data.values()):
        raise TypeError(data)
    return observed


def encode(message: ToCaller) -> bytes:
    """A line of JSON, and then any games as bare arrays."""
    plain = (
        {each.name: getattr(message, each.name) for each in fields(message)}
        if isinstance(message, TaskReport)
        else message._asdict()
    )
    games = plain.pop("games", None)
    arrays = [] if games is None else list(vars(games).values())
    layout = [(array.dtype.str, array.shape) for array in arrays]
    head = json.dumps([type(message).__name__, plain, layout], default=asdict).encode()
    return b"".join([head, b"\n", *(array.tobytes() for array in arrays)])


def decode(data: bytes) -> ToCaller:
    """Not by np.load: that parses Python, which some versions of 3.11 can't do on two threads."""
    import numpy as np

    from arena.engine.played import Failure
    from arena.game.games import Games

    offset = data.index(b"\n") + 1
    name, plain, layout = json.loads(data[:offset])
    arrays = []
    for kind, shape in layout:
        arrays.append(np.frombuffer(data, kind, math.prod(shape), offset).reshape(shape).copy())
        offset += arrays[-1].nbytes
    if arrays:
        plain["games"] = Games(*arrays)
    if name == TaskReport.__name__:
        plain["failure"] = plain["failure"] and Failure(**plain["failure"])
        plain["observed"] = observed_from(plain["observed"])
    message: ToCaller = {kind.__name__: kind for kind in ToCaller.__args__}[name](**plain)
    return message


def write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])


def send(descriptor: int, data: bytes) -> None:
    write_all(descriptor, _LENGTH.pack(len(data)) + data)


def receive(descriptor: int) -> bytes:
    """One message, or EOFError. It is unbuffered, so that forked processes can take turns."""
    (length,) = _LENGTH.unpack(_read(descriptor, _LENGTH.size))
    return _read(descriptor, length)


def send_down(descriptor: int, message: object) -> None:
    send(descriptor, pickle.dumps(message, protocol=5))


def receive_down(descriptor: int) -> Any:
    return pickle.loads(receive(descriptor))


def _read(descriptor: int, length: int) -> bytes:
    pieces = []
    while length:
        if not (piece := os.read(descriptor, min(length, 1 << 20))):
            raise EOFError
        pieces.append(piece)
        length -= len(piece)
    return b"".join(pieces)
