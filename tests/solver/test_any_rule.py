"""The table back end, on rules with no symmetry and with more answers than a byte holds."""

import random
from functools import cache, partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena import Game, Rules, toolkit
from arena.solver.schedule import solve
from tests import oracles

ASYMMETRIC = oracles.ARBITRARY | st.sampled_from(["positions", "cows-anywhere"])


@settings(max_examples=80)
@given(oracles.rules(14, 27, feedback=ASYMMETRIC), st.none() | st.integers(2, 5))
@pytest.mark.slow
def test_it_agrees_with_a_plain_exhaustive_search(rules, depth):
    solution = solve(rules, depth=depth, jobs=2)
    assert (solution.total, solution.proven) == (oracles.least_total(rules, depth), True)


def test_the_secret_and_the_guess_never_change_places():
    telling = Rules(1, "123456", feedback=lambda secret, guess: secret)
    mute = Rules(1, "123456", feedback=lambda secret, guess: guess)
    assert (solve(telling).total, solve(mute).total) == (1 + 2 * 5, 1 + 2 + 3 + 4 + 5 + 6)


@pytest.mark.parametrize("spread", [1, 256])
def test_bulls_and_cows_as_a_function_have_the_same_least_total(spread):
    """Spread out, the same splits have over 256 answers."""

    def bulls_and_cows(secret, guess):
        return *Rules.score(plain, secret, guess), int(guess) % spread

    plain = arena.variant("3x6-unique")
    assert solve(Rules(3, plain.symbols, feedback=bulls_and_cows)).total == solve(plain).total


@pytest.mark.slow
@pytest.mark.thorough
def test_mastermind_from_a_table():
    plain = arena.variant("mastermind")
    rules = Rules(4, "123456", repeats=True, feedback=plain.rule.score)
    assert solve(rules, openings=["1123"], jobs=2).total == 5625


@pytest.mark.slow
def test_a_guess_may_make_more_parts_than_a_byte_counts():
    rules = Rules(
        3, "1234567", repeats=True, feedback=lambda secret, guess: secret * (guess == "777")
    )
    assert solve(rules).total == 2 * 343 - 1
    paired = Rules(3, repeats=True, feedback=lambda s, g: int(s) // 2 if g == "999" else -1)
    # 999 wins, 998 takes two moves, and each of the other 499 pairs takes two and three.
    assert solve(paired, openings=["999"]).total == 1 + 2 + 499 * 5


@cache
def six_letters():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdef", k=6)) for _ in range(330)]
    return Rules(6, words=words[:200], guess_words=words, repeats=True, feedback="positions")


@pytest.mark.parametrize(
    "rules",
    [six_letters, partial(Rules, 3, "123456", True, feedback=partial(oracles.arbitrary, 0, 700))],
)
def test_hundreds_of_answers_are_told_apart(rules):
    rules = rules()
    guesses, sizes, _ = toolkit.partitions(Game(rules))
    for guess, row in zip(guesses[::7], sizes[::7], strict=True):
        parts = oracles.parts(rules, rules.secrets, guess).values()
        assert sorted(row[row > 0]) == sorted(map(len, parts))
    assert len(toolkit.answer_list(rules)) > 256
    best = solve(rules)
    assert best.proven and best.total <= arena.evaluate("most-parts", rules).total
