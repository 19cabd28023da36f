"""Where each student's bot loses moves against perfect play."""

from collections.abc import Callable, Collection
from dataclasses import replace

from arena.analysis.trees import why_no_tree
from arena.coach.regret import Regret, regrets_of
from arena.store.results import Results

POSITIONS_SHOWN = 3
_TREES_AT_A_TIME = 20  # they share their time, and all their positions are in memory


def costliest(
    results: Results,
    strategies: Collection[str],
    seconds_each: float,
    jobs: int,
    advance: Callable[[str], None] = lambda status: None,
) -> dict[tuple[str, str], Regret]:
    """Return the losses by strategy and variant, for each bot whose first trial is a whole tree."""
    found = {}
    rows = [row for row in results.rows if row.strategy in strategies and not why_no_tree(row)]
    for variant, rules in results.rules.items():
        bots = [row.strategy for row in rows if row.variant == variant]
        for start in range(0, len(bots), _TREES_AT_A_TIME):
            advance(f"judging moves on {variant}: {start} of {len(bots)} bots")
            some = bots[start : start + _TREES_AT_A_TIME]
            trees = [results.trial(bot, variant) for bot in some]
            regrets = regrets_of(variant, rules, trees, seconds_each * len(some), jobs)
            for bot, regret in zip(some, regrets, strict=True):
                found[bot, variant] = replace(regret, positions=regret.positions[:POSITIONS_SHOWN])
    return found
