"""A class's run, from its tournament file to its grades."""

import csv
import json
import shlex
from pathlib import Path

import pytest

import arena
from arena.support.errors import InputError
from tests import bots, oracles
from tests.submissions.exports import STUCK, export, plugin, zipped

pytestmark = pytest.mark.slow

CANVAS = {
    "leeann_1001_1_bot.py": STUCK,
    "leeann_1001_2_bot_v2.py": plugin("n // 2"),
    "foxbob_LATE_1002_3_main.py": plugin("helper.AT", top="import helper"),
    "foxbob_LATE_1002_4_helper-1.py": "AT = -1",
    "daycy_1003_5_example.py": plugin(),
}
CLASS = """
variants = ["3x5-unique"]
[submissions]
path = "class.zip"
starter = "starter"
roster = "roster.csv"
[grading]
zero_at = 4
full_at = 3
late = 0.5
"""
WASTES_A_MOVE = plugin().replace("    n =", "    if len(game.history) < 2: return '11'\n    n =")


@pytest.fixture
def classroom(write):
    export(CANVAS)
    write("starter/example.py", plugin())
    write("roster.csv", "ID;Name\n1001;Ann Lee\n1002;Bob Fox\n1003;Cy Day\n1004;Dee Absent\n")
    return write("class.toml", CLASS)


def by_name(results):
    return {row.name: row for row in results.rows}


def run_class(files, table="", variants="2x3", sandbox=False, **options):
    """A confined bot takes five times as long to start, so only some tests ask for that."""
    Path("class.toml").write_text(f'[submissions]\npath = "{export(files)}"\n{table}')
    return by_name(arena.run("class.toml", variants=variants, sandbox=sandbox, **options))


def test_from_an_export_to_the_gradebook(classroom, cli):
    results = arena.run(classroom, out="run")
    rows = by_name(results)
    assert {name: (row.status, row.source) for name, row in rows.items()} == {
        "Ann Lee": ("ok", "bot_v2.py"),
        "Bob Fox": ("ok", "main.py"),
        "Cy Day": ("failed", None),
        "Dee Absent": ("failed", None),
    }
    assert "Could also have played: bot.py (solved 0 of 24" in rows["Ann Lee"].notes[0]
    command = results.replay_command(rows["Ann Lee"].strategy, "3x5-unique", "543")
    for name in (rows["Ann Lee"].strategy, "ann lee"):
        ran = cli("replay", name, *shlex.split(command)[3:], "--no-sandbox")
        assert "Ann Lee found 543" in ran.out

    for path in ("class.zip", "roster.csv", "class.toml"):
        Path(path).unlink()
    assert cli("grade", "run", "--out", "out", "--regret-time", 0).code == 0
    with Path("out/grades.csv").open(encoding="utf-8-sig") as file:
        grades = [(r["id"], r["late"], r["status"], r["score"]) for r in csv.DictReader(file)]
    ann = 60 + 40 * (4 - rows["Ann Lee"].total / 60)
    assert grades == [
        ("1001", "false", "ok", f"{ann:.2f}"),
        ("1002", "true", "ok", "43.33"),  # last-fit mirrors first-fit, whose total is 200
        ("1003", "false", "failed", "0.00"),
        ("1004", "false", "missing", "0.00"),
    ]


def test_a_dry_run_shows_the_choices_and_stores_nothing(classroom, cli):
    out = cli("run", classroom, "--dry-run", "--no-sandbox").out
    assert "Ann Lee: bot_v2.py" in out and "Bob Fox (late): main.py" in out
    assert "only the starter" in out and "Nothing was handed in" in out
    listed = json.loads(cli("run", classroom, "--dry-run", "--no-sandbox", "--json").out)
    assert [each["source"] for each in listed] == [None, "main.py", "bot_v2.py", None]
    assert not Path("results").exists()


@pytest.mark.parametrize("form", ["zip", "folder"])
def test_a_student_tests_their_work_as_the_run_will_take_it(classroom, cli, write, form):
    work = {"hw/example.py": plugin(), "hw/bot.py": STUCK, "hw/src/mine.py": plugin("n // 2")}
    for name, text in work.items():
        write(name, text)
    given = write("hw.zip", zipped(work)) if form == "zip" else "hw"
    for path in ("class.zip", "roster.csv"):
        Path(path).unlink()
    ran = cli("test", given, classroom, "--sample", 9)
    assert ran.code == 0 and "src/mine.py\n" in ran.out and "of 3x5-unique" in ran.out
    ran = cli("test", "hw/example.py", "--tournament", classroom)
    assert ran.code == 1 and "only the starter" in ran.out


def test_a_failure_in_a_students_zip_can_be_replayed(cli, write):
    ran = cli("test", write("hw.zip", zipped({"bot.py": STUCK})), "-v", "2x2")
    [command] = (line for line in ran.out.splitlines() if "arena replay" in line)
    assert ran.code == 1 and "hw failed (move-limit)" in cli(*shlex.split(command)[1:]).out


