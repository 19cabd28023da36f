"""Feedback rules that users write."""

import itertools
import pickle

import numpy as np
import pytest

from arena import Feedback, Game, InputError, Rules
from arena.game.turns import game_after, parse_answer


def higher(secret, guess):
    return "higher" if secret > guess else "not higher"


def test_a_function_is_a_rule():
    rules = Rules(1, "12345", feedback=higher)
    assert rules.score("4", "2") == "higher"
    assert Game(rules, [("2", "higher"), ("5", "not higher")]).candidates == ["3", "4"]
    assert "answers by higher" in rules.describe()


def test_rules_are_equal_by_their_answers():
    rules = Rules(1, "123", feedback=higher)
    assert rules == Rules(1, "123", feedback=lambda secret, guess: higher(secret, guess))
    assert rules != Rules(1, "123", feedback=lambda secret, guess: higher(guess, secret))
    assert rules != Rules(1, "123")


@pytest.mark.parametrize(
    "answer", [str, int, np.int8, lambda n: (n, "x"), lambda n: Feedback(n, 0), lambda n: n > 3]
)
def test_only_the_answers_travel_and_they_keep_their_type(answer):
    rules = Rules(1, "123", feedback=lambda secret, guess: answer(int(secret) + 2 * int(guess)))
    sent = pickle.dumps(rules)  # which would fail if it held the lambda
    for secret, guess in itertools.product("123", repeat=2):
        given, wanted = (
            pickle.loads(sent).score(secret, guess),
            answer(int(secret) + 2 * int(guess)),
        )
        assert given == wanted and isinstance(given, Feedback) == isinstance(wanted, Feedback)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda: 1 // 0, "raised ZeroDivisionError"),
        (lambda: None, "gave None"),
        (lambda: [1], r"gave \[1\]"),
        (lambda: "a\nb", "gave 'a"),
        (lambda: "0", "gave '0'"),
        (itertools.count(1).__next__, "gave 2 and then 3"),
    ],
)
def test_a_faulty_rule_is_refused_with_the_pair(fault, said):
    with pytest.raises(InputError, match=f"{said}.* for the secret 32 and the guess 13"):
        Rules(2, "1234", feedback=lambda *pair: fault() if pair == ("32", "13") else 0)


@pytest.mark.parametrize(
    ("feedback", "said"), [(higher, "100,000,000"), ("positions", "500,000,000")]
)
def test_a_table_past_the_limit_is_refused_with_its_size(feedback, said):
    with pytest.raises(InputError, match=f"10,000,000,000 answers; the limit is {said}"):
        Rules(5, repeats=True, feedback=feedback)


def test_too_many_different_answers_are_refused():
    with pytest.raises(InputError, match="limit of 65,535"):
        Rules(3, "1234567", repeats=True, feedback=str.__add__).to_json()


def test_stored_answers_fit_only_their_own_codes_and_must_be_whole():
    stored = Rules(1, "123", feedback=higher).to_json()
    with pytest.raises(InputError, match="other codes"):
        Rules.from_json(stored | {"symbols": "124"})
    stored["answer_table"] = stored["answer_table"] | {"keys": "AAAA"}
    with pytest.raises(InputError, match="damaged"):
        Rules.from_json(stored).score("1", "2")


def test_a_large_rule_that_changes_before_its_table_is_made_is_refused():
    shift = 0
    rules = Rules(2, repeats=True, feedback=lambda secret, guess: (int(secret) + shift) % 3)
    shift = 1
    with pytest.raises(InputError, match="and then"):
        rules.to_json()


@pytest.mark.parametrize(
    ("feedback", "typed", "meant"),
    [
        ("positions", "gyb", "GYB"),
        ("positions", "🟩🟨⬛", "GYB"),
        ("positions", "2 1 0", "GYB"),
        ("positions", "GY", None),
        ("common", "2", 2),
        ("common", "4", None),
        ("cows-anywhere", "1B2C", (1, 2)),
        (higher, "Not higher", "not higher"),
        (higher, "lower", None),
        (lambda secret, guess: (secret[0], int(guess[0])), "(1, 2)", ("1", 2)),
    ],
)
def test_answers_as_people_type_them(feedback, typed, meant):
    assert parse_answer(Rules(3, "123", feedback=feedback), typed) == meant


def test_an_anagram_that_scores_top_has_not_won():
    rules = Rules(3, words=["tea", "eat", "ate", "dog"], feedback="common")
    assert game_after(Game(rules), ["tea=3"]).candidates == ["ate", "eat"]
    with pytest.raises(InputError, match="wins the game"):
        game_after(Game(rules), ["dog=3"])
