import errno
import signal
from pathlib import Path

import psutil
import pytest

import arena
from arena.tournament.request import Request
from arena.tournament.resuming import added_to
from tests import bots
from tests.waiting import until

pytestmark = pytest.mark.slow

HANG = """
while os.path.exists("ha" + "ng") and game.history:
    import subprocess
    subprocess.Popen(["sleep", "99"], start_new_session=True)
    open("hang" + "ing", "w").close()
    time.sleep(99)
ask(game.candidates[0])
"""


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.half_are_thorough
def test_a_stopped_run_leaves_no_process_and_resumes_to_the_same_results(cli_process, cli, stop):
    entrants = [bots.function("quick"), "random-fit", bots.asking("hangs", HANG)]
    flags = ["--trials=2", *(word for entrant in entrants for word in ("-s", entrant))]
    Path("hang").touch()
    process = cli_process("run", *flags, "-v", bots.SMALL, "--out", "run", "--jobs", 2, "--seed", 3)
    until(lambda: Path("hanging").exists() and len(list(Path("run/matches").glob("*.npz"))) == 2)
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    _, err = process.communicate()
    assert process.returncode == (-9 if stop == signal.SIGKILL else 130) and "Traceback" not in err
    assert len(family) >= 5 and until(lambda: all(map(is_gone, family)), 20)
    assert "did not finish" in cli("report", "run").err

    Path("hang").unlink()
    assert "Playing 1: hangs on" in cli("run", "--out", "run", "--resume").err
    resumed = arena.load("run")
    unstopped = arena.run(strategies=entrants, variants=bots.SMALL, seed=3, trials=2)
    assert resumed.games.equals(unstopped.games)
    assert resumed.summary.drop("cpu_seconds").equals(unstopped.summary.drop("cpu_seconds"))


def test_a_full_disk_is_a_clear_error_and_leaves_the_earlier_run_whole(cli, monkeypatch):
    before = arena.run(strategies="first-fit", variants="2x2", out="run")
    write_bytes = Path.write_bytes

    def fill_up(path, data):
        if "summary.json" not in path.name:
            return write_bytes(path, data)
        write_bytes(path, data[:9])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    ran = cli("run", "-s", "first-fit", "-v", "2x3", "--out", "run", "--resume")
    assert ran.code == 2 and "no space left on device" in ran.err
    assert arena.load("run").games.equals(before.games)
    assert not list(Path("run").glob("*.tmp"))


def test_resuming_adds_entrants_and_variants_and_says_what_it_reused(cli, write):
    write("spring.toml", 'strategies = ["first-fit"]\nvariants = ["2x2"]')
    cli("run", "spring.toml", "--out", "results/run")
    ran = cli("run", "--resume", "-s", bots.function("late"))
    assert "Reused 1 of 2 matches. Playing 1: late on 2x2." in ran.err
    assert "Reused 2 of 4 matches" in cli("run", "--resume", "-v", "2x3", "-s", "late.py").err
    assert "Reused 4 of 4 matches" in cli("run", "--resume").err
    found = {(row.strategy, row.variant) for row in arena.load().rows}
    assert found == {(bot, rules) for bot in ("first-fit", "late") for rules in ("2x2", "2x3")}
    write("spring.toml", 'strategies = ["random-fit"]\nvariants = ["2x2"]')
    assert "No longer in the run: first-fit." in cli("run", "--resume").err


def test_a_model_whose_games_are_all_kept_is_not_said_to_be_playing(cli, write):
    source = "import arena\n@arena.strategy(independent=True)\ndef model(game): return "
    write("model.py", source + "game.candidates[0]")
    cli("run", "-s", "model.py", "-v", "2x2", "--out", "run")
    said = cli("run", "--resume", "--out", "run").err
    assert "Reused 1 of 1 match. None needs playing. Already played, and kept: 4 games." in said


def test_a_table_keeps_its_parameters_though_a_file_has_its_name(write):
    write(
        "strategies/mine.py",
        "def next_guess(history, candidates, *, opening='111'):\n"
        "    return candidates[0] if history else opening\n",
    )
    write("t.toml", '[bots.mine]\nuse = "strategies/mine.py"\nparams = { opening = "123" }')
    first = arena.run("t.toml", strategies="mine", variants="3x4", out="run")
    assert first.rows[0].total == arena.run(out="run", resume=True).rows[0].total == 226


def test_a_resume_hides_the_folders_that_its_caller_names():
    assert added_to(Request(), Request(hidden=(Path("data"),))).hidden == (Path("data"),)


def test_a_match_is_kept_by_its_content_and_not_its_names(cli, write):
    bots.function("bot")
    for name in ("old", "new"):
        write("t.toml", f'[bots.{name}]\nuse = "bot.py"\n[rules.{name}]\nbase = "2x2"')
        ran = cli("run", "t.toml", "--resume", "--out", "run")
    assert "Reused 1 of 1 match." in ran.err


def test_a_function_that_is_not_passed_again_is_not_dropped():
    one, other = (arena.strategy(name=name)(lambda game: game.candidates[0]) for name in "ab")
    arena.run(strategies=one, variants="2x2", out="run")
    with pytest.raises(arena.InputError, match="has a from Python"):
        arena.run(strategies=other, out="run", resume=True)
    assert len(arena.run(strategies=[one, other], out="run", resume=True).rows) == 2
