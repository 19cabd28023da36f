"""Bots and their files."""

import os
from pathlib import Path

import pytest

import arena
from tests import bots

pytestmark = pytest.mark.slow


def test_comments_and_docstrings_change_nothing():
    words = "from arena import strategy\n@strategy\nos.read(0) subprocess time.time() input()"
    bots.script("plain")
    bots.script("wordy", f'"""\n{words}\n"""')
    plain, wordy = arena.run(
        strategies=["plain.py", "wordy.py"], variants="2x2"
    ).record.bots.values()
    assert plain.kind == wordy.kind == "script"


def test_no_name_or_content_of_a_file_stops_the_run(write):
    source = Path(bots.function("bot", top=r"SMILE = '\ud83d\ude00'")).read_bytes()
    write(os.fsdecode(b"class/ren\xe9.py"), source)
    write("class/loud.py", source.replace(b"return", b"raise ValueError(SMILE) #"))
    rows = arena.run(submissions="class", variants="2x2").rows
    assert [(row.status, row.total) for row in rows] == [("ok", 8), ("failed", 0)]


def test_a_log_gets_each_line_once():
    top = "import logging\nlog = logging.getLogger('a')\nlog.addHandler(logging.FileHandler('log'))"
    bot = bots.asking("bot", "log.error('%s', game.history); ask(game.candidates[0])", top=top)
    games = arena.run(strategies=bot, variants=bots.SMALL, jobs=1).games
    assert Path("log").read_text().splitlines().count("()") <= len(games)
