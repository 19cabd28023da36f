import numpy as np
import pytest

from arena.analysis.intervals import spread
from arena.game.games import Games
from benchmarks.intervals import held_in_100, trees_by_pattern


def solved_in(*moves):
    counts = np.array(moves)
    secrets = np.arange(len(moves), dtype=np.int32)
    return Games.from_moves(secrets, counts, np.zeros(counts.sum(), np.int32))


@pytest.mark.slow
@pytest.mark.thorough
def test_the_default_trials_give_an_interval_that_holds_for_a_bot_with_rare_bad_openings():
    assert held_in_100(trees_by_pattern(), runs=150) >= 92


def test_a_few_trials_give_their_range_and_no_interval():
    trials = [solved_in(4, 5), solved_in(4, 4), solved_in(7, 5)]
    assert spread(trials, 2, random=True, independent=False) == (None, [4, 6])
    assert spread(trials[:1], 2, random=True, independent=False) == (None, None)


def test_two_hundred_trials_give_students_interval():
    trials = [solved_in(4), solved_in(6)] * 100
    width, ends = spread(trials, 1, random=True, independent=False)
    assert width == pytest.approx(1.972 / 199**0.5, abs=1e-4) and ends is None


def test_a_few_equal_games_give_no_interval_of_no_width():
    assert spread([solved_in(5, 5, 5)], 1000, random=True, independent=True).ci95 is None
