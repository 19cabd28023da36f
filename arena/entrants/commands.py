"""Programs that a command starts, and commands that build one."""

import itertools
import os
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.entrants import languages
from arena.entrants.kinds import Missing, own_files, unless_crlf, with_files
from arena.plugins import sources
from arena.runner.bot import Bot, ProgramBot
from arena.support import files
from arena.support.errors import InputError
from arena.support.litter import files_under

Command = str | Sequence[object]

_SCRIPT_SUFFIXES = (".py", ".js", ".sh", ".rb", ".pl")
_FOR_A_SHELL = {"&&", "||", "|", ";", ">", ">>"}


def words_of(command: Command, folder: Path) -> list[str]:
    """Split a command as a shell does, but keep the backslashes of a Windows path that exists."""
    if not isinstance(command, str):
        words = [str(word) for word in command]
    else:
        try:
            words = shlex.split(command.replace("\\", "\\\\") if "'" not in command else command)
            if not any("\\" in w and files.user_path(w, folder).exists() for w in words):
                words = shlex.split(command)
        except ValueError as error:
            raise InputError(f"the command can't be split into words: {error}.") from None
    if not words or any("\0" in word for word in words):
        raise InputError("the command is empty, or is not text.")
    return words


def from_command(name: str, command: Command, folder: Path, is_built: bool = False) -> Bot:
    """Return a program that runs in `folder`. The files that its command names are its own."""
    words = words_of(command, folder)
    program = files.user_path(words[0], folder)
    code = []
    is_local = not (words[0] == program.name and shutil.which(words[0]))
    if is_built and is_local:
        words[0] = words[0] if words[0].startswith("{") else f"./{files.relative(program, folder)}"
    elif files.is_file(program) and is_local:
        if not os.access(program, os.X_OK):
            raise InputError(f'"{words[0]}" is not executable. Run chmod +x on it.')
        words[0] = str(program)
        # An interpreter stays where it is installed.
        in_environment = files.is_file(program.parent.parent / "pyvenv.cfg")
        if not in_environment and (program.is_relative_to(folder) or program.parent.name != "bin"):
            code.append(program)
    elif not shutil.which(words[0]) or "/" in words[0]:
        raise Missing(f'there is no program "{words[0]}".')
    for at, word in enumerate(words[1:], start=1):
        if files.is_file(path := files.user_path(word, folder)):
            code += sources.imported_by(path) if sources.is_python(path) else [path]
            words[at] = str(path)
        elif at == 1 and path.suffix in _SCRIPT_SUFFIXES and not is_built:
            raise Missing(f'there is no file "{word}".')
        elif words[at - 1] == "-m" and (modules := sources.module_files(folder, word)):
            code += [each for module in modules for each in sources.imported_by(module, folder)]
    if program.stem == "java" and not is_built:
        code += _class_path(words, folder)
    shown = files.as_argument(code[0]) if code else None
    bot = ProgramBot(name=name, command=tuple(words), folder=folder, shown_file=shown)
    bot = with_files(bot, [each for path in code for each in own_files(path)], code)
    return unless_crlf(bot, program) if program in code else bot


def _class_path(words: list[str], folder: Path) -> list[Path]:
    given = [b for a, b in itertools.pairwise(words) if a in ("-cp", "-classpath", "--class-path")]
    places = os.pathsep.join(given or ([] if "-jar" in words else ["."])).replace(";", os.pathsep)
    found = []
    for place in filter(None, places.split(os.pathsep)):
        path = files.user_path(place.removesuffix("*") or ".", folder)
        found += files_under(path) if path.is_dir() else [path]
    return [path for path in found if path.suffix in (".class", ".jar") and path.is_file()]


def _include_folders(words: list[str], folder: Path) -> list[Path]:
    """Return the folders of a compiler's `-I` options, but for those of the system."""
    given = [
        b if a == "-I" else a[2:] for a, b in itertools.pairwise([*words, ""]) if a[:2] == "-I"
    ]
    paths = (files.user_path(text, folder) for text in given if not Path(text).is_absolute())
    return [path for path in paths if not folder.is_relative_to(path)]


def with_build(bot: Bot, command: Command) -> Bot:
    """Return the bot with the user's own build, and the sources that it names or else all there."""
    if not isinstance(bot, ProgramBot) or bot.folder is None:
        raise InputError("build is for programs and their sources, and this is neither.")
    words = words_of(command, bot.folder)
    named = [path for word in words if files.is_file(path := files.user_path(word, bot.folder))]
    code = [each for p in named if languages.is_source(p) for each in languages.own_files(p)]
    own = named if code else files_under(bot.folder)
    own += [path for each in _include_folders(words, bot.folder) for path in files_under(each)]
    if isinstance(command, str) and (_FOR_A_SHELL & set(words) or "*" in command):
        words = ["sh", "-c", command]
    built = replace(bot, build=tuple(words), builds_in_folder=True)
    return with_files(built, [*bot.files, *own], [*bot.code, *code])
