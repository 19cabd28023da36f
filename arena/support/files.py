"""Reading files as people save them, and writing files so that nothing is lost."""

import contextlib
import os
import threading
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.support.errors import InputError
from arena.support.text import quoted

MEGABYTE = 1_000_000

UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{e}" for n in (16, 32) for e in ("", "-le", "-be")),
)


def read_bytes(path: Path, limit_mb: int) -> bytes:
    """Return a file's content. It is refused unread if it is over the limit."""
    limit = limit_mb * MEGABYTE
    try:
        with path.open("rb") as file:
            # A pipe or a device has no size, hence the second test.
            if path.stat().st_size <= limit and len(data := file.read(limit + 1)) <= limit:
                return data
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {reason(error)}.") from None
    raise InputError(f"{path}: the file is larger than the limit of {limit_mb} MB.")


def encoding_of(data: bytes, among: Sequence[str] = UNICODE) -> str:
    """Return the encoding that chardet is sure of, or UTF-8, whose decoder says what is wrong."""
    import chardet  # only now: a script's worker imports this module, and is forked for each game

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=among,
        no_match_encoding=None,
        compat_names=False,
    )
    return (found["confidence"] > chardet.MINIMUM_THRESHOLD and found["encoding"]) or "utf-8"


def decode(data: bytes, encoding: str, path: Path, advice: str = "Save it as UTF-8.") -> str:
    """Return text in NFC, with `\\n` for every kind of line end."""
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{path}: line {line} is not {encoding} text. {advice}") from None
    except (LookupError, ValueError):
        raise InputError(f"{path}: there is no encoding {quoted(encoding)}.") from None
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file. {advice}")
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def read_text(path: Path, limit_mb: int) -> str:
    """Return the text of a Unicode file, whichever way an editor saved it."""
    data = read_bytes(path, limit_mb)
    return decode(data, encoding_of(data), path)


def write_atomically(contents: Mapping[Path, str | bytes]) -> None:
    """Replace files only once all are on the disk, so that no mishap leaves one half written."""
    writer = threading.get_native_id()  # no other thread has it, in any process
    drafts = {path: path.with_name(f".{path.name}.{writer}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].write_bytes(content.encode() if isinstance(content, str) else content)
            _flush(drafts[path], os.O_RDWR)
        for path, draft in drafts.items():
            draft.replace(path)
        for folder in {path.parent for path in contents}:
            with contextlib.suppress(OSError):  # Windows, and some network disks, flush no folder
                _flush(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {reason(error)}.") from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def check_writable(path: Path) -> None:
    """Refuse now, rather than after long work, a file that could not be written."""
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if is_folder(path) or not is_folder(folder) or not os.access(folder, os.W_OK):
        raise InputError(f"{path} can't be written: it is a folder, or its folder is closed.")


def reason(error: Exception) -> str:
    """Return the system's words for an error, without its number or path."""
    return str(getattr(error, "strerror", None) or error).rstrip(".").lower()


def user_path(text: str, base: Path) -> Path:
    """Return the absolute path for one that was written on any system, relative to `base`."""
    if not os.path.lexists(base / text):
        text = os.path.expanduser(text.replace("\\", "/"))  # noqa: PTH111 (Path's can raise)
    return absolute(base / text)


def absolute(path: Path) -> Path:
    """Return a path without `..`. Links stay, since a virtual environment's Python is one."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def relative(path: Path, base: Path) -> str:
    """Return `path` from `base`, with forward slashes. Across Windows drives it is absolute."""
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:
        return path.as_posix()


def as_argument(path: Path, base: Path | None = None) -> str:
    """Return a relative path that can't be taken for the name of a strategy."""
    text = relative(path, base or Path.cwd())
    return text if "." in text or "/" in text else f"./{text}"


# Unlike Path's own, these say no to a name that the system rejects, such as one too long.
is_file = os.path.isfile
is_folder = os.path.isdir
