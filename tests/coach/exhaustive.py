"""The plain exhaustive search from any position, and bad trees for it to judge."""

import random
from functools import cache

import numpy as np
from hypothesis import strategies as st

from arena import Rules
from arena.game.games import Games
from tests import oracles

_SIZES = {"most_secrets": 18, "most_guesses": 30, "longest": 4}
_HARD = oracles.rules(**_SIZES, feedback=st.just("positions")).map(
    lambda rules: Rules.from_json(rules.to_json() | {"hard_mode": True, "consistent_only": False})
)
TINY = oracles.rules(**_SIZES) | _HARD


def careless_tree(rules, seed):
    """A tree of legal guesses, with useless and repeated ones among them, and its decisions."""
    decided = {}

    def choose(history, candidates):
        rng = random.Random(f"{seed}{history}")
        guess = rng.choice(oracles.legal(rules, history) if rng.random() < 0.5 else candidates)
        return decided.setdefault(tuple(history), guess)

    lines = [oracles.play(rules, secret, choose) for secret in rules.secrets]
    guesses = rules.legal_guesses.table.find([guess for line in lines for guess in line])
    moves = np.array(list(map(len, lines)))
    return Games.from_moves(rules.secrets.indices, moves, guesses), decided


class Exhaustive:
    def __init__(self, rules):
        self.rules = rules
        self._least = cache(self._least)

    def _position(self, history):
        candidates = oracles.fitting(self.rules, oracles.secrets(self.rules), history)
        return tuple(candidates), tuple(oracles.legal(self.rules, history))

    def least(self, history, depth=None):
        """The least total from here on; infinite if none fits the depth."""
        return self._least(*self._position(history), depth)

    def after(self, history, guess, depth=None):
        """The same, when this guess comes next."""
        return self._after(*self._position(history), guess, depth)

    def _least(self, candidates, guesses, left):
        if left == 0:
            return float("inf")
        useful = (
            guess
            for guess in guesses
            if guess in candidates or len(oracles.parts(self.rules, candidates, guess)) > 1
        )
        return min(self._after(candidates, guesses, guess, left) for guess in useful)

    def _after(self, candidates, guesses, guess, left):
        rules, total = self.rules, len(candidates)
        for answer, part in oracles.parts(rules, candidates, guess).items():
            if part != [guess]:
                later = oracles.still_legal(rules, guesses, [(guess, answer)])
                total += self._least(tuple(part), tuple(later), left and left - 1)
        return total
