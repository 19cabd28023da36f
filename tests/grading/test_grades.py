"""From a stored run to points, and to the files that hold them."""

import csv
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

import arena
from arena.grading.anchors import Anchors
from arena.grading.feedback import file_names
from arena.grading.grades import gradebook_of
from arena.grading.spreadsheets import grades_csv
from arena.store.records import Scheme, StudentRecord
from arena.support.errors import InputError
from tests import oracles
from tests.submissions.exports import STUCK, plugin, zipped

HALF = plugin(top="# ANN-SECRET").replace("    n =", "    assert not game.history, 'HALF'\n    n =")
CLASS = {
    "Ann Lee/ann_bot.py": plugin("n // 2"),
    "王小明/wang_bot.py": plugin(),
    "=Eve()/eve_bot.py": HALF.replace("'HALF'", "'<b>EVE-OOPS'"),
    "Stu Ck/stu_bot.py": STUCK,
}
VARIANT, SECRETS = "3x5-unique", 60
FIRST_FIT = 200  # its total


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "class.zip").write_bytes(zipped(CLASS))
    found = arena.run(
        strategies="minimax", submissions=folder / "class.zip", variants=VARIANT, out=folder / "run"
    )
    (folder / "class.zip").unlink()  # the run folder must do alone
    return found


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def total_of(results, name):
    return results.games.filter(strategy=name)["moves"].sum()


@pytest.mark.parametrize(("mean", "share"), [(3.0, 1), (4.0, 1), (4.25, 0.75), (5.0, 0), (9.0, 0)])
def test_quality_is_linear_in_the_mean_and_clamped(mean, share):
    assert Anchors(zero=5, full=4).share(mean) == share


def test_anchors_with_no_room_between_them_give_all_or_nothing():
    assert [Anchors(zero=4, full=4).share(mean) for mean in (4, 4.01)] == [1, 0]


@pytest.mark.slow
def test_the_default_grades(results, cli):
    assert cli("grade", results.folder, "--out", "out", "--regret-time", 0).code == 0
    assert Path("out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbfname,id,late,file,status,")
    rows = {row["name"]: row for row in table("out/grades.csv")}
    assert list(rows) == ["'=Eve()", "Ann Lee", "Stu Ck", "王小明"]
    entropy = arena.run(strategies="entropy", variants=VARIANT).rows[0].total
    ann = total_of(results, "Ann Lee")
    assert entropy <= ann < FIRST_FIT
    quality = 40 * (FIRST_FIT - ann) / (FIRST_FIT - entropy)
    assert float(rows["Ann Lee"]["score"]) == pytest.approx(60 + quality, abs=0.005)
    assert float(rows["Ann Lee"]["mean"]) == pytest.approx(ann / SECRETS)
    assert (rows["王小明"]["score"], rows["王小明"]["file"]) == ("60.00", "wang_bot.py")
    # Its one solved game took a single move, which must not look like the best mean.
    failed = rows["'=Eve()"]
    assert [failed[key] for key in ("status", "mean", "worst", "score")] == [
        "failed",
        "",
        "",
        "1.00",
    ]
    assert float(failed["solved"]) == pytest.approx(1 / SECRETS, abs=1e-6)
    assert "EVE-OOPS" in failed["notes"]


def test_variants_are_averaged_and_declining_one_earns_nothing_there(write):
    picky = plugin().replace("@strategy", "@strategy(supports=lambda rules: rules.length == 3)")
    write("class/picky.py", picky)
    write("class/steady.py", plugin())
    played = arena.run(submissions="class", variants=[VARIANT, "1x3"])
    picky, steady = gradebook_of(played, Scheme(zero_at=4, full_at=3)).grades
    # First-fit needs 1, 2 and 3 moves on 1x3.
    assert steady.mean == pytest.approx((FIRST_FIT / SECRETS + 2) / 2)
    assert steady.score == pytest.approx(60 + 40 * (2 / 3 + 1) / 2, abs=0.005)
    assert (picky.status, picky.solved, picky.mean, picky.score) == ("failed", 0.5, None, 43.33)


def test_an_anchor_may_be_in_the_run_and_must_solve_every_game(results):
    book = gradebook_of(results, Scheme(zero_at=5, full_at="Minimax"))
    assert book.anchors[VARIANT].full == total_of(results, "minimax") / SECRETS
    with pytest.raises(InputError, match=r"\[grading\] full_at: optimal has no mean on 3x5"):
        gradebook_of(results, Scheme(zero_at=5, full_at="optimal"))
    with pytest.raises(InputError, match='no strategy "Ann Lee"'):
        gradebook_of(results, Scheme(zero_at=5, full_at="Ann Lee"))


@pytest.mark.parametrize(("number", "cell"), [("1001", "1001"), ("007", "'007"), ("=1", "'=1")])
def test_an_id_survives_a_spreadsheet(results, number, cell):
    grade = gradebook_of(results, Scheme(quality=0)).grades[1]
    text = grades_csv([replace(grade, student=StudentRecord(id=number))]).decode()
    assert f"Ann Lee,{cell},false," in text


