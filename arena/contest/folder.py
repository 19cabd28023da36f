"""The data folder, and its database.

contest.json   the format, the contest's id and address, and where its database is
contest.db     the database, unless it is elsewhere
uploads/       each file as it was handed in
runs/          a folder for each time that a submission was judged
final/         the final's run folder
"""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel
from sqlalchemy import URL, Connection, Engine, Row, func, select

from arena.contest.schema import entrants, metadata, state
from arena.store.records import as_json, read_json
from arena.support import files
from arena.support.database import connect, database_url
from arena.support.defaults import CONTEST_PORT
from arena.support.errors import InputError

FORMAT = 1
_RECORD, _DATABASE = "contest.json", "contest.db"
_BUSY_SECONDS = "60"  # for which a writer to SQLite waits for its turn

AnyRow = Row[Any]


class FolderRecord(BaseModel):
    """What `contest.json` holds."""

    format: int = FORMAT
    id: str = ""
    database: str | None = None  # its URL, unless it is the folder's own
    address: str = f"http://127.0.0.1:{CONTEST_PORT}"  # with which links start


class DataFolder(contextlib.AbstractContextManager["DataFolder"]):
    """A contest's data, made if it is new. The folder remembers a `database` that it was given."""

    def __init__(self, path: Path, database: str | None = None) -> None:
        self.path = files.absolute(path)
        self.uploads, self.runs, self.final = (self.path / n for n in ("uploads", "runs", "final"))
        _make(path)
        with FileLock(path / ".opening.lock"):
            self.record = stored = FolderRecord()
            if (path / _RECORD).exists():
                stored = read_json(path / _RECORD, FolderRecord, FORMAT, "Restore it.")
            given = _absolute(database_url(database)) if database else stored.database
            self.record = stored.model_copy(update={"database": given})
            self._url = database_url(given or str(self.path / _DATABASE))
            if self._url.get_backend_name() == "sqlite":
                self._url = self._url.update_query_dict({"timeout": _BUSY_SECONDS})
            self._engine = connect(self._url, self._prepare)
            if self.record != stored:
                self.save()
        self.uploads.mkdir(exist_ok=True)
        self.runs.mkdir(exist_ok=True)

    def __exit__(self, *error: object) -> None:
        self._engine.dispose()

    def _prepare(self, engine: Engine) -> None:
        """Make the tables, and refuse a database that does not go with the folder's uploads."""
        metadata.create_all(engine)
        with engine.begin() as db:
            found = db.scalar(select(state.c.id))
            is_used = db.scalar(select(func.count()).select_from(entrants))
            if (self.record.id or is_used) and found != self.record.id:
                holds = "another contest" if found else "no contest"
                raise InputError(
                    f"it holds {holds}, so it does not go with {self.path}. Restore the two "
                    "together, or start with a new folder and an empty database."
                )
            self.record.id = found or secrets.token_hex(16)
            if not found:
                drawn = {name: secrets.token_hex(16) for name in ("sample_secret", "final_secret")}
                db.execute(state.insert().values(id=self.record.id, **drawn))

    def save(self) -> None:
        files.write_atomically({self.path / _RECORD: as_json(self.record)})

    def reading(self) -> Connection:
        return self._engine.connect()

    @contextlib.contextmanager
    def writing(self) -> Iterator[Connection]:
        """Yield a transaction during which nobody else writes, so what it reads stays true."""
        with self._engine.begin() as db:
            db.execute(state.update().values(changes=state.c.changes + 1))
            yield db

    def state(self) -> AnyRow:
        with self.reading() as db:
            return db.execute(select(state)).one()

    def set_state(self, **values: object) -> None:
        with self.writing() as db:
            db.execute(state.update().values(**values))

    def attempt(self, submission: AnyRow) -> Path:
        """Return the folder of the last attempt to judge a submission."""
        return self.runs / f"{submission.id}-{submission.lease}"


def _make(path: Path) -> None:
    if (path / _RECORD).exists():
        return
    if files.is_file(path) or any(_DATABASE not in each.name for each in path.glob("[!.]*")):
        raise InputError(f"{path} holds other files. Give --data a contest's folder, or a new one.")
    path.mkdir(parents=True, exist_ok=True)
    path.chmod(0o700)  # it holds the entrants' code, the secrets, and perhaps a password


def _absolute(url: URL) -> str:
    if url.get_backend_name() == "sqlite":
        url = url.set(database=str(files.absolute(Path(url.database or ""))))
    return url.render_as_string(hide_password=False)
