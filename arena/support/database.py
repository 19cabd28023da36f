"""Naming and opening a SQL database, for the Telegram bot and the contest server.

It needs SQLAlchemy, which their extras install.
"""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import URL, Engine, MetaData, Table, Text, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.schema import SchemaItem

from arena.support.errors import InputError

# A server that is silent for this long is taken to be down. PyMySQL would wait without end.
SILENT_SECONDS = 10
# MariaDB's plain TEXT holds only 64 kB.
LONG_TEXT = Text().with_variant(Text(4_000_000), "mysql", "mariadb")
_WITH_DRIVER = {"mariadb": "mariadb+pymysql", "mysql": "mysql+pymysql"}


def unicode_table(name: str, metadata: MetaData, *columns: SchemaItem) -> Table:
    """Return a table that holds any text, even where the server's default is latin1."""
    return Table(name, metadata, *columns, mysql_charset="utf8mb4", mariadb_charset="utf8mb4")


def database_url(text: str) -> URL:
    """Read a URL or a file's name. No message quotes it: it may hold a password."""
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
    """Return a name for the database that is fit for a log."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return f"{url.database} on {url.host or 'localhost'}"


def connect(url: URL, prepare: Callable[[Engine], None]) -> Engine:
    """Open a database. `prepare` checks its format and makes the tables that are missing."""
    try:
        engine = create_engine(url, pool_pre_ping=True, hide_parameters=True)
    except (ArgumentError, ImportError, ValueError):
        raise InputError(
            f'Can\'t use "{url.drivername}" with these options. SQLite works, and so does '
            "MariaDB after: pip install pymysql"
        ) from None
    try:
        prepare(engine)
        if engine.name == "sqlite":
            with engine.connect() as connection:
                # One sync a commit, and a backup can read while others write.
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    except (DBAPIError, InputError, TypeError) as error:  # a TypeError is an unknown URL option
        engine.dispose()
        reason = error.orig if isinstance(error, DBAPIError) else error
        raise InputError(f"Can't open the database {label(url)}: {reason}") from None
    return engine
