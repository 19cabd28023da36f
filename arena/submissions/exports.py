"""Who handed in what, read from the names that course platforms give to files.

Moodle   Ann Lee_101_assignsubmission_file/solver.py, or with `_` for the `/`
Canvas   leeann_LATE_1001_50001_solver-1.py, with the user's id and then the file's
Drive    solver - Ann Lee(1).py
GitHub   hw3-submissions/hw3-annlee/

Any other child of the export is one student's, and is named for its stem.
"""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from arena.entrants.outline import language_of

_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?", re.S
)
_CANVAS = re.compile(
    r"(?:(?!LATE_)(?P<name>[\w-]*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)",
    re.S,
)
# What Canvas adds to a file whose name the student has used before, in any assignment.
_CANVAS_NUMBER = re.compile(r"-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.|$)")
_DRIVE_NUMBER = re.compile(r" ?\(\d+\)$")
_NOT_A_NAME = ("copy", "копия", "final", "new", "old")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".txt", ".md", ".html", ".png", ".jpg")


class Platform(Enum):
    """A course platform that has ids of its own for students."""

    MOODLE = "Moodle"
    CANVAS = "Canvas"


@dataclass
class Work:
    """One student's share of an export."""

    name: str
    id: str = ""
    late: bool = False
    # Each child of the export that is theirs, and the name that the student gave it. That is empty
    # for what was typed into the platform.
    parts: dict[Path, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    platform: Platform | None = None  # whose id it has
    replaced: list[Path] = field(default_factory=list)  # older versions of its parts
    upload_number: int = 0  # on Canvas, that of its newest file
    export: Path = Path()


def stem_of(child: Path) -> str:
    """Return the name without its suffix. A folder has none, so `Ivanov I.I.` keeps its dots."""
    return _nfc(child.name if os.path.isdir(child) else child.stem)  # noqa: PTH112 (Path's raises)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_moodles(child: Path) -> bool:
    return bool(_MOODLE.fullmatch(child.name))


def is_repository(child: Path) -> bool:
    return os.path.lexists(child / ".git")


def from_platform(children: Sequence[Path]) -> list[Work]:
    """Return the work of those students whose files a platform has named."""
    found = _moodle(children)
    found += _canvas(_unclaimed(children, found))
    return found + _drive(_unclaimed(children, found))


def works_among(children: Sequence[Path]) -> list[Work]:
    found = from_platform(children)
    found += _by_stem(_unclaimed(children, found))
    return sorted(found, key=lambda work: min(work.parts))


def _unclaimed(children: Sequence[Path], works: Sequence[Work]) -> list[Path]:
    claimed = {part for work in works for part in (*work.parts, *work.replaced)}
    return [child for child in children if child not in claimed]


def _moodle(children: Sequence[Path]) -> list[Work]:
    works: dict[tuple[str, str], Work] = {}
    for child in children:
        if named := _MOODLE.fullmatch(_nfc(child.name)):
            who = named["name"], named["id"] or ""
            own = named["file"] or child.name if named["plugin"] == "file" else ""
            platform = Platform.MOODLE if named["id"] else None
            works.setdefault(who, Work(*who, platform=platform)).parts[child] = own
    return list(works.values())


def _canvas(children: Sequence[Path]) -> list[Work]:
    loose = [child for child in children if child.is_file()]
    named = {child: found for child in loose if (found := _CANVAS.fullmatch(_nfc(child.name)))}
    people = {(found["name"], found["id"]) for found in named.values()}
    # Dates look like this too, but then different people share a number.
    if 2 * len(named) < len(loose) or len(people) != len({number for _, number in people}):
        return []
    works: dict[str, Work] = {}
    for child, found in sorted(named.items(), key=lambda item: int(item[1]["upload"] or 0)):
        work = works.setdefault(found["id"], Work(found["name"] or found["id"], found["id"]))
        work.platform = Platform.CANVAS
        work.late, work.upload_number = bool(found["late"]), int(found["upload"] or 0)
        work.parts[child] = found["file"] or ""
    for work in works.values():
        _undo_canvas_numbers(work)
    return list(works.values())


def _undo_canvas_numbers(work: Work) -> None:
    """Rename source files, which others import by name. `words-5.txt` may be meant as it is."""
    versions: dict[str, list[Path]] = {}
    for part, name in work.parts.items():
        versions.setdefault(_CANVAS_NUMBER.sub("", name, count=1), []).append(part)
    for plain, parts in versions.items():
        given = [work.parts[part] for part in parts]
        if len(parts) == 1:
            is_one_file = bool(language_of(Path(plain))) and given != [plain]
        else:  # but part-1.c and part-2.c may be two files of one program
            is_one_file = plain in given or Path(plain).suffix.lower() in (".py", ".ipynb", ".zip")
        if plain and is_one_file:
            work.notes.append(f"{plain} is {given[-1]} in the export.")
            _keep_newest(work, parts, plain)


def _keep_newest(work: Work, versions: Sequence[Path], name: str) -> None:
    """Keep the last of a file's versions, under this name."""
    *older, newest = versions
    for part in older:
        work.parts.pop(part, None)
        work.replaced.append(part)
        work.notes.append(f"Passed over, since {newest.name} is newer: {part.name}.")
    work.parts[newest] = name


def other_name(name: str) -> str:
    """Return what a data file may have been called before Canvas numbered it."""
    return name if language_of(Path(name)) else _CANVAS_NUMBER.sub("", name, count=1)


def _drive(children: Sequence[Path]) -> list[Work]:
    """Return the work from Drive. Forms puts a name after the file's, and Classroom before it."""
    loose = [child for child in children if child.is_file()]
    stems = {c: _DRIVE_NUMBER.sub("", stem_of(c)) for c in loose if " - " in stem_of(c)}
    after = {c: (s.rpartition(" - ")[2], s.rpartition(" - ")[0]) for c, s in stems.items()}
    before = {c: (s.partition(" - ")[0], s.partition(" - ")[2]) for c, s in stems.items()}

    def evidence(reading: dict[Path, tuple[str, str]]) -> tuple[int, int]:
        names = [name for name, _ in reading.values()]
        return sum(map(_like_a_name, names)), len(set(names))

    reading = max(after, before, key=evidence)
    # One word is a name only where the whole export is named in this way.
    least = 1 if 2 * len(stems) > len(loose) and evidence(reading)[1] > 1 else 2
    versions: dict[tuple[str, str], list[Path]] = {}
    for child in sorted(reading, key=lambda c: (c.stat().st_mtime, len(c.name), c.name)):
        name, stem = reading[child]
        if _like_a_name(name) >= least and stem.strip():
            versions.setdefault((name, stem + child.suffix), []).append(child)
    works: dict[str, Work] = {}
    for (name, own_name), children in versions.items():
        _keep_newest(works.setdefault(name, Work(name.strip())), children, own_name)
    return list(works.values())


def _like_a_name(text: str) -> int:
    """Return 2 for `Ann Lee` or `王小明`, 1 for `ann`, and 0 for `hw3`."""
    words = text.casefold().split()
    if not words or any(c.isdigit() or c == "_" for c in text) or set(words) & set(_NOT_A_NAME):
        return 0
    return 2 if len(words) > 1 or text.upper() == text.lower() else 1


def _by_stem(children: Sequence[Path]) -> list[Work]:
    """Return a student for each child, except that `ann.pdf` goes with `ann.py`."""
    documents = {c for c in children if c.is_file() and c.suffix.lower() in _DOCUMENTS}
    others = [child for child in children if child not in documents]
    prefix, stems = _assignment(others), Counter(map(stem_of, others))
    works = [
        Work(name.removeprefix(prefix), parts={child: child.name})
        for child in others
        for name in [stem_of(child) if stems[stem_of(child)] == 1 else _nfc(child.name)]
    ]
    owners = {stem_of(min(work.parts)): work for work in works}
    for document in sorted(documents):
        if (stem := stem_of(document)) not in owners:
            works.append(owners.setdefault(stem, Work(stem)))
        owners[stem].parts[document] = document.name
    return works


def _assignment(children: Sequence[Path]) -> str:
    """Return the start of every repository's name, such as `hw3-`, which a login follows."""
    if not children or not all(child.is_dir() for child in children):
        return ""
    shared = children[0].name
    while not all(child.name.startswith(shared) for child in children):
        shared = shared[:-1]
    cloned_into = children[0].parent.name
    if cloned_into.endswith("-submissions"):
        prefix = cloned_into.removesuffix("submissions")
    elif len(children) > 1 and all(map(is_repository, children)):
        prefix = shared[: shared.rfind("-") + 1]
    else:
        return ""
    logins = [child.name.removeprefix(prefix) for child in children]
    return prefix if shared.startswith(prefix) and all(logins) else ""
