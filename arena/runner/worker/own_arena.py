"""Lets a bot import its own helper named `arena.py`, in a process that has loaded Arena."""

import builtins
import functools
import importlib.util
import sys
from pathlib import Path
from typing import Any

from arena.plugins import sources
from arena.plugins.libraries import is_library

_ALIAS = "arena_helper"  # the name under which it is loaded
_folders: list[Path] = []  # that hold such a helper


def allow(folder: Path) -> None:
    """From now on, give the folder's own `arena` to those of the bot's files that mean it."""
    if not sources.module_files(folder, "arena"):
        return
    _folders.append(folder)
    statement = builtins.__import__

    def redirected(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if not level and (helper := meant_by(name, globals)):
            _load(helper)
            name = _ALIAS + name.removeprefix("arena")
        return statement(name, globals, locals, fromlist, level)

    vars(builtins)["__import__"] = redirected


def meant_by(name: str, importer: dict[str, Any] | None) -> Path | None:
    """Return the helper, if that is what a module with these globals means by an import."""
    if not _folders or name.partition(".")[0] != "arena":
        return None
    file = (importer or {}).get("__file__")
    return _helper_for(file, _folders[-1]) if file and not is_library(file) else None


@functools.cache
def _helper_for(file: str, folder: Path) -> Path | None:
    return sources.own_arena(Path(file), folder) if Path(file).is_relative_to(folder) else None


def _load(helper: Path) -> None:
    if _ALIAS not in sys.modules:
        spec = importlib.util.spec_from_file_location(_ALIAS, helper)
        assert spec and spec.loader
        sys.modules[_ALIAS] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
