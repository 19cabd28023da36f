"""The list of a class, as a gradebook exports it."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.submissions.exports import Platform
from arena.support import files
from arena.support.errors import InputError

MAX_FILE_MB = 10
_TITLE_ROWS = 20
# Headings, in lower case and without spaces or marks. The first that a file has is taken.
_NAMES = ("name", "fullname", "studentname", "student", "фио", "студент", "полноеимя")
_FIRST_NAMES = ("firstname", "givenname", "имя")
_LAST_NAMES = ("lastname", "surname", "familyname", "фамилия")
_IDS = ("id", "identifier", "studentid", "idnumber", "sid", "sisuserid", "идентификатор")
_LOGINS = ("githubusername", "username", "login", "sisloginid", "email", "emailaddress")
_STATUSES = ("status", "статус")
_CANVAS_HEADINGS = {"sisuserid", "sisloginid", "section"}  # beside Student and ID
_PARTICIPANT = re.compile(r"\D+ (\d+)")  # an identifier in Moodle's grading worksheet
_NOT_LATE = ("assignment is overdue", "extension granted")  # its other statuses that hold a time
_NOT_STUDENTS = ("points possible", "student, test", "test student")  # rows of Canvas's gradebook
_YES, _NO = ("yes", "y", "true", "1", "x", "late", "да"), ("no", "n", "false", "0", "", "нет")


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    late: bool | None = None  # None leaves it to the export
    ids: frozenset[str] = frozenset()  # every number that a platform may know them by
    logins: frozenset[str] = frozenset()
    platform: Platform | None = None  # if the roster is that platform's own list
    platform_id: str = ""  # the id that the platform's export has too
    has_submitted: bool = False  # the roster itself says so


def read_roster(path: Path) -> list[Student]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: a roster is a CSV file. Save it as CSV UTF-8.")
    headings, rows = _table(files.read_text(path, MAX_FILE_MB), path)
    students: dict[object, tuple[int, Student]] = {}
    for line, cells in rows:
        row = dict(zip(headings, cells, strict=False))
        if list(map(_heading, cells)) == headings:  # a second page
            continue
        if student := _student(row, f"{path}: line {line}"):
            who = student.id or (student.name, student.logins)
            first, same = students.setdefault(who, (line, student))
            if same.name != student.name:
                raise InputError(
                    f"{path}: lines {first} and {line} give the id {student.id} to two students."
                )
    if not students:
        raise InputError(f"{path} lists no student under its headings.")
    return [student for _, student in students.values()]


def _heading(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _table(text: str, path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return the headings, and the rows below them with their line numbers."""
    tables = []
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [" ".join(c.split()) for c in cells]) for cells in reader]
        except csv.Error as error:
            raise InputError(f"{path}: line {reader.line_num} is not CSV: {error}.") from None
        for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
            headings = list(map(_heading, cells))
            if set(headings) & {*_NAMES, *_LAST_NAMES}:
                known = set(headings) & {*_NAMES, *_FIRST_NAMES, *_LAST_NAMES, *_IDS, *_LOGINS}
                tables.append((len(known), headings, rows[at + 1 :]))
    if not tables:
        raise InputError(f'{path} has no column headed "name". A roster has name and id.')
    _, headings, rows = max(tables, key=lambda table: table[0])
    if len(headings) == 1:  # so a comma is part of a name
        return headings, [(line, [", ".join(filter(None, cells))]) for line, cells in rows]
    for line, cells in rows:
        if any(cells[len(headings) :]):
            raise InputError(
                f"{path}: line {line} has more cells than there are headings. "
                "Put quotes round a name that holds a comma."
            )
    return headings, rows


def _student(row: dict[str, str], place: str) -> Student | None:
    def values(headings: Sequence[str]) -> list[str]:
        return [row[heading] for heading in headings if row.get(heading)]

    parts = values(_FIRST_NAMES)[:1] + values(_LAST_NAMES)[:1]
    if row.get("name") and len(parts) == 1 and values(_LAST_NAMES):  # "Name" and "Surname"
        row = row | {"name": f"{row['name']} {parts[0]}"}
    # A column of numbers with gaps in it may be saved as 1001.0.
    ids, logins = [re.sub(r"^(\d+)\.0$", r"\1", each) for each in values(_IDS)], values(_LOGINS)
    name = next(filter(None, [*values(_NAMES), " ".join(parts), *ids, *logins]), "")
    if not any(map(str.isalnum, name)) or name.casefold() in _NOT_STUDENTS:
        return None
    status = next(iter(values(_STATUSES)), "").casefold()
    platform, platform_id = None, ""
    if status and ids and (participant := _PARTICIPANT.fullmatch(ids[0])):
        platform, platform_id = Platform.MOODLE, participant[1]
    elif row.get("id") and "student" in row and not _CANVAS_HEADINGS.isdisjoint(row):
        platform, platform_id = Platform.CANVAS, ids[0]
    numbers = [found[1] for each in ids if (found := _PARTICIPANT.fullmatch(each))]
    return Student(
        name,
        ids[0] if ids else "",
        _is_late(row.get("late", ""), status, platform, place),
        frozenset(map(plain_id, ids + numbers)),
        frozenset(login.partition("@")[0].casefold() for login in logins),
        platform,
        plain_id(platform_id),
        status.startswith("submitted"),
    )


def _is_late(cell: str, status: str, platform: Platform | None, place: str) -> bool | None:
    if cell:
        if cell.casefold() not in _YES + _NO:
            raise InputError(f'{place}: late is yes or no, not "{cell}".')
        return cell.casefold() in _YES
    # Moodle joins the parts of a status: "Submitted for grading - 2 hours 5 mins late - Graded".
    parts = [part.strip(" -") for part in status.split(" - ")]
    if any(re.search(r"(?<!not )\blate$", part) for part in parts):
        return True
    timed = [part for part in parts if any(map(str.isdigit, part))]
    if platform is Platform.MOODLE and not all(part.startswith(_NOT_LATE) for part in timed):
        raise InputError(
            f'{place}: Arena can\'t tell whether "{status}" means late. Download the worksheet '
            "with Moodle set to English, or add a column late, with yes or no."
        )
    return None


def plain_id(text: str) -> str:
    """Return an id in the form in which ids are compared. Spreadsheets drop leading zeros."""
    return text.casefold().lstrip("0")
