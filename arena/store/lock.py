"""The lock that lets one run at a time write to a folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from arena.support import files
from arena.support.errors import InputError

LOCK = ".lock"


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and hold it. The system lets go however the process ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"Another run is writing to {folder}. Wait for it, or give --out another folder."
        ) from None
    except OSError as error:
        raise InputError(f"{folder} can't take a run: {files.reason(error)}.") from None
    with held:
        yield
