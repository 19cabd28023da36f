"""The database's tables, and opening it."""

from pathlib import Path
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
    create_engine,
    make_url,
    select,
)
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.schema import SchemaItem

from arena.support.errors import InputError

FORMAT = 1
# A server that is silent for this long is taken to be down. PyMySQL would wait without end.
SILENT_SECONDS = 10

_metadata = MetaData()
# MariaDB's plain TEXT holds 64 kB, and a game has no limit on tries.
_LONG_TEXT = Text().with_variant(Text(4_000_000), "mysql", "mariadb")
_WITH_DRIVER = {"mariadb": "mariadb+pymysql", "mysql": "mysql+pymysql"}


def _table(name: str, *columns: SchemaItem) -> Table:
    # A server's default character set may be latin1, which has no Russian.
    return Table(
        f"arena_{name}", _metadata, *columns, mysql_charset="utf8mb4", mariadb_charset="utf8mb4"
    )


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
    Column("contest", _LONG_TEXT),  # JSON; null between games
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
    Column("reply", _LONG_TEXT),
    Column("done", Boolean, nullable=False, default=False),
)
migrations = _table("migrations", _id("new_id", primary_key=True), _id("old_id"))


def database_url(text: str) -> URL:
    """A URL or a file's name. No message quotes it: it may hold a password."""
    advice = "--database takes a file's name, or mariadb://user:password@host/name"
    if "://" not in text and not (":" in text and "@" in text):
        url = URL.create("sqlite", database=str(Path(text).expanduser()) if text else None)
    else:
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise InputError(f"{advice}.") from None
    if url.get_backend_name() != "sqlite" and "@" in f"{url.host}{url.database}":
        raise InputError(f"{advice}, with %40 for an @ in the password.")
    if url.database in (None, "", ":memory:"):
        raise InputError(f"{advice}.")
    url = url.set(drivername=_WITH_DRIVER.get(url.drivername, url.drivername))
    if url.drivername in _WITH_DRIVER.values():
        limits = dict.fromkeys(("read_timeout", "write_timeout"), str(SILENT_SECONDS))
        url = url.set(query={**limits, **url.query})
    return url


def label(url: URL) -> str:
    """A name for the database that is fit for a log."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return f"{url.database} on {url.host or 'localhost'}"


def open_database(url: URL) -> Engine:
    """Connect, and make the tables if they are missing."""
    try:
        engine = create_engine(url, pool_pre_ping=True, hide_parameters=True)
    except (ArgumentError, ImportError, ValueError):
        raise InputError(
            f'Can\'t use "{url.drivername}" with these options. SQLite works, and so does '
            "MariaDB after: pip install pymysql"
        ) from None
    try:
        _prepare(engine)
    except (DBAPIError, InputError, TypeError) as error:  # a TypeError is an unknown URL option
        engine.dispose()
        reason = error.orig if isinstance(error, DBAPIError) else error
        raise InputError(f"Can't open the database {label(url)}: {reason}") from None
    return engine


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
    with engine.begin() as connection:
        if engine.name == "sqlite":
            # One sync a commit, and a backup can read while the bot writes.
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        _metadata.create_all(connection)
