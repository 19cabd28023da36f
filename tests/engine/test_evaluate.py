import importlib
import json
import os
import pickle
import random
import sys
import threading
import zlib
from pathlib import Path
from random import choice

import numpy as np
import pytest
from hypothesis import given

import arena
from arena import IllegalGuess, InputError, Rules
from arena.toolkit import best_guess, lost_information
from tests import oracles


def erratic(history, candidates):
    """Depends on all of the history and all of the candidates."""
    text = json.dumps([list(history), list(candidates)])
    return candidates[zlib.crc32(text.encode()) % len(candidates)]


def with_ask(game, ask):
    while True:
        ask(erratic(game.history, game.candidates))


@given(oracles.rules(most_secrets=60))
@pytest.mark.slow
def test_the_walk_gives_the_same_games_as_playing_each_secret_by_itself(rules):
    expected = {secret: oracles.play(rules, secret, erratic) for secret in oracles.secrets(rules)}
    assert arena.evaluate(erratic, rules).games == expected
    assert arena.evaluate(with_ask, rules).games == expected


@pytest.mark.slow
def test_a_function_may_hold_a_cost_of_the_toolkit():
    def bot(game):
        return best_guess(game, lost_information)

    assert arena.evaluate(bot, "mastermind").total == 5722
    assert arena.run(strategies=bot, variants="mastermind").rows[0].total == 5722


def test_knuths_total_and_irvings_opening():
    score = arena.evaluate("minimax", "mastermind")
    assert (score.total, score.worst, score.histogram) == (5801, 5, [1, 6, 62, 533, 694])
    assert score.mean == 5801 / 1296
    named = arena.evaluate("minimax[opening=1123]", "mastermind")
    assert named == arena.evaluate("minimax", "mastermind", params={"opening": "1123"})
    assert named.games["1123"] == ["1123"]


def test_it_calls_the_function_itself_once_for_each_history_and_writes_nothing():
    calls = []

    def noting(game):
        calls.append((os.getpid(), game.history))
        return game.candidates[0]

    arena.evaluate(noting, "3x3")
    assert len(calls) == len(set(calls)) == 27 and {pid for pid, _ in calls} == {os.getpid()}
    assert not list(Path().iterdir())


def drawing(game):
    return [random.choice, choice, game.rng.choice][len(game.history) % 3](game.candidates)


def drawing_with_numpy(game, ask):
    while True:
        ask(str(np.random.choice(list(game.candidates))))


@pytest.mark.slow
@pytest.mark.parametrize("bot", [drawing, drawing_with_numpy, "random-fit"])
def test_its_games_are_those_of_a_run_and_the_callers_randomness_is_untouched(bot):
    before = random.getstate(), repr(np.random.get_state()), random.choice, np.random.choice
    score = arena.evaluate(bot, "3x4", seed=5, trials=3, sample=20)
    assert (
        random.getstate(),
        repr(np.random.get_state()),
        random.choice,
        np.random.choice,
    ) == before
    results = arena.run(strategies=bot, variants="3x4", seed=5, trials=3, sample=20)
    assert score.games == dict(results.games.filter(trial=0).select("secret", "guesses").rows())
    assert (score.total, score.trials) == (results.rows[0].total, 3)


def test_an_exception_passes_through_with_the_history():
    def fails(game):
        return {(): "111"}[game.history]

    with pytest.raises(KeyError) as raised:
        arena.evaluate(fails, "3x3")
    assert "111 (0, 0)" in raised.value.__notes__[0]


@pytest.mark.parametrize("guess", ["112", None, "12"])
def test_an_illegal_guess_raises(guess):
    for bot in (lambda game: guess, lambda game, ask: ask(guess)):
        with pytest.raises(IllegalGuess):
            arena.evaluate(bot, Rules(3, "123"))


def test_a_bot_that_never_wins_gets_no_score():
    with pytest.raises(RuntimeError, match="50 moves"):
        arena.evaluate(lambda game: "11", "2x2")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"bot": "entropi"}, "entropy"),
        ({"bot": "entropy", "params": {"openin": "1234"}}, "opening"),
        ({"bot": "optimal", "variant": "2x2"}, "does not support"),
        ({"bot": "entropy", "sample": 0}, "sample"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        arena.evaluate(**arguments)


def test_state_in_a_module_beside_the_bot_is_noticed(write, monkeypatch):
    write("tally.py", "calls = 0\ndef count():\n    global calls\n    calls += 1\n    return calls")
    monkeypatch.syspath_prepend(Path.cwd())
    tally = importlib.import_module("tally")
    monkeypatch.setitem(sys.modules, "tally", sys.modules.pop("tally"))  # so that it is forgotten
    score = arena.evaluate(lambda candidates: candidates[tally.count() % len(candidates)], "3x3")
    rules = arena.variant("3x3")
    assert score.games == {
        secret: oracles.play(rules, secret, lambda history, fit: fit[(len(history) + 1) % len(fit)])
        for secret in rules.secrets
    }


def test_state_that_changes_back_is_noticed_and_a_second_call_starts_afresh():
    calls = [0]

    def alternates(candidates):
        calls[0] ^= 1
        return candidates[-calls[0]]

    def counts(candidates):
        calls[0] += 1
        return candidates[calls[0] % len(candidates)]

    rules = arena.variant("3x4")
    assert arena.evaluate(alternates, rules).games == {
        secret: oracles.play(rules, secret, lambda history, fit: fit[len(history) % 2 - 1])
        for secret in rules.secrets
    }
    assert arena.evaluate(counts, rules).games == arena.evaluate(counts, rules).games


def test_what_it_cannot_be_sure_of_it_says():
    rng, lock, calls = random.Random(), threading.Lock(), []
    assert "no seed" in arena.evaluate(lambda game: rng.choice(game.candidates), "3x3").notes[-1]
    with pytest.raises(InputError, match="can't be copied"):
        arena.evaluate(
            lambda game: calls.append(lock) or game.candidates[len(calls) % 2 - 1], "3x3"
        )


def test_a_bare_except_does_not_keep_a_game_going():
    def swallows(game, ask):
        while True:
            try:  # noqa: SIM105
                ask(game.candidates[0])
            except BaseException:
                pass

    assert arena.evaluate(swallows, "2x2").total == 8


def test_a_game_can_be_sent_to_another_process():
    def sends(game, ask):
        while True:
            ask(pickle.loads(pickle.dumps(game)).candidates[0])

    assert arena.evaluate(sends, "2x2").total == 8


def test_a_state_that_the_bot_sets_is_its_own_seed():
    state = random.Random(3).getstate()
    score = arena.evaluate(
        lambda game: random.setstate(state) or random.choice(game.candidates), "3x3"
    )
    rules = arena.variant("3x3")
    assert score.games == {
        secret: oracles.play(rules, secret, lambda _, fit: random.Random(3).choice(fit))
        for secret in rules.secrets
    }
