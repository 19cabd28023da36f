"""`solve` and `hint` from a position."""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import Game, InputError, Rules
from tests import oracles
from tests.coach.exhaustive import TINY, Exhaustive


@given(oracles.positions(TINY), st.none() | st.integers(1, 4), st.data())
@pytest.mark.slow
def test_a_position_is_solved_as_by_the_exhaustive_search(position, depth, data):
    rules, history = position
    opening = data.draw(st.none() | st.sampled_from(oracles.legal(rules, history)))
    plain = Exhaustive(rules)
    least = plain.after(history, opening, depth) if opening else plain.least(history, depth)
    found = arena.solve(Game(rules, history), opening=opening, depth=depth, jobs=2, memory_mb=1)
    assert (found.total or math.inf, found.proven) == (least, True)
    if found.total:
        assert plain.after(history, found.guess, depth) == least
        assert sorted(found.games) == sorted(
            oracles.fitting(rules, oracles.secrets(rules), history)
        )
        assert sum(map(len, found.games.values())) == least


@given(oracles.positions(TINY), st.data())
@pytest.mark.slow
def test_a_hint_has_a_best_guess_the_next_best_and_the_loss_of_ones_own(position, data):
    rules, history = position
    plain, legal = Exhaustive(rules), oracles.legal(rules, history)
    fitting = oracles.fitting(rules, oracles.secrets(rules), history)
    own = data.draw(st.sampled_from(legal))
    hint = arena.hint(rules, history, guess=own, time=60)
    assert hint.proven and hint.guess in legal and hint.fitting == fitting
    assert hint.total == plain.least(history) == plain.after(history, hint.guess)
    assert hint.loss == (plain.after(history, own) - hint.total) / len(fitting)

    listed = [hint.total, *(each.total for each in hint.alternatives)]
    assert hint.ranked and listed == sorted(listed)
    for each in hint.alternatives:
        assert each.guess in set(legal) - {hint.guess}
        assert each.total == plain.after(history, each.guess)
    # A guess that is left out is no better than the last, or it is a listed one renamed.
    useful = [g for g in legal if g in fitting or len(oracles.parts(rules, fitting, g)) > 1]
    last = listed[-1] if len(listed) == 4 else math.inf
    assert {total for g in useful if (total := plain.after(history, g)) < last} <= set(listed)


@pytest.mark.slow
def test_the_next_best_openings_of_mastermind_are_one_of_each_pattern(cli):
    hint = json.loads(cli("hint", "-v", "mastermind", "--time", 600, "--json").out)
    patterns = [sorted(map(each["guess"].count, each["guess"])) for each in hint["alternatives"]]
    assert patterns == [[1, 1, 1, 1], [2, 2, 2, 2], [1, 3, 3, 3]]
    assert [each["total"] for each in hint["alternatives"]][:2] == [5673, 5702]
    assert len(hint["fitting"]) == 50 and "loss" not in hint


def test_alternatives_that_were_not_all_tried_are_not_called_the_next_best(cli, monkeypatch):
    totals = iter([300, 301])  # and then time runs out
    monkeypatch.setattr("arena.coach.alternatives._total_under", lambda *_: next(totals, None))
    out = cli("hint", "-v", "3x4", "--time", 600).out
    assert "300" in out and "Time ran out" in out and "next best" not in out


def test_a_guess_of_ones_own_is_judged(cli):
    position = "hint", "12=1,0", "-v", "2x3-unique"  # 13 and 32 fit, and 21 tells neither apart
    assert json.loads(cli(*position, "--guess", "21", "--json").out)["loss"] == 1
    assert "21 loses 1.0000 moves on average. It can't be" in cli(*position, "--guess", "21").out
    assert "32 is as good as any" in cli(*position, "--guess", "32").out


@pytest.mark.slow
def test_the_best_opening_of_mastermind_has_one_pair(cli):
    def total(opening):
        return json.loads(cli("solve", "mastermind", "--opening", opening, "--json").out)["total"]

    assert total("6564") == 5625 < total("1234") == 5722 - 97 + 48


def test_a_fixed_opening_survives_a_table_that_forgets_its_small_parts():
    found = arena.solve("mastermind", opening="1123", memory_mb=1)
    assert (found.total, found.lower_bound, found.proven) == (5625, 5625, True)


def test_the_least_worst_case_counts_from_the_position():
    rules, history = Rules(2, "1234", repeats=True), [("11", (0, 0))]
    plain = Exhaustive(rules)
    least = next(depth for depth in range(1, 9) if plain.least(history, depth) < math.inf)
    assert arena.solve(rules, after=history, objective="worst").worst == least


