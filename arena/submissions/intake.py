"""A class's work as plain data: for each student, who they are and the files that could play."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.entrants.outline import Form
from arena.submissions.candidate_files import (
    CandidateFile,
    File,
    candidates_among,
    seemingly_handed_out,
)
from arena.submissions.exports import Work, stem_of, works_among
from arena.submissions.handed_in import Contents, contents_of, students_in
from arena.submissions.roster import Student, enrolled, is_named_as
from arena.submissions.unpack import UnpackFolder
from arena.support import files
from arena.support.errors import InputError
from arena.support.text import shorten

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")


@dataclass
class Submission:
    key: str  # the row's `strategy`
    name: str
    id: str = ""
    late: bool = False
    export: Path | None = None  # None for a student who handed in nothing
    candidates: list[CandidateFile] = field(default_factory=list)
    held: list[File] = field(default_factory=list)  # none if it is damaged, or only the starter
    problem: str = ""  # why there is no candidate
    notes: list[str] = field(default_factory=list)


@dataclass
class Class:
    submissions: list[Submission]
    handed_out: dict[str, File]  # the starter's files, by digest
    remarks: list[str]  # for the teacher


def read_class(
    exports: Sequence[Path],
    scratch: UnpackFolder,
    starter: Path | None = None,
    entry: str | None = None,
    roster: Sequence[Student] = (),
    teachers: Collection[Path] = (),
    single: Collection[Path] = (),
) -> Class:
    """`teachers` are files to pass over, and `single` the exports that are one student's work.

    Work in a later export replaces the student's earlier.
    """
    found: dict[object, tuple[Work, Path]] = {}
    child_names: dict[Path, str] = {}
    remarks = []
    for export in exports:
        passed_over = {*teachers, *filter(None, [starter])}
        works, no_ones = (
            (works_among([export]), [])
            if export in single
            else students_in(export, scratch, passed_over)
        )
        child_names |= _child_names([part for work in works for part in work.parts])
        for work in works:
            who: object = work.name, work.id
            if who in found and found[who][1] == export:  # namesakes
                who = min(work.parts)
            elif who in found:
                work.notes.append(f"It is from {export.name}, in place of the earlier work.")
            found[who] = work, export
        if no_ones:
            remarks.append(f"Passed over in {export.name}: {_listed([c.name for c in no_ones])}.")
    works = [work for work, _ in found.values()]
    contents = [contents_of(work.parts, scratch) for work in works]
    handed_out = _starter(starter, scratch) if starter else _common(contents, remarks)
    submissions = [
        _submission(work, held, handed_out, entry, child_names, export)
        for (work, export), held in zip(found.values(), contents, strict=True)
    ]
    if roster:
        submissions += _enrol(submissions, works, roster)
    uses: Counter[str] = Counter()
    for submission in submissions:
        uses[submission.key] += 1
        if uses[submission.key] > 1:
            submission.key += f"-{submission.id or uses[submission.key]}"
    return Class(submissions, handed_out, remarks)


def read_one(
    path: Path,
    scratch: UnpackFolder,
    starter: Path | None = None,
    entry: str | None = None,
    exports: Sequence[Path] = (),
) -> Class:
    """A class of one, from what a student would hand in. They may lack the starter's files."""
    if not files.is_file(path) and not files.is_folder(path):
        raise InputError(f"{files.as_argument(path)}: there is no such file or folder.")
    handed_out, remarks = {}, []
    if starter and starter.exists():
        handed_out = _starter(starter, scratch)
    elif exports:
        handed_out = read_class(exports, scratch).handed_out
    elif starter:
        remarks.append(f"The starter is not here, so a copy of it may play: {starter.name}.")
    work = Work(stem_of(path), parts={path: path.name})
    contents = contents_of(work.parts, scratch)
    submission = _submission(work, contents, handed_out, entry, {path: work.name}, path)
    return Class([submission], handed_out, remarks)


def _child_names(children: Sequence[Path]) -> dict[Path, str]:
    """Each child's stem, or its whole name where two share a stem. A key is one of these."""
    stems = Counter(map(stem_of, children))
    return {
        c: stem_of(c) if stems[stem_of(c)] == 1 else unicodedata.normalize("NFC", c.name)
        for c in children
    }


