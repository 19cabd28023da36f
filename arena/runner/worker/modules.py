"""A bot's own Python files: running them, and forgetting them so that they can run afresh."""

import functools
import importlib.machinery
import os
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.plugins import notebook_shell
from arena.plugins.notebooks import is_notebook, python_source
from arena.runner.worker import own_arena

_LOADED_BY_PYTHON = {
    *sys.builtin_module_names,
    "os",
    "io",
    "abc",
    "codecs",
    "site",
    "stat",
    "arena",
}


@functools.cache
def code_of(path: str) -> types.CodeType:
    """Compile a file. Bytecode on disk could hide an edit made within the same second."""
    return compile(python_source(Path(path)), path, "exec", dont_inherit=True)


def run_file(path: str, name: str, package: str = "") -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__, module.__package__ = path, package or None
    if is_notebook(Path(path)):
        notebook_shell.provide(vars(module))
    exec(code_of(path), vars(module))
    return module


def enter_folder(target: str, package: str, root: Path | str | None) -> None:
    """Let the bot import what lies beside it, and its own package."""
    folder = Path(target).parent
    sys.argv = [target]
    sys.dont_write_bytecode = True
    own_arena.allow(folder)
    if package:
        sys.path[:] = [str(root), *sys.path, str(folder)]
        return
    sys.path.insert(0, str(folder))
    # A helper named like a standard module that only Arena has loaded is the bot's to use.
    for path in folder.glob("*.py"):
        if str(path) != target and path.stem not in _LOADED_BY_PYTHON:
            sys.modules.pop(path.stem, None)


class FreshStarts:
    """Puts back what a bot is likely to change in its process, and unloads its own modules."""

    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self._is_own = is_own
        self._at_first = set(sys.modules)
        self._path, self._folder = sys.path[:], Path.cwd()
        self._own: list[str] = []
        self._others = 0
        get_code = importlib.machinery.SourceFileLoader.get_code

        def compiled_once(loader: Any, name: str) -> types.CodeType | None:
            return code_of(loader.path) if is_own(loader.path) else get_code(loader, name)

        setattr(importlib.machinery.SourceFileLoader, "get_code", compiled_once)  # noqa: B010

    def restart(self) -> None:
        for name in self._own:
            sys.modules.pop(name, None)
        if len(sys.modules) != self._others:
            for name in sys.modules.keys() - self._at_first:
                file = getattr(sys.modules[name], "__file__", None)
                is_source = isinstance(file, str) and file.endswith(".py")
                if is_source and self._is_own(str(file)) and not name.startswith("arena."):
                    self._own.append(name)
                    del sys.modules[name]
            self._others = len(sys.modules)
        _drop_log_handlers()
        sys.path[:] = self._path
        os.chdir(self._folder)


def _drop_log_handlers() -> None:
    """Remove the handlers that a bot adds as it loads, or each game would add one more."""
    if (logging := sys.modules.get("logging")) and hasattr(logging, "root"):
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            for handler in getattr(logger, "handlers", [])[:]:
                if isinstance(handler, logging.StreamHandler):
                    logger.removeHandler(handler)
                    handler.close()
