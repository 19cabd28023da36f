import statistics

import pytest

import arena
from arena.analysis.intervals import t_quantile
from tests import bots


@pytest.mark.parametrize(
    ("coverage", "freedom", "tabulated"),
    [
        (0.95, 1, 12.706),
        (0.95, 2, 4.303),
        (0.95, 4, 2.776),
        (0.95, 9, 2.262),
        (0.95, 120, 1.980),
        (0.998, 8, 4.501),
    ],
)
def test_t_quantiles_match_the_tables(coverage, freedom, tabulated):
    assert t_quantile(coverage, freedom) == pytest.approx(tabulated, abs=5e-4)


@pytest.mark.slow
def test_a_sample_gets_an_interval_over_its_secrets():
    results = arena.run(strategies="first-fit", variants="3x4", sample=10)
    spread = statistics.stdev(results.games["moves"]) * ((1 - 10 / 64) / 10) ** 0.5
    assert results.rows[0].ci95 == pytest.approx(2.262 * spread, rel=1e-3)


@pytest.mark.slow
def test_ties_share_a_rank_and_a_flattering_mean_has_none():
    entrants = [
        bots.function("flatters", "assert not game.history"),
        bots.function("dawdles", "if len(game.history) < 2: return '11'"),
        bots.function("twin"),
        "first-fit",
    ]
    rows = arena.run(strategies=entrants, variants="2x3").rows
    assert [(row.strategy, row.rank) for row in rows] == [
        ("twin", 1),
        ("first-fit", 1),
        ("dawdles", 3),
        ("flatters", None),
    ]
    assert rows[-1].mean == 1
