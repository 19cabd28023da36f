"""A real scheduler and real workers on loopback, each in its own folder."""

import asyncio
import json
import os
import shutil
import socket
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import arena
from arena.runner.cluster_checks import check_versions
from tests import bots
from tests.entrants import programs
from tests.runner.clusters import Cluster
from tests.waiting import until

distributed = pytest.importorskip("distributed")


pytestmark = pytest.mark.slow

FIRST_FIT = "def choose(candidates): return candidates[0]"
CALLS_PICK = "import arena\n@arena.strategy\ndef bob(game): return pick(game.candidates)"
TWO_PLAYERS = """
import arena

@arena.strategy(watches_rival=True)
def watcher(game):
    return game.candidates[-1 if game.rival and game.rival.candidates < 5 else 0]

@arena.codemaker
def stubborn(game, guess):
    return game.rules.score(game.candidates[-1], guess)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker(), cluster.add_worker()
        cluster.wait_for(2)
        yield cluster


@pytest.fixture
def alike(cluster, needs, monkeypatch):
    """Plays here and on the cluster, from a folder that no worker can see. Returns the results."""
    needs("bwrap")
    monkeypatch.chdir(tempfile.mkdtemp(dir=cluster.hidden))
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=cluster.hidden))

    def compared(*arguments, **options):
        here = arena.run(*arguments, **options)
        there = arena.run(*arguments, **options, cluster=cluster.address)
        assert there.summary.drop("cpu_seconds").rows() == here.summary.drop("cpu_seconds").rows()
        assert there.games.equals(here.games) and there.makers == here.makers
        return there

    return compared


def test_functions_and_programs_play_the_same_games_as_on_one_machine(alike, write, needs):
    needs("cc")
    write("helper.py", "AT = int(open('at.txt').read())")
    write("at.txt", "-1")
    entrants = [
        bots.function("function", "return game.candidates[helper.AT]", top="import helper"),
        bots.function("fails", "assert len(game.history) < 2"),
        bots.asking("asking", "ask(random.choice(game.candidates))"),
        bots.compiled("c"),
        "first-fit",
    ]
    words = {"mine": arena.Rules(words=write("list.txt", "волк\nлиса\nсова\n"))}
    words["by-function"] = arena.Rules(1, "1234", feedback=lambda secret, guess: secret > guess)
    for options in (
        {"strategies": entrants, "variants": bots.SMALL, "trials": 2},
        {"strategies": entrants[0], "variants": words, "sandbox": True},
    ):
        assert alike(**options).rows[0].status == "ok"


@pytest.mark.thorough
def test_sources_notebooks_and_adapters_play_alike(alike, write, needs):
    needs("gcc"), needs("node")
    programs.sources("c", "in-c"), programs.sources("javascript", "in-js")
    programs.script("print('I say', guess); answer = two(input('Well? '))", name="chatty.py")
    write("plain.py", FIRST_FIT)
    write("cells.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": FIRST_FIT}]}))
    write("package/__init__.py", "")
    write("package/inner.py", FIRST_FIT)
    write("theirs/solver.py", "pick = min")
    write(
        "glue.py",
        """
        from arena import strategy
        @strategy
        def glue(game, *, solver): return solver.pick(game.candidates)""",
    )
    file = write(
        "t.toml",
        """
        strategies = ["in-c", "chatty.py", "plain.py", "cells.ipynb", "package.inner:choose"]
        bots.js = { use = "in-js/main.js", guess_at = "last" }
        bots.made = { use = "in-c", build = "gcc *.c -o {out}/bot" }
        bots.adapted = { use = "theirs/solver.py", adapter = "glue.py" }
        """,
    )
    results = alike(file, variants=programs.VARIANT, sample=5)
    games = results.games.select("secret", "guesses").rows()
    assert len(games) == 8 * 5
    assert games == [(secret, programs.first_fit_games()[secret]) for secret, _ in games]


@pytest.mark.every_step
def test_a_class_plays_alike(alike, write, needs):
    needs("gcc")
    programs.sources("c", "class/ann")
    write("class/bob/src/main.py", "from helper import choose as pick\n" + CALLS_PICK)
    write("class/bob/src/helper.py", FIRST_FIT)
    write("class/cy/bot.py", "def choose(candidates): return 1 / 0")
    export = shutil.make_archive("export", "zip", "class")
    rows = alike(submissions=export, variants=programs.VARIANT).rows
    total = programs.first_fit_total()
    assert {row.student: row.total for row in rows} == {"ann": total, "bob": total, "cy": 0}


def test_an_independent_bot_is_called_once_a_move(cluster, write):
    calls = Path("calls").absolute()
    bot = write(
        "model.py",
        f"""
        import arena
        @arena.strategy(independent=True)
        def model(game):
            with open({str(calls)!r}, "a") as file: file.write("x")
            return game.candidates[0]
        """,
    )
    [row] = arena.run(strategies=bot, variants=programs.VARIANT, cluster=cluster.address).rows
    assert len(calls.read_text()) == row.total == programs.first_fit_total()


def test_rules_of_ones_own_need_nothing_on_the_workers(alike, write):
    write("rule.py", "def higher(secret, guess): return int(secret > guess)")
    write("secrets.txt", "cat\ncot\ndog\n")
    write("guesses.txt", "cog\ndot\n")
    file = write(
        "t.toml",
        """
        variants = ["higher", "words3"]
        rules.higher = { length = 1, symbols = "1234567", feedback = "rule.py:higher" }
        [rules.words3]
        length = 3
        feedback = "positions"
        words = "secrets.txt"
        guess_words = "guesses.txt"
        """,
    )
    bot = bots.function(
        "bot", "if 'cog' in game.rules.legal_guesses and not game.history: return 'cog'"
    )
    totals = {row.variant: row.total for row in alike(file, strategies=bot).rows}
    assert totals == {"higher": sum(range(1, 8)), "words3": 3 * 2}


def test_codemakers_and_duels_come_out_alike(alike, cluster, write):
    write("two.py", TWO_PLAYERS)
    found = alike(strategies="first-fit", makers=["two.py", "evasive"], variants=bots.SMALL)
    assert [each.status for each in found.makers] == ["ok"] * 2
    here, there = (
        [
            (each.win, each.draw, each.loss, each.duels, each.note)
            for each in arena.duel("two.py", "first-fit", variant=bots.SMALL, duels=40, **where)
        ]
        for where in ({}, {"cluster": cluster.address})
    )
    assert here == there and there[0][3:] == (40, "watcher hides with stubborn.")


def test_a_bots_files_travel_with_the_work_and_one_that_did_not_is_named(cluster, write):
    write("book.txt", "")
    book = "'book' + '.' + 'txt'"
    entrants = [
        bots.function("where", "raise ValueError(os.getcwd())"),
        bots.function("needs", f"open({book})"),
        bots.function("does-without", f"if os.path.exists({book}): return game.candidates[-1]"),
        bots.function("other", "os.path.exists('nothing')"),
    ]
    run = arena.run(strategies=entrants, variants="2x2", cluster=cluster.address)
    rows, advice = {row.strategy: row for row in run.rows}, 'files = ["book.txt"]'
    assert rows["where"].error.message.startswith("ValueError: ")
    assert not rows["where"].error.message.startswith(f"ValueError: {Path.cwd()}")
    assert advice in rows["needs"].error.message
    assert advice in " ".join(rows["does-without"].notes) and not rows["other"].notes


def test_a_result_that_is_slow_to_fetch_is_fetched_once(cluster, monkeypatch):
    gather, fetched = distributed.Client._gather, []

    async def slowly(client, futures):
        fetched.append(key := futures[0].key)
        await asyncio.sleep(0.2 if fetched.count(key) == 1 else 0)
        return await gather(client, futures)

    monkeypatch.setattr(distributed.Client, "_gather", slowly)
    monkeypatch.setattr("arena.runner.cluster._POLL_SECONDS", 0.05)
    arena.run(strategies="first-fit", variants="2x2", cluster=cluster.address)
    assert len(fetched) == len(set(fetched)) > 0


def test_a_worker_without_arena_is_named_and_lives_even_if_it_joined_late(cli, write, monkeypatch):
    write("site/sitecustomize.py", "import sys; sys.modules['arena'] = None")
    run = ("run", "-s", "first-fit", "-v", "2x2", "--cluster")
    with monkeypatch.context() as theirs:
        theirs.setenv("PYTHONPATH", str(Path("site").absolute()))
        bare = Cluster(Path.cwd())
        worker = bare.add_worker()
    with bare:
        bare.wait_for(1)
        assert "has no Arena" in cli(*run, bare.address).err
        checks = iter([lambda client: None, check_versions])
        monkeypatch.setattr("arena.runner.cluster.check_versions", lambda c: next(checks)(c))
        monkeypatch.setattr("arena.runner.cluster.check_workers", lambda *arguments: None)
        monkeypatch.setattr("arena.runner.cluster._NO_WORKERS_SECONDS", 20)
        assert "has no Arena" in cli(*run, bare.address).err and worker.poll() is None


def test_killing_a_worker_loses_and_doubles_nothing(cluster):
    marker = Path("busy").absolute()
    stall = f"""
    if len(game.history) == 2 and not os.path.exists({str(marker)!r}):
        os.symlink(str(os.getpid()), {str(marker)!r} + '.pid')
        open({str(marker)!r}, 'w'), time.sleep(99)
    """
    options = {"strategies": bots.function("bot", stall), "variants": "3x4"}
    with ThreadPoolExecutor() as thread:
        run = thread.submit(arena.run, **options, cluster=cluster.address)
        until(marker.exists)
        above = {p.pid for p in psutil.Process(int(str(Path("busy.pid").readlink()))).parents()}
        [worker] = [process for process in cluster.started if process.pid in above]
        worker.kill()
        assert run.result().games.equals(arena.run(**options).games)
    cluster.add_worker()
    cluster.wait_for(2)


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.thorough
def test_a_worker_must_have_the_same_source_however_it_is_laid_out(cluster, cli_process, edited):
    for name in ("arena", "strategies", "tournaments"):  # as in a wheel
        shutil.copytree(
            Path(__file__).parents[2] / name, Path("site/arena", name.removeprefix("arena"))
        )
    if edited:
        with Path("site/arena/strategies/first_fit.py").open("a") as file:
            file.write("# another commit\n")
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    arguments = ("-s", "first-fit", "-v", "2x2", "--cluster", cluster.address)
    run = cli_process("run", *arguments, env=environment)
    is_named = "has another commit of Arena" in run.communicate()[1]
    assert (run.returncode, is_named) == ((2, True) if edited else (0, False))


def test_a_worker_on_another_python_is_named_and_sent_no_bytecode(cluster, cli, monkeypatch):
    monkeypatch.setattr("platform.python_version", lambda: "3.99.1")
    monkeypatch.delattr(distributed.Client, "run")
    ran = cli("run", "--cluster", cluster.address)
    assert ran.code == 2 and "The worker tcp://127.0.0.1:" in ran.err
    assert f"has Python 3.{sys.version_info.minor}, and this is Python 3.99." in ran.err


def test_a_worker_that_joined_after_the_checks_checks_for_itself(cluster, cli, monkeypatch):
    monkeypatch.setattr("platform.python_version", lambda: "3.99.1")
    for check in ("check_versions", "check_workers"):
        monkeypatch.setattr(f"arena.runner.cluster.{check}", lambda *arguments: None)
    ran = cli("run", "-s", "first-fit", "-v", "2x2", "--cluster", cluster.address)
    assert ran.code == 2 and "The worker tcp://127.0.0.1:" in ran.err and "Python 3.99" in ran.err


def test_a_missing_interpreter_is_the_workers_fault_and_not_the_bots(
    cluster, cli, write, monkeypatch
):
    bots.shell("tools/only-here", "echo 11")
    monkeypatch.setenv("PATH", f"{Path('tools').absolute()}{os.pathsep}{os.environ['PATH']}")
    file = write("t.toml", '[bots.mine]\ncommand = "only-here"')
    ran = cli("run", file, "-v", "2x2", "--cluster", cluster.address)
    assert ran.code == 2 and "lacks the program only-here" in ran.err


# The workers have a package called iniconfig too, with other source.
@pytest.mark.parametrize(
    ("name", "fault"), [("theirs", "lacks"), ("iniconfig", "another version of")]
)
def test_a_worker_without_the_same_plugin_is_named(cluster, cli_process, write, name, fault):
    bots.function(f"site/{name}")
    write("site/theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1\n")
    write("site/theirs-1.dist-info/entry_points.txt", f"[arena]\nplugin = {name}\n")
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    run = cli_process("run", "-s", name, "--cluster", cluster.address, env=environment)
    assert f"{fault} the plugin {name}" in run.communicate()[1] and run.returncode == 2


def test_a_scheduler_that_does_not_answer_gets_a_message(cli, monkeypatch):
    monkeypatch.setattr("arena.runner.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ran = cli("run", "--cluster", f"127.0.0.1:{closed.getsockname()[1]}")
    assert ran.code == 2 and "No Dask scheduler answers" in ran.err and not Path("results").exists()


def test_a_scheduler_that_dies_gets_one_message(cli_process):
    bot = bots.function("bot", f"open({str(Path('busy').absolute())!r}, 'w'); time.sleep(99)")
    with Cluster(Path.cwd()) as dying:
        dying.add_worker()
        dying.wait_for(1)
        run = cli_process("run", "-s", bot, "-v", "2x2", "--cluster", dying.address)
        until(Path("busy").exists)
        dying.started[0].kill()
        [message] = run.communicate()[1].splitlines()
    assert "has gone" in message and run.returncode == 2
