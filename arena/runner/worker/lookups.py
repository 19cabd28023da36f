"""Watches which environment variables a Python bot reads, and which packages it imports."""

import os
import sys
from collections.abc import Callable
from typing import Any

Note = Callable[[str, str], None]  # takes a field of `Observed`, and a name to add to it


class _NotingFinder:
    """Finds nothing, but is asked first. So it also hears of the imports that fail."""

    def __init__(self, note: Note) -> None:
        self._note = note

    def find_spec(self, name: str, *_: object) -> None:
        if "." not in name and name not in sys.stdlib_module_names:
            self._note("packages", name)


def watch(note: Note) -> None:
    sys.meta_path.insert(0, _NotingFinder(note))
    # Every way of reading `os.environ` or `os.environb` comes through this method.
    environ: Any = type(os.environ)
    read = environ.__getitem__

    def noting_read(self: object, name: object) -> object:
        if isinstance(name, str | bytes):
            note("variables", os.fsdecode(name))
        return read(self, name)

    environ.__getitem__ = noting_read
