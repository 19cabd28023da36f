"""What `arena grade` tells the teacher."""

from collections import Counter
from collections.abc import Sequence

from arena.grading.grades import Gradebook
from arena.grading.similarity import Pair
from arena.report import wording
from arena.report.printing import print_table, say
from arena.support.text import count


def print_grades(book: Gradebook) -> None:
    grades, scheme = book.grades, book.scheme
    columns = {
        "name": [book.results.names[grade.strategy] for grade in grades],
        "file": [grade.file or "" for grade in grades],
        "status": [grade.status + (", late" if grade.student.late else "") for grade in grades],
        "mean": ["" if grade.mean is None else f"{grade.mean:.4f}" for grade in grades],
        "score": [f"{grade.score:.2f}" for grade in grades],
    }
    print_table(columns, left=["name", "file", "status"])
    statuses = Counter(grade.status for grade in grades)
    say()
    say(f"{len(grades):,} graded: {', '.join(f'{n} {s}' for s, n in statuses.most_common())}.")
    late = f" Late work is multiplied by {scheme.late:g}." if scheme.late != 1 else ""
    say(f"Points: {scheme.solved:g} for solving, and {scheme.quality:g} for quality.{late}")
    if scheme.late != 1 and not any(grade.student.late for grade in grades):
        say("No work is marked late. If some was, give the roster a column late.", "yellow")
    for variant, anchors in book.anchors.items():
        zero, full = _anchor(anchors.zero, scheme.zero_at), _anchor(anchors.full, scheme.full_at)
        say(f"On {variant}, quality runs from none at {zero} to all at {full}.")
        if anchors.zero <= anchors.full:
            say("That leaves no room, so it is all or none: set zero_at and full_at.", "yellow")
    if random := [grade.name for grade in grades if any(mark.row.random for mark in grade.marks)]:
        say(f"Random, so that another seed would give other scores: {wording.listed(random)}.")


def _anchor(mean: float, given: str | float) -> str:
    return f"{mean:.4f} ({given})" if isinstance(given, str) else f"{mean:.4f}"


def print_pairs(pairs: Sequence[Pair], has_sources: bool) -> None:
    if pairs:
        say(
            f"{count(len(pairs), 'pair')} alike in play or source. These are leads, not verdicts: "
            "the same simple idea gives the same games, and short programs look alike."
        )
    if not has_sources:
        say("No source was compared: a run stores it only with submissions or [grading].")
