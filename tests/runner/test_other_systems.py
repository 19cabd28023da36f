"""What Windows and macOS do otherwise, forced on this system."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests import bots

pytestmark = pytest.mark.slow

# First-fit's total on 2x2: its games take 1, 2, 3 and 2 moves.
TOTAL = 8
KEEPS_A_FILE = """
with open("notes.txt", "a+") as notes:
    notes.seek(0)
    assert len(notes.read()) == len(game.history)
    notes.write("x")
ask(game.candidates[0])
"""


@pytest.fixture
def run_with(cli_process, write):
    """Runs the command with some code at the start of each Python, and returns the first row."""

    def run(start_up, *arguments, **variables):
        write("site/sitecustomize.py", start_up)
        environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())} | variables
        process = cli_process("run", *arguments, "-v", "2x2", "--json", env=environment)
        out, err = process.communicate(timeout=200)
        assert process.returncode == 0, err
        return json.loads(out)[0]

    return run


def test_a_program_takes_turns_without_a_pseudo_terminal(run_with, write):
    bots.script("talks", "def tell(guess): return tuple(map(int, input(f'{guess}? ').split()))")
    command = json.dumps([sys.executable, "talks.py"])
    file = write("t.toml", f'[bots.talks]\ncommand = {command}\nguess_at = "last"')
    row = run_with("import os; del os.openpty", file, "--move-time", 30)
    assert (row["error"], row["total"]) == (None, TOTAL)


def test_a_bot_gets_a_folder_of_its_own_where_links_are_refused(run_with, write):
    write("bot/data/unnamed.txt", "found")
    looks = "assert open('da' + 'ta/unnamed' + '.txt').read() == 'found'"
    refusal = "import os\ndef symlink(*_, **__): raise PermissionError\nos.symlink = symlink"
    row = run_with(refusal, "-s", bots.asking("bot/bot", KEEPS_A_FILE, top=looks))
    assert (row["error"], row["total"]) == (None, TOTAL)


def test_nothing_is_forked_on_macos(run_with):
    as_macos = """
    import os, sys, types
    from arena.runner import interpreters

    interpreters.sys = types.SimpleNamespace(**vars(sys) | {"platform": "darwin"})
    os.register_at_fork(after_in_child=lambda: os.abort())
    """
    row = run_with(as_macos, "-s", bots.asking("bot", "time.sleep(0.1); ask(game.candidates[0])"))
    assert (row["error"], row["total"]) == (None, TOTAL)


def test_a_temporary_folder_behind_a_link_changes_nothing(run_with, tmp_path_factory):
    Path("linked").symlink_to(tmp_path_factory.mktemp("real"))
    bots.asking("class/ann", KEEPS_A_FILE)
    arguments = ("--submissions", "class", "--no-sandbox", "--out", "run", "--resume")
    first, again = (run_with("", *arguments, TMPDIR=str(Path("linked").absolute())) for _ in "12")
    assert (first["total"], first["way"]) == (TOTAL, "replay")
    assert again["cpu_seconds"] == first["cpu_seconds"]  # so it was not played again
