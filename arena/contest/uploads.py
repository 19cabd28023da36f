"""Taking in a submission. Its file is on the disk before its row, and its row before the answer."""

import re
import secrets
import shutil
import tempfile
from pathlib import Path

from sqlalchemy import Connection, select
from werkzeug.exceptions import BadRequest, Forbidden, RequestEntityTooLarge, TooManyRequests

from arena.contest import queue
from arena.contest.conditions import Contest
from arena.contest.folder import DataFolder
from arena.contest.schema import state, submissions
from arena.contest.times import DAY, time_text
from arena.entrants.outline import Form, language_of, outline_of
from arena.submissions.unpack import MAX_EACH_MB, UnpackFolder
from arena.support import files
from arena.support.errors import InputError
from arena.support.litter import files_under

_LONGEST_NAME = 200  # bytes


def too_large(contest: Contest) -> RequestEntityTooLarge:
    return RequestEntityTooLarge(f"The limit for a file is {contest.table.upload_mb:g} MB.")


def hand_in(
    folder: DataFolder, contest: Contest, entrant: int, name: str, content: bytes, received: float
) -> int:
    """Queue a file and return its id, or refuse with an HTTP error and keep nothing."""
    if len(content) > contest.upload_bytes:
        raise too_large(contest)
    with folder.reading() as db:
        _check_allowed(db, contest, entrant, received)
    name = _file_name(name)
    _check_content(name, content, contest)
    path = folder.uploads / secrets.token_hex(8) / name
    files.write_atomically({path: content})
    path.chmod(0o755)  # it may be a program
    try:
        with folder.writing() as db:
            # Again, now that no other upload can come between the count and the new row.
            _check_allowed(db, contest, entrant, received)
            return queue.add(db, entrant, files.relative(path, folder.uploads), received)
    except (Forbidden, TooManyRequests):
        shutil.rmtree(path.parent)
        raise


def counted(db: Connection, entrant: int, now: float) -> list[float]:
    """Return the times of the submissions that use up an entrant's quota, the oldest first."""
    query = select(submissions.c.received).where(
        submissions.c.entrant == entrant,
        submissions.c.received > now - DAY,
        ~submissions.c.set_aside,
    )
    return sorted(db.scalars(query))


def _check_allowed(db: Connection, contest: Contest, entrant: int, received: float) -> None:
    deadline = db.scalar(select(state.c.deadline))
    if deadline is not None and received > deadline:
        raise Forbidden(f"The deadline has passed. It was {time_text(deadline)}.")
    times, most = counted(db, entrant, received), contest.table.per_day
    if len(times) >= most:
        again = times[-most] + DAY
        raise TooManyRequests(
            f"The quota is {most} in 24 hours, and you have used it. "
            f"You may hand in again after {time_text(again)}.",
            retry_after=int(again - received) + 1,
        )


def _file_name(given: str) -> str:
    """Keep a name as far as a disk allows: a program may depend on it, as a Java class does."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*]', "_", re.split(r"[/\\]", given)[-1]).lstrip(". ")
    if not name or len(name.encode("utf-8", "replace")) > _LONGEST_NAME:
        raise BadRequest(f"The file needs a name of at most {_LONGEST_NAME} bytes.")
    return name


def _check_content(name: str, content: bytes, contest: Contest) -> None:
    """Refuse what can't be a bot. Its code is parsed only by a judge, since that can take long."""
    if not content.strip():
        raise BadRequest(f"{name} is empty.")
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        held = [path := Path(scratch, "upload", name)]
        path.parent.mkdir()
        path.write_bytes(content)
        path.chmod(0o755)
        if path.suffix.lower() == ".zip":
            unpacker = UnpackFolder(Path(scratch))
            try:
                held = files_under(unpacker.unpack(path, MAX_EACH_MB))
            except InputError as error:
                raise BadRequest(str(error)) from None
            for member, why in unpacker.damaged.items():
                raise BadRequest(f"In {name}, {member.name} can't be read: {why}.")
        if not any(contest.submissions.command or _may_play(each) for each in held):
            raise BadRequest(
                f"{name} holds no bot. Hand in a source file, a notebook, or a zip of your work."
            )


def _may_play(path: Path) -> bool:
    is_zip = path.suffix.lower() == ".zip"
    return is_zip or bool(language_of(path)) or outline_of(path).form is not Form.NONE
