"""Finding and reading a tournament file."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from pydantic import PrivateAttr

from arena.store.records import Scheme
from arena.support import files, names
from arena.support.errors import InputError
from arena.tournament.tables import GradingTable, TopTable, validated

MAX_FILE_MB = 1


class Tournament(TopTable):
    _path: Path = PrivateAttr()

    @property
    def path(self) -> Path:
        return self._path

    @property
    def label(self) -> str:
        """How a user names this file on the command line."""
        if self._path in bundled().values():
            return self._path.stem
        return files.relative(self._path, Path.cwd())

    def scheme(self, run_folder: Path) -> Scheme:
        """Return the [grading] table or its defaults, as a run in this folder stores it."""
        folder = files.relative(self._path.parent, files.absolute(run_folder))
        return Scheme(**(self.grading or GradingTable()).model_dump(), folder=folder)


@contextlib.contextmanager
def blamed_on(tournament: Tournament | None, table: str = "") -> Iterator[None]:
    """Name the file that a bad name stands in."""
    try:
        yield
    except InputError as error:
        if tournament is None or str(error).startswith(f"{tournament.label}:"):
            raise
        raise type(error)(f"{tournament.label}: {table}{error}") from None


def bundled() -> dict[str, Path]:
    folder = Path(str(resources.files("arena.tournaments")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def locate(name: str, base: Path) -> Path:
    """Return a tournament's file, from a path or a bundled name."""
    path = files.user_path(name, base)
    if files.is_file(path) or path.suffix.lower() == ".toml":
        return path
    if files.is_file(with_suffix := Path(f"{path}.toml")):
        return with_suffix
    if (known := names.match(name, bundled())) is None:
        raise InputError(f'There is no tournament file "{name}". {names.suggest(name, bundled())}')
    return bundled()[known]


def read_tournament(path: Path) -> Tournament:
    shown = Path(files.relative(path, Path.cwd()))
    text = files.read_text(shown, MAX_FILE_MB)
    if not text.strip():
        raise InputError(f"{shown} is empty. For the default tournament, give no file.")
    tournament = validated(Tournament, parsed(text, shown), f"{shown}: ")
    tournament._path = path
    return tournament


def parsed(text: str, path: Path) -> dict[str, Any]:
    """Return the tables of a TOML file that a person wrote."""
    try:
        return tomllib.loads(_with_windows_paths(text))
    except (ValueError, RecursionError) as error:
        advice = _advice(text, error)
        raise InputError(f"{path}: this is not valid TOML: {error}.{advice}") from None


_STRING = re.compile(
    r""""{3}[\s\S]*?"{3}|'[^'\n]*'|#.*|(?:\b([\w-]+)(\s*=\s*))?("(?:[^"\\\n]|\\.)*")"""
)
_HOLDS_ESCAPES = ("reply", "greeting", "guess_pattern", "guess_after", "guess_in")
_WINDOWS_PATH = re.compile(r'"([A-Za-z]:|[\w .-]+)(\\(?![uU][0-9A-Fa-f]{4})[\w .:()-]+)+"')


def _with_windows_paths(text: str) -> str:
    r"""Escape the backslashes of paths, since TOML would read a line break in "bots\new.py"."""

    def mend(found: re.Match[str]) -> str:
        key, _, string = found.groups("")
        if names.match(key, _HOLDS_ESCAPES) or not _WINDOWS_PATH.fullmatch(string):
            return found[0]
        return found[0].replace("\\", "\\\\")

    return _STRING.sub(mend, text)


# What a line that TOML rejects may hold, and the remedy for it.
_REMEDIES = {
    r"[=\[,]\s*0\d": " Put quotes round a code that starts with 0.",
    r"\\": " Put text that holds a backslash in 'single quotes'.",
    "[“”‘’]": ' Use plain "quotes", not curly ones.',
    "\xa0": " It has a no-break space, as from a web page: type the line again.",
    r"(?i)=\s*(true|false)": " Write true and false in lower case.",
}


def _advice(text: str, error: Exception) -> str:
    number = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    return next((remedy for sign, remedy in _REMEDIES.items() if re.search(sign, line)), "")
