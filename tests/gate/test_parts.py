"""Checking and recording a part of a baseline, and a project's defaults."""

import json
import shlex
from pathlib import Path

import pytest

from tests import bots
from tests.gate.conftest import ONE_MORE

pytestmark = pytest.mark.slow


def stored():
    matches = json.loads(Path("baseline.json").read_text())["matches"]
    return {(match["strategy"], match["variant"]): match["total"] for match in matches}


@pytest.fixture
def worse_on_3x3(recorded):
    recorded("-s", bots.function("bot"), "-s", "first-fit", "-v", "2x2", "-v", "3x3")
    bots.function("bot", ONE_MORE)


def test_a_part_is_checked_alone(cli, worse_on_3x3):
    parts = {"-v 2x2": 0, "-s first-fit": 0, "-v 3x3": 1, "-s bot": 1, "-s bot.py -v 2x2": 0}
    for part, status in parts.items():
        ran = cli("check", *part.split())
        assert ran.code == status and "gone" not in ran.out, part


def test_a_part_that_the_baseline_lacks_is_no_pass(cli, worse_on_3x3):
    ran = cli("check", "-v", "2x3")
    assert ran.code == 2 and "Nothing was checked" in ran.err
    assert cli("check", "-s", "bott.py").code == 2


def test_an_update_of_a_part_keeps_the_rest(cli, worse_on_3x3):
    before = stored()
    assert cli("check", "-v", "2x2", "--update").code == 0 and stored() == before
    assert cli("check", "-v", "2x2", "--update", "--seed", 1).code == 2
    advice = cli("check", "-s", "bot").out.partition("If that is intended: arena ")[2]
    assert cli(*shlex.split(advice)).code == 0
    assert stored() == before | {("bot", "3x3"): before["bot", "3x3"] + 1}
    assert cli("check", "-v", "2x3", "--update").code == 0
    assert "Passed: 6 matches" in cli("check").out


def test_replace_drops_the_rest_for_good(cli, worse_on_3x3):
    assert cli("check", "-s", "bot", "-v", "2x2", "--update", "--replace").code == 0
    assert list(stored()) == [("bot", "2x2")] and "Passed: 1 match" in cli("check").out


def test_an_update_of_a_bot_that_was_added_keeps_those_of_the_tournament_file(cli, write):
    file = write("t.toml", 'strategies = ["first-fit"]\nvariants = ["2x2"]')
    assert cli("check", file, "--update").code == 0
    for _ in range(2):
        assert cli("check", "-s", bots.function("bot"), "--update").code == 0
        assert stored() == {("bot", "2x2"): 8, ("first-fit", "2x2"): 8}
    assert "Passed: 2 matches" in cli("check").out


def test_a_part_is_not_recorded_over_a_damaged_baseline(cli, write):
    write("baseline.json", conflict := "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n")
    update = ("check", "-s", "first-fit", "-v", "2x2", "--update")
    assert "--replace" in cli(*update).err and Path("baseline.json").read_text() == conflict
    assert cli(*update, "--replace").code == 0


def test_a_bot_is_neither_checked_nor_recorded_as_its_namesake(cli, recorded):
    own = bots.function("own/first-fit", ONE_MORE)
    recorded("-s", "first-fit", "-s", bots.function("bot"), "-v", "3x3")
    before = stored()
    assert "from somewhere else" in cli("check", "-s", own, "--update").err and stored() == before
    recorded("-s", "first-fit", "-s", own, "-s", "bot.py", "--replace")
    assert "-s first-fit:first-fit" in cli("check", "-s", own).err
    assert cli("check", "-s", "first-fit:first-fit").code == 0


def test_a_file_that_does_not_load_fails_only_the_part_that_it_holds(cli, write, recorded):
    Path(bots.function("bot")).rename("solver.py")
    recorded("-s", "solver.py", "-s", "first-fit", "-v", "2x2")
    write("solver.py", "import arena\n(")
    assert [cli("check", "-s", name).code for name in ("first-fit", "bot")] == [0, 1]


def test_a_tournament_file_is_checked_on_the_projects_variants(cli, write):
    write("pyproject.toml", '[tool.Arena]\nvariants = ["2x2"]\nbaseline = "ci\\base.json"\n')
    file = write("t.toml", 'strategies = ["first-fit"]')
    assert cli("check", file, "--update").code == 0 and Path("ci/base.json").exists()
    assert "Passed: 1 match" in cli("check", file).out


def test_a_higher_worst_case_is_shown_by_a_game_that_has_it(cli, write):
    # Knuth's minimax never needs six moves; Kooi's most parts does, for a lower mean.
    source = "from arena.strategies import {0}\ndef next_guess(game): return {0}(game)\n"
    write("bot.py", source.format("minimax"))
    assert cli("check", "-s", "bot.py", "-v", "mastermind", "--update").code == 0
    write("bot.py", source.format("most_parts"))
    ran = cli("check")
    assert ran.code == 1 and "The mean fell from 4.4761 to 4.3735" in ran.out
    [replay] = (line for line in ran.out.splitlines() if "arena replay" in line)
    assert "in 6 moves" in cli(*shlex.split(replay)[1:]).out


def test_a_project_states_its_defaults_once(cli, write, monkeypatch):
    write("games.toml", '[rules.tiny]\nbase = "2x3"\n')
    write(
        "pyproject.toml", '[tool.arena]\nvariants = ["games.toml:tiny"]\nbaseline = "ci/b.json"\n'
    )
    write("src/pyproject.toml", '[project]\nname = "inner"\n')
    write("src/own.toml", 'variants = ["2x2"]\n')
    monkeypatch.chdir("src")

    def variants(*arguments):
        ran = cli("run", *arguments, "-s", "first-fit", "--json")
        return [row["variant"] for row in json.loads(ran.out)]

    assert [variants(), variants("-v", "3x3"), variants("own.toml")] == [["tiny"], ["3x3"], ["2x2"]]
    assert variants("--resume") == ["2x2"]
    assert "9 secrets of tiny" in cli("test", "first-fit").out
    assert "found 23" in cli("replay", "first-fit", "23").out
    assert cli("check", "-s", "first-fit", "--update").code == 0
    assert Path("../ci/b.json").exists() and "first-fit on tiny" in cli("check").out


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('[tool.arena]\nvariant = "moo"', '[tool.arena] has no key "variant"'),
        ("[tool.arena]\nvariants = 4", "variants should be a list"),
        ("[tool.arena", "not valid TOML"),
        ("[tool.arena]\nvariants =\xa0[]", "no-break space"),
    ],
)
def test_a_wrong_default_names_its_file(cli, write, table, message):
    write("pyproject.toml", table)
    ran = cli("run", "-s", "first-fit")
    assert ran.code == 2 and ran.err.startswith("pyproject.toml: ") and message in ran.err
