"""Making a bot from an installed plugin, a file, an import path or a function."""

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
from arena.entrants.working_folder import is_its_project, working_folder
from arena.game.trees import is_tree_file, read_lines
from arena.plugins import sources
from arena.plugins.codemakers import AnyCodemaker, Codemaker, codemaker
from arena.plugins.decorator import AnyStrategy, as_strategy
from arena.plugins.libraries import BUNDLED_PLUGIN, bundled_files
from arena.plugins.registry import Installed, installed
from arena.plugins.snapshot import Snapshot
from arena.runner.bot import (
    Bot,
    FileBot,
    InstalledBot,
    PickledBot,
    ProgramBot,
    ScriptBot,
    SomeBot,
    TreeBot,
)
from arena.runner.worker.loading import declared_by
from arena.support import files
from arena.support.errors import InputError
from arena.support.litter import files_under


class Missing(InputError):
    """An entrant that was named does not exist. To the gate, that is a finding."""


def from_plugin(name: str) -> Bot:
    found = installed().strategies[name]
    home = found.function.home
    beside = (name for name, each in installed().makers.items() if each.function.home == home)
    bot = _installed(name, found)
    return replace(bot, source=(name,), own_maker=next(map(maker_from_plugin, beside), None))


def maker_from_plugin(name: str) -> Bot:
    return _installed(name, installed().makers[name])


def _installed(name: str, found: Installed[AnyStrategy | AnyCodemaker]) -> InstalledBot:
    return InstalledBot(
        name=name,
        declared=declared_by(found.function),
        entry_point=found.entry_point,
        position=found.position,
        files=_installed_files(found.entry_point),
    )


def _installed_files(entry_point: str) -> tuple[Path, ...]:
    """Return a plugin's package, or else its one module and what that imports from beside it."""
    if entry_point == BUNDLED_PLUGIN:
        return bundled_files()
    top = sys.modules[entry_point.partition(":")[0].partition(".")[0]]
    if folders := getattr(top, "__path__", None):
        return tuple(path for folder in folders for path in files_under(Path(folder)))
    return tuple(sources.imported_by(Path(top.__file__))) if top.__file__ else ()


def from_path(path: Path, held: Sequence[Path] | None = None, function: str = "") -> Bot:
    """Return the bot for a file of any kind. A FileBot is yet to be asked what it holds.

    `held` is the whole of a folder that is this bot's alone. `function` names the bot in its file.
    """
    shown = files.as_argument(path)
    bot = Bot(name=path.stem, folder=path.parent, origin=path, source=(shown,), shown_file=shown)
    if sources.is_python(path):
        return _python(bot, path, held, function)
    if languages.is_source(path):
        code = filter(languages.is_source, languages.own_files(path))
        folder, data = _placed(path, {s for each in code for s in languages.strings(each)}, held)
        build, command, own = languages.recipe_for(path, held, folder)
        program = bot.as_kind(ProgramBot, folder=folder, command=command, build=build)
        return with_files(program, [*own, *data], [path])
    if path.suffix.lower() == ".zip":
        raise InputError(f"{shown} is a zip. Enter it with --submissions.")
    if is_tree_file(path):
        read_lines(Path(files.relative(path, Path.cwd())))
        return bot.as_kind(TreeBot, files=(path,))
    if not os.access(path, os.X_OK):
        raise InputError(
            f"{shown} is not a .py file, a .tree file or an executable, nor a notebook or source "
            "that Arena can build. Build it, chmod +x it, or give it a command in a TOML file."
        )
    program = bot.as_kind(ProgramBot, command=(str(path),))
    return unless_crlf(with_files(program, held or languages.own_files(path), [path]), path)


def _placed(entry: Path, texts: set[str], held: Sequence[Path] | None) -> tuple[Path, list[Path]]:
    """Return the folder in which a bot runs, and its files there if that is above its own."""
    folder = working_folder(entry, texts, held)
    if held or not is_its_project(folder, entry):
        return folder, []
    return folder, [path for text in sorted(texts) for path in sources.files_named(folder, text)]