def test_the_likeliest_file_that_solves_plays_and_between_equals_the_better():
    two = WASTES_A_MOVE.replace("def bot", "def slow")
    rows = run_class(
        {
            "ann/bot.py": WASTES_A_MOVE,
            "ann/other.py": plugin(),
            "bob/a.py": WASTES_A_MOVE + "# b",
            "bob/b.py": plugin(-1),
            "cy/c.py": plugin(-1) + two,
        },
        'starter = "class.toml"',
    )
    assert [rows[name].source for name in ("ann", "bob", "cy")] == ["bot.py", "b.py", "c.py"]
    assert rows["cy"].total == rows["bob"].total < rows["ann"].total
    assert "other.py" in rows["ann"].notes[0] and "Chosen: c.py:bot" in rows["cy"].notes[0]


def test_the_tables_keys_apply_to_each_bot_that_they_fit():
    cows_first = bots.FIRST_FIT_SCRIPT.replace("input().split()", "input().split('/')[::-1]")
    tuned = plugin("at").replace("(game)", "(game, *, at=0)")
    rows = run_class(
        {"ann.py": cows_first, "bob.py": tuned, "cy.py": plugin()},
        'reply = "{cows}/{bulls}"\nparams = { at = -1 }',
    )
    assert {row.status for row in rows.values()} == {"ok"}
    assert [rows[name].params for name in ("bob", "cy")] == [{"at": -1}, {}]


def test_an_adapter_makes_a_bot_of_each_students_module(write):
    call = "return solver.pick(list(game.candidates))"
    write("glue.py", f"import arena\n@arena.strategy\ndef glue(game, *, solver): {call}")
    files = {"ann/s.py": "def pick(pool): return pool[0]", "ann/play.py": "import s\ninput()"}
    rows = run_class(
        files | {"bob.py": "def pick(p): return p[-1]"}, 'adapter = "glue.py"', sandbox=None
    )
    assert {(row.source, row.status) for row in rows.values()} == {("s.py", "ok"), ("bob.py", "ok")}


def test_a_command_runs_in_each_students_folder():
    files = {"ann/hw/go.awk": "echo 1; read a; echo 2; read b", "bob/essay.txt": ""}
    rows = run_class(files, 'command = "sh go.awk"', variants="1x2", sandbox=None)
    assert (rows["ann"].total, rows["ann"].source, rows["bob"].status) == (3, "hw/go.awk", "failed")


def borrower(top, call):
    return f"import arena\n{top}\n@arena.strategy\ndef bot(game):\n    return {call}\n"


BORROWERS = {
    "plain": borrower("from arena.toolkit import book_guess", "book_guess(game)"),
    "dotted": borrower("", "arena.toolkit.book_guess(game)"),
    "hidden": borrower("", "getattr(getattr(arena, 'tool' + 'kit'), 'book_guess')(game)"),
    "bundled": borrower("", "__import__('arena.strat' + 'egies').strategies.first_fit(game)"),
    "solver": borrower("def later(): from arena import hint", "game.candidates[0]"),
    "splits": borrower("from arena.toolkit import split", "game.candidates[1 % 1]"),
    "honest": plugin(top='"""No arena.toolkit.book_guess here."""\n# import arena.solver'),
}


def test_borrowing_gets_a_note_and_forbid_refuses_it():
    files = {f"{name}.py": text for name, text in BORROWERS.items()}
    rows = run_class(files, variants="bagels", sample=5)
    assert {name: " ".join(row.notes) for name, row in rows.items() if row.status == "ok"} == {
        **dict.fromkeys(("plain", "dotted", "hidden"), "It uses Arena's books of perfect play."),
        "bundled": "It uses Arena's bundled strategies.",
        "solver": "It uses Arena's solver.",
        **dict.fromkeys(("splits", "honest"), ""),
    }
    rows = run_class(files, 'forbid = ["arena.toolkit"]', variants="bagels", sample=5)
    assert rows.pop("honest").status == "ok"
    assert {(r.error.outcome, "forbidden" in r.error.message) for r in rows.values()} == {
        ("load-error", True)
    }


def test_forbid_holds_for_scripts_and_not_for_what_libraries_import():
    sly = "try: __import__('stat' + 'istics')\nexcept ImportError: pass\n"
    files = {"sly.py": sly + bots.FIRST_FIT_SCRIPT, "fair.py": plugin(top="import numpy")}
    rows = run_class(files, 'forbid = ["statistics", "math"]', sandbox=None)
    assert rows["sly"].error.outcome == "load-error" and rows["fair"].status == "ok"


def test_similar_source_is_found_from_the_run_alone(cli):
    disguised = "# mine\n" + bots.FIRST_FIT_SCRIPT.replace("codes", "pool")
    run_class({"ann.py": bots.FIRST_FIT_SCRIPT, "bob.py": disguised, "cy.py": plugin(-1)})
    Path("class.zip").unlink()
    assert "leads, not verdicts" in cli("grade", "--out", "out", "--regret-time", 0).out
    pairs = Path("out/similar.csv").read_text("utf-8-sig").splitlines()
    assert pairs == ["a,b,same_play,same_source", "ann,bob,1,1"]


