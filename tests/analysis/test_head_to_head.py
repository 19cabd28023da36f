import math
from collections import Counter
from dataclasses import astuple

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.analysis.head_to_head import duel, race
from arena.analysis.ratings import ratings

UNSOLVED = 99


def met(play, field):
    """Each strategy is a list of trials, and a trial has the moves for each secret."""
    rows = [
        (str(bot), str(secret), None if moves == UNSOLVED else moves)
        for bot, trials in enumerate(field)
        for trial in trials
        for secret, moves in enumerate(trial)
    ]
    schema = {"strategy": pl.String, "secret": pl.String, "moves": pl.Int32}
    return play(pl.DataFrame(rows, schema, orient="row"), list(map(str, range(len(field)))))


@st.composite
def fields(draw):
    """Strategies with different numbers of trials, on the same secrets."""
    secrets = draw(st.integers(1, 6))
    trial = st.lists(st.sampled_from([1, 2, 3, 9, UNSOLVED]), min_size=secrets, max_size=secrets)
    return draw(st.lists(st.lists(trial, min_size=1, max_size=3), min_size=2, max_size=4))


def counted(a, b, same_secret):
    results = Counter(
        (x > y) - (x < y)
        for trial_a in a
        for trial_b in b
        for secret_a, x in enumerate(trial_a)
        for secret_b, y in enumerate(trial_b)
        if secret_a == secret_b or not same_secret
    )
    return tuple(results[sign] / results.total() for sign in (-1, 0, 1))


@pytest.mark.parametrize("play", [race, duel])
@given(fields())
@pytest.mark.slow
def test_odds_equal_a_count_over_every_meeting(play, field):
    contest = met(play, field)
    for a, moves_a in enumerate(field):
        for b, moves_b in enumerate(field):
            expected = counted(moves_a, moves_b, play is race)
            assert astuple(contest.odds(a, b)) == pytest.approx(expected)
            assert contest.odds(a, b).win == contest.odds(b, a).loss


def test_each_secret_counts_the_same_in_a_race_however_often_it_was_played():
    sliced, steady = [[1, 9], [1], [1]], [[5, 5]]
    assert astuple(met(race, [sliced, steady]).odds(0, 1)) == pytest.approx((0.5, 0, 0.5))


def test_the_lower_mean_can_lose_the_race():
    steady, streaky = [[3, 3, 3]], [[2, 2, 9]]
    first, second = ratings(met(race, [steady, streaky]).points)
    assert second - first == pytest.approx(400 * math.log10(2), abs=0.5)


def test_ratings_recover_the_elo_that_gave_the_points():
    elo = np.array([1700, 1550, 1450, 1300])
    points = 1 / (1 + 10 ** ((elo[None, :] - elo[:, None]) / 400))
    assert ratings(points) == pytest.approx(elo, abs=1)


@pytest.mark.parametrize("bots", [2, 40])
def test_ratings_stay_finite_when_the_better_bot_always_wins(bots):
    found = ratings(met(race, [[[n + 1]] for n in range(bots)]).points)
    assert found == sorted(set(found), reverse=True)
    assert np.mean(found) == pytest.approx(1500)
    assert found[0] - found[1] < 1321
