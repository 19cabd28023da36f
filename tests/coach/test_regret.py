import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena import Game, InputError, Rules
from arena.coach import library, values
from arena.coach.regret import by_symmetry, regret_of
from arena.game.turns import game_after
from tests import oracles
from tests.coach.exhaustive import TINY, Exhaustive, careless_tree

# On 2x3-unique, 12 and then 21 is wasteful unless 12 was answered with two cows.
WASTEFUL = "12\n12,21\n12,21,13\n12,21,13,32\n12,23\n12,23,31\n"


def check_against_the_exhaustive_search(rules, seed):
    (tree, decided), plain = careless_tree(rules, seed), Exhaustive(rules)
    losses = {h: plain.after(h, guess) - plain.least(h) for h, guess in decided.items()}
    found = regret_of("tiny", rules, tree, 60, jobs=2)
    assert {tuple(p.history): p.lost for p in found.positions} == {
        history: lost for history, lost in losses.items() if lost
    }
    assert found.proven and found.optimum == plain.least([]) == found.total - found.lost
    for position in found.positions:
        assert position.guess == decided[tuple(position.history)]
        assert position.best in oracles.legal(rules, position.history)
        assert plain.after(position.history, position.best) == plain.least(position.history)


@given(TINY, st.integers(0, 9))
@pytest.mark.slow
def test_every_loss_is_that_of_the_exhaustive_search(rules, seed):
    check_against_the_exhaustive_search(rules, seed)


@pytest.mark.slow
@settings(max_examples=25)
@given(rules=TINY)
def test_positions_that_come_from_the_cache_by_symmetry_are_as_right(rules, cold, monkeypatch):
    for module in (library, values):
        monkeypatch.setattr(module, "LARGE", 3)
    for seed in range(3):
        cold()
        check_against_the_exhaustive_search(rules, seed)


@pytest.mark.parametrize(
    ("bot", "variant", "lost", "positions", "most"),
    [
        ("entropy", "mastermind", 97, 24, 48),
        ("first-fit", "mastermind", 1846, 92, 693),
        pytest.param("entropy", "moo", 150, 69, 10, marks=pytest.mark.slow),
    ],
)
def test_the_regret_of_the_bundled_bots(cli, bot, variant, lost, positions, most):
    [found] = json.loads(cli("regret", bot, "-v", variant, "--json").out)
    each = [position["lost"] for position in found["positions"]]
    assert (found["lost"], len(each), each[0], found["proven"]) == (lost, positions, most, True)
    assert sum(each) == found["total"] - found["optimum"] and each == sorted(each, reverse=True)
    last = found["positions"][-1]
    assert len(Game(arena.variant(variant), last["history"]).candidates) == last["candidates"]


def test_a_tree_file_loses_what_can_be_counted_on_paper(cli, write):
    ran = cli("regret", write("mine.txt", WASTEFUL), "-v", "2x3-unique")
    assert "total 15, optimum 13" in ran.out
    assert '2 2 21 13 [("12", (1, 0))]' in " ".join(ran.out.split())
    assert "arena hint 12=1,0 -v 2x3-unique" in ran.out


@pytest.mark.parametrize("form", ["game", "game, ask"])
def test_the_advice_pastes_into_a_bot_and_is_followed_there(form, cli, write):
    def bot(advice):
        choose = f"def choose(game):\n{advice}\n    return game.candidates[0]\n"
        body = "while True: ask(choose(game))" if "ask" in form else "return choose(game)"
        return write("bot.py", f"import arena\n{choose}@arena.strategy\ndef bot({form}):\n {body}")

    opening = '    if game.history == []: return "123"\n'
    out = cli("regret", bot(opening), "-v", "3x4").out
    [advice] = re.findall(r"^    if game.history == \[\(.*", out, re.M)
    history, better = re.findall(r'"(\d+)"', advice)[:-1], advice[-4:-1]
    games = arena.run(strategies=bot(opening + advice), variants="3x4").games["guesses"].to_list()
    assert [*history, better] in [game[: len(history) + 1] for game in games]
    assert "save" not in out


def test_a_tree_for_other_rules_names_its_line_and_its_rules(cli):
    arena.solve("3x4").write("a.tree")
    ran = cli("regret", "a.tree", "-v", "mastermind")
    assert ran.code == 2 and "a.tree: line 4" in ran.err and "3 of 1234" in ran.err


@pytest.mark.slow
def test_a_stored_run_gives_each_variant_that_has_a_tree(cli):
    run = arena.run(strategies=["optimal", "first-fit"], variants=["3x3", "mastermind"], out="run")
    ran = cli("regret", "optimal", "--run", "run")
    assert "perfect play" in ran.out and "Left out: optimal on 3x3" in ran.err
    assert cli("regret", "optimal", "--run", "run", "-v", "3x3").code == 2
    assert arena.regret("first-fit", "mastermind", run=run).lost == 1846
    with pytest.raises(InputError, match="Name one of the run's variants"):
        arena.regret("first-fit", run="run")


def test_a_function_and_rules_go_in_from_python():
    @arena.strategy
    def last(game):
        return game.candidates[-1]

    rules = Rules(2, "abcd", repeats=True)
    found = arena.regret(last, rules)
    assert isinstance(found, arena.Regret) and isinstance(found.positions[0], arena.Loss)
    assert found.optimum == oracles.least_total(rules) < found.total


