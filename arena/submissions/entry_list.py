"""An export that says outright whose each hand-in is. The contest server writes these."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from arena.submissions.exports import Work
from arena.support import files
from arena.support.errors import InputError

SUFFIX = ".entries.json"
_MAX_FILE_MB = 10


class Entry(NamedTuple):
    name: str
    id: str
    path: Path  # in the file, it is relative to the file's folder


def is_entry_list(path: Path) -> bool:
    return path.name.endswith(SUFFIX)


def write_entries(path: Path, entries: Iterable[Entry]) -> None:
    listed = [each._asdict() | {"path": files.relative(each.path, path.parent)} for each in entries]
    files.write_atomically({path: json.dumps(listed, indent=2) + "\n"})


def read_entries(path: Path) -> list[Work]:
    try:
        entries = TypeAdapter(list[Entry]).validate_json(files.read_bytes(path, _MAX_FILE_MB))
    except ValidationError as error:
        raise InputError(f"{path} is damaged: {error.errors()[0]['msg']}.") from None
    works = []
    for name, number, relative in entries:
        if not files.is_file(file := files.absolute(path.parent / relative)):
            raise InputError(f"{file}: there is no such file, and {name} handed it in.")
        works.append(Work(name, number, parts={file: file.name}))
    return works
