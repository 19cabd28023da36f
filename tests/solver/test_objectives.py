"""`--maker`, `--objective duel` and `--objective game`, against brute force and known values."""

import itertools
import json
import math
from fractions import Fraction

import highspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena import Game, Rules
from arena.game.secret_classes import secret_classes
from arena.solver.objectives import duel
from arena.solver.objectives.perfect_maker import game_value
from arena.solver.objectives.shortest_path import shortest_path
from arena.solver.objectives.weighted import Search
from arena.solver.objectives.whole_numbers import as_whole
from tests import oracles
from tests.solver import brute_force

pytestmark = pytest.mark.slow

PAIRS = """
import arena

@arena.codemaker
def pairs(rules):
    return {code: 0.1 * len(set(code)) for code in rules.secrets if code[0] != "2"}
"""
FIRST = """
@arena.strategy
def first(game):
    return game.candidates[0]
"""


def every_histogram(rules):
    return brute_force.lengths(rules, lambda secret, moves: moves)


@given(st.lists(st.floats(0, 1e6) | st.integers(0, 9), min_size=1), st.integers(1, 10**7))
def test_whole_numbers_never_pass_their_values(values, largest):
    numbers, unit, is_exact = as_whole(np.array(values, float), largest)
    assert numbers.min() >= 0 and numbers.max() <= largest
    for number, value in zip(numbers, values, strict=True):
        assert number * unit <= value * (1 + 1e-11) + 1e-300
        assert not is_exact or number * unit == pytest.approx(value, rel=1e-11, abs=1e-300)


def test_weights_that_must_be_rounded_give_bounds_and_no_proof():
    rules = Rules(2, "123", repeats=True)
    chances = np.sqrt(np.arange(2, 11)) / np.sqrt(np.arange(2, 11)).sum()
    least = brute_force.least_cost(rules, dict(zip(rules.secrets, chances, strict=True)))()
    found = Search(Game(rules)).least(chances)
    assert not found.proven and found.lower < least <= found.upper + 1e-12 < found.lower + 1e-5


@settings(max_examples=25)
@given(oracles.rules(8, 16), st.lists(st.integers(1, 6), min_size=1, max_size=7))
def test_the_best_reply_is_the_best_of_all_trees(rules, rival):
    search = Search(Game(rules))
    found = duel.best_reply(search, search.evenly(), np.bincount(rival)[1:] / len(rival))
    best = max(brute_force.duel_score(own, rival) for own in every_histogram(rules))
    assert brute_force.duel_score(found.tree.moves.tolist(), rival) == best
    assert found.proven and found.figure == pytest.approx(float(best))


@settings(max_examples=25)
@given(oracles.rules(9, 16))
def test_the_tree_for_duels_is_the_hardest_to_beat(rules):
    def best_reply(tree):
        return max(brute_force.duel_score(own, tree) for own in trees)

    trees, found = every_histogram(rules), duel.unbeatable(Search(Game(rules)))
    most = best_reply(found.tree.moves.tolist())
    assert found.figure == float(most) and found.proven == (most == Fraction(1, 2))
    assert found.proven or most == min(map(best_reply, trees))


@settings(max_examples=25)
@given(oracles.rules(6, 9))
def test_the_value_is_that_of_the_table_of_all_trees_and_secrets(rules):
    trees = [dict(tree) for tree in brute_force.lengths(rules, lambda *outcome: outcome)]
    table = highspy.Highs()
    table.setOptionValue("output_flag", False)
    chance = {code: table.addVariable() for code in rules.secrets}
    value = table.addVariable()
    table.addConstr(table.qsum(chance.values()) == 1)
    for tree in trees:
        table.addConstr(table.qsum(tree[code] * chance[code] for code in tree) >= value)
    table.maximize(value)
    found, chances = game_value(Search(Game(rules)))
    assert found.proven and found.figure == pytest.approx(table.val(value))
    held_to = min(chances @ [tree[code] for code in rules.secrets] for tree in trees)
    assert held_to == pytest.approx(found.figure)


@settings(max_examples=25)
@given(oracles.rules(40, 260, feedback=oracles.RELEASED))
def test_a_symmetry_joins_the_secrets_of_a_class(rules):
    secrets, classes = list(rules.secrets), secret_classes(rules)
    places = list(itertools.permutations(range(rules.length)))
    symbols = list(itertools.permutations(rules.symbols)) if rules.words is None else []

    def image(code, order, renamed):
        return "".join(renamed[rules.symbols.index(code[place])] for place in order)

    symmetries = [
        each
        for each in itertools.product(places, symbols)
        if all(image(code, *each) in rules.secrets for code in secrets)
    ]
    for number in set(classes.tolist()):
        first, *others = itertools.compress(secrets, classes == number)
        assert set(others) <= {image(first, *each) for each in symmetries}


