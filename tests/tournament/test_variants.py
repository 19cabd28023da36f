"""Variants that a tournament file defines."""

import sys
from types import ModuleType

import pytest

import arena
from arena import InputError

RULES = '[rules.mine]\nlength = 1\nsymbols = "1234"\nfeedback = "rule.py:rule"\n'
# First-fit needs 1 + 2 + 3 + 4 moves if it is told nothing, and 1 + 2 + 2 + 2 if told the secret.
BLIND, TOLD = 10, 7


@pytest.fixture
def rule(write):
    """Writes a rule that tells the secret modulo a number, which lies two imports away."""
    write("game/rules.toml", RULES)
    write("game/rule.py", "def rule(secret, guess):\n import near\n return near.answer(secret)")
    write("game/near.py", "from lib.far import size\ndef answer(s): return int(s) % size()")
    write("game/lib/far.py", "def size(): return 1")


def total(**settings):
    [row] = arena.run(strategies="first-fit", variants="game/rules.toml", **settings).rows
    return row.total


def test_an_edit_to_a_rules_helper_counts_on_resume(rule, write):
    assert total(out="run") == BLIND
    write("game/lib/far.py", "def size(): return 4")
    assert total(out="run", resume=True) == TOLD


def test_an_edit_to_a_rules_data_counts(rule, write):
    write(
        "game/lib/far.py", "import pathlib\ndef size(): return int(pathlib.Path('n').read_text())"
    )
    for size, best in (("1", BLIND), ("4", TOLD)):
        write("n", size)
        assert arena.solve("game/rules.toml").total == best


def test_a_rules_helper_is_not_the_callers_module_of_that_name(rule, monkeypatch, tmp_path):
    theirs = ModuleType("near")
    theirs.__file__ = str(tmp_path / "near.py")
    monkeypatch.setitem(sys.modules, "near", theirs)
    assert arena.variant("game/rules.toml").score("3", "1") == 0
    assert sys.modules["near"] is theirs


@pytest.mark.parametrize(
    ("text", "said"),
    [("[rules.a]\n[rules.b]", "Name one: w.toml:a, w.toml:b"), ("seed = 1", "has no .rules")],
)
def test_a_file_without_exactly_one_table_says_so(text, said, write):
    with pytest.raises(InputError, match=said):
        arena.variant(write("w.toml", text))
