"""Wordle's hard mode, in the rules, the referee, the walk and the bundled bots."""

import itertools
import pickle

import pytest

import arena
from arena import Game, InputError, Rules
from arena.game.referee import objection
from tests import oracles

WORDS = ["abbey", "babes", "abbot", "kebab", "rebel", "bebop", "about", "lobby", "amber", "abyss"]
WORDLE = Rules(5, repeats=True, feedback="positions", words=WORDS, hard_mode=True)
DIGITS = Rules(3, "123", repeats=True, feedback="positions", hard_mode=True)


def test_a_black_letter_may_return_and_a_yellow_may_stay():
    game = Game(WORDLE, [("about", "GGBBB")])
    assert game.legal_guesses == ["abbey", "abbot", "about", "abyss"]
    assert "bebop" in Game(WORDLE, [("bebop", "BYGBB")]).legal_guesses


@pytest.mark.parametrize(
    ("turn", "guess", "demand"),
    [
        (("about", "GGBBB"), "amber", 'have "b" in place 2'),
        (("kebab", "BYGYY"), "amber", 'contain "b" 2 times'),
        (("bebop", "BYGBB"), "abbot", 'contain "e"'),
    ],
)
def test_the_referee_names_the_hint_that_a_guess_ignores(turn, guess, demand):
    reason = objection(WORDLE, Game(WORDLE, [turn]).history, guess)
    assert "hard mode" in reason and turn[0] in reason and reason.endswith(f"{demand}.")


def test_the_legal_guesses_are_those_of_the_plain_rule():
    codes = list(DIGITS.secrets)
    for secret, first, second in itertools.product(codes[::2], codes[::3], codes[1::4]):
        history = [(guess, oracles.tiles(secret, guess)) for guess in (first, second)]
        if secret in (first, second) or second not in oracles.legal(DIGITS, history[:1]):
            continue
        game, legal = Game(DIGITS, history), oracles.legal(DIGITS, history)
        assert game.legal_guesses == legal
        assert [code for code in codes if not objection(DIGITS, game.history, code)] == legal


def test_a_bot_forfeits_just_the_games_in_which_it_ignores_a_hint():
    def bot(game):
        return ("112", "133")[len(game.history)] if len(game.history) < 2 else game.candidates[0]

    expected = [
        secret
        for secret in DIGITS.secrets
        if secret == "112" or oracles.uses_hints("133", "112", oracles.tiles(secret, "112"))
    ]
    [row] = arena.run(strategies=bot, variants=DIGITS).rows
    assert row.solved == len(expected) == 4 and row.error.outcome == "illegal"


@pytest.mark.parametrize("bot", ["minimax", "entropy", "most-parts", "lookahead", "gambler"])
@pytest.mark.half_are_thorough
def test_the_bundled_bots_keep_to_hard_mode(bot):
    rules = Rules(3, "12345", repeats=True, feedback="positions", hard_mode=True)
    assert sum(arena.evaluate(bot, rules).histogram) == 125  # an illegal guess would raise


def test_hard_mode_is_part_of_the_identity_only_where_it_is_set():
    easy = Rules(3, "123", repeats=True, feedback="positions")
    assert "hard_mode" not in easy.identity()
    assert easy != DIGITS and easy.identity() != DIGITS.identity()
    assert pickle.loads(pickle.dumps(DIGITS)) == DIGITS


def test_hard_mode_needs_an_answer_for_each_place():
    with pytest.raises(InputError, match=r'feedback = "positions".*consistent_only'):
        Rules(hard_mode=True)
