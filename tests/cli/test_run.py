import json
from pathlib import Path

import polars as pl
import pytest

import arena
from arena.cli.commands import COMMANDS
from tests import bots

KEYS = (
    "strategy variant status secrets trials games solved total worst histogram mean exhaustive "
    "random ci95 certified rank optimal_mean cpu_seconds error"
    " source params student notes independent repeatable dialect way trial_range unfinished"
)


@pytest.mark.slow
def test_a_run_is_stored_in_a_new_folder_each_time(cli):
    printed = [
        json.loads(cli("run", "-s", "first-fit", "-v", "bagels", "--json").out) for _ in range(2)
    ]
    folders = sorted(Path("results").iterdir())
    assert [json.loads((folder / "summary.json").read_text()) for folder in folders] == printed
    assert " ".join(printed[0][0]) == KEYS and printed[0][0]["optimal_mean"] == 3575 / 720
    assert {"run.json", "report.html", "report.md"} < {path.name for path in folders[0].iterdir()}
    assert pl.read_parquet(folders[0] / "games.parquet").row(1, named=True) == {
        "strategy": "first-fit",
        "variant": "bagels",
        "trial": 0,
        "secret": "013",
        "outcome": "solved",
        "moves": 2,
        "guesses": ["012", "013"],
        "illegal": [],
    }
    assert arena.load().folder == folders[1]


@pytest.mark.slow
def test_the_leaderboard_fits_80_columns_and_shows_a_failing_game(cli):
    wrong = bots.function("alice", "if game.history: return '1123'")
    long_name = bots.function("a-name-that-goes-on-" * 5)
    out = cli(
        "run", "-s", wrong, "-s", long_name, "-s", "random-fit", "-v", "classic", "--sample", 99
    ).out
    assert max(map(len, out.splitlines())) <= 80
    flat = " ".join(out.split())
    assert "a sample of 99 of 4,536 secrets" in flat and "█" in flat
    assert (
        '"1123" repeats a digit, which these rules forbid. It is legal in repeats. after 1023'
        in flat
    )
    assert "arena replay alice.py" in flat


def test_a_bots_text_is_not_markup_or_control_codes(cli):
    bot = bots.function("bot", r"raise ValueError('[bold]x[/red] \x1b[2J')")
    assert r"[bold]x[/red] \x1b[2J" in " ".join(cli("run", "-s", bot, "-v", "2x2").out.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-s entropi", 'Did you mean "entropy"?'),
        ("-s gone.py", "no such file"),
        ("-s ./gone", "no such file"),
        ("-s kept.txt", "not a .py file, a .tree file or an executable"),
        ("-v clasic", 'Did you mean "classic"?'),
        ("-v 11x10-unique", "11 distinct symbols out of 10"),
        ("-v 7x10", "10,000,000 secrets"),
        ("-v 999999999x36", "length must be"),
        ("quik", 'Did you mean "quick"?'),
        ("--out .", "holds other files"),
        ("--out . --resume", "holds other files"),
        ("--out kept.txt", "is a file"),
        ("--resume", "There is no run"),
        ("--trials 0", "trials should be greater"),
        ("--jobs 0", "jobs should be"),
        ("--move-time nan", "move_time should be a finite number"),
        ("--submissions gone.zip", "no such folder or zip"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_changes_nothing(cli, write, arguments, message):
    write("kept.txt", "mine")
    ran = cli("run", *arguments.split())
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1) and message in ran.err
    assert [path.name for path in Path().iterdir()] == ["kept.txt"]


def test_a_zip_given_as_a_strategy_points_to_submissions(cli, write):
    ran = cli("run", "-s", write("class.zip", "PK"))
    assert ran.code == 2 and "--submissions" in ran.err


def test_a_fault_in_arena_exits_3(cli, monkeypatch):
    monkeypatch.setattr("arena.api.runs.run_request", None)
    assert cli("run").code == 3


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
@pytest.mark.slow
def test_every_help_has_an_example(cli, command):
    assert f"Example: arena {''.join(command)}" in " ".join(cli(*command, "--help").out.split())


def test_list_and_version(cli):
    listing = cli("list").out
    assert all(name in listing for name in ("most-parts", "black-peg", "published"))
    assert cli("--version").out == f"arena {arena.__version__}\n"
