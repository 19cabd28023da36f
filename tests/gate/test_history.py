import json
import subprocess

import pytest

from tests.gate.conftest import CHECK
from tests.gate.test_strictness import BEST, DEEP, WIDE

pytestmark = pytest.mark.system


@pytest.fixture
def git(needs, monkeypatch, tmp_path):
    needs("git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))

    def run(*arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *who, *arguments], check=True, capture_output=True)

    return run


@pytest.mark.slow
def test_each_change_of_score_is_listed_through_renames_and_damage(cli, git, write):
    def commit(subject):
        git("add", "-A")
        git("commit", "--allow-empty", "-m", subject)

    def record(tree, name, *flags):
        bots = ("-s", write("bot.tree", tree), "-v", "2x2", *flags)
        assert cli("check", "--baseline", name, "--update", "--replace", *bots).code == 0

    git("init")
    record(DEEP, "ci/старый.json")
    commit("Start")
    git("mv", "ci/старый.json", "baseline.json")
    commit("Move")
    record(WIDE, "baseline.json")
    commit("Flatten \x1b[2J")
    write("baseline.json", "<<<<<<< HEAD")
    commit("Break")
    record(WIDE, "baseline.json", "-s", "first-fit")
    commit("Add another bot")
    record(BEST, "baseline.json")
    ran = cli(*CHECK, "--history", "-s", "BOT", "--json")
    assert [
        (r["subject"][:7], r["total"], r["worst"], r["change"]) for r in json.loads(ran.out)
    ] == [
        ("Start", 9, 4, None),
        ("Flatten", 9, 3, 0),
        ("(not co", 8, 3, -0.25),
    ]
    assert "damaged or too new" in ran.err
    out = cli(*CHECK, "--history").out
    assert "first-fit on 2x2" in out and "-0.2500" in out and "\x1b" not in out
    record(BEST, "baseline.json", "--sample", "2")
    last = json.loads(cli(*CHECK, "--history", "-s", "bot", "--json").out)[-1]
    assert (last["change"], last["note"]) == (None, "other rules or sample")
    assert "There is no strategy" in cli(*CHECK, "--history", "-s", "nobody").err


def test_a_baseline_without_a_history_says_why(cli, git, recorded):
    recorded("-s", "first-fit", "-v", "2x2")
    assert "has no history that git can read" in cli(*CHECK, "--history").err
    git("init")
    git("commit", "--allow-empty", "-m", "Start")
    ran = cli(*CHECK, "--history")
    assert ran.code == 2 and "has not been committed" in ran.err
