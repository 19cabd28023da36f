"""Tree files as alex1770/wordle writes them. This one was worked out by hand."""

import json

import pytest

RULES = """
[rules.w]
length = 5
repeats = true
feedback = "positions"
words = "secrets.txt"
guess_words = "guesses.txt"

[rules.hard]
length = 5
repeats = true
feedback = "positions"
words = "secrets.txt"
guess_words = "guesses.txt"
hard_mode = true
"""
HOLLOW = """\
catch BGGGG1 blimp BBBBY2 patch GGGGG3
                   BBBYB2 match GGGGG3
                   GBBBB2 batch GGGGG3
      BBBBB1 funny GGGGG2
      GGGGG1
"""
FULL = """\
catch BGGGG1 blimp BBBBY2 patch GGGGG3
catch BGGGG1 blimp BBBYB2 match GGGGG3
catch BGGGG1 blimp GBBBB2 batch GGGGG3
catch BBBBB1 funny GGGGG2
catch GGGGG1
"""


@pytest.fixture
def verify(cli, write):
    write("w.toml", RULES)
    write("secrets.txt", "batch\ncatch\nfunny\nmatch\npatch\n")
    write("guesses.txt", "blimp\n")

    def run(text, *flags, variant="w.toml:w"):
        return cli("verify", write("tree.txt", text.encode()), "-v", variant, "--json", *flags)

    return run


@pytest.mark.parametrize(
    "text",
    [HOLLOW, FULL, HOLLOW.upper(), HOLLOW.lower(), "\ufeff" + HOLLOW.replace("\n", "\r\n\r\n")],
)
def test_both_styles_verify_however_they_are_saved(verify, text):
    assert json.loads(verify(text).out) == {"total": 12, "worst": 3, "histogram": [1, 1, 3]}


def test_it_plays_as_a_strategy_whatever_its_ending(verify, cli):
    verify(HOLLOW)
    [row] = json.loads(cli("run", "-s", "tree.txt", "-v", "w.toml:w", "--json").out)
    assert (row["total"], row["certified"]) == (12, True)


@pytest.mark.parametrize("first", ["catch BGGGG1 blimp", "blimp"])
def test_a_tree_for_a_position_may_show_how_it_was_reached(verify, first):
    text = f"{first} BBBBY2 patch GGGGG3\nBBBYB2 match GGGGG3\nGBBBB2 batch GGGGG3\n"
    assert json.loads(verify(text, "--after", "catch=BGGGG").out)["total"] == 6


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("BBBYB2", "BBBGB2", "line 2: the secret match answers blimp with BBBYB, not BBBGB"),
        ("BBBYB2", "BBBYB5", "line 2: it starts at move 5"),
        ("funny GGGGG2", "funny GGGGG3", 'line 4: "GGGGG3" is the answer to move 2'),
        ("BBBBB1 funny GGGGG2", "BBBBB1", "line 4: the game stops at catch"),
        ("funny GGGGG2", "funny", 'line 4: "funny" stands where an answer'),
        ("funny", "bunny", 'line 4: "bunny" is not in the word list'),
        ("      GGGGG1\n", "", "no line ends in the secret catch"),
    ],
)
def test_a_fault_is_named_with_its_line(verify, old, new, fault):
    ran = verify(HOLLOW.replace(old, new))
    assert ran.code == 1 and fault in ran.err


def test_a_tree_for_normal_mode_fails_in_hard_mode(verify):
    ran = verify(HOLLOW, variant="w.toml:hard")
    assert ran.code == 1 and 'line 1: "blimp" breaks hard mode' in ran.err


def test_it_needs_rules_with_tiles(verify):
    assert "its answers are Wordle's" in verify(HOLLOW, variant="moo").err
