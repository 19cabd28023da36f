"""Bots that are laid out as their authors' projects are."""

import pytest

import arena
from arena.entrants import kinds
from tests import bots

READS = 'AT = int(open("data/at.txt").read())\n'
LAST = "def next_guess(candidates):\n    return candidates[AT]\n"


def openings(results):
    assert [row.error for row in results.rows] == [None] * len(results.rows)
    first = results.games.select("strategy", results.games["guesses"].list.first())
    return dict(first.unique().rows())


@pytest.mark.parametrize(
    ("file", "code", "folder"),
    [
        ("src/bot.py", 'open("data/at.txt")', "."),
        ("src/deep/bot.py", 'open(os.path.join("data", "at.txt"))', "."),
        ("src/bot.py", 'open(f"data/{name}.txt")', "."),
        ("src/bot.py", 'open("../data/at.txt")', "src"),
        ("src/bot.py", 'open("both.txt")', "src"),
        ("src/bot.py", 'print("data", "src/bot.py")', "src"),
        ("mine/bot.py", 'open("data/at.txt")', "."),
        ("mine/bot.py", 'open("both.txt", "w")', "mine"),
        ("src/main.c", 'int main() { fopen("data/at.txt", "r"); }', "."),
        ("src/main.js", "fs.readFileSync('./data/at.txt')", "."),
    ],
)
def test_a_bot_runs_where_its_paths_lead_to_files(write, tmp_path, file, code, folder):
    for name in ("data/at.txt", "both.txt", "src/both.txt"):
        write(f"project/{name}", "")
    bot = kinds.from_path(tmp_path / write(f"project/{file}", code))
    assert bot.folder == tmp_path / "project" / folder


def test_a_file_beside_an_entrants_folder_is_not_its_own(write, tmp_path):
    write("bob/book.txt", "")
    bot = kinds.from_path(tmp_path / write("alice/bot.py", 'open("bob/book.txt")'))
    assert bot.files == (tmp_path / "alice/bot.py",)


@pytest.mark.slow
@pytest.mark.system
def test_a_bot_in_src_reads_from_the_root_however_it_enters(write, needs):
    needs("bwrap")
    write("class/ann/data/at.txt", "-1")
    write("class/ann/src/last.py", READS)
    write("class/ann/src/bot.py", f"from src.last import AT\n{LAST}")
    write("class/bob/data/at.txt", "0")
    bots.script("class/bob/src/bot", READS)
    assert openings(arena.run(submissions="class", variants="2x2")) == {"ann": "22", "bob": "11"}
    named = arena.run(
        strategies=["class/ann/src/bot.py", "class/bob"], variants="2x2", sandbox=True
    )
    assert openings(named) == {"bot": "22", "bob": "11"}


@pytest.mark.slow
@pytest.mark.system
def test_a_submission_is_not_shown_the_classmate_that_it_imports(write, needs):
    needs("bwrap")
    write("class/bob/bot.py", f"AT = -1\n{LAST}")
    write("class/eve/bot.py", f"from ..bob.bot import AT\n{LAST}")
    rows = {row.strategy: row for row in arena.run(submissions="class", variants="2x2").rows}
    assert rows["bob"].status == "ok" and "No module named" in rows["eve"].error.message


@pytest.mark.slow
def test_a_helper_named_arena_is_the_students_own(write):
    helper = "def solve(candidates):\n    return candidates[-1]\n"
    function = "def next_guess(candidates):\n    return {}(candidates)\n"
    for student in ("function", "script", "decorated"):
        write(f"class/{student}/arena.py", helper)
    write("class/function/bot.py", "from arena import solve\n" + function.format("solve"))
    bots.script("class/script/bot", "import arena\nstrategy = arena.solve([0])")
    bots.function("class/decorated/bot")  # which means Arena's own @strategy
    write("class/package/arena/__init__.py", "")
    write("class/package/arena/solver.py", helper)
    write("class/package/bot.py", "import arena.solver\n" + function.format("arena.solver.solve"))
    write("class.toml", '[submissions]\npath = "class"\nforbid = ["arena.toolkit"]')
    results = arena.run("class.toml", variants="2x2", sandbox=False)
    assert openings(results) == {
        "function": "22",
        "package": "22",
        "script": "11",
        "decorated": "11",
    }
    assert not any("Arena's" in note for row in results.rows for note in row.notes)


@pytest.mark.slow
def test_a_project_whose_bot_python_rejects_gets_pythons_message(write):
    write("project/src/bot.py", f"AT = 0 0\n{LAST}")
    [row] = arena.run(strategies="project", variants="2x2").rows
    assert "SyntaxError" in row.error.message
