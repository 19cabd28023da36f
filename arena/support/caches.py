"""Where Arena keeps what it can work out again."""

import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "ARENA_CACHE"


def user_cache() -> Path:
    """Return Arena's cache folder, which may not exist or be writable."""
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("arena", False)).absolute()
