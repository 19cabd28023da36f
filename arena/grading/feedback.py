"""A page for each student. It is made from their own games, and holds nothing of a classmate's."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from arena.coach.regret import Regret
from arena.grading.anchors import Anchors
from arena.grading.grades import Grade, Gradebook, Mark
from arena.grading.own_games import OwnGames
from arena.report import templating
from arena.submissions.unpack import unused_name

SIGNATURE = '<meta name="generator" content="arena grade">'
_LONGEST_NAME = 50  # characters, of up to four bytes
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # no file on Windows may be so named


@dataclass(frozen=True)
class Section:
    """One variant's part of a page."""

    mark: Mark
    anchors: Anchors | None
    place: tuple[int, int] | None  # in the class, and of how many who are ranked
    games: Markup


def pages(book: Gradebook, regrets: Mapping[tuple[str, str], Regret]) -> Iterator[tuple[str, str]]:
    """Yield each page's file name and text."""
    template = templating.template(Path(__file__).with_name("templates") / "feedback.html")
    games = OwnGames(book.results, regrets, bool(book.results.record.sample_secret))
    ranks: dict[str, Counter[int]] = {variant: Counter() for variant in book.results.rules}
    for row in (mark.row for grade in book.grades for mark in grade.marks):
        ranks[row.variant].update(filter(None, [row.rank]))

    def section(mark: Mark) -> Section:
        row, place = mark.row, None
        if row.rank and (ranked := ranks[row.variant].total()) > 1:
            place = 1 + sum(n for rank, n in ranks[row.variant].items() if rank < row.rank), ranked
        return Section(mark, book.anchors.get(row.variant), place, games.html(row))

    for grade, name in zip(book.grades, file_names(book.grades), strict=True):
        sections = list(map(section, grade.marks))
        yield name, template.render(book=book, grade=grade, sections=sections, signature=SIGNATURE)


def file_names(grades: Sequence[Grade]) -> list[str]:
    """Return names made of the name and the id, which any disk takes and can tell apart."""
    used: set[str] = set()
    names = []
    for grade in grades:
        stem = "_".join(filter(None, [grade.name[: _LONGEST_NAME - 10], grade.student.id]))
        stem = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]+', "_", stem)[:_LONGEST_NAME].strip(". ")
        stem = f"_{stem}" if not stem or _DEVICES.fullmatch(stem) else stem
        names.append(unused_name(f"{stem}.html", lambda name: name.casefold() in used))
        used.add(names[-1].casefold())
    return names
