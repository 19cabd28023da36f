"""Games, scores and messages in the database.

Each method is one transaction, and may be repeated: after a kill or a lost connection nobody
knows whether it took effect.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, select

from arena.game.variants import bundled
from arena.play.contest import BotGame, Contest, Result
from arena.play.telegram.records import (
    FinishedGame,
    IncomingMessage,
    Migration,
    Player,
    Reply,
    Seat,
)
from arena.play.telegram.schema import messages, migrations, players, scores

# Telegram keeps an update for a day, and after a silent week it may use the id again.
REMEMBERED_SECONDS = 3 * 24 * 3600


class Pending(NamedTuple):
    player: Player
    reply: str | None  # if it has been worked out, and has only to be sent


class Store:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def receive(
        self, news: Sequence[IncomingMessage | Migration], now: int
    ) -> list[tuple[Seat, IncomingMessage]]:
        """Keep what is new. The messages come back with their seats, whether new or not."""
        seated = []
        with self._engine.begin() as db:
            old = messages.c.received < now - REMEMBERED_SECONDS
            db.execute(messages.delete().where(old, messages.c.done))
            for item in news:
                if isinstance(item, Migration):
                    db.execute(migrations.delete().where(migrations.c.new_id == item.new_id))
                    db.execute(migrations.insert(), item._asdict())
                    continue
                if db.scalar(select(messages.c.done).where(_is(item))) is None:
                    db.execute(messages.insert(), asdict(item) | {"received": now})
                seated.append((_seat(db, item), item))
        return seated

    def unfinished(self) -> list[tuple[Seat, IncomingMessage]]:
        """Return the messages that an earlier process left, in order."""
        query = select(*(messages.c[each.name] for each in fields(IncomingMessage))).where(
            ~messages.c.done
        )
        with self._engine.begin() as db:
            rows = db.execute(query.order_by(messages.c.received, messages.c.update_id)).all()
            return [
                (_seat(db, message), message) for message in (IncomingMessage(*row) for row in rows)
            ]

    def pending(self, seat: Seat, message: IncomingMessage) -> Pending | None:
        """Where a message stands; None if it is done."""
        with self._engine.begin() as db:
            row = db.execute(select(messages.c.reply).where(_is(message), ~messages.c.done)).first()
            return None if row is None else Pending(_player(db, seat), row.reply)

    def player(self, seat: Seat) -> Player:
        with self._engine.begin() as db:
            return _player(db, seat)

    def answer(self, seat: Seat, message: IncomingMessage, reply: Reply) -> None:
        """Make the move and note its reply together, unless the message has had its effect."""
        player = reply.player
        state = {
            "variant": player.variant,
            "language": player.language,
            "contest": _encoded(player.contest) if player.contest else None,
            "started": player.started,
        }
        unanswered = messages.update().where(_is(message), messages.c.reply.is_(None))
        with self._engine.begin() as db:
            if not db.execute(unanswered, {"reply": reply.text}).rowcount:
                return
            if not db.execute(players.update().where(_sits_at(seat)), state).rowcount:
                db.execute(players.insert(), state | seat._asdict())
            for score in reply.scores:
                row = score._asdict() | {"result": score.result.value, "user_id": seat.user_id}
                db.execute(scores.insert(), row)

    def finish(self, message: IncomingMessage) -> None:
        """Forget what was said, and remember only that it was."""
        with self._engine.begin() as db:
            db.execute(
                messages.update().where(_is(message)), {"done": True, "text": "", "reply": ""}
            )

    def scores(self, user_id: int, variant: str) -> list[FinishedGame]:
        """Return a person's finished games in all chats."""
        query = select(scores).where(scores.c.user_id == user_id, scores.c.variant == variant)
        with self._engine.begin() as db:
            rows = db.execute(query.order_by(scores.c.id))
            return [
                FinishedGame(variant, r.rival, Result(r.result), r.moves, r.hints) for r in rows
            ]


def _is(message: IncomingMessage) -> ColumnElement[bool]:
    return messages.c.update_id == message.update_id


def _sits_at(seat: Seat) -> ColumnElement[bool]:
    return (players.c.chat_id == seat.chat_id) & (players.c.user_id == seat.user_id)


def _seat(db: Connection, message: IncomingMessage) -> Seat:
    formerly = select(migrations.c.old_id).where(migrations.c.new_id == message.chat_id)
    old_id = None if message.private else db.scalar(formerly)
    return Seat(old_id or message.chat_id, message.user_id)


def _player(db: Connection, seat: Seat) -> Player:
    row = db.execute(select(players).where(_sits_at(seat))).first()
    if row is None:
        return Player()
    contest = _decoded(row.variant, row.contest) if row.contest else None
    return Player(row.variant, row.language, contest, row.started)


def _encoded(contest: Contest) -> str:
    rival = asdict(contest.rival) if contest.rival else None
    data = {"secret": contest.secret, "guesses": contest.guesses, "hints": contest.hints}
    return json.dumps(data | {"rival": rival}, ensure_ascii=False)


def _decoded(variant: str, text: str) -> Contest:
    data = json.loads(text)
    rival = data.pop("rival")
    return Contest(bundled(variant), rival=BotGame(**rival) if rival else None, **data)
