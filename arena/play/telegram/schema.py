"""The database's tables, and opening it."""

from typing import Any

from sqlalchemy import (
    URL,
    BigInteger,
    Boolean,
    Column,
    Engine,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    select,
)
from sqlalchemy.schema import SchemaItem

from arena.support.database import LONG_TEXT, connect, unicode_table
from arena.support.errors import InputError

FORMAT = 1

_metadata = MetaData()


def _table(name: str, *columns: SchemaItem) -> Table:
    return unicode_table(f"arena_{name}", _metadata, *columns)


def _id(name: str, **options: Any) -> Column[int]:
    """Telegram's ids take up to 52 bits."""
    return Column(name, BigInteger, autoincrement=False, nullable=False, **options)


formats = _table("format", _id("version", primary_key=True))
players = _table(
    "players",
    _id("chat_id", primary_key=True),
    _id("user_id", primary_key=True),
    Column("variant", String(64), nullable=False),
    Column("language", String(8)),
    Column("contest", LONG_TEXT),  # JSON; null between games
    Column("started", BigInteger, nullable=False),
)
scores = _table(
    "scores",
    Column("id", Integer, primary_key=True),
    _id("user_id", index=True),
    Column("variant", String(64), nullable=False),
    Column("rival", String(64)),
    Column("result", String(8), nullable=False),
    Column("moves", Integer, nullable=False),
    Column("hints", Integer, nullable=False),
)
# A message is received, then has a reply, and is done once that is sent.
messages = _table(
    "letters",
    _id("update_id", primary_key=True),
    _id("chat_id"),
    _id("user_id"),
    _id("message_id"),
    Column("thread_id", BigInteger),
    Column("private", Boolean, nullable=False),
    Column("locale", String(8), nullable=False),
    Column("sent", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("received", BigInteger, nullable=False, index=True),
    Column("reply", LONG_TEXT),
    Column("done", Boolean, nullable=False, default=False),
)
migrations = _table("migrations", _id("new_id", primary_key=True), _id("old_id"))


def open_database(url: URL) -> Engine:
    """Connect, and make the tables if they are missing."""
    return connect(url, _prepare)


def _prepare(engine: Engine) -> None:
    with engine.begin() as connection:
        formats.create(connection, checkfirst=True)
        version = connection.scalar(select(formats.c.version))
        if version is None:
            connection.execute(formats.insert().values(version=FORMAT))
        elif version > FORMAT:
            raise InputError(
                f"it has format {version}, and this Arena reads format {FORMAT}. Upgrade Arena."
            )
    _metadata.create_all(engine)
