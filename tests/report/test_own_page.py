"""A student's page opens on that student."""

import contextlib
import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

import arena
from arena.analysis.anonymous import only
from arena.report.formats import render
from tests.report.pages import cells, settled

HEAD = "import arena\n@arena.strategy(deterministic=True)\ndef solve(game):\n    "
WORK = {
    "Ann Lee/solver.py": HEAD + "return game.candidates[0] if len(game.history) < 2 else 1 // 0",
    "Bo Chen/main.py": "import helper\n" + HEAD + "return helper.pick(game.candidates)",
    "Bo Chen/helper.py": "def pick(codes):\n    return codes[-1]",
}
CLASS = '[rules.small]\nlength = 3\nsymbols = "1234"\nrepeats = true\n[submissions]\npath = "in"'


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    for name, text in {"hw.toml": CLASS, **{f"in/{k}": v for k, v in WORK.items()}}.items():
        (folder / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "course" / name).write_text(text)
    with contextlib.chdir(folder):
        return arena.run("course/hw.toml", out=folder / "run", jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "ending"), [("Ann Lee", "ZeroDivisionError"), ("Bo Chen", "112      3     0")]
)
def test_the_replay_command_works_in_the_students_own_folder(taught, cli, name, ending):
    cli("grade", taught.folder, "--out", "grades", "--regret-time", 0)
    pages = [render(only(taught, name), "html"), Path(f"grades/feedback/{name}.html").read_text()]
    shown = [re.search(r'<pre class="command">(.*?)</pre>', page)[1] for page in pages]
    assert shown[0] == shown[1] and all("with a copy of hw.toml" in page for page in pages)
    course = taught.folder.parent / "course"
    shutil.copytree(course / "in" / name, "home")
    shutil.copy(course / "hw.toml", "home")
    with contextlib.chdir("home"):
        ran = cli(*shlex.split(html.unescape(re.sub(r"<.*?>", "", shown[0])))[1:])
    assert ending in ran.out, ran.err


def test_the_page_opens_on_the_result_and_the_costliest_positions(visit, taught):
    page = visit(only(taught, "Bo Chen"), seconds=20)
    assert page.inner_text("h1") == "Bo Chen"
    assert page.locator(".result").bounding_box()["y"] < 200
    assert "aliases for the other entrants" in page.inner_text(".aliases")
    regret = arena.regret("Bo Chen", run=taught.folder)
    costliest = cells(page, ".result .losses tbody tr")
    assert [int(row[0]) for row in costliest] == [loss.lost for loss in regret.positions[:3]]
    page.locator(".result .losses a").last.click()
    assert f"This guess loses {costliest[-1][0]} " in settled(page).inner_text(".position")


def test_a_student_who_failed_sees_the_failure_first(visit, taught):
    result = visit(only(taught, "Ann Lee")).inner_text(".result")
    assert "so it has no rank" in result and "ZeroDivisionError" in result
    assert "Mean" not in result
