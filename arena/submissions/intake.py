"""A class's work as plain data: for each student, who they are and the files that could play."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.entrants.outline import Form
from arena.submissions.candidate_files import (
    CandidateFile,
    File,
    candidates_among,
    seemingly_handed_out,
)
from arena.submissions.enrolment import Enrolled, enrol
from arena.submissions.entry_list import is_entry_list, read_entries
from arena.submissions.exports import Work, stem_of, works_among
from arena.submissions.handed_in import Contents, contents_of, students_in
from arena.submissions.roster import Student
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
    doubt: str = ""  # why grading the class as it stands could wrong a student
    hand_ins: dict[str, float] = field(default_factory=dict)  # the time of each, by its digest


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
    seen: Mapping[str, float] = {},
) -> Class:
    """Read a class from its exports. Each student enters with their newest hand-in.

    `teachers` are files to pass over, and `single` the exports that are one student's work.
    `seen` has the times of an earlier run's hand-ins, by digest.
    """
    works, remarks = [], []
    child_names: dict[Path, str] = {}
    for export in exports:
        if is_entry_list(export):
            found = read_entries(export)
            child_names |= {part: work.name for work in found for part in work.parts}
        else:
            found, no_ones = (
                (works_among([export]), [])
                if export in single
                else students_in(export, scratch, {*teachers, *filter(None, [starter])})
            )
            child_names |= _child_names([part for work in found for part in work.parts])
            if no_ones:
                listed = _listed([child.name for child in no_ones])
                remarks.append(f"Passed over in {export.name}: {listed}.")
        works += [replace(work, export=export) for work in found]
    # An entry list needs no roster, and each entry plays as it would alone.
    is_listed = all(map(is_entry_list, exports))
    authors = enrol(works, () if is_listed else roster, seen)
    remarks += [remark for author in authors for remark in author.remarks]
    contents = [
        contents_of(author.hand_ins[-1].work.parts, scratch) if author.hand_ins else Contents()
        for author in authors
    ]
    handed_out = _starter(starter, scratch) if starter else {}
    if not starter and not is_listed:
        handed_out = _common(contents, remarks)
    submissions = [
        _submission(author, held, handed_out, entry, child_names)
        for author, held in zip(authors, contents, strict=True)
    ]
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
    """Read a class of one, from what a student would hand in. They may lack the starter's files."""
    if not files.is_file(path) and not files.is_folder(path):
        raise InputError(f"{files.as_argument(path)}: there is no such file or folder.")
    handed_out, remarks = {}, []
    if starter and starter.exists():
        handed_out = _starter(starter, scratch)
    elif exports:
        handed_out = read_class(exports, scratch).handed_out
    elif starter:
        remarks.append(f"The starter is not here, so a copy of it may play: {starter.name}.")
    work = Work(stem_of(path), parts={path: path.name}, export=path)
    [author], contents = enrol([work], (), {}), contents_of(work.parts, scratch)
    submission = _submission(author, contents, handed_out, entry, {path: work.name})
    return Class([submission], handed_out, remarks)


def _child_names(children: Sequence[Path]) -> dict[Path, str]:
    """Return each child's key: its stem, or its whole name where two share a stem."""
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
    author: Enrolled,
    contents: Contents,
    handed_out: Collection[str],
    entry: str | None,
    child_names: Mapping[Path, str],
) -> Submission:
    found = Submission(author.name, author.name, author.id, author.late, doubt=author.doubt)
    if not author.hand_ins:
        found.problem = "Nothing was handed in."
        return found
    work = author.hand_ins[-1].work
    every = candidates_among(contents.held, entry=entry)
    own = [] if contents.lost_code else candidates_among(contents.held, handed_out, entry)
    found.key, found.export = child_names[_main_part(work, own)], work.export
    found.candidates, found.notes = own, author.notes
    found.hand_ins = {each.digest: each.time for each in author.hand_ins}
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
        found.problem = f"It holds only the starter, unchanged: {listed}. Change it, and it plays."
    else:
        found.held = contents.held
        found.problem = _why_nothing_plays(work, contents.held, entry)
    return found


def _main_part(work: Work, candidates: Sequence[CandidateFile]) -> Path:
    """Return the child of the export that holds the likeliest file."""
    first = candidates[0].file.shown.partition("/")[0] if candidates else None

    def sort_key(part: Path) -> tuple[bool, ...]:
        is_packed = part.is_dir() or part.suffix.lower() == ".zip"
        return not work.parts[part], work.parts[part] != first, not is_packed

    return min(work.parts, key=sort_key)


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


def _listed(names: Sequence[str]) -> str:
    return shorten(", ".join(names), 160)
