"""What a release stored must open in every later one. The samples are never edited."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import arena
from arena.report.formats import FORMATS
from tests import oracles

SAMPLES = Path(__file__).parent / "samples"


def test_no_sample_has_changed():
    # Add a new sample's line with: cd tests/samples && sha256sum FILE >> SHA256SUMS
    lines = (SAMPLES / "SHA256SUMS").read_text().splitlines()
    recorded = {name: digest for digest, name in map(str.split, lines)}
    found = {
        path.relative_to(SAMPLES).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in SAMPLES.rglob("*")
        if path.is_file() and path.name != "SHA256SUMS" and "__pycache__" not in path.parts
    }
    assert found == recorded


def test_a_run_folder_of_format_1_opens_whole():
    results = arena.load(SAMPLES / "run-1")
    stored = json.loads((SAMPLES / "run-1" / "summary.json").read_text())
    for row in stored:
        if row["random"]:  # two trials can't support an interval, so it opens with their range
            row |= {"ci95": None, "notes": []} if "notes" in row else {"ci95": None}
    assert [row.model_dump(include=set(stored[0])) for row in results.rows] == stored
    random = results.row("random-fit", "3x3")
    assert sum(random.trial_range) / 2 == pytest.approx(random.mean)
    assert len(results.games) == sum(row["games"] for row in stored) == 128
    assert list(results.rules["pets"].secrets) == ["bat", "cat", "dog", "owl", "rat"]
    assert "thinking" in results.logs["stuck", "pets"]


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(("sample", "bot"), [("run-1", "last-fit"), ("run-2", "model")])
def test_a_run_folder_of_each_format_gives_every_report(cli, kind, sample, bot):
    ran = cli("report", SAMPLES / sample, "--format", kind)
    assert ran.code == 0 and bot in ran.out


def test_a_class_of_format_1_is_graded_from_its_folder_alone(cli):
    assert cli("grade", SAMPLES / "run-1-class", "--out", "out", "--regret-time", 0).code == 0
    lines = Path("out/grades.csv").read_text("utf-8-sig").splitlines()
    # On 1x3 the mean is 2, which is half way from 3 to 1: 6 points, and 2 of 4.
    assert lines[1:3] == [
        "Ann Lee,1001,false,bot.py,ok,1,2.0,3,8.00,",
        "Bob Fox,1002,true,bot.py,ok,1,2.0,3,4.00,",
    ]
    assert lines[3].startswith("Cy Day,1003,false,,missing,0,,,0.00,")
    assert Path("out/similar.csv").read_text("utf-8").endswith("Ann Lee,Bob Fox,1,1\n")


def test_a_student_of_format_1_who_handed_in_nothing_is_missing(cli):
    for kind in FORMATS:
        text = cli("report", SAMPLES / "run-1-class", "--format", kind).out
        assert "missing" in text and "load-error" not in text


def test_a_run_folder_of_format_2_opens_whole(cli):
    results = arena.load(SAMPLES / "run-2")
    stored = json.loads((SAMPLES / "run-2" / "summary.json").read_text())
    assert [row.model_dump(include=set(stored[0])) for row in results.rows] == stored
    assert len(results.games) == sum(row["games"] for row in stored)
    # The random bot played short trials, so its one whole tree is stored apart.
    assert results.row("random-fit", "2x3").trials == 200
    assert len(results.trial("random-fit", "2x3")) == 9
    model = results.games_of("model", "2x3")
    assert model["illegal"][0].to_list() == [{"move": 1, "guess": "99"}]
    assert model["outcome"].to_list() == ["solved"] * 8 + ["unfinished"]
    # Both take the first candidate, but the model wastes a move. Its unfinished game is no loss.
    [both] = json.loads(cli("compare", "model", "first-fit", "--run", results.folder, "--json").out)
    assert both["race"] == {"win": 0, "draw": 0, "loss": 1}


def test_a_run_from_before_classes_can_be_graded(cli):
    ran = cli("grade", SAMPLES / "run-1", "--out", "out", "--regret-time", 0)
    assert ran.code == 0 and "2 graded: " in ran.out and "No source was compared" in ran.out


@pytest.mark.slow
def test_a_baseline_of_format_1_still_gates(cli):
    folder = Path(shutil.copytree(SAMPLES / "baseline-1", "project"))
    assert cli("check", "--baseline", folder / "baseline.json").code == 0
    bot = folder / "bot.py"
    bot.write_text(bot.read_text().replace("game.candidates[-1]", "game.rules.secrets[0]"))
    assert cli("check", "--baseline", folder / "baseline.json").code == 1


def test_a_tree_of_format_1_verifies(cli):
    ran = cli("verify", SAMPLES / "tree-1" / "2x3.tree", "-v", "2x3", "--json")
    assert json.loads(ran.out)["total"] == oracles.least_total(arena.variant("2x3"))


def test_a_saved_search_of_format_1_goes_on(cli):
    # It was stopped with a tree of 855. A new search starts at 1136, with a bound of 788.
    shutil.copy(SAMPLES / "search-1" / "3x6.search", "3x6.search")
    kept = json.loads(cli("solve", "3x6", "--resume", "--time", 0, "--json").out)
    assert kept["total"] <= 855 and kept["lower_bound"] > 788
    done = json.loads(cli("solve", "3x6", "--resume", "--json").out)
    assert (done["total"], done["proven"]) == (854, True)  # as mastermind-strategy finds


def test_a_run_under_a_feedback_function_opens_without_it(cli):
    # Its rule told whether the secret was above the guess.
    rules = arena.load(SAMPLES / "run-1-rule").rules["above"]
    assert [rules.score("3", guess) for guess in "1234"] == ["above", "above", "no", "no"]
    assert "first-fit" in cli("report", SAMPLES / "run-1-rule", "--format", "html").out
