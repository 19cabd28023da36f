import json
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

import arena
from arena.runner import sandbox
from tests import bots, oracles

SNOOP = """
import socket
def succeeds(attempt):
    try: attempt()
    except OSError: return False
    return True
assert open("data.txt").read() == "mine"
assert not succeeds(lambda: open("riv" + "al.txt")), "reads a neighbour"
open("data.txt", "w").write("changed")
assert not succeeds(lambda: open(os.__file__ + ".new", "w")), "writes to Python"
assert not succeeds(lambda: socket.create_connection(("127.0.0.1", PORT), 1)), "has a network"
assert "PRIVATE" not in os.environ
for scratch in ("/tmp/note", "note"):
    assert not os.path.exists(scratch), "sees an earlier game"
    open(scratch, "w").close()
"""


@pytest.fixture
def snoops(write, monkeypatch):
    write("data.txt", "mine")
    write("rival.txt", "theirs")
    monkeypatch.setenv("PRIVATE", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        snoop = SNOOP.replace("PORT", str(server.getsockname()[1]))
        yield [
            bots.function("function", top=snoop),
            bots.asking("asking", top=snoop),
            bots.script("program", "import subprocess" + snoop),
        ]


def test_a_sandboxed_bot_sees_only_its_own_files(needs, snoops):
    needs("bwrap")
    rows = arena.run(strategies=[*snoops, "entropy"], variants="2x2", sandbox=True).rows
    assert [(row.error, row.total) for row in rows] == [(None, 8)] * 4
    assert not Path("note").exists() and Path("data.txt").read_text() == "mine"


def test_the_same_bot_finds_its_neighbour_without_the_sandbox(snoops):
    [row] = arena.run(strategies=snoops[0], variants="2x2").rows
    assert "reads a neighbour" in row.error.message


def test_an_unseeded_program_ranks_only_in_the_sandbox(needs):
    needs("bwrap")
    bot = bots.shell(
        "dice", "for code in $(shuf -e 1 2 3 4 5 6 7 8 9); do echo $code; read x; done"
    )
    rows = [
        arena.run(strategies=bot, variants="1x9", sandbox=on, trials=2).rows[0]
        for on in (False, True)
    ]
    assert [(row.certified, row.random, row.rank) for row in rows] == [
        (False, True, None),
        (False, True, 1),
    ]


def test_limits_hold_in_the_sandbox_and_kill_only_the_stuck_branch(needs):
    needs("bwrap")
    bot = bots.asking(
        "bot", "if game.history == (('11', (1, 0)),): time.sleep(99)\nask(game.candidates[0])"
    )
    results = arena.run(strategies=bot, variants="2x2", sandbox=True, move_time=2)
    assert [game[3] for game in oracles.games(results, "bot")] == [
        "solved",
        "timeout",
        "timeout",
        "solved",
    ]


def test_without_bubblewrap_it_refuses(cli, monkeypatch):
    monkeypatch.setenv("PATH", "nowhere")
    ran = cli("run", "-s", bots.function("bot", top="open('ran', 'w')"), "--sandbox")
    assert ran.code == 2 and "bubblewrap" in ran.err and not Path("ran").exists()


def test_the_sandbox_caps_a_bots_processes(needs):
    needs("bwrap")
    bot = bots.function("bot", "while os.fork(): pass\ntime.sleep(99)")
    [row] = arena.run(strategies=bot, variants="2x2", sandbox=True, memory_mb=0).rows
    assert "64 processes" in row.error.message


def test_a_refused_bubblewrap_gets_the_cause_and_the_remedy(cli, monkeypatch):
    bots.shell("bin/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1")
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    monkeypatch.setattr("arena.runner.sandbox._size_option", list)
    ran = cli("run", "-s", "first-fit", "--sandbox")
    assert ran.code == 2 and "No permissions" in ran.err and "Ubuntu 24.04" in ran.err


OLD_BUBBLEWRAP = """
for word; do case $word in
    --help) exit;;
    UNKNOWN) echo "bwrap: Unknown option $word" >&2; exit 1;;
esac; done
exec REAL "$@"
"""


@pytest.mark.parametrize("too_old", [False, True], ids=["0.4", "0.3"])
def test_an_old_bubblewrap_works_or_is_named(cli, needs, monkeypatch, too_old):
    needs("bwrap")
    unknown = "--clearenv|--size|--perms|--chmod" + "|--ro-bind-try" * too_old
    script = OLD_BUBBLEWRAP.replace("UNKNOWN", unknown).replace("REAL", shutil.which("bwrap"))
    bots.shell("bin/bwrap", script)
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("arena.runner.sandbox._size_option", list)
    ran = cli("run", "-s", "first-fit", "-v", "2x2", "--sandbox")
    assert (ran.code, "too old" in ran.err) == ((2, True) if too_old else (0, False))
    assert "namespaces" not in ran.err and "Unknown option" not in ran.out


@pytest.mark.thorough
def test_a_submission_plays_as_it_does_at_home(needs, write):
    needs("bwrap")
    write("class/ann/log.txt", "")
    Path("class/ann/empty").mkdir()
    for number in range(3100):  # more than bubblewrap could mount one by one
        write(f"class/ann/parts/{number}.txt", "")
    uses = "open('log.txt', 'a').write('x'); open('empty/new', 'w'); open('parts/3099.txt')"
    bots.function("class/ann/bot", top=uses)
    [row] = arena.run(submissions="class", variants="2x2").rows
    assert (row.error, row.total) == (None, 8)
    assert Path("class/ann/log.txt").read_text() == ""


def test_a_submission_cannot_import_a_classmates_file(needs):
    needs("bwrap")
    bots.function("class/bob/work", top="PRIVATE = 1")
    bots.function("class/ann/bot", top="from ..bob.work import PRIVATE")
    rows = oracles.rows(arena.run(submissions="class", variants="2x2"))
    assert rows["bob"]["total"] == 8 and rows["ann"]["error"]["outcome"] == "load-error"


def test_a_build_cannot_read_or_link_to_a_classmates_file(needs, write):
    needs("bwrap")
    private = Path(write("class/bob/private.txt", "his own")).absolute()
    write("class/ann/data.txt", "")
    write("class/ann/build.sh", f"cat {private} >copy.txt; ln -sf {private} data.txt")
    write("class/ann/play.sh", "cat data.txt copy.txt >&2; echo played >&2")
    table = '[submissions]\npath = "class"\nbuild = "sh build.sh"\ncommand = "sh play.sh"'
    arena.run(write("t.toml", table), variants="2x2", out="run")
    log = Path("run/logs/ann.2x2.log").read_text()
    assert "played" in log and "his own" not in log


def test_naming_the_run_folder_does_not_show_it(needs):
    needs("bwrap")
    bot = bots.function("bot", top="assert not os.path.exists('run/run.json')")
    options = {"variants": "2x2", "sandbox": True, "out": "run"}
    arena.run(strategies="first-fit", **options)
    rows = oracles.rows(arena.run(strategies=bot, resume=True, **options))
    assert rows["bot"]["error"] is None


def test_a_class_and_its_run_are_hidden_even_among_pythons_packages(cli_process, needs, write):
    needs("bwrap")
    packages = Path("base/lib/python{}.{}/site-packages".format(*sys.version_info)).absolute()
    names = ["library.py", "class/bob/private.txt", "run/run.json"]
    for name in names[:2]:
        write(packages / name, "")
    looks = f"[os.path.exists({str(packages)!r} + '/' + name) for name in {names}]"
    bots.function(f"{packages}/class/ann/bot", f"raise ValueError({looks})")
    places = ("--submissions", packages / "class", "--out", packages / "run")
    environment = os.environ | {"PYTHONUSERBASE": str(Path("base").absolute())}
    out, _ = cli_process("run", *places, "-v", "2x2", "--json", env=environment).communicate()
    [ann] = (row for row in json.loads(out) if row["strategy"] == "ann")
    assert "[True, False, False]" in ann["error"]["message"]


def test_a_program_in_bin_does_not_make_the_whole_disk_its_installation(needs):
    needs("bwrap")
    command = sandbox.wrap(["/bin/sh"], None, {})
    assert "/usr" in command and not {"/src", "/pkg", "/go"} & set(command)