def with_files(bot: SomeBot, own: Sequence[Path], code: Sequence[Path]) -> SomeBot:
    """Return the bot with these files. Any source file counts as the code of a program."""
    compiled = filter(languages.is_source, own if isinstance(bot, ProgramBot) else ())
    data = frozenset(own) - {*code, *compiled}
    return replace(bot, files=tuple(dict.fromkeys([*code, *own])), data=data)


def own_files(entry: Path) -> list[Path]:
    """Return a file of any language, and the files that it names."""
    return sources.own_files(entry) if sources.is_python(entry) else languages.own_files(entry)


def limited_to(bot: Bot, held: Sequence[Path]) -> Bot:
    """Return a submission without the files outside it that it names, such as a classmate's."""
    assert bot.folder
    command = map(Path, bot.command if isinstance(bot, ProgramBot) else ())
    teachers = [
        path for path in command if path in bot.code and not path.is_relative_to(bot.folder)
    ]
    outside = set(bot.files).difference(held, *map(own_files, teachers))
    own = tuple(path for path in bot.files if path not in outside)
    return replace(bot, files=own, data=bot.data - outside)


def unless_crlf(bot: Bot, program: Path) -> Bot:
    """Break a script with CRLF line ends: the system takes CR for part of its interpreter."""
    with program.open("rb") as file:
        first_line = file.readline(256)
    if os.name != "posix" or not (first_line.startswith(b"#!") and first_line.endswith(b"\r\n")):
        return bot
    return bot.broken(
        f"{program.name} has Windows line ends (CRLF), so its #! line names no program. "
        "Save it with LF line ends, as dos2unix does."
    )


def _python(named: Bot, path: Path, held: Sequence[Path] | None, function: str) -> Bot:
    package, root = sources.package_of(path)
    code = sources.imported_by(path)
    folder, data = _placed(path, {text for each in code for text in sources.strings(each)}, held)
    bot = named.as_kind(FileBot, folder=folder, path=path, package=package, root=root)
    bot = with_files(bot, held or [*sources.own_files(path), *data], code)
    if sources.declares_strategies(path):
        return bot
    bot = replace(bot, function=function or sources.plain_function(path))
    if function or (bot.function and not any(map(sources.reads_input, code))):
        return bot
    return bot.as_kind(ScriptBot)


def from_import(module: str, function: str, base: Path) -> Bot:
    """Return the bot for `package.module:function`. Only a worker will import the module."""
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
    bot = FileBot(
        name="",  # it takes the name of its function
        path=path,
        function=function,
        package=package,
        root=root,
        folder=root if root in (base, Path.cwd()) else Path.cwd(),
        source=(f"{module}:{function}",),
        origin=path,
        shown_file=files.relative(path, Path.cwd() if path.is_relative_to(Path.cwd()) else root),
    )
    return with_files(bot, sources.own_files(path, root), sources.imported_by(path, root))


def _folders_of(spec: importlib.machinery.ModuleSpec, searched: list[str]) -> list[str]:
    """Return a package's folders. Without __init__.py, its spec would import its parent first."""
    if spec.origin:
        return [str(Path(spec.origin).parent)]
    inside = [str(Path(each, spec.name)) for each in searched if Path(each, spec.name).is_dir()]
    return inside or list(spec.submodule_search_locations or ())


def from_function(function: Callable[..., Any]) -> Bot:
    """Return the bot for a function. It is pickled by value, so it may come from a notebook."""
    for name, entry in installed().strategies.items():
        if entry.function is function:
            return from_plugin(name)
    return _pickled(as_strategy(function))


def maker_from_function(function: Callable[..., Any]) -> Bot:
    try:
        found = function if isinstance(function, Codemaker) else codemaker(function)
    except TypeError as error:
        raise InputError(str(error)) from None
    return _pickled(found)


def _pickled(found: AnyStrategy | AnyCodemaker) -> PickledBot:
    try:
        snapshot = Snapshot.take(found)
    except pickle.PicklingError as error:
        raise InputError(f"{found.name} can't be sent to a worker: {error}.") from None
    pickled = pickle.dumps(([str(Path(path).absolute()) for path in sys.path], snapshot.pickled))
    return PickledBot(name=found.name, declared=declared_by(found), pickled=pickled)
