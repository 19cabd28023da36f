"""Telling a bot's own files from Python's, Arena's and those of installed packages."""

import functools
import importlib
import os
import sys
from pathlib import Path

BUNDLED_PLUGIN = "arena.strategies"
STANDARD = f"{Path(os.__file__).parent}{os.sep}"
ARENA = f"{Path(__file__).parents[1]}{os.sep}"


@functools.cache
def is_library(filename: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(filename).parts)
    return is_installed or filename.startswith((STANDARD, ARENA, "<frozen"))


def bundled_files() -> tuple[Path, ...]:
    """Return the modules of the bundled strategies. In a checkout, other bots lie beside them."""
    importlib.import_module(BUNDLED_PLUGIN)
    names = sorted(name for name in list(sys.modules) if name.startswith(BUNDLED_PLUGIN))
    return tuple(Path(sys.modules[name].__file__ or "") for name in names)