def test_a_changed_grading_table_is_pointed_out_and_can_be_used(cli, write):
    run_class({"ann.py": plugin()}, "[grading]\nquality = 0")
    write("class.toml", "[grading]\nsolved = 7\nquality = 0")
    ran = cli("grade", "--regret-time", 0)
    assert "60.00" in ran.out and "class.toml has another [grading]" in ran.err
    assert "7.00" in cli("grade", "--regret-time", 0, "--tournament", "class.toml").out


def test_late_work_joins_the_run_and_replaces_the_students_earlier(cli):
    run_class({"ann.py": STUCK, "bob.py": plugin()}, out="run")
    late = export({"ann.py": plugin(-1), "cy.py": plugin(-1)}, "late.zip")
    ran = cli("run", "--resume", "--out", "run", "--no-sandbox", "--submissions", late)
    assert "Reused 1 of 3 matches. Playing 2: ann on 2x3 and cy on 2x3." in ran.err
    assert "Reused 3 of 3" in cli("run", "--resume", "--out", "run", "--no-sandbox").err
    assert {row["status"] for row in oracles.rows(arena.load("run")).values()} == {"ok"}


def test_the_newest_hand_in_plays_when_a_file_changes_or_is_only_downloaded_again(write):
    def added(name, text):
        options = {"variants": "2x2", "out": "run", "resume": True, "sandbox": False}
        results = arena.run(submissions=write(name, text), **options)
        return [row.status for row in results.rows]

    assert added("a/zoe.py", plugin()) == ["ok"]
    assert added("b/zoe.py", STUCK) == added("a/zoe.py", plugin()) == ["failed"]
    assert added("a/zoe.py", plugin(-1)) == ["ok"]


def test_grade_stops_while_a_missing_student_may_be_the_author_of_unmatched_work(cli, write):
    write("roster.csv", "name,id\nAnn Lee,1\n")
    rows = run_class({"xx_ace.py": plugin()}, 'roster = "roster.csv"\n[grading]\nquality = 0')
    assert rows["Ann Lee"].error.outcome == "missing"
    assert set(arena.load().games.filter(strategy="Ann Lee")["outcome"]) == {"missing"}
    ran = cli("grade", "--out", "out", "--regret-time", 0)
    assert ran.code == 2 and '"xx_ace" can\'t be matched' in ran.err and not Path("out").exists()
    assert "1 missing" in cli("grade", "--out", "out", "--regret-time", 0, "--allow-unmatched").out
    assert "load-error" not in Path("out/feedback/Ann Lee_1.html").read_text("utf-8")


def test_a_page_gives_away_no_more_of_a_hidden_sample_than_one_failing_game(cli):
    tell = "    if game.history: print('SE' + 'EN'); raise ValueError('SE' + 'EN')\n    n ="
    run_class({"ann.py": plugin(), "eve.py": plugin().replace("    n =", tell)}, sample=5, out="r")
    assert cli("grade", "r", "--regret-time", 0).code == 0
    ann, eve = (
        Path(f"r/grades/feedback/{name}.html").read_text("utf-8") for name in ("ann", "eve")
    )
    assert "replay" not in ann and "SEEN" not in eve and "replay" in eve
    assert "SEEN" not in Path("r/grades/grades.csv").read_text("utf-8")
    assert "SEEN" in Path("r/report.html").read_text("utf-8")


def test_a_student_whose_first_work_is_late_is_not_said_to_leave(classroom, cli):
    arena.run(classroom, out="run", sandbox=False)
    late = export({"absentdee_LATE_1004_6_bot.py": plugin(-1)}, "late.zip")
    ran = cli("run", "--resume", "--out", "run", "--no-sandbox", "--submissions", late)
    assert "Playing 1: Dee Absent" in ran.err and "No longer" not in ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[submissions]\nentry = 'bot.py'", "needs a path"),
        ("[submissions]\npath = 'class.zip'\nstarter = 'gone'", "no such starter"),
        ("[submissions]\npath = 'class.zip'\nadapter = 'gone.py'", "gone.py: there is no such"),
        ("[submissions]\nrooster = 'r.csv'", 'Did you mean "roster"'),
        ("[submissions]\nforbid = ['arena/toolkit']", "forbid takes modules"),
        ("[grading]\nfull_at = 'entrophy'", r'\[grading\] full_at: .*Did you mean "entropy"'),
        ("[grading]\nzero_at = 4\nfull_at = 5", "can't be less than full_at"),
        ("[grading]\nlate = 80", "late should be less than or equal to 1"),
    ],
)
def test_a_bad_table_is_refused_before_any_play(write, text, message):
    export({"ann.py": plugin()})
    with pytest.raises(InputError, match=message):
        arena.run(write("class.toml", text), variants="2x2")
    assert not Path("results").exists()
