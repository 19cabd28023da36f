"""A feedback function that a tournament file names as `rule.py:function`."""

import contextlib
import hashlib
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from arena.game.feedback import FeedbackFunction
from arena.plugins.libraries import is_library
from arena.support import files, names
from arena.support.errors import InputError

MAX_FILE_MB = 10


@contextlib.contextmanager
def function_in(path: Path, name: str) -> Iterator[FeedbackFunction]:
    """Run the file and yield its function, which can import the modules beside it meanwhile.

    It runs in this process: the file is the tournament's author's, and no entrant's.
    """
    source = files.read_text(path, MAX_FILE_MB)
    module = ModuleType(f"arena_rule_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Standard output is for results.
    with _fresh_imports_from(path.parent), contextlib.redirect_stdout(sys.stderr):
        try:
            exec(compile(source, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"{path.name} raised {type(error).__name__}: {error}") from error
        found = {key: value for key, value in vars(module).items() if callable(value)}
        yield found[
            name if name in found else names.choose(name, found, f"function in {path.name}")
        ]


@contextlib.contextmanager
def _fresh_imports_from(folder: Path) -> Iterator[None]:
    """Have the user's modules read anew, since a notebook or a server outlives edits to them."""
    beside = {path.stem for path in folder.glob("*.py")}
    beside |= {path.parent.name for path in folder.glob("*/*.py")}
    set_aside = {
        name: sys.modules.pop(name)
        for name, module in sys.modules.copy().items()
        if name.partition(".")[0] in beside and _is_the_users(name, module)
    }
    loaded, path, writes_none = set(sys.modules), sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    # Bytecode would hide an edit that keeps a file's size, if it is made in the same second.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, writes_none
        new = {name: sys.modules[name] for name in sys.modules.keys() - loaded}
        for name in [name for name, module in new.items() if _is_the_users(name, module)]:
            del sys.modules[name]
        sys.modules.update(set_aside)


def _is_the_users(name: str, module: ModuleType) -> bool:
    place = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
    is_special = name.partition(".")[0] in ("arena", "__main__")
    return isinstance(place, str) and not is_special and not is_library(place)
