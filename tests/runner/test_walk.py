import json
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings

import arena
from arena import Rules, strategy
from tests import bots, oracles

pytestmark = pytest.mark.slow


def erratic(history, candidates):
    """Depends on all of the history and all of the candidates."""
    text = json.dumps([list(history), list(candidates)])
    return candidates[zlib.crc32(text.encode()) % len(candidates)]


@strategy(deterministic=True)
def as_function(game):
    return erratic(game.history, game.candidates)


@strategy(deterministic=True)
def with_ask(game, ask):
    while True:
        ask(erratic(game.history, game.candidates))


@settings(max_examples=6)
@given(oracles.rules(most_secrets=60))
def test_workers_play_the_same_games_as_each_secret_by_itself(rules):
    results = arena.run(strategies=[as_function, with_ask], variants=rules)
    expected = [oracles.play(rules, secret, erratic) for secret in oracles.secrets(rules)]
    for name in ("as-function", "with-ask"):
        assert [game[-1] for game in oracles.games(results, name)] == expected


def test_a_split_match_asks_each_history_once_before_the_audit():
    @strategy
    def noting(game, log=str(Path("asked").absolute())):  # noqa: B008
        import os
        import time

        time.sleep(0.002)
        with Path(log).open("a") as file:
            print(os.getpid(), game.history, file=file)
        return game.candidates[0]

    [row] = arena.run(strategies=noting, variants="4x5", jobs=2).rows
    asked = [line.split(" ", 1) for line in Path("asked").read_text().splitlines()]
    played, audited = asked[: row.solved], asked[row.solved :]
    assert len({pid for pid, _ in played}) > 1
    assert len({history for _, history in played}) == row.solved == 625
    assert {history for _, history in audited} == {history for _, history in played}
    assert not {pid for pid, _ in audited} & {pid for pid, _ in played}


@pytest.mark.thorough
def test_the_number_of_jobs_never_changes_the_games(monkeypatch):
    # Only a match that takes a while is shared out.
    dawdle = "time.sleep(0.004 * (os.environ['JOBS'] == '2'))"
    draws = {
        "plain": "return random.choice(game.candidates)",
        "normal": "return game.candidates[int(abs(random.gauss(0, 99))) % len(game.candidates)]",
        "numeric": "import numpy\nreturn numpy.random.choice(list(game.candidates))",
        "hashed": "return next(iter(set(game.candidates)))",
    }
    entrants = [bots.function(name, f"{dawdle}\n{body}") for name, body in draws.items()]
    entrants += [
        "random-fit",
        "entropy",
        bots.asking("stateful", f"{dawdle}\nask(random.choice(game.candidates))"),
    ]

    def run(jobs, seed):
        monkeypatch.setenv("JOBS", str(jobs))
        return arena.run(strategies=entrants, variants="3x4", jobs=jobs, seed=seed, trials=2)

    one, two, other = run(1, 7), run(2, 7), run(1, 8)
    assert one.games.equals(two.games)
    assert {row.strategy for row in one.rows if not row.random} == {"hashed", "entropy"}
    for row in one.rows:
        same = oracles.games(one, row.strategy) == oracles.games(other, row.strategy)
        assert row.certified and same != row.random


def test_a_sample_holds_the_same_games_as_the_whole():
    whole, sample = (
        arena.run(strategies=[as_function, with_ask], variants="3x4", sample=n) for n in (None, 9)
    )
    for name, row in oracles.rows(sample).items():
        assert (row["games"], row["secrets"], row["exhaustive"]) == (9, 64, False) and row[
            "ci95"
        ] > 0
        assert all(game in oracles.games(whole, name) for game in oracles.games(sample, name))


def test_a_failure_forfeits_only_the_secrets_below_it():
    faults = {"raises": "1 / 0", "exits": "os._exit(9)", "hangs": "time.sleep(99)"}
    entrants = []
    for name, fault in faults.items():
        body = f"if game.history == (('111', (1, 0)),): {fault}"
        entrants.append(bots.function(name, body))
        entrants.append(bots.asking(f"{name}-asking", f"{body}\nask(game.candidates[0])"))
    results = arena.run(strategies=entrants, variants=bots.SMALL, move_time=1.5, jobs=4)
    assert len(results.rows) == 6
    for row in results.rows:
        outcome = "timeout" if row.strategy.startswith("hangs") else "error"
        for _, _, secret, ended, _ in oracles.games(results, row.strategy):
            assert ended == (outcome if secret.count("1") == 1 else "solved"), row.strategy
        assert (row.status, row.rank) == ("failed", None)
        assert (row.error.secret, row.error.guesses) == ("122", ["111"])


@pytest.mark.parametrize("make", [bots.function, bots.asking])
def test_after_five_kills_the_rest_is_skipped(make):
    body = "if len(game.history) == 2: os._exit(1)" + "\nask(game.candidates[0])" * (
        make is bots.asking
    )
    games = arena.run(strategies=make("bot", body), variants="4x4", jobs=1).games
    died = games.filter(outcome="error").select("secret", "guesses").rows()
    assert len({tuple(oracles.score(secret, g) for g in guesses) for secret, guesses in died}) == 5
    assert "skipped" in games["outcome"]


def test_the_match_has_a_clock_that_adds_up_the_cores():
    # 256 histories take 2.56 s at the least, and so 1.28 s on each core.
    bot = bots.function("slow", "time.sleep(0.01)")
    [row] = arena.run(strategies=bot, variants="4x4", match_time=1.7, jobs=2).rows
    assert row.error.outcome == "timeout" and "match_time" in row.error.message


@pytest.mark.parametrize("make", [bots.function, bots.asking])
def test_consistent_only_refuses_a_guess_that_contradicts_an_answer(make):
    bot = make("bot", "return '123'" if make is bots.function else "ask('123')")
    [row] = arena.run(strategies=bot, variants=Rules(3, "123", consistent_only=True)).rows
    assert row.solved == 1 and row.error.outcome == "illegal"
    assert "consistent_only" in row.error.message


def test_a_bot_may_decline_a_variant():
    picky = strategy(name="picky", supports=lambda rules: rules.length == 2)(
        lambda game: game.candidates[0]
    )
    results = arena.run(strategies=picky, variants=["2x3", "3x3"])
    assert [(row.status, row.games, row.error) for row in results.rows] == [
        ("ok", 9, None),
        ("unsupported", 0, None),
    ]
