"""Finding the students in an export, and laying out the files of each as they wrote them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from arena.entrants.outline import language_of, outline_of
from arena.submissions import exports
from arena.submissions.candidate_files import File, candidates_among
from arena.submissions.exports import Work
from arena.submissions.unpack import MAX_EACH_MB, MAX_EXPORT_MB, UnpackFolder
from arena.support import files
from arena.support.errors import InputError
from arena.support.litter import files_under, is_litter

_DEEPEST_ZIP = 3
_OTHERS_CODE = ("site-packages", "node_modules", "CMakeFiles")
_OF_ONE_PROJECT = ("src", "test", "tests", "docs", "data", "lib", "include", "build")
# What lies beside the students' work, and is no one's.
_LISTS = (".csv", ".tsv", ".xls", ".xlsx", ".toml", ".yml", ".yaml", ".json")
_NO_ONES = ("readme", "index", "license")
_FORMS_FOLDER = " (File responses)"  # Google Forms makes one for each question


@dataclass
class Contents:
    """One student's files, with their zips unpacked."""

    held: list[File] = field(default_factory=list)
    # What could not be read, in sentences: code, without which no grade is fair, and the rest.
    lost_code: list[str] = field(default_factory=list)
    lost_others: list[str] = field(default_factory=list)
    unpacked_mb: float = 0


def students_in(
    source: Path, scratch: UnpackFolder, teachers: Collection[Path] = ()
) -> tuple[list[Work], list[Path]]:
    """Return each student's share of a folder or zip, and the children that are no one's."""
    shown = files.as_argument(source)
    if not files.is_file(source) and not files.is_folder(source):
        raise InputError(f"{shown}: there is no such folder or zip file.")
    if language_of(source) and source.is_file():
        return exports.works_among([source]), []
    children = _children(source if source.is_dir() else scratch.unpack(source, MAX_EXPORT_MB))
    # Zipping a folder puts that folder, not its children, at the top.
    while len(theirs := [c for c in children if c not in teachers and not _is_no_ones(c)]) == 1:
        if not _holds_students(theirs[0], source):
            break
        children = _children(theirs[0])
    if not theirs:
        raise InputError(f"{shown} {'holds no work' if children else 'is empty'}.")
    return exports.works_among(theirs), sorted(set(children) - {*theirs, *teachers})


def _children(folder: Path) -> list[Path]:
    found = []
    for child in sorted(folder.iterdir()):
        if child.is_dir() and child.name.endswith(_FORMS_FOLDER):
            found += _children(child)
        elif not _is_litter(child):
            found.append(child)
    return found


def _is_litter(child: Path) -> bool:
    """Return whether this child of an export is skipped. Moodle's own names never are."""
    if exports.is_moodles(child) and not child.name.startswith("._"):
        return False
    is_a_run = files.is_file(child / "run.json") and files.is_folder(child / "matches")
    return is_a_run or is_litter(child)


def _is_no_ones(child: Path) -> bool:
    is_list = child.suffix.lower() in _LISTS or child.stem.lower() in _NO_ONES
    loose = child.is_file() and not language_of(child) and not _is_zip(child)
    return is_list and loose and not exports.from_platform([child])


def _holds_students(folder: Path, source: Path) -> bool:
    """Return whether an export's only child is the class, rather than a class of one."""
    if not folder.is_dir() or exports.is_moodles(folder):
        return False
    children = _children(folder)
    if exports.from_platform(children) or any(map(exports.is_repository, children)):
        return True
    if source.is_dir():
        return False
    packed = [c for c in children if _is_zip(c) or (c.is_dir() and c.name not in _OF_ONE_PROJECT)]
    loose = [File(c, c.name, folder, outline_of(c)) for c in children if c.is_file()]
    # One at a time, since classmates may hand in the same file.
    bots = {each.file for file in loose for each in candidates_among([file]) if each.has_signs}
    helpers = {file for each in candidates_among(loose) for file in each.uses[1:]}
    students = len(packed) + sum(not file.is_test for file in bots - helpers)
    return folder.name == source.stem or students > 1


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def contents_of(parts: dict[Path, str], scratch: UnpackFolder) -> Contents:
    """Return one student's files. Loose ones are gathered in a new folder, by their own names."""
    contents = Contents()
    loose = {part: name for part, name in parts.items() if name and not part.is_dir()}
    named = [*loose.items(), *((part, exports.other_name(name)) for part, name in loose.items())]
    first = {name: part for part, name in reversed(named)}
    for folder in (part for part, name in parts.items() if name and part.is_dir()):
        _add(contents, folder, "", scratch)
    if loose:
        _add(contents, scratch.gather((part, name) for name, part in first.items()), "", scratch)
    return contents


def _add(
    contents: Contents, folder: Path, prefix: str, scratch: UnpackFolder, depth: int = 0
) -> None:
    def shown(path: Path) -> str:
        return prefix + path.relative_to(folder).as_posix()

    for path, why in scratch.damaged.items():
        if path.is_relative_to(folder):
            is_code = language_of(path) or _is_zip(path)
            lost = contents.lost_code if is_code else contents.lost_others
            lost.append(f"{shown(path) if path != folder else path.name} can't be read: {why}.")
    held = [
        File(path, shown(path), folder, outline_of(path))
        for path in files_under(folder)
        if not set(path.relative_to(folder).parts) & set(_OTHERS_CODE)
        and path not in scratch.damaged
    ]
    contents.held += [file for file in held if not _is_zip(file.path) or depth == _DEEPEST_ZIP]
    zips = [file for file in held if _is_zip(file.path) and depth < _DEEPEST_ZIP]
    # A zip that is all of the work is only its wrapping, and has no place in a file's path.
    is_wrapping = len(zips) == 1 and not any(file.outline.digest for file in held)
    for file in zips:
        before = scratch.unpacked_mb
        try:
            inside = scratch.unpack(file.path, MAX_EACH_MB - contents.unpacked_mb)
        except InputError as error:
            contents.lost_others.append(str(error))
        else:
            contents.unpacked_mb += scratch.unpacked_mb - before
            _add(contents, inside, prefix if is_wrapping else f"{file.shown}/", scratch, depth + 1)
