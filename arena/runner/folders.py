"""A folder of its own for each game, and what a program has changed in a shared one."""

import contextlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from arena.engine.ways import Written
from arena.runner.bot import Bot

_MOST_LISTED = 2000
_LARGEST_COPIED = 1_000_000

Listing = dict[str, tuple[int, int]]  # each file's size and time of change


def listing(folder: Path) -> Listing:
    """Return the files nearest the top of a folder, without those of Arena's own runs."""
    found: Listing = {}
    folders = [str(folder)]
    for each in folders:
        with contextlib.suppress(OSError):
            entries = sorted(os.scandir(each), key=lambda entry: entry.name)
            names = {entry.name for entry in entries}
            if each != str(folder) and names & {"run.json", "pyvenv.cfg"}:
                continue
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    status = entry.stat(follow_symlinks=False)
                    found[entry.path] = status.st_size, status.st_mtime_ns
                elif _is_listed(entry.name):
                    folders.append(entry.path)
        if len(found) + len(folders) > _MOST_LISTED:
            break
    return found


def _is_listed(folder: str) -> bool:
    return folder[0] != "." and folder not in ("__pycache__", "results")


def changes(before: Listing, after: Listing) -> Written:
    return {path: path in before for path in after if before.get(path) != after[path]}


def mirrored(bot: Bot, written: Written, into: Path) -> Bot:
    """Return the bot in a private copy of its folder.

    Its own files and those that it writes are copied, and the rest are links.
    A file that the bot itself has made is left out.
    """
    if bot.top is None:
        return bot
    top = bot.top
    changed = {Path(path): existed for path, existed in written.items()}
    copied = {*bot.files, *changed}
    real_folders = {parent for path in copied for parent in path.parents}

    def fill(source: Path, copy: Path) -> None:
        copy.mkdir(parents=True)
        for path in source.iterdir():
            if not changed.get(path, True):
                continue
            if path in real_folders:
                fill(path, copy / path.name)
            elif path in copied and path.is_file() and _is_worth_copying(path, changed):
                shutil.copy(path, copy)
            else:
                _link(path, copy / path.name)

    fill(top, into)
    return bot.moved(top, into)


def _link(path: Path, link: Path) -> None:
    try:
        link.symlink_to(path)
    except OSError:  # Windows allows links only to administrators and in Developer Mode
        for file in map(Path, _with_files_below(path)):
            (copy := link / file.relative_to(path)).parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(OSError):
                shutil.copy(file, copy)


def _with_files_below(path: Path) -> Iterable[str]:
    if not path.is_dir():
        return [str(path)]
    return listing(path) if _is_listed(path.name) and not (path / "pyvenv.cfg").exists() else []


def _is_worth_copying(path: Path, changed: dict[Path, bool]) -> bool:
    return path in changed or path.stat().st_size < _LARGEST_COPIED


class Renewable:
    """Folders that can be put back as they are now. Links are not followed."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._names: dict[str, set[str]] = {}
        self._files: dict[Path, tuple[int, bytes]] = {}
        for folder in folders:
            for parent, inner, names in os.walk(folder):
                self._names[parent] = {*inner, *names}
                # The sandbox shows Python and Arena read-only, perhaps below /tmp.
                inner[:] = [name for name in inner if os.access(Path(parent, name), os.W_OK)]
                for path in (Path(parent, name) for name in names):
                    if not path.is_symlink() and path.is_file() and os.access(path, os.W_OK):
                        self._files[path] = path.stat().st_mtime_ns, path.read_bytes()

    def renew(self) -> None:
        for folder, names in self._names.items():
            Path(folder).mkdir(exist_ok=True)
            for path in (each for each in Path(folder).iterdir() if each.name not in names):
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)
        for path, (changed, content) in self._files.items():
            if not path.exists() or path.stat().st_mtime_ns != changed:
                path.write_bytes(content)
                os.utime(path, ns=(changed, changed))
