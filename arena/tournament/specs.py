"""What a typed name points to: an installed bot, a file, a part of one, or a module."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from arena.plugins import naming
from arena.support import files, names

LOCAL_FOLDER = "strategies"


@dataclass(frozen=True)
class Target:
    """The parts of a name such as `entropy[opening=1122]` or `bots/mine.py:careful`."""

    text: str  # as it was typed, without its parameters
    params: dict[str, Any] = field(default_factory=dict)
    known: str | None = None  # the known name that it spells, which comes before any file
    path: Path | None = None  # the file or folder, if it exists
    member: str | None = None  # the function or table that follows a file's name
    imported: tuple[str, str] | None = None  # the module and function of `package.module:function`


def resolve(spec: str | PathLike[str], base: Path, known: Collection[str] = ()) -> Target:
    """Return what a name points to from the folder `base`. A `Path` never spells a known name."""
    text, params = naming.split_params(str(spec))
    if ".toml:" in text.lower() or os.path.lexists(files.user_path(str(spec), base)):
        text, params = str(spec), {}  # the brackets are part of a file's or a swept bot's name
    if isinstance(spec, str) and (name := names.match(text, known)):
        return Target(text, params, known=name)
    path, member = split_spec(text, base)
    if os.path.lexists(path):
        return Target(text, params, path=path, member=member)
    if member is None and (imported := naming.split_import(text)):
        return Target(text, params, imported=imported)
    local = local_files(base)
    return Target(text, params, path=local.get(names.match(text, local) or ""))


def local_files(base: Path) -> dict[str, Path]:
    """Return the Python files of a project's `strategies` folder, by their stems."""
    return {each.stem: each for each in sorted((base / LOCAL_FOLDER).glob("[!_.]*.py"))}


def moved(spec: Any, old: Path, new: Path, known: Collection[str] = ()) -> Any:
    """Return the name that, from the folder `new`, points to what `spec` does from `old`."""
    if not isinstance(spec, str | PathLike) or not (target := resolve(spec, old, known)).path:
        return spec
    member = f":{target.member}" if target.member else ""
    return files.as_argument(target.path, new) + member + str(spec).removeprefix(target.text)


def split_spec(spec: str, base: Path) -> tuple[Path, str | None]:
    """Split `file.py:name` or `file.toml:name` into a path and a name. Any other is just a path."""
    whole = files.user_path(spec, base)
    for suffix in (".py:", ".ipynb:", ".toml:"):
        if (at := spec.lower().find(suffix)) >= 0 and not files.is_file(whole):
            end = at + len(suffix)
            return files.user_path(spec[: end - 1], base), spec[end:]
    return whole, None
