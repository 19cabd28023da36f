from types import SimpleNamespace

import pytest

from arena.report.verdict import verdict_of
from arena.store.records import Row


def row(name, rank, mean, **others):
    usual = {"worst": 7, "ci95": None, "random": False, "exhaustive": True, "optimal_mean": 4.0}
    usual["trials"] = 1
    return Row.model_construct(strategy=name, rank=rank, mean=mean, **usual | others)


def verdict(*ranked, elo=None, sampled=False):
    board = SimpleNamespace(ranked=list(ranked), ratings=elo, sampled=sampled)
    board.name, board.duels = lambda row: row.name, []
    return verdict_of(board).text


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "No strategy is ranked."),
        ([row("a", 1, 5.0)], "First: a, with a mean of 5.0000 moves. No other"),
        ([row("a", 1, 5.0), row("b", 2, 5.25)], "Ahead of b by 0.2500 moves a game."),
        ([row("a", 1, 5.0), row("b", 2, 5.00001)], "by under 0.0001 moves"),
        ([row("a", 1, 5.0), row("b", 2, 5.0, worst=8)], "only in the worst case, 7 to 8."),
        ([row("a", 1, 5.0), row("b", 1, 5.0)], "First: a and b, with"),
        ([row(name, 1, 5.0) for name in "abcde"], "a, b and 3 others"),
        ([row("a", 1, 5.0), row("b", 2, 5.1, ci95=0.2)], "within the margin of error"),
        ([row("a", 1, 5.0), row("b", 2, 5.1, random=True)], "b played too little to settle it"),
        ([row("a", 1, 4.25)], "Its gap to the proven optimum, 4.0000, is +0.2500."),
        ([row("a", 1, 4.25, optimal_mean=None)], "No proven optimum"),
        ([row("a", 1, 4.0)], "No strategy can have a lower mean."),
    ],
)
def test_verdict_says_who_won_and_by_how_much(rows, words):
    assert words in verdict(*rows)


def test_a_sample_that_meets_the_optimum_is_only_a_sample():
    text = verdict(row("a", 1, 4.0, exhaustive=False), sampled=True)
    assert "sample" in text
    assert "lower mean" not in text


def test_the_best_racer_is_named_when_it_is_not_the_winner():
    rows = row("a", 1, 5.0), row("b", 2, 5.1)
    assert "In races, b rates highest." in verdict(*rows, elo={"a": 1490, "b": 1510})
    assert "races" not in verdict(*rows, elo={"a": 1510, "b": 1490})
