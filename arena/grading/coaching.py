"""Where each student's bot loses moves against perfect play."""

from collections.abc import Callable
from dataclasses import replace

from arena.analysis.trees import why_no_tree
from arena.coach.regret import Regret, regrets_of
from arena.grading.grades import Gradebook

POSITIONS_SHOWN = 3
_TREES_AT_A_TIME = 20  # they share their time, and all their positions are in memory


def costliest(
    book: Gradebook,
    seconds_each: float,
    jobs: int,
    advance: Callable[[str], None],
) -> dict[tuple[str, str], Regret]:
    """By strategy and variant, for each bot whose first trial is a whole tree."""
    found = {}
    rows = [mark.row for grade in book.grades for mark in grade.marks]
    rows = [row for row in rows if why_no_tree(row) is None]
    for variant, rules in book.results.rules.items():
        bots = [row.strategy for row in rows if row.variant == variant]
        for start in range(0, len(bots), _TREES_AT_A_TIME):
            advance(f"judging moves on {variant}: {start} of {len(bots)} bots")
            some = bots[start : start + _TREES_AT_A_TIME]
            trees = [book.results.trial(bot, variant) for bot in some]
            regrets = regrets_of(variant, rules, trees, seconds_each * len(some), jobs)
            for bot, regret in zip(some, regrets, strict=True):
                found[bot, variant] = replace(regret, positions=regret.positions[:POSITIONS_SHOWN])
    return found
