"""The walk that docs/architecture.md opens with plays the same games as the real one."""

import zlib

import pytest

import arena
from arena import Rules
from arena.toolkit import best_guess, largest_part
from tests.docs.manual import blocks_of

MAX_MOVES = 7
VARIANTS = {
    "repeats": Rules(3, "1234", repeats=True),
    "no-zero": Rules(3, "01234", leading_zero=False, guesses="any"),
    "consistent": Rules(3, "1234", repeats=True, consistent_only=True),
    "tiles": Rules(3, "abcd", repeats=True, feedback="positions"),
    "anagrams": Rules(3, "abcde", feedback="common"),  # a miss can get the same answer as the win
}


def first(game):
    return game.candidates[0]


def minimax(game):
    return best_guess(game, largest_part)


def clumsy(game):
    """Fails in each of the three ways, on some of its branches."""
    luck = zlib.crc32(repr(game.history).encode())
    if len(game.history) >= 2 and not game.rules.consistent_only and luck % 7 < 5:
        return game.history[0].guess
    if game.history and luck % 11 == 0:
        return "???"
    if game.history and luck % 11 == 1:
        raise RuntimeError
    return game.candidates[luck % len(game.candidates)]


@pytest.mark.slow
def test_the_plain_walk_plays_the_games_of_a_run():
    page = {}
    exec(blocks_of("architecture")[0].text, page)
    bots = [first, minimax, clumsy]
    entrants = [arena.strategy(bot) for bot in bots]
    games = arena.run(strategies=entrants, variants=VARIANTS, max_moves=MAX_MOVES).games
    assert set(games["outcome"]) == {"solved", "illegal", "error", "move-limit"}
    for bot in bots:
        for name, rules in VARIANTS.items():
            match = games.filter(strategy=bot.__name__, variant=name)
            rows = match.select("secret", "outcome", "guesses").rows()
            real = {secret: (outcome, guesses) for secret, outcome, guesses in rows}
            assert page["walk"](bot, rules, rules.secrets, max_moves=MAX_MOVES) == real
