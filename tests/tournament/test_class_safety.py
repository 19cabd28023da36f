"""What a class's run guarantees with no flag: confined submissions, and a hidden sample."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import arena
from arena.plugins.registry import installed

pytestmark = pytest.mark.slow

MIDDLE = "def next_guess(candidates):\n    return candidates[len(candidates) // 2]\n"
TOTAL = 217  # of MIDDLE on 3x4


def marking(path):
    """A bot that leaves a file outside its folder, if it can."""
    return f"try: open({str(Path(path).absolute())!r}, 'w').close()\nexcept OSError: pass\n{MIDDLE}"


@pytest.fixture
def course(write, needs):
    needs("bwrap")
    write("export/a/bot.py", marking("escaped"))
    return write("class.toml", 'variants = ["3x4"]\n[submissions]\npath = "export"\n')


def test_a_submission_cannot_overwrite_a_classmates_file(course, write):
    write("export/a/bot.py", f'open("../b/bot.py", "w").write("")\n{MIDDLE}')
    write("export/b/bot.py", MIDDLE)
    assert arena.run(course).row("b", "3x4").total == TOTAL
    assert Path("export/b/bot.py").read_text() == MIDDLE


def test_only_a_typed_flag_lets_submissions_out(course, cli):
    assert cli("run", course, "--dry-run").code == 0
    assert not Path("escaped").exists()
    assert cli("run", course, "--no-sandbox", "--out", "run").code == 0
    Path("escaped").unlink()
    assert cli("run", "--resume", "--out", "run").code == 0
    assert cli("replay", "a", "123", "--submissions", "export", "-v", "3x4").code == 0
    assert cli("replay", "a", "123", "--submissions", "export", "-v", "3x4", "--pdb").code == 2
    assert not Path("escaped").exists()


def test_without_a_sandbox_a_class_is_refused_and_a_student_can_still_test(
    course, cli, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    ran = cli("run", course)
    assert ran.code == 2 and "--no-sandbox" in ran.err and "bubblewrap" in ran.err
    assert not Path("escaped").exists() and not Path("results").exists()
    assert cli("test", "export/a", course).code == 0


def test_late_work_by_s_falls_under_the_submissions_table(course, write):
    write("roster.csv", "name,id\na,1\nZoe,2\nYan,3\n")
    write(course, Path(course).read_text() + 'roster = "roster.csv"\nforbid = ["statistics"]\n')
    arena.run(course, out="run", sandbox=False)
    Path("escaped").unlink()
    write("zoe/bot.py", "import helper\n" + marking("escaped"))
    write("zoe/helper.py", "")
    write("yan.py", "import statistics\n" + MIDDLE)
    results = arena.run(strategies=["zoe", "yan.py", "first-fit"], out="run", resume=True)
    assert {row.student: row.status for row in results.rows} == {
        "a": "ok",
        "Zoe": "ok",
        "Yan": "failed",
        None: "ok",
    }
    assert not Path("escaped").exists()
    with pytest.raises(arena.InputError, match="whole file, folder or zip"):
        arena.run(strategies="yan.py:next_guess", out="run", resume=True)


def test_late_work_stays_confined_in_the_commands_that_follow_a_run(course, write, cli):
    Path("export/a/bot.py").write_text("")
    results = arena.run(course, strategies=[write("zoe.py", marking("escaped")), "first-fit"])
    assert "found 123" in cli(*shlex.split(results.replay_command("zoe", "3x4", "123"))[1:]).out
    assert cli("compare", "zoe.py", "first-fit", "--time", 0).code == 0
    assert not Path("escaped").exists()


def test_work_that_bears_the_name_of_an_installed_codemaker_is_confined(course, write):
    Path("export/a/bot.py").write_text("")
    name = next(iter(installed().makers))
    write(f"{name}/bot.py", marking("escaped"))
    assert arena.run(course, strategies=name).row(name, "3x4").student == name
    assert not Path("escaped").exists()


def test_a_bot_that_the_tournament_file_names_is_the_teachers(course, write):
    write("mine.py", marking("teacher"))
    write(course, 'strategies = ["mine.py"]\n' + Path(course).read_text())
    assert arena.run(course, strategies="mine.py").row("mine", "3x4").student is None
    assert Path("teacher").exists() and not Path("escaped").exists()


def test_a_codemaker_that_joins_a_class_is_confined(course, write):
    maker = (
        "import arena\n@arena.codemaker\ndef last(game, guess):\n"
        "    return game.rules.score(game.candidates[-1], guess)\n"
    )
    write("last.py", marking("escaped") + maker)
    assert [row.status for row in arena.run(course, makers="last.py").makers] == ["ok"]
    assert not Path("escaped").exists()


def test_grading_confines_a_students_bot_that_sets_full_marks(course, write, cli):
    write(course, Path(course).read_text() + '[grading]\nfull_at = "export/a/bot.py"\n')
    arena.run(course, out="run", sandbox=False)
    Path("escaped").unlink()
    assert cli("grade", "run", "--regret-time", 0).code == 0
    assert not Path("escaped").exists()


def test_a_class_has_a_sample_of_its_own_that_a_resume_keeps(course, write):
    def sample(*file, **options):
        return set(arena.run(*file, sample=20, sandbox=False, **options).games["secret"])

    first = sample(course, out="run")
    assert sample(strategies="first-fit", variants="3x4") != first != sample(course)
    shutil.rmtree("run/matches")
    assert sample(strategies="first-fit", out="run", resume=True) == first


def test_nothing_that_a_student_gets_gives_the_sample_away(course, cli):
    results = arena.run(course, sample=20, out="run", sandbox=False)
    secret = json.loads(Path("run/run.json").read_text())["sample_secret"]
    assert cli("grade", "run", "--gradescope", "scope.json", "--out", "grades").code == 0
    pages = [path.read_text() for path in (Path("scope.json"), *Path().glob("grades/feedback/*"))]
    pages += [cli("report", "run", "--only", "a", "--format", kind).out for kind in ("md", "csv")]
    assert cli("report", "run", "--only", "a", "--out", "own.html").code == 0
    pages.append(Path("own.html").read_text())
    assert len(pages) == 5 and all(pages)
    assert not any(secret in page for page in (*pages, Path("run/report.html").read_text()))
    assert results.games["secret"].n_unique() == 20
