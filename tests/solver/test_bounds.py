"""What a search proves of one position, against the plain exhaustive search.

One table serves all of a test's examples, so each also relies on what the others left there.
"""

import itertools
import math
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import arena
from arena import Game, Rules
from arena.game.positions import Position, position_of
from arena.game.turns import game_after
from arena.solver import stages
from arena.solver.bounds import IMPOSSIBLE, NO_LIMIT
from arena.solver.engine import Engine
from arena.solver.goal import Goal
from arena.solver.schedule import solve
from arena.solver.table import EXACT
from tests import oracles
from tests.solver import brute_force

RULES = [
    Rules(2, "012345", repeats=True),
    Rules(2, "123045", leading_zero=False),
    Rules(3, "0123", repeats=True, leading_zero=False),
    Rules(2, "01234", guesses="any", feedback="cows-present"),
    Rules(3, "012", repeats=True, feedback="bulls-only"),
    Rules(3, "01234", consistent_only=True),
    Rules(3, "0123", guesses="any", consistent_only=True),
    Rules(3, "1234", repeats=True, feedback="positions"),
    Rules(3, "123", repeats=True, feedback="positions", hard_mode=True),
    Rules(2, "012345", leading_zero=False, guesses="any", feedback="positions", hard_mode=True),
]


@cache
def engine_and_exhaustive(rules):
    return Engine(rules, 1, 16), brute_force.least_cost(rules, defaultdict(lambda: 1))


@pytest.mark.parametrize("rules", RULES)
@settings(max_examples=40)
@given(data=st.data(), over=st.integers(-4, 2))
@pytest.mark.slow
def test_a_search_proves_its_cutoff_or_finds_the_least_total_and_its_guess(rules, data, over):
    engine, exhaustive = engine_and_exhaustive(rules)
    history = data.draw(oracles.positions(st.just(rules)))[1][: data.draw(st.integers(1, 2))]
    assume(history)
    game, least = game_after(Game(rules), history), exhaustive(history)
    cutoff = max(least + over, 1)
    known = engine.search(position_of(game), NO_LIMIT, cutoff, EXACT)
    assert min(cutoff, least) <= known.lower <= least <= known.upper
    if least < cutoff:
        guess = rules.legal_guesses[known.guess]
        assert guess in oracles.legal(rules, history)
        parts = oracles.parts(rules, list(game.candidates), guess)
        after = [[*history, (guess, answer)] for answer, part in parts.items() if part != [guess]]
        assert known.upper == least == len(game.candidates) + sum(map(exhaustive, after))


def looked_up(engine, turns):
    return engine.search(position_of(game_after(Game(engine.rules), turns)), NO_LIMIT)


@pytest.mark.slow
def test_a_position_that_differs_only_in_names_is_known_without_a_search():
    rules = arena.variant("mastermind")
    engine = Engine(rules, 1, 16)
    solved = position_of(game_after(Game(rules), ["1122=1,0", "1344=0,1"]))
    total = engine.search(solved, NO_LIMIT, IMPOSSIBLE, EXACT).upper
    assert not looked_up(engine, ["2216=0,1", "5566=0,1"]).has_tree
    renamed = looked_up(engine, ["2216=0,1", "5566=1,0"])
    assert renamed.lower == renamed.upper == total


@pytest.mark.slow
def test_a_table_that_grows_keeps_what_it_knows(monkeypatch):
    monkeypatch.setattr("arena.solver.engine._FIRST_SLOTS", 1024)
    rules = arena.variant("mastermind")
    engine = Engine(rules, 1, 16)
    parts = engine.parts(position_of(Game(rules)), rules.secrets.index("1123"))
    engine.solve_each(parts, math.inf)
    before = [engine.search(part, NO_LIMIT) for part in parts]
    engine.grow_table()
    assert [engine.search(part, NO_LIMIT) for part in parts] == before
    assert 1296 + sum(known.upper for known in before) == 5625


@pytest.mark.slow
def test_no_set_is_taken_for_another_that_has_the_same_counts_of_symbols():
    """In every place, each of these sets has each of four symbols twice."""
    rules = Rules(3, "0123", repeats=True)
    engine, index = Engine(rules, 1, 16), rules.secrets.table.index
    codes = list(rules.secrets)

    @cache
    def exhaustive(candidates):
        splits = [(guess, oracles.parts(rules, candidates, guess)) for guess in codes]
        return len(candidates) + min(
            sum(exhaustive(tuple(part)) for part in split.values() if part != [guess])
            for guess, split in splits
            if len(split) > 1 or guess in candidates
        )

    played = tuple(map(index, ["012", "013", "113"]))  # which leaves no symmetry to assume
    orders, totals = list(itertools.permutations("0123")), set()
    for columns in np.random.default_rng(0).choice(orders, (60, 2, 3)).tolist():
        chosen = sorted({"".join(code) for half in columns for code in zip(*half, strict=True)})
        position = Position(played, np.array([index(code) for code in chosen], np.int32))
        total = engine.search(position, NO_LIMIT, IMPOSSIBLE, EXACT).upper
        assert total == exhaustive(tuple(chosen))
        totals.add((len(chosen), total))
    assert len({total for size, total in totals if size == 8}) > 1


@pytest.mark.slow
def test_a_tree_that_runs_past_its_depth_leaves_no_false_bound_behind():
    rules = Rules(3, "012345", repeats=True)
    engine = Engine(rules, 1, 16)
    assert Goal(engine, Game(rules)).tree(2, width=1).width > 2
    known = engine.search(position_of(Game(rules)), NO_LIMIT, IMPOSSIBLE, EXACT)
    assert known.lower == known.upper == 854  # as mastermind-strategy finds


@pytest.mark.slow
def test_the_lower_bound_rises_between_the_turns_of_a_proof(monkeypatch):
    monkeypatch.setattr(stages, "_LEAST_TURN_SECONDS", 0.01)
    monkeypatch.setattr(stages, "_SHARE_FOR_BOUND", 1)
    bounds = []
    found = solve(arena.variant("4x7"), jobs=2, progress=lambda s: bounds.append(s.lower_bound))
    assert (found.total, found.proven) == (11228, True)
    assert bounds == sorted(bounds) and bounds[-1] == 11228
    assert len({bound for bound in bounds if 10600 < bound < 11228}) >= 2
