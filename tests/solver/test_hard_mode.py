"""The solver in hard mode, against the plain exhaustive search on small word lists."""

import itertools
import random

import pytest

import arena
from arena import Game, Rules
from arena.game.positions import position_of
from arena.solver.bounds import NO_LIMIT
from arena.solver.engine import Engine
from arena.solver.table import EXACT
from tests import oracles
from tests.solver import brute_force

pytestmark = pytest.mark.slow


def small_list(seed, hard_mode=True):
    """Secrets that mostly rhyme, which is where hard mode hurts, and a few other words."""
    rng = random.Random(seed)
    everything = ["".join(letters) for letters in itertools.product("abcdef", repeat=3)]
    secrets = [first + end for end in rng.sample(["ab", "ba", "aa", "cb"], 2) for first in "abcdef"]
    words = {"words": secrets + rng.sample(everything, 4), "guess_words": rng.sample(everything, 9)}
    return Rules(3, repeats=True, feedback="positions", hard_mode=hard_mode, **words)


@pytest.mark.parametrize("depth", [None, 4, 3])
def test_the_least_total_is_that_of_the_exhaustive_search(depth):
    totals = []
    for seed in range(5):
        found = arena.solve(small_list(seed), depth=depth, jobs=1)
        assert (found.total, found.proven) == (oracles.least_total(small_list(seed), depth), True)
        totals.append((found.total, arena.solve(small_list(seed, False), depth=depth).total))
    assert any(hard != easy for hard, easy in totals)


def test_the_same_candidates_are_solved_apart_where_other_guesses_are_legal():
    """One table meets every position of up to two turns, so a key without the hints would fail."""
    totals = {}
    for seed in range(3):
        rules = small_list(seed)
        engine = Engine(rules, 1, 16)
        exhaustive = brute_force.least_cost(rules, dict.fromkeys(rules.secrets, 1))
        histories = [[]]
        for history in histories:
            game = Game(rules, history)
            least = exhaustive(history)
            for cutoff in (least - 1, least + 1):
                known = engine.search(position_of(game), NO_LIMIT, cutoff, EXACT)
                assert min(cutoff, least) <= known.lower <= least <= known.upper
            assert known.upper == least and rules.legal_guesses[known.guess] in game.legal_guesses
            totals.setdefault((seed, *game.candidates), set()).add(least)
            for guess in game.legal_guesses if len(history) < 2 else ():
                parts = oracles.parts(rules, game.candidates, guess)
                histories += [[*history, (guess, key)] for key in parts if len(parts[key]) > 3]
    assert any(len(each) > 1 for each in totals.values())


def test_weights_keep_to_hard_mode():
    rules = small_list(1)
    weights = {secret: 1 + at % 3 for at, secret in enumerate(rules.secrets)}
    found = arena.solve(rules, maker=arena.codemaker(lambda rules: weights), jobs=1)
    least = brute_force.least_cost(rules, weights)()
    assert found.proven and found.mean == pytest.approx(least / sum(weights.values()))
