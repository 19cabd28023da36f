"""A folder's files, without the litter that tools and systems leave among them."""

import os
from pathlib import Path

from arena.support import files

_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_OF_AN_ENVIRONMENT = (
    *("pyvenv.cfg", "cachedir.tag", "bin", "scripts", "lib", "lib64"),
    *("include", "share", "etc", "man"),
)


def files_under(folder: Path) -> list[Path]:
    """Return the regular files in a folder, without links, hidden files, caches or environments."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(Path(parent, name)))
        paths = (Path(parent, name) for name in sorted(names))
        found += [p for p in paths if p.is_file() and not p.is_symlink() and not is_litter(p)]
    return found


def is_litter(path: Path) -> bool:
    """Return whether a path is hidden, a cache, or a virtual environment or a part of one."""
    if path.name.startswith(".") or path.name in _LITTER:
        return True
    if path.name.lower() in _OF_AN_ENVIRONMENT and files.is_file(path.with_name("pyvenv.cfg")):
        return True
    # After `python -m venv .` it holds its author's work too.
    return files.is_file(path / "pyvenv.cfg") and all(map(is_litter, path.iterdir()))