@pytest.mark.slow
def test_a_bot_that_ignores_its_answers_loses_in_every_wasted_move(cli, monkeypatch):
    monkeypatch.setattr("arena.coach.regret._MOST_GROUPED", 20)

    @arena.strategy
    def counter(game):
        return game.rules.secrets[len(game.history)]

    run = arena.run(strategies=counter, variants="3x3", max_moves=0)
    found = arena.regret("counter", run=run)
    assert found.total == sum(range(1, 28)) == found.optimum + found.lost
    assert len(found.positions) > 20
    rows = cli("regret", "counter", "--run", run.folder, "--top", 0).out
    listed = re.findall(r"^ *(?:(\d+) x )?(\d+) +\d+ +[1-4]{3} +[1-4]{3} ", rows, re.M)
    assert sum(int(times or 1) * int(lost) for times, lost in listed) == found.lost


def test_games_that_are_no_whole_tree_are_refused(cli, write):
    write("stuck.py", "from arena import strategy\n@strategy\ndef stuck(game): return '111'")
    assert "did not solve every game" in cli("regret", "stuck.py", "-v", "3x3").err
    arena.run(strategies="first-fit", variants="3x3", sample=5, out="run")
    assert "only a sample" in cli("regret", "first-fit", "--run", "run").err


def test_a_random_bot_is_judged_by_one_trial_and_says_so(cli):
    run = arena.run(strategies="random-fit", variants="3x4", trials=3)
    total = run.games.filter(trial=2)["moves"].sum()
    out = " ".join(cli("regret", "random-fit", "-v", "3x4", "--trial", 2).out.split())
    assert f"in trial 2 of its random play: total {total}," in out


@pytest.mark.slow
def test_out_of_time_only_proven_losses_are_given(cli, cold, monkeypatch):
    run = arena.run(strategies="first-fit", variants=["mastermind", "4x5"], out="run")
    with monkeypatch.context() as patch:  # time runs out at the first large position
        patch.setattr(values.Values, "search", lambda *arguments: None)
        hurried = arena.regret("first-fit", "mastermind", run=run)
    assert not hurried.proven and hurried.unsolved and hurried.optimum == 5625
    assert hurried.positions[0].lost == 693  # from the books, which need no search
    whole = arena.regret("first-fit", "mastermind", run=run)
    exact = {(*p.history, p.lost) for p in whole.positions}
    assert {(*p.history, p.lost) for p in hurried.positions} < exact
    out = cli("regret", "first-fit", "--run", "run", "-v", "4x5", "--time", 0).out
    assert "the optimum is not known" in out and "Not proven" in out


@pytest.mark.slow
def test_a_large_position_is_searched_once_for_all_its_symmetries(cold):
    first = arena.hint("4x7", "1123=0,1", time=60, alternatives=0)
    cold()
    again = arena.hint("4x7", "6477=0,1", time=0)
    assert (again.total, again.proven) == (first.total, True)
    assert arena.solve("4x7", after="6477=0,1", opening=again.guess).total == first.total


def test_a_damaged_cache_only_costs_time(cold):
    Path("positions.sqlite").write_bytes(b"not a database" * 100)
    assert arena.hint("3x10", time=60, alternatives=0).total == 5242


def test_losses_are_grouped_only_if_one_is_the_other_renamed():
    def loss(turns, guess):
        history = list(game_after(Game(rules), turns.split()).history)
        return arena.Loss(history, 0, guess, "", 1)

    rules = arena.variant("classic")
    same = [loss("1234=0,1", "5167"), loss("1243=0,1", "8197"), loss("9876=0,1", "4952")]
    # Another guess; a zero, which can't lead; and a new place for the first digit.
    others = [loss("1234=0,1", "1567"), loss("1230=0,1", "5167"), loss("1234=0,1", "2567")]
    assert by_symmetry(rules, [*others, *same]) == [same, *([each] for each in others)]


@pytest.mark.slow
def test_compare_names_the_positions_that_make_the_difference(cli):
    found = arena.compare("entropy", "minimax", "mastermind")
    own = [sum(p.lost for p in found.positions if p.strategy == n) for n in ("entropy", "minimax")]
    assert found.proven and own == [5722 - 5625, 5801 - 5625]
    out = " ".join(
        cli("compare", "entropy", "minimax", "--run", _run("entropy", "minimax")).out.split()
    )
    assert "minimax 77 1,296 1122 1123 []" in out


def _run(*bots, variant="mastermind", **settings):
    return arena.run(strategies=bots, variants=variant, **settings).folder


def test_compare_leaves_out_a_loss_that_both_have(write):
    slower = WASTEFUL.replace("12,23\n12,23,31", "12,12,23\n12,12,23,31")
    run = _run(write("a.tree", WASTEFUL), write("b.tree", slower), variant="2x3-unique")
    [only] = arena.compare("a", "b", run=run).positions
    assert (only.strategy, only.history, only.guess, only.lost) == ("b", [("12", (0, 1))], "12", 2)


def test_compare_judges_no_positions_of_a_sample():
    found = arena.compare("entropy", "minimax", run=_run("entropy", "minimax", sample=9))
    assert (found.positions, found.proven) == ([], None)