def test_a_tree_from_a_position_is_verified_from_there(cli):
    after = ["--after", "1122=1,0", "--after", "1344=0B1C"]
    solved = json.loads(cli("solve", "mastermind", *after, "--out", "a.tree", "--json").out)
    assert solved["candidates"] == 44  # Knuth's figure
    checked = json.loads(cli("verify", "a.tree", "-v", "mastermind", *after, "--json").out)
    assert checked["total"] == solved["total"]
    assert cli("verify", "a.tree", "-v", "mastermind").code == 1
    other = cli("verify", "a.tree", "-v", "mastermind", "--after", "1122=0,0")
    assert "line 4: the earlier turns rule out" in other.err


@pytest.mark.slow
def test_a_saved_search_belongs_to_its_position(cli):
    command = ["solve", "4x7", "--out", "a.tree", "--json"]
    early = json.loads(cli(*command, "--opening", "1123", "--time", 0).out)
    assert (early["guess"], early["proven"]) == ("1123", False)
    assert "another position, with --opening 1123" in cli(*command, "--resume").err
    assert Path("a.tree.search").exists()
    late = json.loads(cli(*command, "--opening", "1123", "--resume").out)
    assert late["proven"] and early["lower_bound"] <= late["total"] < early["total"]


@pytest.mark.slow
def test_the_books_answer_a_hint_for_any_opening_with_no_time(cli, cold):
    opening = json.loads(cli("hint", "-v", "moo", "--time", 0, "--json").out)
    assert (opening["total"], opening["mean"], opening["proven"]) == (26274, 26274 / 5040, True)
    for turn, candidates in (("9870=0A1B", 1320), ("9876=0A1B", 1260)):
        hint = json.loads(cli("hint", turn, "--time", 0, "--json").out)
        assert (hint["candidates"], hint["proven"]) == (candidates, True)


@pytest.mark.slow
def test_a_hint_out_of_time_is_a_real_strategy_and_says_that_it_is_not_proven(cli, cold):
    hint = arena.hint("3x10", time=0)
    assert not hint.proven and hint.total >= arena.solve("3x10", opening=hint.guess).total
    assert "Not proven" in cli("hint", "-v", "4x9", "--time", 0).out


def test_among_very_many_secrets_a_hint_gives_a_guess_and_no_figure():
    hint = arena.hint("6x7", time=0)
    assert (hint.candidates, hint.total, hint.mean, hint.proven) == (7**6, None, None, False)
    assert len(set(hint.guess)) >= 3


def test_a_hint_lists_the_last_few_secrets(cli):
    assert "2 secrets fit: 13 32." in cli("hint", "12=1,0", "-v", "2x3-unique").out
    assert "Guess 21: it is the only secret left." in cli("hint", "12=02", "-v", "2x3-unique").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("hint 1234", 'Turn 1, "1234": a turn is GUESS=ANSWER'),
        ("hint 1234=0,1 5678=one", 'Turn 2, "5678=one": "one" is not an answer'),
        ("hint 1234=0,9", "is not an answer"),
        ("hint 1234=3,1", "no secret gives that answer to 1234"),
        ("hint 1234=0,0 1235=2,0", 'Turn 2, "1235=2,0": it contradicts the earlier answers'),
        ("hint 1234=0,0 1235=2,0", "it is in turn 1 (1234=0,0) or turn 2 (1235=2,0)."),
        # The last turn clears the second, though the contradiction comes before it.
        ("hint 1234=0,0 1235=2,0 1236=2,0", "it is in turn 1 (1234=0,0)."),
        ("hint 1234=0,0 1234=0,1 1234=0,2", "More than one answer is wrong."),
        ("hint 1123=0,1", '"1123" repeats a digit'),
        ("hint --guess 1123", 'That guess is not legal: "1123" repeats a digit'),
        ("hint 1234=4,0", "that wins the game"),
        ("solve moo --after 123=0,1", 'Turn 1, "123=0,1": "123" has 3 digits'),
        ("solve classic --opening 0123", "That opening is not legal"),
        ("solve bagels --format dot", "Give that a file"),
    ],
)
def test_a_bad_position_gets_one_message(cli, command, message):
    ran = cli(*command.split())
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1) and message in ran.err


def test_python_refuses_what_the_command_line_cannot_say():
    with pytest.raises(InputError, match="That game is over"):
        arena.solve(Game(Rules(), [("1234", (4, 0))]))
    with pytest.raises(InputError, match="time must be a number of seconds"):
        arena.hint(time=math.nan)
    with pytest.raises(InputError, match="consistent_only"):
        arena.solve(Rules(consistent_only=True), after="1234=0,0", opening="1567")
