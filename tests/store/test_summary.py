from collections import Counter
from fractions import Fraction

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.store.frames import SCHEMA
from arena.store.summary import summarize

SECRETS = 7
# The moves of each game, with 0 for one that was not solved.
MATCHES = st.lists(
    st.lists(st.sampled_from([0, 1, 2, 2, 3, 3, 7]), max_size=9), min_size=1, max_size=4
)


def summary_of(field, untrusted=()):
    rows = [
        (str(bot), "v", at // SECRETS, str(at % SECRETS), "solved" if n else "error", n or 4)
        for bot, moves in enumerate(field)
        for at, n in enumerate(moves)
    ]
    matches = pl.DataFrame(
        {"strategy": str(bot), "variant": "v", "secrets": SECRETS, "trusted": bot not in untrusted}
        for bot in range(len(field))
    )
    return summarize(pl.LazyFrame(rows, list(SCHEMA.items())[:6], orient="row"), matches).to_dicts()


@given(MATCHES)
@settings(max_examples=40)
def test_the_figures_are_those_of_a_count_by_hand(field):
    merits = [(Fraction(sum(m), len(m)), max(m)) if m and all(m) else None for m in field]
    for row in summary_of(field):
        moves, merit = field[int(row["strategy"])], merits[int(row["strategy"])]
        solved = list(filter(None, moves))
        assert row == row | {
            "games": len(moves),
            "solved": len(solved),
            "total": sum(solved),
            "mean": sum(solved) / len(solved) if solved else None,
            "worst": max(solved, default=None),
            "histogram": [Counter(solved)[n + 1] for n in range(max(solved, default=0))],
            "exhaustive": len(moves) >= SECRETS,
            "status": "ok" if merit else "failed" if moves else "unsupported",
            "rank": merit and 1 + sum(other < merit for other in filter(None, merits)),
        }


def test_equal_means_go_by_the_worst_case_and_the_unranked_come_last():
    field = [[], [0, 0, 1], [0, 5, 5], [1], [1, 2, 4], [2, 2, 3, 2, 2, 3], [2, 3, 2]]
    rows = [(int(row["strategy"]), row["rank"]) for row in summary_of(field, untrusted=[3])]
    assert rows == [(5, 1), (6, 1), (4, 3), (3, None), (2, None), (1, None), (0, None)]
