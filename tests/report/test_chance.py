"""The figures of a random bot and of a model say no more than their games show."""

from dataclasses import replace

import pytest

import arena
from arena.analysis.compare import compare_runs, compare_strategies
from arena.report.comparison import print_comparisons
from arena.report.formats import render
from arena.report.leaderboard import Leaderboard
from arena.support.errors import InputError
from tests.report.pages import cells


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    """A run in which the random bot plays short trials."""
    out = tmp_path_factory.mktemp("short")
    return arena.run(strategies=["first-fit", "random-fit"], variants="3x4", out=out, jobs=1)


@pytest.fixture(scope="module")
def with_a_model(tmp_path_factory):
    """The secrets are 1 to 4. The model wastes a move, and is cut short when the secret is 4."""

    @arena.strategy(independent=True)
    def model(game, ask):
        try:
            ask("oops")
        except arena.IllegalGuess:
            for guess in "123":
                ask(guess)
        raise ConnectionError("429")

    rules, out = arena.Rules(1, "1234"), tmp_path_factory.mktemp("model")
    return arena.run(strategies=[model, "first-fit"], variants={"v": rules}, out=out, jobs=1)


def tree_moves(results):
    tree = results.trees.filter(strategy="random-fit").collect()
    return dict(tree["secret", "moves"].rows())


def test_a_random_bots_worst_case_is_a_bound_and_it_has_no_total(short):
    dicey, fixed = (short.row(name, "3x4") for name in ("random-fit", "first-fit"))
    text = render(short, "md", ["worst", "total"])
    assert f"| random-fit | ≥{dicey.worst} |  |" in text
    assert f"| first-fit | {fixed.worst} | 250 |" in text
    assert f"<td>{dicey.total}</td>" not in short._repr_html_()
    assert "<td>250</td>" in short._repr_html_()


def test_a_comparison_with_a_random_bot_names_games_that_can_be_replayed(short, capsys):
    [found] = compare_strategies(short, "random-fit", "first-fit", [], seconds=0)
    leads, moves = found.a_better + found.b_better, tree_moves(short)
    assert leads and [each.a for each in leads] == [moves[each.secret] for each in leads]
    print_comparisons(short, [found])
    assert "these chances are estimates" in capsys.readouterr().out


def test_the_hardest_secrets_are_the_explorers_games(visit, short):
    chips = visit(short).locator(".hardest div", has_text="random-fit").locator("a")
    longest = sorted(tree_moves(short).items(), key=lambda game: -game[1])[:6]
    assert [tuple(text.split()) for text in chips.all_text_contents()] == [
        (secret, str(moves)) for secret, moves in longest
    ]


@pytest.mark.parametrize(("trials", "games", "seconds"), [(200, 320, 10), (5, 320, 2), (1, 64, 10)])
def test_the_cpu_chart_has_the_time_of_one_tree(short, trials, games, seconds):
    row = short.rows[0].model_copy(update={"trials": trials, "games": games, "cpu_seconds": 10})
    assert Leaderboard(short, "3x4").cpu_for_a_pass(row) == seconds


def test_the_page_counts_illegal_guesses_and_no_unfinished_game(visit, with_a_model):
    page = visit(with_a_model, address="#secret=2&a=first-fit&b=model&bot=model")
    game = page.locator(".explorer .game", has_text="model")
    assert "3 moves · 1 illegal" in game.inner_text()
    assert "Quicker on 3 of 4 secrets" in page.locator(".sides > div").first.inner_text()
    assert "leaves out its illegal guesses" in page.inner_text(".position")
    assert cells(page, ".distribution tbody tr")[1][2].strip() == "1"
    assert page.locator(".distribution td[title='33.33%']").count() == 3


def test_unfinished_games_give_no_difference(with_a_model):
    change = compare_runs(with_a_model, with_a_model, [])[-1]
    assert (change.mean_diff, change.notes) == (None, ["unfinished in both"])
    rows = [
        row.model_copy(update={"unfinished": row.games}) if row.unfinished else row
        for row in with_a_model.rows
    ]
    with pytest.raises(InputError, match="finished no game"):
        compare_strategies(replace(with_a_model, rows=rows), "model", "first-fit", [])


def test_the_overview_marks_the_mean_of_a_random_bot_as_an_estimate():
    results = arena.run(strategies=["first-fit", "random-fit"], variants=["1x2", "1x3"], trials=2)
    page, random = render(results, "html"), results.row("random-fit", "1x3")
    assert page.count("≈") == 3 and f"≈{random.mean:.4f}" in page and "≈ marks an estimate" in page
