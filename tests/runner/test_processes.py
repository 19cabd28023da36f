"""Arena's own processes: who may call for them, and what happens when one is lost."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import arena
from arena.runner import local
from tests import bots

pytestmark = pytest.mark.slow


def total_of(bot):
    return arena.run(strategies=bot, variants="2x2").rows[0].total


def test_a_script_needs_no_guard_and_may_have_used_polars(write):
    script = """
    import arena, polars
    print(polars.DataFrame({"a": range(99_999)}).group_by("a").len().height)
    print(arena.run(strategies=lambda game: game.candidates[0], variants="2x2").rows[0].total)
    """
    done = subprocess.run([sys.executable, write("script.py", script)], capture_output=True)
    assert done.stdout.split() == [b"99999", b"8"]


def test_threads_share_one_fork_server_and_replace_it_if_it_dies(monkeypatch):
    monkeypatch.setattr(local, "_fork_server", local._ForkServer())
    before = set(psutil.Process().children())

    def servers():
        below = set(psutil.Process().children()) - before
        alive = (each for each in below if each.status() != psutil.STATUS_ZOMBIE)
        return [each for each in alive if "arena.runner.fork_server" in each.cmdline()]

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(total_of, ["first-fit", "minimax"])) == [8, 8]
        [server] = servers()
        server.kill()
        os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)
        assert threads.submit(total_of, "first-fit").result() == 8


def test_no_bot_is_blamed_if_arenas_own_process_does_not_start(cli_process, write):
    write("site/sitecustomize.py", "import os, sys\nif '-P' in sys.orig_argv: os._exit(1)")
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    run = cli_process("run", "-s", "first-fit", "-v", "2x2", env=environment)
    assert "fault in Arena" in run.communicate()[1] and run.returncode == 3


def test_a_pickle_from_a_bot_is_never_loaded():
    forge = """
    import gc, pickle
    class Trap:
        def __reduce__(self): return os.mkdir, (os.path.abspath("loaded"),)
    gc.unfreeze()
    [link] = [each for each in gc.get_objects() if type(each).__name__ == "Link"]
    link._outgoing.send(Trap())
    """
    [row] = arena.run(strategies=bots.function("bot", forge), variants="2x2").rows
    assert "referee's own pipe" in row.error.message and not Path("loaded").exists()
