"""`--resume` reuses a match only while all that it rested on is unchanged.

Most edits here change no game at all, so that playing a few games again could not find them.
"""

import re
import socket
from pathlib import Path

import pytest

import arena
from tests import bots
from tests.entrants import programs

pytestmark = pytest.mark.slow


@pytest.fixture
def resume(capsys):
    """Returns a function that goes on with one run, and gives the bots that had to play."""

    def played(*entrants, tournament=None, variants="2x2", **flags):
        capsys.readouterr()
        options = {"strategies": entrants, "variants": variants, "out": "results/run", "jobs": 2}
        results = arena.run(tournament, resume=True, **options, **flags)
        said = capsys.readouterr().err
        if "Reused" not in said:
            return {row.strategy for row in results.rows}
        return set(re.findall(r"(\S+) on \S+", said.partition("Reused")[2].partition("\n")[0]))

    return played


def shell_bot(name, first=""):
    """A program that plays 2x2. It heeds the answers, or every dialect would be tried on it."""
    play = "echo 11; read b c; [ $b = 0 ] && echo 22 || { echo 12; read b c; echo 21; }; read b c"
    return bots.shell(name, f"{first}\n{play}")


def test_only_what_changed_is_played(resume, write):
    write("helper.py", "AT = 0")
    write("table.txt", "0")
    entrants = [
        bots.function("plain"),
        bots.function("helped", top="import helper"),
        bots.function("reads", top="open('table.txt')"),
    ]
    resume(*entrants)
    write("helper.py", "AT = 1")
    assert resume() == {"helped"}
    write("table.txt", "1")
    assert resume() == {"reads"}


def test_other_settings_or_rules_or_a_damaged_file_mean_playing_again(resume):
    resume("first-fit")
    assert resume(max_moves=9) == {"first-fit"}
    other = {"2x2": arena.variant("2x3")}
    assert resume(variants=other) == {"first-fit"}
    assert resume(variants=other) == set()
    for path in Path("results/run/matches").iterdir():
        path.write_bytes(path.read_bytes()[:99])
    assert resume(variants=other) == {"first-fit"}


def test_every_way_of_reading_a_file_counts(resume, write):
    readings = {
        "opens": "open(f'book_{game.rules.length}.txt').read()",
        "looks": "os.path.exists(f'new_{2}.txt')",
        "measures": "os.path.getsize(f'book_{2}.txt')",
        "updates": "open('book_2.txt', 'r+').read()",
        "delegates": "os.system('cat book_*')",
        "lists": "__import__('glob').glob('*.txt')",
    }
    write("book_2.txt", "old")
    resume(*(bots.function(name, reading) for name, reading in readings.items()))
    assert resume() == set()
    write("book_2.txt", "new")
    write("new_2.txt", "")
    assert resume() == set(readings)


def test_a_file_that_a_bot_only_names_or_writes_does_not_count(resume, write):
    write("notes.txt", "unread")
    top = "import logging\nlogging.basicConfig(filename='bot.log')\nNAMES = 'notes.txt', 'results'"
    resume(bots.function("bot", "logging.error('thinking')", top=top))
    write("notes.txt", "changed")
    assert Path("bot.log").read_text() and resume() == set()


def test_a_file_that_changed_during_the_run_counts_as_it_was(resume, write):
    # As if someone saved it in an editor, just after the bot had read it.
    edit = "grep -q old book.txt && printf new > book.txt"
    write("one/book.txt", "old")
    write("other/book.txt", "old")
    function = bots.function("one/function", f"open('book.txt').read(); os.system({edit!r})")
    resume(function, shell_bot("other/program", edit))
    assert resume() == {"function", "program"}
    assert resume() == set()


def test_the_environment_counts_where_a_bot_may_read_it(resume, monkeypatch):
    resume(
        bots.function("plain"),
        bots.function("builds-the-name", "os.getenv('rare'.upper() + '_MOVE')"),
        shell_bot("program", ": $RARE_MOVE"),
    )
    monkeypatch.setenv("TERMINAL_WINDOW_NUMBER", "2")
    assert resume() == set()
    monkeypatch.setenv("RARE_MOVE", "21")
    assert resume() == {"builds-the-name", "program"}
    monkeypatch.delenv("RARE_MOVE")
    assert resume() == {"builds-the-name", "program"}


def test_an_installed_helper_counts_with_all_that_it_loads(resume, write, monkeypatch, tmp_path):
    site = "env/site-packages"
    write(f"{site}/helper/__init__.py", "import importlib; importlib.import_module('deep' + 'er')")
    write(f"{site}/helper/book.txt", "old")
    write(f"{site}/deeper.py", "AT = 0")
    monkeypatch.syspath_prepend(tmp_path / site)
    path = f"sys.path.append({site!r})\n"  # the fork server may be older than this test
    helped = bots.function("helped", top=f"{path}import helper")
    resume(helped, bots.function("hopeful", top=f"{path}try: import faster\nexcept: pass"))
    assert resume() == set()
    write(f"{site}/deeper.py", "AT = -1")
    assert resume() == {"helped"}
    write(f"{site}/helper/book.txt", "newer")
    assert resume() == {"helped"}
    write(f"{site}/faster.py", "")
    assert resume() == {"hopeful"}


