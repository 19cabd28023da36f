import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena.engine.settings import Limits
from arena.engine.ways import Observed
from arena.entrants import kinds
from arena.entrants.commands import words_of
from arena.runner.supervisor import building
from arena.runner.tasks import ListTask
from tests import bots
from tests.entrants import programs
from tests.entrants.programs import first_fit_total, outcome, row_of, script, sources, table

pytestmark = [pytest.mark.slow, pytest.mark.system]

TOOLS = {"c": "gcc", "c++": "g++", "java": "javac", "javascript": "node"}
PLAIN = "print(guess); answer = two(input())"


@pytest.fixture(params=[False, True], ids=["open", "sandbox"])
def sandbox(request, needs):
    if request.param:
        needs("bwrap")
    return request.param


@pytest.fixture
def c_main(needs):
    needs("gcc")
    return Path(sources("c"))


@pytest.mark.parametrize("language", TOOLS)
def test_source_plays_as_a_folder_and_in_the_sandbox_by_its_main_file(language, sandbox, needs):
    needs(TOOLS[language])
    main = sources(language)
    entered = main if sandbox else "solver"
    results = arena.run(strategies=entered, variants=programs.VARIANT, sample=2, sandbox=sandbox)
    assert [row.error for row in results.rows] == [None]
    games = results.games.select("secret", "guesses").rows()
    assert games == [(secret, programs.first_fit_games()[secret]) for secret, _ in games]


def test_a_compile_error_is_that_bots_row(write, needs, sandbox):
    needs("gcc")
    bad = write("bad.c", "int main(void) { return nonesuch; }")
    results = arena.run(strategies=[bad, "first-fit"], variants=programs.VARIANT, sandbox=sandbox)
    rows = {row.strategy: row for row in results.rows}
    assert rows["first-fit"].total == first_fit_total()
    assert "bad.c:1" in outcome(rows["bad"])
    assert "nonesuch" in outcome(rows["bad"])


