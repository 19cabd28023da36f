"""Looking up the names of entrants. This finds bad input without running any of their code."""

import math
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from arena.entrants import commands, kinds
from arena.entrants.kinds import Missing
from arena.entrants.outline import outline_of
from arena.plugins import sources
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.runner.bot import Bot, BrokenBot, FileBot, ProgramBot, PythonBot
from arena.runner.dialect import Dialect
from arena.submissions.candidate_files import File, candidates_among
from arena.support import files, names
from arena.support.errors import InputError
from arena.support.litter import files_under
from arena.tournament.file import Tournament, read_tournament
from arena.tournament.specs import Target, local_files, resolve
from arena.tournament.tables import BotKeys

MAX_SWEEP = 10_000


@dataclass(frozen=True)
class Entry:
    """What one name stands for. Its Python files may each turn out to hold several bots."""

    bots: list[Bot]
    only: str | None = None  # take just the strategy of this name
    table: tuple[Tournament, str] | None = None  # the [bots] table that it comes from
    swept: str | None = None  # take just this one of the table's bots
    params: dict[str, Any] = field(default_factory=dict)  # as typed in its name
    in_folder: bool = False  # a file without strategies is then a helper, if it is imported


def named(spec: BotSpec, base: Path, tournament: Tournament | None = None) -> Entry:
    """Return what a name, a path or a function stands for. Raises Missing."""
    if callable(spec):
        return Entry([kinds.from_function(spec)])
    typed = str(spec)
    if tournament and (name := names.match(typed.partition("[")[0], tournament.bots)):
        return replace(defined(tournament, name), swept=typed if "[" in typed else None)
    target = resolve(spec, base, installed().strategies)
    if target.path and target.member is not None and target.path.suffix.lower() == ".toml":
        other = read_tournament(target.path)
        table = target.member.partition("[")[0]
        names.choose(table, other.bots, f"[bots] table in {other.label} named")
        return named(target.member, base, other)
    return replace(_entry_for(target, base, tournament), params=target.params)


def _entry_for(target: Target, base: Path, tournament: Tournament | None) -> Entry:
    text, path, only = target.text, target.path, target.member
    if target.known:
        return Entry([kinds.from_plugin(target.known)])
    if target.imported:
        return Entry([kinds.from_import(*target.imported, base)])
    if path and files.is_file(path):
        bot = kinds.from_path(path, function=only or "")
        if only and isinstance(bot, FileBot) and bot.function:
            return Entry([replace(bot, name="", source=(f"{bot.source[0]}:{only}",))])
        return Entry([bot], only)
    if path and text and files.is_folder(path):
        return entry if (entry := folder(path)).bots else Entry([_program_in(path, text)])
    if Path(text).suffix or "/" in text or "\\" in text:
        raise Missing(f"{text}: there is no such file or folder.")
    if text in installed().makers:
        raise Missing(f'"{text}" is a codemaker, not a strategy. Enter it with arena run -m.')
    known = [*installed().strategies, *local_files(base), *(tournament.bots if tournament else ())]
    raise Missing(f'There is no strategy "{text}". {names.suggest(text, known)}')


def _program_in(path: Path, shown: str) -> Bot:
    """Return the one bot that a folder holds, such as a program's sources."""
    held = files_under(path)
    found = candidates_among([File(p, files.relative(p, path), path, outline_of(p)) for p in held])
    likeliest = [
        each.file for each in found if each.has_signs and each.sort_key == found[0].sort_key
    ]
    if not likeliest and (damaged := next(filter(sources.is_damaged, held), None)):
        return kinds.from_path(damaged, held)  # its row will give Python's own message
    if len(likeliest) != 1:
        listed = ", ".join(file.shown for file in likeliest[:5])
        holds = f"several programs ({listed}), and" if likeliest else "no program, and"
        raise Missing(
            f"{shown} holds {holds} no .py file that imports arena. Is it for --submissions?"
        )
    bot = kinds.from_path(likeliest[0].path, held)
    return replace(bot, name=path.name, origin=path, source=(files.as_argument(path),))


def folder(path: Path) -> Entry:
    """Return a folder's Python files that import Arena."""
    found = sorted(each for each in path.glob("*.[pP][yY]") if each.name[0] not in "_.")
    bots = [
        kinds.from_path(each) for each in found if each.is_file() and sources.imports_arena(each)
    ]
    helpers = {file for bot in bots for file in bot.code[1:]}
    # In a folder, a file that imports arena is meant as a plugin, even if it forgot @strategy.
    return Entry(
        [
            bot.as_kind(FileBot, function="")
            for bot in bots
            if sources.declares_strategies(bot.files[0]) or bot.files[0] not in helpers
        ],
        in_folder=True,
    )


def defined(tournament: Tournament, name: str) -> Entry:
    """Return the entry for a [bots] table."""
    table, base = tournament.bots[name], tournament.path.parent
    try:
        if table.use is None:
            entry = Entry([commands.from_command(name, table.command, base, bool(table.build))])
        elif ".toml:" in table.use.lower():
            raise InputError("use can't name a bot of a tournament file.")
        else:
            entry = named(table.use, base)
        if math.prod(map(len, table.sweep.values())) > MAX_SWEEP:
            raise InputError(f"the sweep has more than {MAX_SWEEP:,} combinations.")
        bots = [configured(bot, table, base) for bot in entry.bots]
    except InputError as error:
        raise type(error)(f"{tournament.label}: [bots.{name}] {error}") from None
    return replace(entry, bots=bots, table=(tournament, name))


def configured(bot: Bot, keys: BotKeys, base: Path, for_all: bool = False) -> Bot:
    """Apply a table's keys, other than `params`. `for_all` skips those that don't fit the bot."""
    if isinstance(bot, BrokenBot):
        return bot
    if keys.adapter and (isinstance(bot, PythonBot) or not for_all):
        bot = _adapted(bot, _existing(keys.adapter, base))
    if keys.build and (isinstance(bot, ProgramBot) or not for_all):
        bot = commands.with_build(bot, keys.build)
    spoken = keys.model_dump(include={each.name for each in fields(Dialect)}, exclude_none=True)
    if not bot.talks and not for_all and (wrong := [key for key in spoken if key != "symbols"]):
        raise InputError(f"{wrong[0]} is for programs and scripts, and this is neither.")
    extra: list[Path] = []
    for path in (_existing(text, base) for text in keys.files):
        extra += files_under(path) if path.is_dir() else [path]
    return replace(
        bot,
        dialect=Dialect.from_keys(spoken),
        files=tuple(dict.fromkeys([*bot.files, *extra])),
        data=bot.data.union(set(extra).difference(bot.files)),
    )


def files_named(keys: BotKeys, base: Path) -> list[Path]:
    """Return the files that a table names, each of which must exist."""
    return [_existing(text, base) for text in filter(None, [keys.adapter, *keys.files])]


def _existing(text: str, base: Path) -> Path:
    path = files.user_path(text, base)
    if not files.is_file(path) and not files.is_folder(path):
        raise InputError(f"{text}: there is no such file or folder.")
    return path


def _adapted(bot: Bot, adapter: Path) -> Bot:
    if not isinstance(bot, PythonBot):
        raise InputError("adapter is for a Python file or a notebook, and this is neither.")
    code = [*bot.code, *sources.imported_by(adapter)]
    bot = bot.as_kind(FileBot, adapter=adapter, function="")
    return kinds.with_files(bot, [*bot.files, *sources.own_files(adapter)], code)