@settings(max_examples=25)
@given(oracles.rules(7, 9), st.integers(0, 99))
def test_the_shortest_path_is_the_shortest_of_all(rules, seed):
    def after(history, guess):
        """A codemaker whose answer hangs on all that went before."""
        left = [c for c in oracles.fitting(rules, oracles.secrets(rules), history) if c != guess]
        code = left and left[oracles.arbitrary(seed, len(left), history, guess)]
        return code and [*history, (guess, oracles.score(code, guess, rules.feedback))]

    def answer(game, guesses):
        secret = game.candidates[0]
        history = [(g, oracles.score(secret, g, rules.feedback)) for g, _ in game.history]
        return [((later := after(history, g)) and Game(rules, later)) or None for g in guesses]

    histories, moves = [[]], 0
    while all(histories) or not moves:
        histories = [after(each, g) for each in histories for g in oracles.legal(rules, each)]
        moves += 1
        if len(histories) > 800:
            return
    found = shortest_path(Search(Game(rules)), answer)
    assert (found.figure, found.proven) == (moves, True)


@pytest.mark.thorough
def test_masterminds_value_is_wieners():
    solved = arena.solve("mastermind", objective="game")
    assert solved.proven and solved.value == 5600 / 1290
    for code, chance in solved.weights.items():
        assert chance == pytest.approx((len(set(code)) > 1) / 1290)


def test_a_codemaker_from_a_file(cli, tmp_path):
    (tmp_path / "hider.py").write_text(PAIRS)
    rules = arena.variant("2x4")
    weights = {code: len(set(code)) * (code[0] != "2") for code in rules.secrets}
    least = brute_force.least_cost(rules, weights)() / sum(weights.values())
    ran = cli("solve", "2x4", "--maker", tmp_path / "hider.py", "--json", "--out", "best.tree")
    solved = json.loads(ran.out)
    assert solved["proven"] and solved["mean"] == pytest.approx(least) and "score" not in solved
    [row] = arena.run(strategies="best.tree", variants="2x4", makers=tmp_path / "hider.py").makers
    assert row.mean == pytest.approx(least)


@pytest.mark.parametrize("source", ["import arena\n" + FIRST, PAIRS + FIRST])
def test_the_score_is_what_the_tree_gets_in_duels(tmp_path, source):
    (rival := tmp_path / "rival.py").write_text(source)
    solved = arena.solve("3x4", objective="duel", against=rival)
    solved.write(tmp_path / "reply.tree")
    [row] = arena.duel(tmp_path / "reply.tree", rival, variant="3x4", out=tmp_path / "run")
    assert solved.proven and solved.score == pytest.approx(row.win + row.draw / 2)


def test_the_path_against_evasive_is_played_out(tmp_path):
    solved = arena.solve("2x3", maker="evasive")
    solved.write(tree := tmp_path / "path.tree")
    [row] = arena.run(strategies=tree, variants="2x3", makers="evasive", out=tmp_path / "r").makers
    assert solved.proven and solved.mean == row.mean == 3


@pytest.mark.parametrize(
    ("asked", "truth"),
    [
        ({"objective": "game"}, 5600 / 1290),
        ({"maker": "hardest"}, 5600 / 1290),
        ({"objective": "duel", "against": "duellist"}, 0.5),
    ],
)
def test_with_no_time_the_bounds_hold_the_figure(asked, truth):
    solved = arena.solve("mastermind", time=0, **asked)
    assert not solved.proven and solved.verdict.startswith("Not proven")
    assert solved.lower_bound < truth < solved.upper_bound < math.inf


def test_a_saved_search_goes_on_only_for_its_own_codemaker(cli):
    start = ("solve", "mastermind", "--out", "best.tree")
    assert "--resume" in cli(*start, "-m", "hardest", "--time", 0).err
    assert "another aim" in cli(*start, "--resume").err
    assert "is 4.341085 (560/129)" in " ".join(cli(*start, "-m", "hardest", "--resume").out.split())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--against entropy", "Add --objective duel"),
        ("--objective game --maker uniform", "--maker goes with"),
        ("--objective duel --depth 4", "add --against"),
        ("--objective duel --against gambler", "watches its rival"),
        ("--objective game --resume", "saves none"),
        ("--maker hardest", "does not support 3x3"),
        ("--maker evasive --depth 4", "fixes no secret"),
        ("--maker hardset", "hardest"),
    ],
)
def test_what_makes_no_sense_is_refused(cli, flags, message):
    ran = cli("solve", "3x3", *flags.split())
    assert ran.code == 2 and message in " ".join(ran.err.split())