def test_a_missing_compiler_is_named(write, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs go" in outcome(row_of(write("main.go", "package main\nfunc main() {}")))


def wrap_compiler(name, first_options, monkeypatch):
    """Put a compiler first on the PATH that counts its calls in the file `builds`."""
    here, real = Path.cwd(), shutil.which(name)
    bots.shell(f"tools/{name}", f'echo >> {here}/builds; exec {real} {first_options} "$@"')
    monkeypatch.setenv("PATH", f"{here}/tools{os.pathsep}{os.environ['PATH']}")


def test_a_program_is_built_once_in_each_run(c_main, monkeypatch):
    wrap_compiler("gcc", "", monkeypatch)
    twice = {name: arena.variant(programs.VARIANT) for name in ("one", "other")}
    assert [
        row.solved for row in arena.run(strategies="solver", variants=twice, sample=2).rows
    ] == [2, 2]
    assert Path("builds").read_text() == "\n"
    Path("solver/score.h").write_text("#error changed")
    assert "changed" in outcome(row_of("solver"))
    assert Path("builds").read_text() == "\n\n"


def test_cpp_is_modern_where_the_compilers_default_is_not(needs, monkeypatch):
    needs("g++")
    wrap_compiler("g++", "-std=c++98", monkeypatch)  # as Apple's clang
    main = Path(sources("c++"))
    main.write_text(f"{main.read_text()}\nconstexpr auto square = [](auto x) {{ return x * x; }};")
    assert row_of(main, sample=1).error is None


def test_the_program_to_be_built_is_no_missing_tool_where_paths_have_backslashes(
    c_main, tmp_path, monkeypatch
):
    task = ListTask(kinds.from_path(c_main.resolve()), Limits(), False, run_scratch=tmp_path)
    monkeypatch.setattr(building, "os", SimpleNamespace(**vars(os) | {"sep": "\\"}))
    monkeypatch.setattr(building, "_build", lambda *_: [])
    [program] = building.built(task, None, Observed()).command
    assert Path(program).is_relative_to(tmp_path)


@pytest.mark.parametrize(
    "lines",
    [
        ('use = "solver/main.c"', 'build = "gcc -DNEEDED main.c score.c -o {out}/bot"'),
        ('use = "solver"', 'build = "gcc -DNEEDED *.c"'),
        ('command = "./mine"', 'build = "gcc -DNEEDED solver/main.c solver/score.c -o mine"'),
    ],
    ids=["use and out", "use and a shell", "command"],
)
def test_build_replaces_the_usual_one(lines, c_main, sandbox):
    c_main.write_text(f"#ifndef NEEDED\n#error usual\n#endif\n{c_main.read_text()}")
    assert table(*lines, sandbox=sandbox, sample=2).solved == 2
    c_main.write_text(f"#error changed\n{c_main.read_text()}")
    assert "changed" in outcome(table(*lines, sandbox=sandbox))


def test_a_program_that_is_up_to_date_already_plays(c_main, sandbox):
    subprocess.run(["gcc", "main.c", "score.c", "-o", "made"], cwd="solver", check=True)
    assert table('use = "solver"', 'build = "true"', sandbox=sandbox, sample=2).error is None


def test_arena_does_not_pick_among_the_programs_of_a_build(c_main):
    row = table('use = "solver"', 'build = "gcc *.c -o one && cp one two"')
    assert "made several programs (one, two)" in outcome(row)


def test_a_build_keeps_to_the_limits(c_main):
    row = table('use = "solver"', 'build = "sleep 30"', move_time=0.2)
    assert "build broke a limit" in outcome(row)


def test_a_class_path_is_in_the_sandbox(needs):
    needs("javac"), needs("bwrap")
    main = sources("java")
    subprocess.run(["javac", "-d", "out", main, "solver/Score.java"], check=True)
    assert table('command = "java -cp out Main"', sandbox=True, sample=1).error is None


def test_a_file_that_the_sandbox_hid_is_named(write, needs):
    needs("bwrap")
    write("book.txt", "")
    script(PLAIN, before="open('book' + '.' + 'txt')")
    assert 'files = ["book.txt"]' in outcome(row_of("bot.py", sandbox=True))
    assert outcome(table('use = "bot.py"', 'files = ["book.txt"]', sandbox=True)) == (
        first_fit_total()
    )


def test_a_bot_is_told_what_the_sandbox_hid_only_in_its_own_folder(write, needs):
    needs("bwrap")
    write("mine/book.txt", "")
    write("theirs.txt", "")
    bots.function("mine/copes", "os.path.exists('book' + '.txt')")
    bots.function("mine/pries", "open('../their' + 's.txt')")
    copes, pries = arena.run(strategies="mine", variants="2x2", sandbox=True).rows
    assert "It looked for book.txt, which the sandbox hid" in copes.notes[0]
    assert "hid" not in pries.error.message


def test_a_venv_made_from_a_linked_python_plays_in_the_sandbox(write, needs, tmp_path):
    needs("bwrap")
    (link := tmp_path / "links" / "python3").parent.mkdir()
    link.symlink_to(Path(sys.executable).resolve())
    subprocess.run([link, "-m", "venv", "--without-pip", "own/.venv"], check=True)
    [packages] = tmp_path.glob("own/.venv/lib/*/site-packages")
    write(packages / "installed.py", "")
    write("sibling.py", "")
    script(PLAIN, before="import installed, sibling")
    row = table('command = "own/.venv/bin/python bot.py"', sandbox=True, sample=2)
    assert row.error is None


def test_a_windows_path_in_a_command_plays():
    Path("my bots").mkdir()
    script(PLAIN, name="my bots/new.py")
    assert table(rf"""command = '{sys.executable} ".\my bots\new.py"'""", sample=2).error is None


@pytest.mark.parametrize(
    ("command", "words"),
    [(r"run bots\new.py", ["run", r"bots\new.py"]), (r"run two\ words", ["run", "two words"])],
)
def test_a_backslash_escapes_unless_it_is_in_a_path(command, words, write, tmp_path):
    write("bots/new.py", "")
    assert words_of(command, tmp_path) == words
