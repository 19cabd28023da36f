import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena import Rules
from arena.solver import stages
from arena.solver.schedule import solve
from tests import oracles

TINY = oracles.rules(most_secrets=20, most_guesses=36, longest=4)


@pytest.mark.parametrize(
    ("rules", "depth", "total"),
    [
        (arena.variant("mastermind"), None, 5625),
        (arena.variant("mastermind"), 5, 5626),
        (Rules(symbols="123456", repeats=True, consistent_only=True), None, 5660),
        (arena.variant("bagels"), None, 3575),
        (arena.variant("4x9-unique"), None, 14914),
        (arena.variant("3x10"), None, 5242),
        (arena.variant("moo"), None, 26274),
    ],
)
@pytest.mark.slow
def test_it_proves_the_published_least_totals(rules, depth, total):
    solution = solve(rules, depth=depth, jobs=2)
    assert (solution.total, solution.lower_bound, solution.proven) == (total, total, True)


@settings(max_examples=50)
@given(TINY, st.none() | st.integers(1, 5), st.sampled_from([1, 2]))
@pytest.mark.slow
def test_it_agrees_with_a_plain_exhaustive_search(rules, depth, jobs):
    solution = solve(rules, depth=depth, jobs=jobs)
    assert (solution.total, solution.proven) == (oracles.least_total(rules, depth), True)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(3, "0123", leading_zero=False),
        Rules(2, "012345", leading_zero=False),
        Rules(2, "01234", repeats=True, leading_zero=False, feedback="cows-present"),
        Rules(3, "012", guesses="any", consistent_only=True, feedback="bulls-only"),
        Rules(3, "0123", leading_zero=False, consistent_only=True, feedback="cows-present"),
        Rules(5, "01", repeats=True),
    ],
)
@pytest.mark.slow
def test_it_agrees_where_symmetry_and_history_matter_most(rules):
    assert solve(rules).total == oracles.least_total(rules)


@settings(max_examples=20)
@given(TINY)
def test_the_least_worst_case_is_the_least_depth_that_has_a_tree(rules):
    solution = solve(rules, "worst")
    worst = solution.tree.width
    assert solution.proven and solution.lower_bound == worst
    assert oracles.least_total(rules, worst) == solution.total
    assert oracles.least_total(rules, worst - 1) is None


def test_a_tiny_memory_only_makes_it_slower():
    assert solve(arena.variant("mastermind"), memory_mb=1).total == 5625


def test_an_impossible_depth_is_an_answer(cli):
    answer = json.loads(cli("solve", "mastermind", "--depth", 4, "--json").out)
    assert (answer["total"], answer["proven"]) == (None, True)


def test_a_search_out_of_time_gives_a_tree_and_can_be_continued(cli):
    command = ["solve", "3x10", "--out", "best.tree", "--json"]
    early = json.loads(cli(*command, "--time", 0).out)
    assert not early["proven"] and early["lower_bound"] <= 5242 < early["total"]
    assert (
        json.loads(cli("verify", "best.tree", "-v", "3x10", "--json").out)["total"]
        == early["total"]
    )
    assert "--resume" in cli(*command).err
    assert "other rules" in cli("solve", "bagels", "--out", "best.tree", "--resume").err
    late = json.loads(cli(*command, "--resume").out)
    assert (late["total"], late["proven"]) == (5242, True)
    assert not Path("best.tree.search").exists()


@pytest.mark.slow
def test_an_interrupted_search_keeps_what_it_has_learnt():
    def interrupt(solution):
        if solution.stage == "width 9":
            raise KeyboardInterrupt

    rules, state = arena.variant("4x7"), Path("state")
    first = solve(rules, state=state, progress=interrupt)
    assert first.interrupted and not first.proven and 11228 <= first.total < 11300
    second = solve(rules, state=state, resume=True, seconds=0)
    assert second.total == first.total and second.lower_bound > solve(rules, seconds=0).lower_bound


def test_a_damaged_saved_search_says_so(cli, write):
    write("bagels.search", "half a fi")
    ran = cli("solve", "bagels", "--resume")
    assert ran.code == 2 and "damaged" in ran.err


def test_the_variant_is_named_once_with_or_without_the_flag(cli):
    assert json.loads(cli("solve", "-v", "3x6", "--json").out)["total"] == 854
    for words in ([], ["3x6", "-v", "bagels"]):
        ran = cli("solve", *words)
        assert ran.code == 2 and "Name one variant" in ran.err


@pytest.mark.slow
def test_of_several_openings_it_proves_the_best(cli):
    """The totals by opening are 5791, 5673 and 5702, as in the books."""
    flags = [word for code in ("1112", "1234", "1122", "1234") for word in ("--opening", code)]
    found = json.loads(cli("solve", "mastermind", *flags, "--json").out)
    assert (found["guess"], found["total"], found["proven"]) == ("1234", 5673, True)
    assert "one of 1112, 1234, 1122 is 5673" in found["verdict"]


@settings(max_examples=20)
@given(TINY, st.none() | st.integers(2, 4))
@pytest.mark.slow
def test_every_opening_at_once_gives_the_least_total(rules, depth):
    solution = solve(rules, depth=depth, openings=list(rules.legal_guesses))
    assert (solution.total, solution.proven) == (oracles.least_total(rules, depth), True)


@pytest.mark.slow
def test_an_opening_that_the_beams_rank_lower_can_still_win(monkeypatch):
    """Koyama and Lai's 5625 starts with 1123, which is here tried last and from a poor tree."""
    monkeypatch.setattr(stages, "_WIDTHS", ())
    solution = solve(arena.variant("mastermind"), openings=["1122", "1234", "1123"])
    assert (solution.total, solution.proven) == (5625, True)


def test_a_search_of_several_openings_can_be_continued(cli):
    command = ["solve", "3x6", "--opening", "111", "--opening", "123", "--out", "t", "--json"]
    assert not json.loads(cli(*command, "--time", 0).out)["proven"]
    assert "another position" in cli(*command[:4], "--out", "t", "--resume").err
    assert json.loads(cli(*command, "--resume").out)["total"] == 854


def test_an_opening_is_one_code_or_a_list_of_them():
    for opening in ("112", 112, [1, 1, 2], ["112"], ("111", "112")):
        assert arena.solve("3x4", opening=opening).guess == "112"
    for opening in ([], ["112", "115"]):
        with pytest.raises(arena.InputError, match="opening"):
            arena.solve("3x4", opening=opening)


@pytest.mark.slow
def test_consistent_play_is_the_same_without_a_table_of_answers():
    """With so little memory, every answer is worked out when it is needed."""
    rules = Rules(symbols="123456", repeats=True, consistent_only=True)
    assert solve(rules, memory_mb=1).total == 5660
