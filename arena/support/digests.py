"""Digests by which a later run can tell whether a file or a folder has changed."""

import hashlib
import os
from pathlib import Path

ABSENT = "absent"


def digest_of(path: Path | str) -> str:
    """Return a digest of a file's content, or of the names in a folder."""
    try:
        if os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
            names = sorted(each.name for each in Path(path).iterdir() if not _is_arenas(each))
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        if not os.path.isfile(path):  # noqa: PTH113
            return ABSENT
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _is_arenas(path: Path) -> bool:
    """Whether a path holds Arena's runs or Python's cache, and so is no part of a bot's folder."""
    return path.name in ("results", "__pycache__") or os.path.isfile(path / "run.json")  # noqa: PTH113
