"""The folders in which compiled kernels, and what they have worked out, are kept.

    kernels-DIGEST/     named for the source of this package
    solver-DIGEST/      named for the source of this package and of the solver

numba notices an edit only in a kernel's own file, and not in the functions that it calls. So any
edit leads to a new folder. No name depends on a path or a date, so all installations share them.
"""

import contextlib
import hashlib
import shutil
import time
from functools import cache
from pathlib import Path

from arena.support.caches import user_cache

_PACKAGE = Path(__file__).parent.parent
_MOST_IDLE_SECONDS = 30 * 24 * 3600
_LAST_USED = "last-used"  # an empty file, kept for its date


def kernel_folder() -> Path:
    """Return the folder for the toolkit's kernels. It may be read-only, or missing."""
    return _folder("kernels")


def cache_folder() -> Path:
    """Return the folder for the solver's kernels and results. It may be read-only, or missing."""
    return _folder("solver")


def remove_idle_folders() -> None:
    """Remove the folders of other versions that have not been used for a month."""
    for package in ("kernels", "solver"):
        for stamp in user_cache().glob(f"{package}-{'[0-9a-f]' * 16}/{_LAST_USED}"):
            with contextlib.suppress(OSError):
                if time.time() - stamp.stat().st_mtime > _MOST_IDLE_SECONDS:
                    shutil.rmtree(stamp.parent)


def _folder(package: str) -> Path:
    folder = user_cache() / f"{package}-{_digest(package)}"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _LAST_USED).touch()
    return folder


@cache
def _digest(package: str) -> str:
    paths = sorted({*_PACKAGE.glob("kernels/*.py"), *_PACKAGE.glob(f"{package}/*.py")})
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()[:16]
