"""By default a random bot plays many short trials, and one whole tree is kept apart."""

from collections import Counter

import numpy as np
import pytest

import arena
from arena.engine import short_trials
from tests import bots, oracles


@pytest.mark.parametrize("secrets", [1, 7, 199, 450, 1296, 5040])
def test_the_trials_have_every_secret_equally_often_and_none_twice(secrets):
    trials = [g.secrets.tolist() for g in short_trials.planned(np.arange(secrets), seed=0)]
    assert len(trials) == 200 and all(0 < len(set(each)) == len(each) for each in trials)
    plays = Counter(secret for each in trials for secret in each)
    assert len(plays) == secrets and len(set(plays.values())) == 1


@pytest.mark.slow
def test_a_run_counts_the_short_trials_and_keeps_one_whole_tree(cli):
    arena.run(strategies=["random-fit", "first-fit"], variants="3x4", seed=3, out="run")
    results = arena.load("run")
    row, games = results.row("random-fit", "3x4"), results.games_of("random-fit", "3x4")
    assert (row.trials, row.exhaustive, row.trial_range) == (200, True, None) and row.ci95 > 0
    assert row.total == games["moves"].sum() and row.games == len(games) == 5 * 64
    # A short trial's games are those of a whole trial under the same seed.
    whole = arena.run(strategies="random-fit", variants="3x4", seed=3, trials=3).games
    assert set(map(str, games.filter(games["trial"] < 3).rows())) < set(map(str, whole.rows()))
    assert results.trees.filter(strategy="random-fit").collect().equals(whole.filter(trial=0))
    assert arena.evaluate("random-fit", "3x4", seed=3).ci95 == pytest.approx(row.ci95)
    assert cli("replay", "random-fit", "444", "--run", "run").code == 0
    assert "--trials" in cli("regret", "random-fit", "--run", "run", "--trial", 1).err
    resumed = arena.run(out="run", resume=True)
    assert resumed.trees.collect().equals(results.trees.collect())


@pytest.mark.slow
@pytest.mark.parametrize(
    "top",
    [
        "OPENING = random.choice('123')",
        "OPENING = str(int(os.environ['ARENA_SEED']) % 3 + 1)",
        "OPENING = vars(os).setdefault('opening', random.choice('123'))",
    ],
    ids=["at import", "from the variable", "remembered by a library"],
)
@pytest.mark.half_are_thorough
def test_each_trial_draws_its_own_opening(top):
    bot = bots.function("bot", "if not game.history: return OPENING", top)
    results = arena.run(strategies=bot, variants="1x3")
    openings = Counter(game[-1][0] for game in oracles.games(results, "bot"))
    assert results.rows[0].trials == 200 and len(openings) == 3 and min(openings.values()) > 40


@pytest.mark.slow
def test_a_program_is_given_each_trials_seed():
    text = "for guess in $((ARENA_SEED % 2 + 1)) 1 2; do echo $guess; read answer; done"
    short, whole = (
        arena.run(strategies=bots.shell("bot", text), variants="1x2", seed=1, trials=trials)
        for trials in (None, 4)
    )
    assert short.rows[0].trials == 200
    assert set(map(str, short.games.head(4).rows())) < set(map(str, whole.games.rows()))


@pytest.mark.slow
def test_a_bot_that_is_too_slow_for_them_gets_a_range():
    slow = "time.sleep(0.1 * (not game.history))\nreturn random.choice(game.candidates)"
    results = arena.run(strategies=bots.function("bot", slow), variants="2x3", match_time=50)
    [row], means = (
        results.rows,
        results.games.select("trial", "moves").group_by("trial").mean()["moves"],
    )
    assert (row.status, row.trials, row.ci95) == ("ok", 5, None)
    assert row.trial_range == pytest.approx([means.min(), means.max()])


@pytest.mark.slow
def test_a_failure_in_the_whole_tree_counts():
    bot = bots.function("bot", "random.random()\nassert list(game.candidates) != ['33']")
    [row] = arena.run(strategies=bot, variants="2x3").rows
    assert (row.status, row.error.trial, row.games - row.solved) == ("failed", 0, row.trials)
