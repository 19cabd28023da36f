"""What a notebook finds in Jupyter: `display`, and the shell that its magics call.

Only the magics that give it code or data do anything. No command runs, so nothing is installed.
"""

import builtins
import importlib.abc
import importlib.machinery
import importlib.util
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.plugins.notebooks import python_source
from arena.support.files import write_atomically


def provide(namespace: dict[str, Any]) -> None:
    """Add Jupyter's two built-in functions, for the notebook that runs in this namespace."""
    shell = _Shell(namespace)
    sys.meta_path[:] = [shell.modules, *(f for f in sys.meta_path if not isinstance(f, _Modules))]
    vars(builtins).update(get_ipython=lambda: shell, display=lambda *shown, **_: print(*shown))


class _Modules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """The modules that `%%writefile` wrote. They stay in memory, so no file is overwritten."""

    def __init__(self) -> None:
        self.sources: dict[Path, str] = {}

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        base = Path(*name.split("."))
        for path in (base.with_suffix(".py"), base / "__init__.py"):
            if path in self.sources:
                return importlib.util.spec_from_file_location(
                    name, path.absolute(), loader=self, submodule_search_locations=[]
                )
        if any(base in path.parents for path in self.sources) and not base.is_dir():
            return importlib.machinery.ModuleSpec(name, None, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = Path(os.path.relpath(str(module.__file__)))
        exec(compile(self.sources[path], path.absolute(), "exec"), vars(module))


class _Shell:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace
        self.modules = _Modules()

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic == "run":
            path = _file_named(line)
            source = self.modules.sources.get(path) or python_source(path)
            exec(compile(source, path.absolute(), "exec"), self.user_ns)
        elif (
            magic in ("env", "set_env")
            and (setting := line.replace("=", " ", 1).split(None, 1))[1:]
        ):
            os.environ[setting[0]] = setting[1]

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic not in ("writefile", "file"):
            return
        path, appends = _file_named(line), bool({"-a", "--append"} & set(line.split()))
        if path.suffix == ".py":
            sources = self.modules.sources
            sources[path] = (sources.get(path, "") if appends else "") + cell
            return
        held = path.read_bytes() if path.is_file() else b""
        if (content := (held if appends else b"") + cell.encode()) != held:
            write_atomically({path: content})

    def __getattr__(self, name: str) -> Callable[..., list[str]]:
        """Any other method, such as `system` for `!ls`, does nothing and has no output."""
        return lambda *arguments, **options: []


def _file_named(line: str) -> Path:
    return Path(next(word for word in shlex.split(line) if not word.startswith("-")))
