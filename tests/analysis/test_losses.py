"""The losses that the page's trees show."""

import functools
import subprocess
import sys

import pytest

import arena
from arena import Rules
from arena.analysis.losses import UNKNOWN, losses_of
from arena.game.turn_tree import turn_tree


def played(strategy, rules):
    results = arena.run(strategies=strategy, variants=rules, trials=1, jobs=1)
    [rules] = results.rules.values()
    games = results.trial(results.rows[0].strategy, results.rows[0].variant)
    return rules, games, turn_tree(rules, games)


@pytest.mark.parametrize("feedback", ["bulls-cows", "positions", "common"])
@pytest.mark.parametrize("seconds", [0, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_each_known_loss_is_that_of_a_plain_search(feedback, seconds):
    rules, games, tree = played("first-fit", Rules(3, "123", repeats=True, feedback=feedback))

    @functools.cache
    def least(secrets):
        return min(after(secrets, guess) for guess in rules.legal_guesses) if secrets else 0

    def after(secrets, guess):
        parts = {}
        for secret in secrets - {guess}:
            parts.setdefault(rules.score(secret, guess), set()).add(secret)
        if secrets in parts.values():
            return float("inf")
        return len(secrets) + sum(least(frozenset(part)) for part in parts.values())

    to_go = {}  # by position and secret
    for secret, node in zip(rules.secrets, tree.last, strict=True):
        moves = 0
        while node >= 0:
            node, moves = tree.parents[node], moves + 1
            to_go.setdefault(node + 1, {})[secret] = moves
    [(excess, own, best, most_unknown)] = losses_of(rules, [(games, tree)], seconds)
    for place, moves in to_go.items():
        secrets, unknown = frozenset(moves), [] if seconds else [UNKNOWN]
        guess = rules.legal_guesses[tree.guesses[tree.parents == place - 1][0]]
        assert excess[place] in [sum(moves.values()) - least(secrets), *unknown]
        assert own[place] in [after(secrets, guess) - least(secrets), *unknown]
        if own[place] == UNKNOWN:
            assert after(secrets, guess) - least(secrets) <= most_unknown
        if own[place] > 0:
            assert after(secrets, rules.legal_guesses[best[place]]) == least(secrets)
    assert sum(excess[place] != UNKNOWN for place in to_go) > len(to_go) / 2


@pytest.mark.slow
def test_a_run_with_a_book_loads_no_kernel():
    code = (
        "import sys, arena; arena.run(strategies='first-fit', variants='mastermind', out='run');"
        "print('llvmlite' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
