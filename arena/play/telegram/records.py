"""What passes between the Bot API, the conversation and the database."""

from dataclasses import dataclass, field
from typing import NamedTuple

from arena.play.contest import Contest, Result

FIRST_VARIANT = "repeats"


@dataclass(frozen=True)
class IncomingMessage:
    """A message that is meant for the bot."""

    update_id: int
    chat_id: int
    user_id: int
    message_id: int
    thread_id: int | None  # the forum topic
    private: bool
    locale: str  # the language of the sender's app
    sent: int  # Unix time
    text: str  # empty for a sticker, a photo and the like


class Migration(NamedTuple):
    """A group became a supergroup, which has another id."""

    old_id: int
    new_id: int


class Seat(NamedTuple):
    """A person in a chat. The chat goes by the first id that it had."""

    chat_id: int
    user_id: int


@dataclass
class Player:
    """The state of a seat."""

    variant: str = FIRST_VARIANT
    language: str | None = None  # None follows the app
    contest: Contest | None = None
    started: int = 0  # Unix time


class FinishedGame(NamedTuple):
    """A finished game."""

    variant: str
    rival: str | None
    result: Result
    moves: int
    hints: int


@dataclass
class Reply:
    """All that a message brings about. It is stored in one transaction."""

    text: str
    player: Player
    scores: list[FinishedGame] = field(default_factory=list)
