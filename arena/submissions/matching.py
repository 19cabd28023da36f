"""Which student of a roster handed in which work.

Where the export and the roster have ids of one kind, the id decides. Otherwise it takes a whole
name or a login. Part of a name is only ever a suggestion for the teacher.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from arena.submissions.exports import Platform, Work
from arena.submissions.roster import Student, plain_id


class Matcher:
    """Finds the students of a roster who may have handed in each of these works."""

    def __init__(self, works: Sequence[Work], roster: Sequence[Student]) -> None:
        self._works, self._roster = works, roster
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        self._by_id: dict[str, set[Student]] = defaultdict(set)
        self._by_login: dict[str, set[Student]] = defaultdict(set)
        for student in roster:
            for spelling in _spellings(student.name) | set(map(_letters, student.logins)):
                self._by_name[spelling].add(student)
            for number in student.ids:
                self._by_id[number].add(student)
            for login in student.logins:
                self._by_login[login].add(student)
        self._prefix = self._assignment_prefix()
        self._shares_ids = {each: self._has_ids_of(each) for each in Platform}

    def students(self) -> list[Student | None]:
        """Return each work's student, or None where there is none or it could be either of two."""
        found = [some.pop() if len(some := self._options(w)) == 1 else None for w in self._works]
        claims = defaultdict(list)
        for work, student in zip(self._works, found, strict=True):
            claims[student].append(work)
        return [student if _are_one_persons(claims[student]) else None for student in found]

    def is_stranger(self, work: Work) -> bool:
        """Return whether the work's id proves that it is from nobody on the roster."""
        return self._id_decides(work) and not self._options(work)

    def suggestions(self, work: Work) -> list[Student]:
        """Return the students whose name or login is like the work's name."""
        return [student for student in self._roster if _is_alike(work, student)]

    def _id_decides(self, work: Work) -> bool:
        return work.platform is not None and self._shares_ids[work.platform]

    def _options(self, work: Work) -> set[Student]:
        if self._id_decides(work):
            return self._numbered(work) or {each for each in self._named(work) if not each.ids}
        return self._named(work)

    def _numbered(self, work: Work) -> set[Student]:
        number = plain_id(work.id)
        # A platform's own list has other numbers too, such as those of the school's office.
        return {s for s in self._by_id[number] if s.platform_id in ("", number)}

    def _named(self, work: Work) -> set[Student]:
        """Return those whose whole name, login or id the work bears as its name."""
        name = work.name.casefold()
        if self._prefix and name.startswith(self._prefix):
            return set(self._by_login[name.removeprefix(self._prefix)])
        # An anonymous export has the platform's id in place of a name.
        ids = set() if work.platform else self._by_id[plain_id(name)]
        return self._by_name[_letters(name)] | ids

    def _has_ids_of(self, platform: Platform) -> bool:
        """Return whether the roster's ids are those that this platform gives its users."""
        if listed_by := {student.platform for student in self._roster} - {None}:
            return platform in listed_by
        agree = disagree = 0
        for work in (each for each in self._works if each.platform is platform):
            numbered = self._numbered(work)
            # Moodle's numbers are small enough to be equal to a roster's by chance.
            agree += any(platform is Platform.CANVAS or _is_alike(work, s) for s in numbered)
            namesakes = {student for student in self._named(work) if student.ids}
            disagree += bool(namesakes) and namesakes.isdisjoint(numbered)
        return agree >= max(disagree, 1)

    def _assignment_prefix(self) -> str:
        """Return the `hw3-` of repositories named `hw3-LOGIN`, or an empty string."""
        prefixes = Counter(
            name[: dash.end()]
            for name in {work.name.casefold() for work in self._works if not work.platform}
            if not self._by_name[_letters(name)]
            for dash in re.finditer("-", name)
            if self._by_login[name[dash.end() :]]
        )
        prefix = max(prefixes, key=lambda each: (prefixes[each], -len(each)), default="")
        # One `ann-lee` alone is no repository of the login `lee`.
        return prefix if prefixes[prefix] > 1 or any(map(str.isdigit, prefix)) else ""


def _are_one_persons(works: Sequence[Work]) -> bool:
    """Return whether these can be one student's: each from another export, and under one id."""
    ids = {work.id for work in works if work.platform}
    return len({work.export for work in works}) == len(works) and len(ids) <= 1


def is_named_as(work: Work, student: Student) -> bool:
    """Return whether the work bears the student's whole name, login or id."""
    has_login = any(f"-{work.name.casefold()}".endswith(f"-{login}") for login in student.logins)
    has_id = plain_id(work.name) in student.ids
    return has_login or has_id or _letters(work.name) in _spellings(student.name)


def _is_alike(work: Work, student: Student) -> bool:
    own, theirs = set(_words(work.name)), set(_words(student.name))
    is_part = bool(own) and (own <= theirs or theirs <= own)
    return is_part or is_named_as(work, student)


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold().replace("'", "").replace("’", ""))


def _letters(name: str) -> str:
    return "".join(_words(name))


def _spellings(name: str) -> set[str]:
    """`Ann B. Lee` is also `Lee, Ann B.`, and on Canvas `leeannb`."""
    words = _words(name)
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}
