import numpy as np
import pytest
from hypothesis import given

import arena
from arena import Game, Rules
from arena.game.referee import as_code, objection
from tests import oracles

CLASSIC = arena.variant("classic")


@given(oracles.positions(oracles.rules()))
def test_candidates_are_the_secrets_that_fit(position):
    rules, history = position
    assert Game(rules, history).candidates == oracles.fitting(
        rules, oracles.secrets(rules), history
    )


@pytest.mark.parametrize(
    "history",
    [
        [("1234", (3, 1))],
        [("1123", (0, 1))],
        [("1234", (0, 0)), ("1235", (2, 0))],
        [("1234", (0, 32))],
    ],
)
def test_an_impossible_history_is_a_value_error(history):
    with pytest.raises(ValueError, match="impossible"):
        Game(CLASSIC, history)


def test_candidates_are_a_read_only_sequence():
    candidates = Game(CLASSIC).candidates
    assert (candidates[0], candidates[-1], candidates[1:3]) == ("1023", "9876", ["1024", "1025"])
    assert candidates.index("1025") == 2
    with pytest.raises(TypeError):
        candidates[0] = "1234"


@pytest.mark.parametrize(
    "guess", ["0395", 395, np.int64(395), [0, 3, 9, 5], tuple("0395"), np.array([0, 3, 9, 5])]
)
def test_a_guess_may_be_text_a_number_or_digits(guess):
    assert as_code(Rules(), guess) == "0395"


@pytest.mark.parametrize("guess", [None, True, 3.5, b"0395", [10, 3, 9, 5], {"0", "3"}])
def test_anything_else_is_not_a_guess(guess):
    with pytest.raises(TypeError, match="is not a guess"):
        as_code(Rules(), guess)


def test_letter_case_is_forgiven_only_where_the_alphabet_has_one():
    assert as_code(arena.variant("2x12"), "ab") == "AB"
    assert as_code(arena.variant("words-ru"), "ЁЖИК") == "ёжик"
    assert as_code(Rules(2, "aAb"), "aB") == "aB"


def test_an_illegal_guess_names_a_variant_that_allows_it():
    assert objection(CLASSIC, [], "0123").endswith(
        "starts with 0, which these rules forbid. It is legal in moo."
    )
    assert objection(CLASSIC, [], "1123").endswith("It is legal in repeats.")
    assert "legal in" not in objection(CLASSIC, [], "12")


@pytest.mark.parametrize(
    "written", [[("1234", (0, 1))], (("1234", (0, 1)),), [["1234", [0, 1]]], [("1234", [0, 1])]]
)
def test_a_history_equals_its_turns_however_they_are_written(written):
    history = Game(CLASSIC, [("1234", (0, 1))]).history
    assert history == written and written == history and not history != written  # noqa: SIM202
    assert Game(CLASSIC, [("1234", (0, 1)), ("5678", (0, 2))]).history[:1] == written
    assert Game(CLASSIC, [("1234", (1, 0))]).history != written
    assert Game(CLASSIC).history == [] and history != [] and history != "1"
    assert {history: "found"}[(("1234", (0, 1)),)] == "found"
