"""What every format must say of a row: its student, file, notes and how sure its mean is."""

import os
import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.analysis.anonymous import only
from arena.analysis.intervals import spread
from arena.game.games import Games, Outcome
from arena.report.formats import FORMATS, render
from arena.report.terminal import print_results
from arena.store.records import FirstFailure, StudentRecord
from arena.support.errors import InputError
from tests import bots

VIEWS = [*FORMATS, "terminal", "repr", "notebook"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    entrants = ["first-fit", "random-fit", "minimax"]
    return arena.run(
        strategies=entrants, variants="2x4", trials=5, out=tmp_path_factory.mktemp("run")
    )


@pytest.fixture
def shown(capsys):
    def show(results, view):
        if view == "terminal":
            print_results(results)
            return " ".join(capsys.readouterr().out.split())
        special = {"repr": results.__repr__, "notebook": results._repr_html_}
        return special[view]() if view in special else render(results, view)

    return show


def changed(results, **by_strategy):
    updates = {name.replace("_", "-"): update for name, update in by_strategy.items()}
    rows = [row.model_copy(update=updates.get(row.strategy, {})) for row in results.rows]
    return replace(results, rows=rows, record=results.record.model_copy(deep=True))


@pytest.mark.parametrize("view", VIEWS)
def test_every_format_gives_the_student_the_file_and_the_notes(played, shown, view):
    update = {"student": "Ann Lee", "source": "src/solver.py", "notes": ["It hums.", "It sings."]}
    text = shown(changed(played, minimax=update), view)
    assert all(part in text for part in ("Ann Lee", "src/solver.py", "It hums.", "It sings."))
    assert view in ("csv", "json") or (">minimax<" not in text and "minimax " not in text)


@pytest.mark.parametrize("view", VIEWS)
def test_a_few_trials_are_shown_by_their_range(played, shown, view):
    [row] = (row for row in played.rows if row.random)
    digits = "no interval" if view in ("json", "csv", "repr", "notebook") else "{:.2f} to {:.2f}"
    assert digits.format(*row.trial_range) in shown(played, view)
    assert digits.format(*row.trial_range) in shown(only(played, "minimax"), view)


def test_namesakes_are_told_apart_by_their_ids(played):
    results = changed(played, minimax={"student": "Ann Lee"}, first_fit={"student": "Ann Lee"})
    for key, number in (("minimax", "101"), ("first-fit", "102")):
        results.record.bots[key].student = StudentRecord(id=number)
    assert "| Ann Lee (101) |" in render(results, "md")
    assert [results.find(name) for name in ("ann lee (102)", "101", "Minimax")] == [
        "first-fit",
        "minimax",
        "minimax",
    ]
    with pytest.raises(InputError, match=r"any of .*Ann Lee \(101\)"):
        results.find("Ann Lee")


def test_an_independent_bots_interval_is_over_its_solved_games():
    moves = np.array([3, 5, 4, 7, 2, 6], np.int32)
    games = Games.from_moves(np.arange(6, dtype=np.int32), moves, np.zeros(27, np.int32))
    games.outcomes[4] = Outcome.ILLEGAL
    width = spread([games], 1000, random=True, independent=True).ci95
    assert width == pytest.approx(2.776 * statistics.stdev([3, 5, 4, 7, 6]) / 5**0.5, rel=1e-3)
    assert spread([games], 1000, random=True, independent=False).ci95 is None


@pytest.mark.parametrize("view", ["terminal", "md", "html", "latex"])
def test_an_independent_bot_that_cannot_rank_still_shows_its_figures(played, shown, view):
    update = {"independent": True, "status": "failed", "rank": None, "solved": 12}
    results = changed(played, minimax=update | {"mean": 2.125, "ci95": 0.375})
    results.rows.sort(key=lambda row: row.rank is None)
    text = shown(results, view).replace("\\%", "%")
    assert all(figure in text for figure in ("75%", "2.1250", "0.3750"))


def test_latex_takes_a_choice_of_columns(played, cli):
    ran = cli("report", played.folder, "--format", "latex", "--columns", "Worst, strategy,mean")
    assert r"{tabular}{rlr}" in ran.out and r"Worst & Strategy & Mean \\" in ran.out
    assert "no interval" not in ran.out
    with_notes = cli("report", played.folder, "--columns", "mean", "--columns", "notes")
    assert "no interval" in with_notes.out
    assert 'Did you mean "mean"?' in cli("report", played.folder, "--columns", "maen").err
    assert "not for csv" in cli("report", played.folder, "--format=csv", "--columns=mean").err


def test_a_failed_bot_is_marked_whatever_the_columns(motley):
    assert r"unloadable (failed) &" in render(motley, "latex", ["mean"])


@pytest.mark.slow
def test_no_name_stops_a_run_or_a_report(cli):
    latin = os.fsdecode(b"ren\xe9.py")
    Path(bots.script("plain")).rename(latin)
    raising = bots.function("raising", "raise ValueError(chr(0xD800))")
    ran = cli("run", "-s", latin, "-s", raising, "-v", "2x2", "--out", "run")
    assert ran.code == 0 and r"ren\udce9" in ran.out
    assert [cli("report", "run", "--format", kind).code for kind in FORMATS] == [0] * len(FORMATS)
    assert arena.load("run").summary["status"].to_list() == ["ok", "failed"]


def test_a_game_that_would_not_come_again_is_replayed_from_the_run(played):
    command = changed(played, minimax={"repeatable": False}).replay_command("minimax", "2x4", "12")
    assert command == f"arena replay minimax 12 -v 2x4 --run {played.folder}"


@pytest.mark.parametrize("view", ["terminal", "md", "html", "csv"])
def test_toml_to_paste_keeps_its_lines(played, capsys, view):
    message = 'Put this in a file:\n[bots.x]\nreply = "{cows}"'
    error = FirstFailure(
        outcome="error", message=message, secret=None, guesses=[], trial=0, traceback=""
    )
    results = changed(played, minimax={"error": error})
    print_results(results)
    text = capsys.readouterr().out if view == "terminal" else render(results, view)
    assert "[bots.x]" in map(str.strip, text.splitlines())
