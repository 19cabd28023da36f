"""The work of all exports, sorted out by student: one entry each, with their newest hand-in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from arena.submissions.exports import Platform, Work
from arena.submissions.matching import Matcher, is_named_as
from arena.submissions.newest import HandIn, oldest_first
from arena.submissions.roster import Student, plain_id
from arena.support import files, names


@dataclass
class Enrolled:
    """A student of the roster, or the author of work that matches nobody on it."""

    name: str
    id: str = ""
    late: bool = False
    hand_ins: list[HandIn] = field(default_factory=list)  # the newest is last
    notes: list[str] = field(default_factory=list)  # which the student sees
    remarks: list[str] = field(default_factory=list)  # for the teacher alone
    doubt: str = ""  # why grading the class as it stands could wrong a student


def enrol(
    works: Sequence[Work], roster: Sequence[Student], seen: Mapping[str, float]
) -> list[Enrolled]:
    """Return those who handed in, and then the rest of the roster. `seen` is as in `newest`."""
    matcher = Matcher(works, roster or _implied_roster(works))
    students = matcher.students()
    absent = [student for student in roster if student not in students]
    found = []
    for student, own in _by_author(works, students):
        hand_ins = oldest_first(own, seen)
        work = hand_ins[-1].work
        # Only Canvas marks lateness. What comes after late work, as by mail, is late too.
        marks = [each.work.late for each in hand_ins if each.work.platform is Platform.CANVAS]
        each = Enrolled(work.name, work.id, any(marks[-1:]), hand_ins, list(work.notes))
        if student:
            each.name, each.id = student.name, student.id or work.id
            each.late = each.late if student.late is None else student.late
            if not is_named_as(work, student):
                each.notes.append(f"The export calls this student {work.name}.")
        elif roster:
            _mark_unmatched(each, matcher, roster, bool(absent))
        if len({hand_in.digest for hand_in in hand_ins}) > 1:
            _tell_which_plays(each)
        found.append(each)
    return found + list(map(_without_work, absent))


def _implied_roster(works: Sequence[Work]) -> list[Student]:
    """Return the students whom a platform names, so that a file added later can find its own."""
    named = {(work.platform, plain_id(work.id)): work for work in works if work.platform}
    return [
        Student(work.name, work.id, ids=frozenset([number]), platform=platform, platform_id=number)
        for (platform, number), work in named.items()
    ]


def _by_author(
    works: Sequence[Work], students: Sequence[Student | None]
) -> list[tuple[Student | None, list[Work]]]:
    groups: dict[object, tuple[Student | None, list[Work]]] = {}
    for work, student in zip(works, students, strict=True):
        author: object = student or (names.fold(work.name), work.id)
        if author in groups and any(work.export == each.export for each in groups[author][1]):
            author = min(work.parts)  # a namesake
        groups.setdefault(author, (student, []))[1].append(work)
    return list(groups.values())


def _mark_unmatched(
    author: Enrolled, matcher: Matcher, roster: Sequence[Student], any_absent: bool
) -> None:
    work = author.hand_ins[-1].work
    alike = [f"{s.name} ({s.id})" if s.id else s.name for s in matcher.suggestions(work)]
    cause = f'The work of "{work.name}" can\'t be matched to a student on the roster.'
    if matcher.is_stranger(work):
        cause = f'The work of "{work.name}" has the id {work.id}, which is not on the roster.'
    elif not work.name.isascii() and work.export.suffix.lower() == ".zip" and not alike:
        cause += " If that name is garbled, unzip the export yourself and give Arena the folder."
    cause += f" Is it from {' or '.join(alike[:3])}?" if alike else ""
    author.notes.append("It can't be matched to a student on the roster.")
    author.remarks.append(cause)
    if (any_absent or alike) and not matcher.is_stranger(work):
        author.doubt = cause
    # Grades are uploaded by id, and the same number may be somebody else's on the roster.
    if any(plain_id(work.id) == plain_id(student.id) for student in roster):
        author.id = ""


def _tell_which_plays(author: Enrolled) -> None:
    newest = author.hand_ins[-1]
    author.notes.append(f"It is from {newest.work.export.name}, the newest of the hand-ins.")
    remark = f"{author.name}: {_dated(newest)} is the newest of the hand-ins, and plays."
    for other in author.hand_ins:
        if other.order == newest.order and other.content != newest.content:
            author.doubt = remark = (
                f"{author.name}: {_dated(other)} and {_dated(newest)} differ, and neither is the "
                "newer. Make any change to the file that should count."
            )
    author.remarks.append(remark)


def _without_work(student: Student) -> Enrolled:
    doubt = f"The roster says that {student.name} has submitted, but no export has the work."
    if student.has_submitted:
        return Enrolled(student.name, student.id, remarks=[doubt], doubt=doubt)
    return Enrolled(student.name, student.id)


def _dated(hand_in: HandIn) -> str:
    when = datetime.fromtimestamp(hand_in.time)
    return f"{files.as_argument(hand_in.work.export)} ({when:%Y-%m-%d %H:%M})"
