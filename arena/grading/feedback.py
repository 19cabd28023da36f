"""A page for each student. It is made from their own games, and holds nothing of a classmate's."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from arena.analysis.own_files import record_at_home
from arena.game.feedback import Turn
from arena.grading.anchors import Anchors
from arena.grading.grades import Grade, Gradebook, Mark, failure_of
from arena.report import scales, templating
from arena.submissions.unpack import unused_name

if TYPE_CHECKING:
    from arena.coach.regret import Regret

SIGNATURE = '<meta name="generator" content="arena grade">'
_LONGEST_GAMES = 3
_LONGEST_NAME = 50  # characters, of up to four bytes
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # no file on Windows may be so named


@dataclass(frozen=True)
class Section:
    """One variant's part of a page."""

    mark: Mark
    anchors: Anchors | None
    place: tuple[int, int] | None  # in the class, and of how many who are ranked
    longest: list[list[Turn]]
    regret: "Regret | None"


def pages(
    book: Gradebook,
    regrets: Mapping[tuple[str, str], "Regret"],
) -> Iterator[tuple[str, str]]:
    """Each page's file name and text."""
    template = templating.template(Path(__file__).with_name("templates") / "feedback.html")
    at_home = replace(book.results, record=record_at_home(book.results))
    ranks: dict[str, Counter[int]] = {variant: Counter() for variant in book.results.rules}
    for row in (mark.row for grade in book.grades for mark in grade.marks):
        ranks[row.variant].update(filter(None, [row.rank]))

    def section(mark: Mark) -> Section:
        row, place, longest = mark.row, None, []
        if row.rank and (ranked := ranks[row.variant].total()) > 1:
            place = 1 + sum(n for rank, n in ranks[row.variant].items() if rank < row.rank), ranked
        if row.status == "ok":
            trial = book.results.trial(row.strategy, row.variant)
            rows = np.argsort(-trial.moves, kind="stable")[:_LONGEST_GAMES]
            longest = [trial.history(book.results.rules[row.variant], at) for at in rows]
        regret = regrets.get((row.strategy, row.variant))
        return Section(mark, book.anchors.get(row.variant), place, longest, regret)

    for grade, name in zip(book.grades, file_names(book.grades), strict=True):
        text = template.render(
            book=book,
            grade=grade,
            sections=list(map(section, grade.marks)),
            at_home=at_home,
            signature=SIGNATURE,
            failure_of=failure_of,
            distribution=scales.distribution,
        )
        yield name, text


def file_names(grades: Sequence[Grade]) -> list[str]:
    """The name and the id, fit for any disk, and distinct in any letter case."""
    used: set[str] = set()
    names = []
    for grade in grades:
        stem = "_".join(filter(None, [grade.name[: _LONGEST_NAME - 10], grade.student.id]))
        stem = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]+', "_", stem)[:_LONGEST_NAME].strip(". ")
        stem = f"_{stem}" if not stem or _DEVICES.fullmatch(stem) else stem
        names.append(unused_name(f"{stem}.html", lambda name: name.casefold() in used))
        used.add(names[-1].casefold())
    return names
