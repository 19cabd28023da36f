"""One run with every kind of bad bot in it, beside a good one."""

import json
from pathlib import Path

import psutil
import pytest

import arena
from tests import bots, oracles

pytestmark = pytest.mark.slow

MARK = "arena-test-left-behind"
LEAVE_CHILD = f"""
import subprocess
command = [sys.executable, "-c", "import time; time.sleep(99)", "{MARK}"]
subprocess.Popen(command, start_new_session=True)
"""
ONCE = "if game.history == (('111', (1, 0)),): "
SWALLOW = "try: ask(game.candidates[0])\nexcept: pass"

# Each bot: how to write it, and the outcome and words of its first failure, if it must fail.
CASES = {
    "good": (bots.function, None, None),
    "syntax": (lambda n: bots.function(n, "def ("), "load-error", "SyntaxError"),
    "import": (lambda n: bots.function(n, top="import nowhere"), "load-error", "named 'nowhere'"),
    "imports": (lambda n: bots.script(n, "import nowhere"), "load-error", "named 'nowhere'"),
    "prompt": (lambda n: bots.function(n, top="input()"), "load-error", "no keyboard"),
    "stuck": (
        lambda n: bots.function(n, top="while True: time.sleep(1)"),
        "load-error",
        "did not load within 3 s",
    ),
    "raises": (
        lambda n: bots.function(n, ONCE + "{}['x']"),
        "error",
        "KeyError: 'x' (raises.py, line 6)",
    ),
    "exits": (lambda n: bots.function(n, ONCE + "sys.exit(4)"), "error", "sys.exit(4)"),
    "quits": (lambda n: bots.function(n, ONCE + "os._exit(5)"), "error", "exited with status 5"),
    "segfault": (
        lambda n: bots.function(n, ONCE + "import ctypes; ctypes.string_at(0)"),
        "error",
        "SIGSEGV",
    ),
    "loops": (lambda n: bots.function(n, "while not game.history: pass"), "timeout", "within 3 s"),
    "hog": (
        lambda n: bots.function(n, ONCE + "kept = b'x' * 500_000_000; time.sleep(9)"),
        "memory",
        "300 MB",
    ),
    "none": (lambda n: bots.function(n, "return None"), "illegal", "None is not a guess"),
    "long": (
        lambda n: bots.function(n, "return '1234'"),
        "illegal",
        "and these rules ask for 3",
    ),
    "forever": (lambda n: bots.function(n, "return '111'"), "move-limit", "repeats a guess"),
    "mutates": (lambda n: bots.function(n, "game.candidates.pop()"), "error", "read-only"),
    "returns": (lambda n: bots.asking(n, "return"), "error", "returned before"),
    "patricide": (
        lambda n: bots.function(n, "os.kill(os.getppid(), 9); time.sleep(99)"),
        "error",
        "was killed",
    ),
    "mumbles": (lambda n: bots.shell(n, "echo 'I guess 123'; read x"), "error", "I guess"),
    "crashes": (lambda n: bots.shell(n, "exit 7"), "error", "status 7"),
    "waits": (lambda n: bots.script(n, "while True: input('Ready? ')"), "error", '"Ready?"'),
    "unmarked": (lambda n: bots.script(n, "raise SystemExit"), "error", "marked @strategy"),
    "debugs": (lambda n: bots.function(n, "breakpoint()"), None, None),
    "swallows": (lambda n: bots.asking(n, SWALLOW), None, None),
    "floods": (
        lambda n: bots.function(n, "print('flood' * 50_000); os.write(2, b'flood' * 50_000)"),
        None,
        None,
    ),
    "binary": (lambda n: bots.function(n, r"os.write(1, b'\xff\xfe\x1b[2J')"), None, None),
    "chatty": (
        lambda n: bots.script(n, r"import sys; sys.stdout.buffer.write(b'flood\xff\n' * 9999)"),
        None,
        None,
    ),
    "litters": (lambda n: bots.function(n, top=LEAVE_CHILD), None, None),
}


def test_every_bad_bot_gets_an_honest_row_and_harms_no_other(cli_process):
    entrants = [word for name, (make, *_) in CASES.items() for word in ("-s", make(name))]
    flags = ["--move-time", 3, "--max-moves", 9, "--memory-mb", 300, "--jobs", 4, "--out", "run"]
    process = cli_process("run", *entrants, "-v", bots.SMALL, *flags, "--json")
    out, err = process.communicate()
    assert process.returncode == 0 and "floodflood" not in out + err
    rows = {row["strategy"]: row for row in json.loads(out)}
    results = arena.load("run")
    rules = arena.variant(bots.SMALL)
    expected = [oracles.play(rules, secret, lambda _, fit: fit[0]) for secret in rules.secrets]
    for name, (_, outcome, words) in CASES.items():
        error = rows[name]["error"]
        if outcome is None:
            assert error is None and rows[name]["rank"] == 1, name
            assert [game[-1] for game in oracles.games(results, name)] == expected
        else:
            assert error["outcome"] == outcome and words in error["message"], (name, error)
            assert rows[name]["rank"] is None
    log = Path("run/logs/floods.3x3.log").read_text()
    assert log.startswith("flood") and "left out" in log and len(log) < 70_000
    assert "\x1b" not in Path("run/logs/binary.3x3.log").read_text()
    assert not [p for p in psutil.process_iter(["cmdline"]) if MARK in (p.info["cmdline"] or ())]
