"""Every tree of tiny rules, with no bound and no symmetry, and arbitrary costs to try them on."""

import itertools
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from tests import oracles

NEVER = float("inf")


def _moves(rules, candidates, guesses):
    """For each guess that does anything: the guess, and each part with its legal guesses."""
    for guess in guesses:
        split = oracles.parts(rules, candidates, guess)
        if len(split) > 1 or guess in candidates:
            parts = [
                (tuple(part), tuple(oracles.still_legal(rules, guesses, [(guess, answer)])))
                for answer, part in split.items()
                if part != [guess]
            ]
            yield guess, parts


def least_cost(rules, weights, cost_of=lambda moves: moves, depth=None):
    """A function that gives the least cost of any position, the start by default."""

    @cache
    def least(candidates, guesses, made=0):
        if made == depth:
            return NEVER
        return min(
            (weights[guess] * cost_of(made + 1) if guess in candidates else 0)
            + sum(least(*part, made + 1) for part in parts)
            for guess, parts in _moves(rules, candidates, guesses)
        )

    def after(history=()):
        candidates = oracles.fitting(rules, oracles.secrets(rules), history)
        return least(tuple(candidates), tuple(oracles.legal(rules, history)))

    return after


def lengths(rules, outcome):
    """Every `outcome(secret, moves)` of every tree: a set of sorted tuples."""

    @cache
    def trees(candidates, guesses, made):
        found = set()
        for guess, parts in _moves(rules, candidates, guesses):
            won = [outcome(guess, made + 1)] * (guess in candidates)
            for below in itertools.product(*(trees(*part, made + 1) for part in parts)):
                found.add(tuple(sorted(itertools.chain(won, *below))))
        return found

    return trees(tuple(oracles.secrets(rules)), tuple(oracles.legal(rules)), 0)


def duel_score(own, rival):
    """From the moves of each side's games, by a loop over all pairs."""
    halves = sum((a < b) + (a <= b) for a in own for b in rival)
    return Fraction(halves, 2 * len(own) * len(rival))


@st.composite
def weights(draw, rules):
    """For each secret: at random, or by a trait that leaves some of the symmetry standing."""
    symbol = draw(st.sampled_from(rules.symbols))
    traits = [
        lambda code: code,
        lambda code: len(set(code)),
        lambda code: code.count(symbol),
        lambda code: code[-1] == symbol,
        lambda code: code[0] == code[-1],
        lambda code: code[0] < code[-1],
        lambda code: 0,
    ]
    trait, secrets = draw(st.sampled_from(traits)), oracles.secrets(rules)
    weight = st.sampled_from([1, 0, 2, 3, 10, 11, 100])
    by_trait = {each: draw(weight) for each in sorted(set(map(trait, secrets)))}
    if not any(by_trait.values()):
        by_trait[trait(secrets[0])] = 1
    return {code: by_trait[trait(code)] for code in secrets}
