import subprocess
import sys
from pathlib import Path

import pytest

import arena
from tests import bots

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("style", [[], ["--stateful"], ["--program"]])
def test_what_new_writes_passes_test(cli, style):
    assert cli("new", "my-bot", *style).code == 0
    ran = cli("test", "strategies/my-bot.py", "-v", "3x4-unique")
    assert ran.code == 0 and "my-bot solved all 24 secrets" in ran.out
    assert "exists already" in cli("new", "my-bot").err


def test_a_new_package_passes_its_own_test(cli):
    assert cli("new", "my-bot", "--package").code == 0
    assert "arena check" in Path("my-bot/.github/workflows/test.yml").read_text()
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd="my-bot", capture_output=True, text=True, check=False
    )
    assert "1 passed" in done.stdout


@pytest.mark.parametrize("name", ["../up", "9lives", "class", "two words"])
def test_new_refuses_what_cannot_be_a_name(cli, name):
    assert cli("new", name).code == 2 and not list(Path().iterdir())


def test_test_shows_the_failing_game_and_only_the_bots_own_lines(cli):
    ran = cli("test", bots.function("bot", "if game.history: random.choice([])"), "-v", bots.SMALL)
    assert ran.code == 1
    assert 'File "bot.py", line 6' in ran.out and ran.out.count('File "') == 1
    assert "arena replay bot.py 112 -v 3x3" in ran.out


def test_test_points_out_a_contradiction(cli):
    ran = cli(
        "test", bots.function("bot", "if len(game.history) == 1: return '222'"), "-v", bots.SMALL
    )
    assert ran.code == 0 and "contradicts 111 2B 0C" in ran.out


@pytest.mark.parametrize(
    "body",
    [
        "calls.append(1)\nreturn game.candidates[len(calls) % len(game.candidates)]",
        """
        if not game.history: calls[:] = game.rules.secrets
        for guess, answer in game.history[-1:]:
            calls[:] = [code for code in calls if game.rules.score(code, guess) == answer]
        return calls[0]
        """,
    ],
)
def test_test_notes_state_and_fails_a_bot_that_swore_it_had_none(cli, body):
    bot = Path(bots.function("bot", body, top="calls = []"))
    ran = cli("test", bot, "-v", bots.SMALL)
    assert ran.code == 0 and "keeps state" in ran.out
    bot.write_text(bot.read_text().replace("name='bot'", "deterministic=True"))
    ran = cli("test", bot, "-v", bots.SMALL)
    assert ran.code == 1 and "`ask`" in ran.out


@pytest.mark.parametrize("bot", ["random-fit", "unseeded.py", "caches.py"])
def test_test_takes_neither_randomness_nor_a_cache_for_hidden_state(cli, bot):
    bots.function("unseeded", "return random.Random().choice(game.candidates)")
    bots.function(
        "caches", "return seen.setdefault(game.history, game.candidates[-1])", top="seen = {}"
    )
    assert cli("test", bot, "-v", "3x4").code == 0


def test_test_samples_a_slow_bot(cli, monkeypatch):
    monkeypatch.setattr("arena.authoring.checkup._BUDGET_SECONDS", 0)
    assert "a sample of 32 of 4,536" in cli("test", "first-fit").out


def test_replay_shows_knuths_own_example(cli):
    lines = [
        line.split()
        for line in cli("replay", "minimax", "3632", "-v", "mastermind").out.splitlines()
    ]
    assert [line[1:4] for line in lines[1:6]] == [
        ["1122", "1", "0"],
        ["1344", "0", "1"],
        ["3526", "1", "2"],
        ["1462", "1", "1"],
        ["3632", "4", "0"],
    ]
    assert lines[1][4] == "256"


def test_replay_repeats_a_random_bots_game_from_a_run(cli):
    games = arena.run(strategies="random-fit", variants="3x12", seed=5, trials=2).games
    [guesses] = games.filter(trial=1, secret="A0B")["guesses"].to_list()
    out = cli("replay", "random-fit", "a0b", "-v", "3x12", "--seed", 5, "--trial", 1).out
    assert [line.split()[1] for line in out.splitlines()[1:-1]] == guesses


def test_replay_refuses_what_is_not_a_secret(cli):
    ran = cli("replay", "minimax", "0123")
    assert ran.code == 2 and "starts with 0" in ran.err


def test_a_mistyped_name_gets_a_suggestion(cli, write):
    write("strategies/middle.py", "def next_guess(game): return game.candidate[0]")
    assert 'Did you mean "middle"?' in cli("test", "midle").err
    out = " ".join(cli("test", "middle", "-v", "2x2").out.split())
    assert "A Game has no attribute 'candidate'. Did you mean \"candidates\"?" in out
