import csv
from pathlib import Path

import pytest

import arena
from arena import Rules
from arena.plugins.registry import installed
from tests import oracles

REFERENCE = Path(__file__).parents[2] / "results" / "reference.csv"
# The larger rows are checked by benchmarks/reference.py.
SMALL = [
    row
    for row in csv.DictReader(REFERENCE.read_text().splitlines())
    if int(row["secrets"]) <= 10_000
]


@pytest.mark.parametrize("variant", sorted({row["variant"] for row in SMALL}))
@pytest.mark.slow
def test_the_heuristics_reproduce_the_reference_totals(variant):
    expected = {row["strategy"]: row for row in SMALL if row["variant"] == variant}
    for row in arena.run(strategies=list(expected), variants=variant).rows:
        figures = (row.secrets, row.total, row.worst, " ".join(map(str, row.histogram)))
        wanted = expected[row.strategy]
        assert tuple(map(str, figures)) == tuple(
            wanted[k] for k in ("secrets", "total", "worst", "histogram")
        )
        assert row.certified and not row.random and row.ci95 is None


def test_parameters_and_sweeps_reach_the_bot(write):
    file = write(
        "t.toml",
        """
        variants = ["mastermind"]
        [bots.tuned]
        use = "minimax"
        params = { pool = "Candidates" }
        sweep = { opening = [1122, "1234"] }
        """,
    )
    results = arena.run(file)
    assert oracles.rows(results)["tuned[opening=1122]"]["total"] == 5828
    assert {game[-1][0] for game in oracles.games(results, "tuned[opening=1234]")} == {"1234"}


# The best one-step total and the least. Those for larger games are in results/baseline.json.
@pytest.mark.parametrize(
    ("variant", "one_step", "least"), [("mastermind", 5668, 5625), ("bagels", 3616, 3575)]
)
@pytest.mark.slow
def test_lookahead_closes_half_the_gap_to_optimal(variant, one_step, least):
    rows = oracles.rows(arena.run(strategies=["lookahead", "optimal"], variants=variant))
    assert rows["optimal"]["total"] == least
    assert rows["lookahead"]["total"] <= (one_step + least) / 2


@pytest.mark.parametrize("variant", ["words", "words-ru"])
@pytest.mark.slow
@pytest.mark.thorough
def test_every_strategy_without_a_book_solves_every_word(variant):
    rows = oracles.rows(arena.run(variants=variant, trials=1))
    assert rows.pop("optimal")["status"] == rows.pop("duellist")["status"] == "unsupported"
    assert len(rows) == 8 and all(row["solved"] == row["secrets"] > 1500 for row in rows.values())


@pytest.mark.parametrize("guesses", ["secrets", "any"])
@pytest.mark.slow
def test_every_strategy_keeps_to_consistent_only(guesses):
    rules = Rules(3, "01234", leading_zero=False, guesses=guesses, consistent_only=True)
    rows = arena.run(variants=rules, trials=1).rows
    assert [row.status for row in rows] == ["ok"] * 8 + ["unsupported"] * 2


def test_optimal_plays_any_alphabet_of_a_books_size():
    [row] = arena.run(strategies="optimal", variants=Rules(3, "абвгдежзик")).rows
    assert row.total == 3575


@pytest.mark.parametrize("name", sorted(installed().strategies))
@pytest.mark.slow
def test_each_passes_the_audit_that_a_run_spares_it(name):
    bot = installed().strategies[name].function
    variant = "bagels" if name == "optimal" else "mastermind" if name == "duellist" else "3x5"
    assert arena.evaluate(lambda game: bot(game), variant, trials=1).notes == []