def test_every_student_has_a_page_with_nothing_of_the_others(results, cli):
    cli("grade", results.folder, "--out", "out", "--regret-time", 0)
    pages = {path.stem: path.read_text("utf-8") for path in Path("out/feedback").iterdir()}
    clues = {
        "Ann Lee": ["Ann Lee", "ann_bot"],
        "王小明": ["王小明", "wang_bot"],
        "=Eve()": ["Eve", "eve_bot", "&lt;b&gt;EVE-OOPS"],
        "Stu Ck": ["Stu Ck", "stu_bot", "max_moves"],
    }
    assert pages.keys() == clues.keys()
    for owner, page in pages.items():
        for name, some in clues.items():
            assert [clue in page for clue in some] == [name == owner] * len(some)


@pytest.mark.slow
def test_a_page_has_the_three_costliest_positions(cli, write):
    write("class/ann.py", plugin())
    played = arena.run(submissions="class", variants="2x5")
    cli("grade", "--regret-time", 30)
    page = (played.folder / "grades/feedback/ann.html").read_text("utf-8")
    lost = total_of(played, "ann") - oracles.least_total(arena.variant("2x5"))
    assert f"it takes {lost} moves more than perfect play" in page
    assert page.count('<td class="lost">') == 3


def test_pages_get_names_that_any_disk_takes(results):
    grade = gradebook_of(results, Scheme(quality=0)).grades[0]
    names = ["../x", "Ann", "ANN", "con", "я" * 300, "..."]
    found = file_names([replace(grade, name=name) for name in names])
    assert found[:4] == ["_x.html", "Ann.html", "ANN(1).html", "_con.html"]
    assert len(os.fsencode(found[4])) < 220 and found[5] == "_.html"


def test_grading_again_removes_only_its_own_stale_pages(results, cli, write):
    cli("grade", results.folder, "--out", "out", "--regret-time", 0)
    Path("out/feedback/Ann Lee.html").rename("out/feedback/Ann Old.html")
    write("out/feedback/letter.html", "Dear class")
    cli("grade", results.folder, "--out", "out", "--regret-time", 0)
    stems = {path.stem for path in Path("out/feedback").iterdir()}
    assert {"Ann Lee", "letter"} < stems and "Ann Old" not in stems


@pytest.mark.slow
def test_gradescope_gets_one_entrants_results(results, cli):
    assert "Name one of those" in cli("grade", results.folder, "--gradescope", "r.json").err
    for name, score, status in (("王小明", 60, "passed"), ("=Eve()", 1, "failed")):
        assert cli("grade", results.folder, "--gradescope", "r.json", "--only", name).code == 0
        found = json.loads(Path("r.json").read_text())
        assert found["score"] == score == sum(test["score"] for test in found["tests"])
        assert [(t["max_score"], t["status"]) for t in found["tests"]] == [
            (60, status),
            (40, "failed"),
        ]
        assert found["output_format"] == "text" and ("leaderboard" in found) == (status == "passed")
    assert not (results.folder / "grades").exists()


def test_the_run_itself_is_never_written_over(results, cli):
    ran = cli("grade", results.folder, "--gradescope", results.folder / "run.json")
    assert ran.code == 2 and "part of the run itself" in ran.err


@pytest.mark.slow
def test_nothing_that_a_student_gets_names_a_secret_of_the_sample(cli, write):
    by_chance = plugin("os.getpid() % n", "import os").replace(
        "@strategy", "@strategy(independent=True)"
    )
    write("class/ann.py", by_chance)
    write("class/bob.py", HALF.replace("'HALF'", "'SEEN' + 'BY' + 'BOB'"))
    played = arena.run(submissions="class", variants="3x4", sample=6, sandbox=False, out="run")
    assert "Not certified" in played.row("ann", "3x4").notes[0]
    assert "SEENBYBOB" in played.row("bob", "3x4").error.message
    cli(
        "grade",
        "run",
        "--regret-time",
        0,
        "--gradescope",
        "bob.json",
        "--only",
        "bob",
        "--out",
        "g",
    )
    assert "secrets (withheld) and (withheld)" in Path("g/feedback/ann.html").read_text("utf-8")
    for name in ("bob.json", "g/grades.csv", "g/feedback/bob.html"):
        assert "SEENBYBOB" not in Path(name).read_text("utf-8"), name


@pytest.mark.slow
def test_an_anchor_that_is_named_by_its_file_is_not_graded(cli, write):
    write("course/ref.py", plugin("n // 2")), write("course/class/ann.py", plugin())
    table_of_class = '[submissions]\npath = "class"\n[grading]\nfull_at = "ref.py"'
    write("course/t.toml", f'strategies = ["ref.py"]\nvariants = ["2x3"]\n{table_of_class}')
    arena.run("course/t.toml", sandbox=False, out="run")
    cli("grade", "run", "--regret-time", 0, "--no-sandbox")
    assert [row["name"] for row in table("run/grades/grades.csv")] == ["ann"]
    assert "out of date" in cli("run", "--resume", "--out", "run", "--no-sandbox").err
