"""The list of a class, as a gradebook exports it, and who in it handed in which work."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.submissions.exports import Work
from arena.support import files
from arena.support.errors import InputError

MAX_FILE_MB = 10
_TITLE_ROWS = 20
# Headings, in lower case and without spaces or marks. The first that a file has is taken.
_NAMES = ("name", "fullname", "studentname", "student", "фио", "студент")
_FIRST_NAMES = ("firstname", "givenname", "имя")
_LAST_NAMES = ("lastname", "surname", "familyname", "фамилия")
_IDS = ("id", "identifier", "studentid", "idnumber", "sid", "sisuserid", "идентификатор")
_LOGINS = ("githubusername", "username", "login", "sisloginid", "email", "emailaddress")
_NOT_STUDENTS = ("points possible", "student, test", "test student")  # rows of Canvas's gradebook
_YES, _NO = ("yes", "y", "true", "1", "x", "late", "да"), ("no", "n", "false", "0", "", "нет")


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    late: bool | None = None  # None leaves it to the export
    ids: frozenset[str] = frozenset()  # every number that a platform may know them by
    logins: frozenset[str] = frozenset()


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
            first, same = students.setdefault(student.id or student.name, (line, student))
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
    """The headings, and the rows below them with their line numbers."""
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
    ids, logins = values(_IDS), values(_LOGINS)
    name = next(filter(None, [*values(_NAMES), " ".join(parts), *ids, *logins]), "")
    if not _words(name) or name.casefold() in _NOT_STUDENTS:
        return None
    if row.get("late", "").casefold() not in _YES + _NO:
        raise InputError(f'{place}: late is yes or no, not "{row["late"]}".')
    late = row["late"].casefold() in _YES if row.get("late") else None
    if late is None and row.get("status", "").endswith(" late"):  # Moodle's grading worksheet
        late = True
    # In that worksheet an identifier reads "Participant 101", so take the number too.
    numbers = [found[1] for each in ids if (found := re.fullmatch(r"\D+ (\d+)", each))]
    return Student(
        name,
        ids[0] if ids else "",
        late,
        frozenset(map(_id, ids + numbers)),
        frozenset(login.partition("@")[0].casefold() for login in logins),
    )


def _id(text: str) -> str:
    """Spreadsheets drop leading zeros."""
    return text.casefold().lstrip("0")


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold().replace("'", "").replace("’", ""))


def _spellings(name: str) -> set[str]:
    """`Ann B. Lee` is also `Lee, Ann B.`, and on Canvas `leeannb`."""
    words = _words(name)
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def enrolled(works: Sequence[Work], roster: Sequence[Student]) -> dict[int, Student]:
    """By the position of a work, its student. Whoever could be either of two is left out.

    A number alone comes last, since Moodle's are not those of the gradebook.
    """
    by_name: dict[str, set[Student]] = {}
    by_id: dict[str, set[Student]] = {}
    for student in roster:
        for spelling in _spellings(student.name) | {"".join(_words(n)) for n in student.logins}:
            by_name.setdefault(spelling, set()).add(student)
        for number in student.ids:
            by_id.setdefault(number, set()).add(student)

    every_name = [(student, set(_words(student.name))) for student in roster]

    def named(work: Work) -> set[Student]:
        return by_name.get("".join(_words(work.name)), set())

    def partly_named(work: Work) -> set[Student]:
        """As where one side leaves out a middle name. It must fit just one of the whole roster."""
        own = set(_words(work.name))
        fitting = {s for s, words in every_name if own and (own <= words or words <= own)}
        return fitting if len(fitting) == 1 and not named(work) else set()

    def numbered(work: Work) -> set[Student]:
        return by_id.get(_id(work.id or work.name), set())

    found: dict[int, Student] = {}
    ways: list[Callable[[Work], set[Student]]] = [
        lambda work: named(work) & numbered(work),
        named,
        lambda work: partly_named(work) & numbered(work),
        partly_named,
        lambda work: set() if named(work) or partly_named(work) else numbered(work),
    ]
    for way in ways:
        claims: dict[Student, list[int]] = {}
        taken = set(found.values())
        for at, work in enumerate(works):
            if at not in found and len(options := way(work) - taken) == 1:
                claims.setdefault(options.pop(), []).append(at)
        found |= {some[0]: student for student, some in claims.items() if len(some) == 1}
    return found


def is_named_as(work: Work, student: Student) -> bool:
    """Whether the work bears the student's whole name, login or id as its name."""
    known = _spellings(student.name) | {"".join(_words(login)) for login in student.logins}
    return "".join(_words(work.name)) in known or _id(work.name) in student.ids
