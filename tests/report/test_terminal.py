"""What the terminal says beside its tables."""

from pathlib import Path

import pytest

import arena
import arena.strategies
from arena.analysis.anonymous import only
from arena.report.duel_tables import duel_tables
from arena.report.formats import render
from arena.report.leaderboard import Leaderboard
from arena.store.records import DuelRow

pytestmark = pytest.mark.slow


def test_the_gap_and_the_bars_are_explained_once_and_only_where_they_stand(cli):
    out = cli("run", "-s", "first-fit", "-v", "2x3", "-v", "bagels", "-v", "2x4").out
    assert out.count("gap: how many more moves a game it takes than perfect play") == 1
    assert out.index("gap:") > out.index("bagels:")
    assert out.count("a bar for each number of moves") == out.count("\n1-4: a bar") == 1


def test_a_student_who_handed_in_nothing_is_missing_and_not_a_failure(cli, write):
    write("class/Ann Lee/bot.py", "def next_guess(history): 1 / 0")
    write("roster.csv", "Name\nAnn Lee\nBob Fox\n")
    file = write("class.toml", '[submissions]\npath = "class"\nroster = "roster.csv"')
    out = cli("run", file, "-v", "2x3", "--out", "run").out
    assert "Bob Fox: missing: nothing was handed in" in out and "Ann Lee failed" in out
    assert "load-error" not in out and "did not load" not in out
    results = arena.load("run")
    for view in (results, only(results, "Ann Lee")):
        text = render(view, "md")
        assert "| missing |" in text and "load-error" not in text and text.count("**Failed") == 1


def test_a_run_in_a_clone_does_not_list_the_bundled_bots_files(cli, write):
    Path("strategies").mkdir()
    Path("strategies/first_fit.py").symlink_to(Path(*arena.strategies.__path__, "first_fit.py"))
    own = "from arena import strategy\n@strategy\ndef minimax(game): return game.candidates[0]"
    write("strategies/minimax.py", own)
    out = cli("run", "-v", "2x2", "--trials", 1).out
    assert "minimax: strategies/minimax.py" in out and "first_fit.py" not in out


@pytest.mark.parametrize(
    ("win", "note"), [(0.4, "are level in this sample"), (0.41, "The lead is within the margin")]
)
def test_a_tie_in_sampled_duels_is_no_lead(win, note):
    results = arena.run(strategies=["first-fit", "minimax"], variants="2x2")
    odds = {"win": win, "draw": 0.6 - win, "loss": 0.4, "ci95": 0.05, "duels": 100}
    results.duels = [DuelRow(variant="2x2", a="first-fit", b="minimax", **odds)]
    [said] = duel_tables(Leaderboard(results, "2x2"))[0].notes
    assert note in said
