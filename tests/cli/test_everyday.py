"""An author's loop: edit, compare, and wait for a long run."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from tests.waiting import until

pytestmark = pytest.mark.slow


def opening(code):
    """On 3x4 this totals 250 from 111, and 226 from 123."""
    return f"def next_guess(history, candidates): return candidates[0] if history else '{code}'"


def totals(ran):
    [found] = json.loads(ran.out)
    return found["a"]["total"], found["b"]["total"]


def test_compare_plays_what_is_missing_or_changed_and_reuses_the_rest(cli, write):
    write("bot.py", opening("111"))
    ran = cli("compare", "bot.py", "first-fit", "-v", "3x4", "--json")
    assert totals(ran) == (250, 250) and "Reused 0 of 2" in ran.err
    folder = arena.run(strategies=["bot.py", "first-fit"], variants="3x4").folder
    write("bot.py", opening("123"))
    ran = cli("compare", "bot", "first-fit", "--json")
    assert totals(ran) == (226, 250) and "Reused 1 of 2" in ran.err
    assert "Reused 2 of 2" in cli("compare", "first-fit", "bot.py").err
    assert totals(cli("compare", "bot", "first-fit", "--run", folder, "--json")) == (250, 250)


def test_compare_finds_a_students_work_as_it_is_now(cli, write):
    for name in ("ann", "bob", "cy"):
        write(f"export/{name}.py", f"{name} = 1\n" + opening("111"))
    arena.run(submissions="export", variants="3x4", sandbox=False)
    write("export/cy.py", opening("123"))
    for other in ("ann", "first-fit"):
        assert totals(cli("compare", "cy", other, "--no-sandbox", "--json")) == (226, 250)


def test_a_piped_run_says_how_far_it_is(cli, write, monkeypatch):
    monkeypatch.setattr("arena.report.progress.LOG_SECONDS", 0.01)
    write("bot.py", "import time\ntime.sleep(0.1)\n" + opening("11"))
    lines = cli("run", "-s", "bot.py", "-v", "2x2").err.splitlines()
    assert lines[0].endswith("s, 0% of 1 match") and "\x1b" not in "".join(lines)


@pytest.mark.parametrize("place", ["loading", "playing"])
def test_an_interrupt_promises_a_resume_only_where_there_is_a_run(cli, cli_process, write, place):
    wait = "open('started', 'w').close(); os.path.exists('go') or time.sleep(600)"
    top, body = (wait, "pass") if place == "loading" else ("pass", wait)
    write(
        "bot.py",
        f"import os, time\n{top}\ndef next_guess(game):\n    {body}\n    return game.candidates[0]",
    )
    process = cli_process("run", "-s", "bot.py", "-v", "2x2", "--out", "my run")
    until(Path("started").exists)
    process.send_signal(signal.SIGINT)
    said = process.communicate()[1]
    assert process.returncode == 130
    if place == "loading":
        assert "resume" not in said and not Path("my run").exists()
    else:
        Path("go").touch()
        assert cli(*shlex.split(said.partition("run: arena ")[2])).code == 0


def test_the_count_of_cores_heeds_a_containers_quota(needs, write):
    needs("bwrap")
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("a quota can't lower one core")
    half_a_core = Path(write("cgroup/cpu.max", "50000 100000")).parent
    command = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", half_a_core, "/sys/fs/cgroup"]
    code = "from arena.support.cores import job_count; print(job_count(None))"
    assert subprocess.check_output([*command, sys.executable, "-c", code]) == b"1\n"
