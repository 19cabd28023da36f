import json
import re
import shutil
from pathlib import Path

import pytest

import arena

RUN = Path("results/one")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    last = arena.strategy(name="[red]last", deterministic=True)(lambda game: game.candidates[-1])
    bots, out = ["first-fit", "random-fit", last], tmp_path_factory.mktemp("run")
    return arena.run(strategies=bots, variants=["2x3", "2x4"], trials=2, out=out, jobs=1)


@pytest.fixture(autouse=True)
def stored(results, empty_folder):
    shutil.copytree(results.folder, RUN)


@pytest.mark.parametrize(
    ("kind", "name"), [("html", "report.html"), ("md", "report.md"), ("json", "summary.json")]
)
@pytest.mark.slow
def test_a_stored_run_gives_the_report_that_the_run_wrote(cli, kind, name):
    assert cli("report", "--format", kind) == (0, (RUN / name).read_text("utf-8"), f"From {RUN}\n")


@pytest.mark.slow
def test_a_search_for_losses_updates_the_runs_own_page(cli):
    def listed():
        return re.findall(r'<td class="lost">(\d+)<', (RUN / "report.html").read_text("utf-8"))

    assert "not known yet" in (RUN / "report.html").read_text("utf-8")
    assert cli("report", "--time", 60) == (0, "", f"Report: {RUN / 'report.html'}\n")
    regret = arena.regret("first-fit", run=RUN, variant="2x4")
    assert " ".join(str(loss.lost) for loss in regret.positions[:3]) in " ".join(listed())
    assert "not known yet" not in (RUN / "report.html").read_text("utf-8")


def test_the_format_follows_the_files_ending(cli):
    assert cli("report", RUN, "--out", "paper/tables.tex").code == 0
    assert r"\begin{tabular}" in Path("paper/tables.tex").read_text("utf-8")


def test_only_names_one_entrant(cli):
    rows = json.loads(cli("report", "--format", "json", "--only", "First_Fit").out)
    assert {row["strategy"] for row in rows} == {"first-fit", "entrant-1", "entrant-2"}


def test_compare_prints_the_odds_counted_over_the_games(cli, results):
    (found,) = json.loads(cli("compare", "first-fit", "random-fit", "-v", "2x4", "--json").out)
    a, b = (results.games_of(name, "2x4") for name in ("first-fit", "random-fit"))
    for contest, pairs in (("race", a.join(b, on="secret")), ("duel", a.join(b, how="cross"))):
        lead = pairs["moves_right"] - pairs["moves"]
        odds = {"win": (lead > 0).mean(), "draw": (lead == 0).mean(), "loss": (lead < 0).mean()}
        assert found[contest] == pytest.approx(odds)
    assert found["mean_diff"] == pytest.approx(a["moves"].mean() - b["moves"].mean())


def test_compare_tells_people_where_the_strategies_part(cli):
    words = " ".join(cli("compare", "first-fit", "[red]last", "--run", RUN).out.split())
    assert "They part at move 1: first-fit guesses 11, and [red]last guesses 33." in words


def test_a_run_does_not_differ_from_itself(cli):
    changes = json.loads(cli("compare", "--runs", RUN, RUN, "--json").out)
    assert [(change["mean_diff"], change["notes"]) for change in changes] == [(0, [])] * 6
    assert cli("compare", "--runs", RUN, RUN, "-v", "2x3").out.count("+0.0000") == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("report --format htlm", 'Did you mean "html"?'),
        ("report --only first-fat", 'Did you mean "first-fit"?'),
        ("report --out ann.pdf", "No report ends in .pdf"),
        ("report nowhere", "no such run folder"),
        ("report results", "not a run folder"),
        ("report --out results/one/summary.json", "part of the run itself"),
        ("report --out results", "cannot be written"),
        ("compare first-fit", "Name two strategies"),
        ("compare a b --runs results/one results/one", "Name two strategies"),
        ("compare first-fit nobody", 'no strategy "nobody"'),
        ("compare first-fit random-fit -v moo --run results/one", 'no variant "moo"'),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    code, out, err = cli(*arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