def test_a_folder_that_is_named_like_an_installation_is_the_bots_own(resume, write):
    write("my-packages/book.txt", "old")
    resume(bots.function("my-packages/bot", top="open('book' + '.txt')"))
    write("my-packages/book.txt", "new")
    assert resume() == {"bot"}


def test_a_program_rests_on_its_whole_folder_and_the_paths_that_it_mentions(resume, write):
    write("bots/data/book.txt", "old")
    write("shared.txt", "old")
    mine = shell_bot("bots/mine", "echo started >> log; : ../shared.txt")
    resume(mine, shell_bot("bots/other"))
    shell_bot("bots/other", "# an edit")
    assert resume() == {"other"}
    write("bots/data/book.txt", "new")
    assert resume() == {"mine", "other"}
    Path("bots/log").unlink()
    write("shared.txt", "new")
    assert "mine" in resume()


def test_arenas_own_results_are_no_change_to_a_programs_folder(cli):
    compared = shell_bot("mine"), "first-fit", "-v", "2x2"
    cli("compare", *compared)
    assert "Reused 2 of 2" in cli("compare", *compared).err


@pytest.mark.system
def test_a_node_bots_data_file_counts(resume, write, needs):
    needs("node")
    main = Path(programs.sources("javascript"))
    write("solver/book3.json", "[]")
    main.write_text(f"require('fs').readFileSync('book' + 3 + '.json');\n{main.read_text()}")
    resume(main, variants=programs.VARIANT, sample=1)
    write("solver/book3.json", "[1]")
    assert resume(variants=()) == {"main"}


@pytest.mark.system
@pytest.mark.parametrize(
    ("header", "build"),
    [
        ("first.inc", None),
        ("include/first.inc", "gcc -Iinclude main.c score.c -o {out}/bot"),
        ("first.inc", "make"),
    ],
)
def test_an_included_file_is_built_and_played_again(resume, write, needs, header, build):
    needs("gcc"), needs("make")
    main = Path(programs.sources("c"))
    opening = '#include "first.inc"\n' + main.read_text().replace("fits = ", "fits = OPEN && ")
    main.write_text(opening)
    write("solver/Makefile", "bot: main.c score.c\n\tgcc main.c score.c -o bot")
    write(
        "t.toml", '[bots.mine]\nuse = "solver/main.c"\n' + (f'build = "{build}"' if build else "")
    )
    write(f"solver/{header}", "#define OPEN 1")
    resume(tournament="t.toml", variants=programs.VARIANT)
    assert arena.load().rows[0].total == programs.first_fit_total()
    assert resume(variants=()) == set()
    write(f"solver/{header}", "#define OPEN 0")
    assert resume(variants=()) == {"mine"} and arena.load().rows[0].solved == 0


def test_a_change_that_nothing_shows_is_found_by_playing(resume, write):
    write("opening", "11")
    resume(shell_bot("bot/sly", "cat $(dirname $PWD)/opening; echo; read answer"))
    assert resume() == set()
    write("opening", "22")
    assert resume() == {"sly"}
    assert set(arena.load().games["guesses"].list.first()) == {"22"}


def test_a_bot_that_asks_a_server_is_played_again(resume):
    with socket.create_server(("127.0.0.1", 0)) as server:
        top = f"import socket; socket.create_connection({server.getsockname()}).close()"
        resume(bots.function("advised", top=top))
        assert resume() == {"advised"}


@pytest.mark.every_step
def test_bots_of_every_form_are_reused(resume, write):
    programs.script("print('I guess', guess); answer = two(input('Answer? '))")
    entrants = [
        "random-fit",
        bots.function("seeded", "return random.choice(game.candidates)"),
        bots.function("unseeded", "return random.Random().choice(game.candidates)"),
        bots.function(
            "stateful", "seen.append(1); return game.candidates[1 - len(seen) // 9]", "seen = []"
        ),
        bots.function("fails", "assert len(game.history) < 2"),
        write(
            "declines.py",
            "import arena\nbot = arena.strategy(supports=lambda rules: False)(lambda game: 0)",
        ),
        write("broken.py", "import arena\n@arena.strategy\ndef"),
        "bot.py",
    ]
    assert len(resume(*entrants, variants=programs.VARIANT, trials=2)) == len(entrants)
    assert resume(variants=()) == set()


def test_paid_games_are_not_played_to_check_them(resume, write, monkeypatch):
    write(
        "paid.py",
        """
        import os
        import arena

        @arena.strategy(independent=True)
        def paid(game):
            os.environ.copy(), os.getenv("MODEL_NAME"), os.getenv("MODEL_API_KEY")
            with open("calls", "a") as file:
                file.write(".")
            return game.candidates[0]
        """,
    )
    resume("paid.py")
    calls = Path("calls").read_text()
    monkeypatch.setenv("MODEL_API_KEY", "another")
    monkeypatch.setenv("TERMINAL_WINDOW_NUMBER", "2")
    resume()
    assert Path("calls").read_text() == calls
    monkeypatch.setenv("MODEL_NAME", "larger")
    resume()
    assert Path("calls").read_text() == calls * 2