def _starter(starter: Path, scratch: UnpackFolder) -> dict[str, File]:
    if not files.is_file(starter) and not files.is_folder(starter):
        raise InputError(f"{files.as_argument(starter)}: there is no such starter file or folder.")
    contents = contents_of({starter: starter.name}, scratch)
    if lost := contents.lost_code + contents.lost_others:
        raise InputError(f"In the starter, {lost[0]}")
    return {file.outline.digest: file for file in contents.held if file.outline.digest}


def _common(everyone: Sequence[Contents], remarks: list[str]) -> dict[str, File]:
    digests = seemingly_handed_out([contents.held for contents in everyone])
    found = {f.outline.digest: f for c in everyone for f in c.held if f.outline.digest in digests}
    if bots := [each.file.shown for each in candidates_among(list(found.values()))]:
        remarks.append(
            f"Taken as handed out, since most of the class has the same: {_listed(bots)}. "
            "To say what was, set starter in [submissions]."
        )
    return found


def _submission(
    work: Work,
    contents: Contents,
    handed_out: Collection[str],
    entry: str | None,
    child_names: Mapping[Path, str],
    export: Path,
) -> Submission:
    every = candidates_among(contents.held, entry=entry)
    own = [] if contents.lost_code else candidates_among(contents.held, handed_out, entry)
    key = child_names[_main_part(work, own)]
    found = Submission(key, work.name, work.id, work.late, export, own, notes=list(work.notes))
    playing = {each.file for each in own}
    unchanged = [
        each.file.shown
        for each in every
        if each.file not in playing and each.file.outline.digest in handed_out and each.has_signs
    ]
    if unchanged and not contents.lost_code:
        found.notes.append(f"Passed over, as unchanged from the starter: {_listed(unchanged)}.")
    if own:
        found.held = contents.held
        found.notes += contents.lost_others
    elif lost := contents.lost_code or (contents.lost_others if not every else []):
        found.problem = " ".join(lost[:3])
    elif every:
        listed = _listed(unchanged or [each.file.shown for each in every])
        found.problem = f"It holds only the starter, unchanged: {listed}."
    else:
        found.held = contents.held
        found.problem = _why_nothing_plays(work, contents.held, entry)
    return found


def _main_part(work: Work, candidates: Sequence[CandidateFile]) -> Path:
    """The child of the export that holds the likeliest file."""
    first = candidates[0].file.shown.partition("/")[0] if candidates else None

    def doubt(part: Path) -> tuple[bool, ...]:
        is_packed = part.is_dir() or part.suffix.lower() == ".zip"
        return not work.parts[part], work.parts[part] != first, not is_packed

    return min(work.parts, key=doubt)


def _why_nothing_plays(work: Work, held: Sequence[File], entry: str | None) -> str:
    listed = _listed([file.shown for file in held])
    if not held:
        state = "is empty" if any(work.parts.values()) else "has online text, and no file"
        return f"Nothing in it can play: it {state}."
    if entry and any(file.outline.form is not Form.NONE for file in held):
        return f'Nothing in it can play: no bot matches "{entry}" among {listed}.'
    packed = any(file.path.suffix.lower() in _OTHER_ARCHIVES for file in held)
    advice = " Of archives, only a zip is unpacked." if packed else ""
    return f"Nothing in it can play: there is no bot or program among {listed}.{advice}"


def _enrol(
    submissions: Sequence[Submission], works: Sequence[Work], roster: Sequence[Student]
) -> list[Submission]:
    """Name each submission as the roster does. Returns one more for each student without any."""
    students = enrolled(works, roster)
    for at, (submission, work) in enumerate(zip(submissions, works, strict=True)):
        if (student := students.get(at)) is None:
            submission.notes.append("It matches no one student on the roster.")
            continue
        if not is_named_as(work, student):
            submission.notes.append(f"The export calls this student {work.name}.")
        submission.name, submission.id = student.name, student.id or work.id
        submission.late = work.late if student.late is None else student.late
    problem = "Nothing was handed in."
    if len(students) < len(works):
        problem = "No work was found under this name. Some of the export matches no student."
    present = set(students.values())
    return [Submission(s.name, s.name, s.id, problem=problem) for s in roster if s not in present]


def _listed(names: Sequence[str]) -> str:
    return shorten(", ".join(names), 160)
