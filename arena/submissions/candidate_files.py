"""The files of one submission that could play, the likeliest first."""

import fnmatch
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from arena.entrants.outline import Form, Outline

_LIKELY_NAMES = ("bot", "main", "strategy", "solution", "player")
_UNLIKELY_NAMES = ("example", "starter", "template", "sample", "demo", "skeleton")
_TEST_NAMES = ("conftest", "setup", "test", "tests")


@dataclass(frozen=True)
class File:
    """A file that a student handed in."""

    path: Path
    shown: str  # its path within the submission
    folder: Path  # the submission, or the zip in it that held the file
    outline: Outline

    @property
    def is_test(self) -> bool:
        stem, folders = self.path.stem.lower(), PurePosixPath(self.shown.lower()).parts[:-1]
        marked = stem.startswith("test_") or stem.endswith(("_test", ".test"))
        return marked or stem in _TEST_NAMES or bool({"test", "tests"} & set(folders))


@dataclass(frozen=True)
class CandidateFile:
    file: File
    uses: tuple[File, ...] = field(repr=False)  # the file, and the source that it loads or links
    sort_key: tuple[int, ...]  # less is likelier; between equals only play can choose
    has_signs: bool  # of being a bot; if not, it is only a last resort


def candidates_among(
    held: Sequence[File], handed_out: Collection[str] = (), entry: str | None = None
) -> list[CandidateFile]:
    """Return the files that could play, the likeliest first.

    `handed_out` holds digests. Such a file plays only to start the student's own code.
    """
    playable = [file for file in held if file.outline.form is not Form.NONE]
    if entry is not None:
        playable = [file for file in playable if matches(file, entry)]
    elif not all(file.is_test for file in playable):
        playable = [file for file in playable if not file.is_test]
    uses = _uses(playable, held)
    imported = {each for used in uses.values() for each in used[1:]}
    found = []
    for file, used in uses.items():
        if all(each.outline.digest in handed_out for each in used):
            continue
        stem, form = file.path.stem.lower(), _form(used)
        if form is Form.UNCLEAR and file in imported and entry is None:
            continue
        sort_key = (
            file.is_test,
            form is Form.UNCLEAR,
            file.outline.digest in handed_out,
            stem.startswith(_UNLIKELY_NAMES),
            form,
            file in imported,
            stem not in _LIKELY_NAMES,
            file.path.suffix.lower() == ".ipynb",
        )
        found.append(CandidateFile(file, used, tuple(map(int, sort_key)), form is not Form.UNCLEAR))
    return _without_copies(sorted(found, key=lambda each: (each.sort_key, each.file.shown)))


def matches(file: File, entry: str) -> bool:
    """Return whether a file fits the pattern, in any letter case and under any folders."""
    pattern = entry.replace("\\", "/").removeprefix("./").replace("**/", "*").casefold()
    return any(fnmatch.fnmatchcase(file.shown.casefold(), p) for p in (pattern, f"*/{pattern}"))


def _form(used: Sequence[File]) -> Form:
    """Return the first file's form. It is a script too if a module does the reading for it."""
    own, *others = (file.outline.form for file in used)
    return Form.SCRIPT if own is Form.UNCLEAR and Form.SCRIPT in others else own


def _uses(starts: Sequence[File], held: Sequence[File]) -> dict[File, tuple[File, ...]]:
    modules: dict[tuple[Path, str, str], list[File]] = {}
    for file in held:
        stem = file.path.parent.name if file.path.stem == "__init__" else file.path.stem
        if file.outline.language and file.path.suffix.lower() != ".ipynb":
            modules.setdefault((file.folder, file.outline.language, stem), []).append(file)

    def loaded_by(file: File) -> list[File]:
        names = sorted(file.outline.imports)
        return [m for n in names for m in modules.get((file.folder, file.outline.language, n), ())]

    def linked_with(file: File) -> list[File]:
        return [
            other
            for other in held
            if (other.outline.language, other.outline.form) == (file.outline.language, Form.NONE)
            and other.folder == file.folder
        ]

    found = {}
    for start in starts:
        is_compiled = start.outline.language not in ("", "python", "javascript")
        used = [start, *(linked_with(start) if is_compiled else ())]
        for file in used:  # which grows
            used += [module for module in loaded_by(file) if module not in used]
        found[start] = tuple(used)
    return found


def _without_copies(candidates: Sequence[CandidateFile]) -> list[CandidateFile]:
    """Drop the copies within each folder, which would play alike."""
    first: dict[tuple[Path, str], CandidateFile] = {}
    for each in candidates:
        first.setdefault((each.file.path.parent, each.file.outline.digest), each)
    return list(first.values())


def seemingly_handed_out(everyone: Sequence[Sequence[File]]) -> set[str]:
    """Return the digests of files that most of a class has unchanged, beside bots of their own.

    Where a whole class hands in one and the same bot and nothing else, it is their work.
    """
    named = [{(f.path.name, f.outline.digest) for f in fs if f.outline.digest} for fs in everyone]
    holders = Counter(file for some in named for file in some)
    least = max(sum(map(bool, named)) // 2 + 1, 2)
    common = {file for file, number in holders.items() if number >= least}
    digests = {digest for _, digest in common}
    beside_own_bot: Counter[tuple[str, str]] = Counter()
    for held, some in zip(everyone, named, strict=True):
        bots = [each for each in candidates_among(held, digests) if each.has_signs]
        drivers = [each for each in bots if each.file.outline.digest in digests]
        if {each.file for each in bots} - {file for each in drivers for file in each.uses}:
            beside_own_bot.update(some & common)
    return {
        digest
        for (name, digest), number in beside_own_bot.items()
        if name.lower().startswith(_UNLIKELY_NAMES) or number >= max(2, holders[name, digest] / 3)
    }
