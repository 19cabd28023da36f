"""Making a Bot of each kind of thing that can enter."""

import importlib.machinery
import importlib.util
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.entrants import languages
from arena.game.trees import is_tree_file, read_lines
from arena.plugins import sources
from arena.plugins.codemakers import AnyCodemaker, Codemaker, codemaker
from arena.plugins.decorator import AnyStrategy, as_strategy
from arena.plugins.libraries import BUNDLED_PLUGIN, bundled_files
from arena.plugins.registry import installed
from arena.plugins.snapshot import Snapshot
from arena.runner.bot import Bot, Kind
from arena.runner.worker.loading import maker_traits, traits
from arena.support import files
from arena.support.errors import InputError


class Missing(InputError):
    """An entrant that was named does not exist. To the gate, that is a finding."""


def from_plugin(name: str) -> Bot:
    found, entry_point, position = installed().strategies[name]
    own = _installed_files(entry_point)
    fields: dict[str, Any] = traits(found) | {"name": name, "source": (name,)}
    beside = (name for name, each in installed().makers.items() if each.maker.home == found.home)
    fields["own_maker"] = next(map(maker_from_plugin, beside), None)
    return Bot(kind=Kind.INSTALLED, target=entry_point, position=position, files=own, **fields)


def maker_from_plugin(name: str) -> Bot:
    found, entry_point, position = installed().makers[name]
    own = _installed_files(entry_point)
    fields: dict[str, Any] = maker_traits(found) | {"name": name, "is_maker": True}
    return Bot(kind=Kind.INSTALLED, target=entry_point, position=position, files=own, **fields)


def _installed_files(entry_point: str) -> tuple[Path, ...]:
    """Return a plugin's package, or else its one module and what that imports from beside it."""
    if entry_point == BUNDLED_PLUGIN:
        return bundled_files()
    top = sys.modules[entry_point.partition(":")[0].partition(".")[0]]
    if folders := getattr(top, "__path__", None):
        return tuple(path for folder in folders for path in sources.files_under(Path(folder)))
    return tuple(sources.imported_by(Path(top.__file__))) if top.__file__ else ()


def from_path(path: Path, held: Sequence[Path] | None = None, function: str = "") -> Bot:
    """A file of any kind. One of kind FILE is yet to be asked what it holds.

    `held` is the whole of a folder that is this bot's alone. `function` names the bot in its file.
    """
    shown = files.as_argument(path)
    bot = Bot(path.stem, Kind.PROGRAM, folder=path.parent, source=(shown,), shown_file=shown)
    if sources.is_python(path):
        return _python(bot, path, held, function)
    if languages.is_source(path):
        build, command, own = languages.recipe_for(path, held)
        return with_files(replace(bot, command=command, build=build), own, [path])
    if path.suffix.lower() == ".zip":
        raise InputError(f"{shown} is a zip. Enter it with --submissions.")
    if is_tree_file(path):
        read_lines(Path(files.relative(path, Path.cwd())))
        return replace(bot, kind=Kind.TREE, target=str(path), files=(path,), deterministic=True)
    if not os.access(path, os.X_OK):
        raise InputError(
            f"{shown} is not a .py file, a .tree file or an executable, nor a notebook or source "
            "that Arena can build. Build it, chmod +x it, or give it a command in a TOML file."
        )
    bot = with_files(replace(bot, command=(str(path),)), held or languages.own_files(path), [path])
    return unless_crlf(bot, path)


def with_files(bot: Bot, own: Sequence[Path], code: Sequence[Path]) -> Bot:
    """Its files. Those that are not code count for `--resume` only if it reads them."""
    compiled = filter(languages.is_source, own if bot.kind is Kind.PROGRAM else ())
    data = frozenset(own) - {*code, *compiled}
    return replace(bot, files=tuple(dict.fromkeys([*code, *own])), data=data)


def unless_crlf(bot: Bot, program: Path) -> Bot:
    """The system takes a carriage return for part of the interpreter's name."""
    with program.open("rb") as file:
        first_line = file.readline(256)
    if os.name != "posix" or not (first_line.startswith(b"#!") and first_line.endswith(b"\r\n")):
        return bot
    problem = (
        f"{program.name} has Windows line ends (CRLF), so its #! line names no program. "
        "Save it with LF line ends, as dos2unix does."
    )
    return replace(bot, kind=Kind.BROKEN, problem=problem)


def _python(bot: Bot, path: Path, held: Sequence[Path] | None, function: str) -> Bot:
    package, root = sources.package_of(path)
    code = sources.imported_by(path)
    bot = replace(bot, kind=Kind.FILE, target=str(path), package=package, root=root)
    bot = with_files(bot, held or sources.own_files(path), code)
    if sources.declares_strategies(path):
        return bot
    plain = replace(bot, function=function or sources.plain_function(path))
    if function or (plain.function and not any(map(sources.reads_input, code))):
        return plain
    return replace(bot, kind=Kind.SCRIPT, otherwise=plain if plain.function else None)


def from_import(module: str, function: str, base: Path) -> Bot:
    """`package.module:function`. The module is found here, and imported only in a worker."""
    folders = [str(base), str(Path.cwd())]
    spec, names = None, module.split(".")
    importlib.invalidate_caches()
    for depth, name in enumerate(names):
        spec = importlib.machinery.PathFinder.find_spec(name, folders)
        if depth == 0 and spec is None:
            spec = importlib.util.find_spec(name)
        folders = [*_folders_of(spec, folders)] if spec and spec.submodule_search_locations else []
    if not spec or not spec.origin or not sources.is_python(path := Path(spec.origin)):
        raise Missing(f'There is no module "{module}" to take {function} from.')
    is_package = path.stem == "__init__"
    package = module if is_package else module.rpartition(".")[0]
    root = path.parents[len(names) if is_package else len(names) - 1]
    bot = Bot(
        function,
        Kind.FILE,
        str(path),
        function=function,
        package=package,
        root=root,
        folder=root if root in (base, Path.cwd()) else Path.cwd(),
        source=(f"{module}:{function}",),
        shown_file=files.relative(path, Path.cwd() if path.is_relative_to(Path.cwd()) else root),
    )
    return with_files(bot, sources.own_files(path, root), sources.imported_by(path, root))


def _folders_of(spec: importlib.machinery.ModuleSpec, searched: list[str]) -> list[str]:
    """A package with no __init__.py works out its own only once its parent is imported."""
    if spec.origin:
        return [str(Path(spec.origin).parent)]
    inside = [str(Path(each, spec.name)) for each in searched if Path(each, spec.name).is_dir()]
    return inside or list(spec.submodule_search_locations or ())


def from_function(function: Callable[..., Any]) -> Bot:
    """A function of this process. It travels by value, so it may come from a notebook."""
    for name, entry in installed().strategies.items():
        if entry.strategy is function:
            return from_plugin(name)
    found = as_strategy(function)
    return Bot(kind=Kind.PICKLED, pickled=_pickled(found), **traits(found))


def maker_from_function(function: Callable[..., Any]) -> Bot:
    try:
        found = function if isinstance(function, Codemaker) else codemaker(function)
    except TypeError as error:
        raise InputError(str(error)) from None
    return Bot(kind=Kind.PICKLED, pickled=_pickled(found), is_maker=True, **maker_traits(found))


def _pickled(found: AnyStrategy | AnyCodemaker) -> bytes:
    try:
        snapshot = Snapshot.take(found)
    except pickle.PicklingError as error:
        raise InputError(f"{found.name} can't be sent to a worker: {error}.") from None
    return pickle.dumps(([str(Path(path).absolute()) for path in sys.path], snapshot.pickled))
