"""Choosing the folder in which a bot runs: its file's own, or the root of its project."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

_MOST_LEVELS = 3
# What lies just above a folder with such a name belongs to the same project.
_SOURCE_FOLDERS = {"src", "source", "scripts", "bin", "lib"}


def working_folder(entry: Path, texts: Collection[str], held: Sequence[Path] | None) -> Path:
    """Return the folder from which most of the paths in a bot's code lead somewhere.

    `texts` are the strings in its code. `held` is the whole of a folder that is this bot's alone,
    which it may not leave. The nearest folder wins a tie.
    """
    top = Path(os.path.commonpath([entry.parent, *held])) if held else Path(entry.anchor)
    folders = [each for each in entry.parents[: _MOST_LEVELS + 1] if each.is_relative_to(top)]
    itself = {entry.relative_to(folder).as_posix() for folder in folders}  # as in a usage message
    paths = set(filter(_is_relative_path, texts)) - itself

    def found_from(folder: Path) -> int:
        # Elsewhere, a file that merely has the name of the bot's log could be overwritten.
        is_own = held or folder == entry.parent or is_its_project(folder, entry)
        return sum(_leads_somewhere(folder, text, paths, bool(is_own)) for text in paths)

    return max(folders, key=found_from)


def is_its_project(folder: Path, entry: Path) -> bool:
    """Whether a folder above a bot's file is surely its own, and not shared with other entrants."""
    return any(name.lower() in _SOURCE_FOLDERS for name in entry.relative_to(folder).parts[:1])


def _is_relative_path(text: str) -> bool:
    is_name = 0 < len(text) < 200 and text.isprintable() and bool(text.strip("./\\"))
    return is_name and not Path(text).is_absolute()


def _leads_somewhere(folder: Path, text: str, others: set[str], bare_names_count: bool) -> bool:
    """Whether a string names a file, or a folder to which another string may be joined."""
    path = folder / text
    # os.path's tests say no, where Path's raise, for a string that can't be a name.
    if os.path.isfile(path):  # noqa: PTH113
        return bare_names_count or "/" in text
    is_file = (os.path.isfile(path / other) for other in others)  # noqa: PTH113
    return os.path.isdir(path) and ("/" in text or any(is_file))  # noqa: PTH112
