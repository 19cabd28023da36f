"""The levels, and what a hint may cost."""

import pytest

from arena.game.rules import Rules
from arena.game.variants import bundled, shape
from arena.play.bots import bot_of_level, bundled_bench, lineup
from arena.play.contest import Contest


@pytest.fixture
def bench():
    with bundled_bench() as ready:
        yield ready


def test_the_beginner_always_finishes_but_is_clearly_weaker_than_the_next_level(bench):
    rules = shape("3x6-unique")
    assert bench.mean("beginner", rules) > bench.mean("random-fit", rules) + 0.5


def test_the_beginner_keeps_to_consistent_only(bench):
    assert bench.mean("beginner", Rules(3, "1234", consistent_only=True)) is not None


def test_the_best_level_is_the_strongest_bot_that_a_person_can_wait_for():
    assert bot_of_level("best", bundled("classic")) == "optimal"
    assert bot_of_level("best", bundled("words")) == "lookahead"
    assert bot_of_level("best", bundled("super-mastermind")) == "entropy"


def test_a_large_variant_gets_quick_bots_and_quick_hints():
    rules = shape("5x10")
    assert lineup(rules) == ["beginner", "first-fit", "random-fit"]
    contest = Contest(rules, "00000")
    assert contest.hint() == 100_000
    assert contest.hint() in rules.secrets
