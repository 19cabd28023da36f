import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings

import arena
from arena import InputError
from arena.game.books import FOLDER, optimal_mean
from arena.game.trees import read_tree
from tests import oracles
from tests.mutations import mutated

# First-fit on 2x3-unique, worked out by hand.
TREE = "12\n12,13\n12,21\n12,23\n12,23,31\n12,13,32\n"
ROOT = Path(__file__).parents[2]


def replayed(path, rules):
    """A tree file's total and worst case, with none of Arena's code."""
    lines = [line.split(",") for line in path.read_text().splitlines() if not line.startswith("#")]
    assert sorted(line[-1] for line in lines) == sorted(oracles.secrets(rules))
    answered, legal = {}, set(oracles.legal(rules))
    for line in lines:
        history = ()
        for guess in line:
            assert answered.setdefault(history, guess) == guess in legal
            history += (oracles.score(line[-1], guess),)
    return sum(map(len, lines)), max(map(len, lines))


@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("mastermind", 5625),
        ("bagels", 3575),
        ("moo", 26274),
        ("classic", 23283),
        ("repeats", 55632),
    ],
)
@pytest.mark.slow
def test_each_book_is_a_strategy_with_the_least_total(name, total):
    rules = arena.variant(name)
    assert replayed(FOLDER / f"{name}.tree", rules)[0] == total
    assert optimal_mean(rules) == total / len(rules.secrets)


@pytest.mark.parametrize("path", sorted(ROOT.glob("results/[0-9s]*.tree")), ids=lambda p: p.stem)
@pytest.mark.slow
@pytest.mark.thorough
def test_each_tree_of_the_results_verifies_at_the_total_in_the_manual(cli, path):
    row = re.search(
        rf"\| `{path.stem}` \| (?:\d+ to )?(\d+)", (ROOT / "docs/reference/solver.md").read_text()
    )
    verified = json.loads(cli("verify", path, "-v", path.stem, "--json").out)
    assert verified["total"] == int(row[1]) == replayed(path, arena.variant(path.stem))[0]
    assert path.stem != "super-mastermind" or verified["total"] < 179000


@pytest.mark.slow
def test_the_consistent_tree_has_the_total_that_playonline_reports(cli, write):
    write("r.toml", '[rules.r]\nbase = "super-mastermind"\nconsistent_only = true')
    verified = cli("verify", ROOT / "results/consistent-5x8.tree", "-v", "r.toml:r", "--json")
    assert json.loads(verified.out)["total"] == 179929


def test_books_match_by_rules_and_not_by_name():
    assert optimal_mean(arena.Rules(symbols="RGBYOP", repeats=True)) == 5625 / 1296
    assert optimal_mean(arena.Rules(symbols="123456", repeats=True, consistent_only=True)) is None
    assert optimal_mean(arena.variant("codeforces")) is None


@pytest.mark.parametrize(
    "data",
    [
        TREE.encode("utf-8-sig"),
        TREE.replace("\n", "\r\n\r\n").encode("utf-16"),
        "# first-fit\n" + TREE.replace(",", "  ").replace("\n", " # a game\n"),
        TREE.replace("\n", ",,\n") + "12,21\n",
        '"' + TREE.replace(",", '","').replace("\n", '"\n"')[:-1],
    ],
)
def test_verify_reads_a_tree_as_people_save_it(cli, write, data):
    ran = cli("verify", write("a.tree", data), "-v", "2x3-unique", "--json")
    assert json.loads(ran.out) == {"total": 13, "worst": 3, "histogram": [1, 3, 2]}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (TREE.replace("12,21\n", ""), "no line ends in the secret 21"),
        (TREE.replace("12,21", "12,22,21"), 'line 3: "22" repeats a digit'),
        (TREE.replace("12,23,31", "12,31"), "line 5: move 2 is 31, but line 4 plays 23"),
        (TREE.replace("12,21", "12,21,13,21"), "line 3: the game goes on after its secret"),
        ("", "no line ends in the secret 12 or 5 others"),
    ],
)
def test_verify_names_the_faulty_line(cli, write, text, fault):
    ran = cli("verify", write("a.tree", text), "-v", "2x3-unique")
    assert ran.code == 1 and fault in ran.err


def test_a_newer_tree_format_is_refused(cli, write):
    ran = cli("verify", write("a.tree", "# arena tree, format 2\n" + TREE), "-v", "2x3-unique")
    assert ran.code == 2 and "newer" in ran.err


@settings(max_examples=150)
@given(mutated(TREE.encode()))
@pytest.mark.slow
def test_a_damaged_tree_is_the_same_tree_or_a_message(data):
    Path("a.tree").write_bytes(data)
    try:
        tree = read_tree(Path("a.tree"), arena.variant("2x3-unique"))
    except InputError as error:
        assert "a.tree" in str(error)
    else:
        assert tree.histogram() == [1, 3, 2]


def test_an_exported_match_enters_again_with_the_same_games(cli):
    played = arena.run(strategies="minimax", variants="3x4")
    assert cli("export", "minimax", "--out", "copy.tree").code == 0
    again = arena.run(strategies="copy.tree", variants=["3x4", "3x3"])
    assert oracles.games(again, "copy")[:64] == oracles.games(played, "minimax")
    assert again.rows[1].error.outcome == "load-error"


def test_a_sample_is_not_exported(cli):
    arena.run(strategies="first-fit", variants="3x4", sample=5)
    assert "only a sample" in cli("export", "first-fit", "--out", "a.tree").err
