import json
import os
import textwrap
from pathlib import Path

import pytest

import arena
from tests import bots

pytestmark = pytest.mark.slow


def install(write, name, entry):
    """A package as pip leaves it."""
    write(f"site/{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    write(f"site/{name}-1.dist-info/entry_points.txt", f"[arena]\nplugin = {entry}\n")


def test_installed_plugins_enter_and_a_broken_one_stops_nobody(write, cli_process):
    bots.function("site/theirs")
    write("site/rival.py", Path(bots.function("first-fit")).read_text() + "print('noise')")
    write("site/broken.py", "raise RuntimeError('no licence key')")
    for name in ("broken", "rival", "theirs"):
        install(write, name, name)
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    named = "-s", "theirs", "-s", "first-fit", "-s", "plugin:first-fit"
    run = cli_process("run", *named, "-v", "2x2", "--json", env=environment)
    listing = cli_process("list", env=environment).communicate()[0]
    out, err = run.communicate()
    statuses = {row["strategy"]: row["status"] for row in json.loads(out)}
    assert statuses["theirs"] == statuses["first-fit"] == statuses["plugin:first-fit"] == "ok"
    assert "no licence key" in err and "no licence key" in listing and "theirs" in listing


def test_hooks_add_to_a_files_decorated_functions(write):
    hooks = """
        @arena.hookimpl
        def arena_strategies():
            return [arena.strategy(name="last")(lambda game: game.candidates[-1])]

        @arena.hookimpl
        def arena_codemakers():
            return [arena.codemaker(name="ones")(lambda rules: ["11"])]
    """
    file = bots.function("first", top=f"import arena\n{textwrap.dedent(hooks)}")
    results = arena.run(strategies=file, makers=file, variants="2x2")
    assert {row.strategy for row in results.rows} == {"first", "last"}
    assert {(row.maker, row.strategy): row.mean for row in results.makers} == {
        ("ones", "first"): 1,
        ("ones", "last"): 2,
    }


def test_a_misspelt_hook_is_the_files_own_failure(write):
    bots.function("typo", top="import arena\n@arena.hookimpl\ndef arena_stratagies(): pass")
    [row] = arena.run(strategies="typo.py", variants="2x2").rows
    assert "unknown hook 'arena_stratagies'" in row.error.message


def test_a_plugins_feedback_rule_serves_files_and_other_plugins(write, cli_process):
    hook = "import arena\n@arena.hookimpl\ndef arena_{}(): return {}\n"
    write("site/zrule.py", hook.format("feedback_rules", "{'above': lambda s, g: s > g}"))
    made = "import arena\nRULES = arena.Rules(1, '1234567', feedback='above')\n"
    write("site/early.py", made + hook.format("variants", "{'bisect': RULES}"))
    for name in ("early", "zrule"):
        install(write, name, name)
    write("t.toml", '[rules.three]\nbase = "bisect"\nsymbols = "123"\nfeedback = "above"')
    environment = os.environ | {"PYTHONPATH": str(Path("site").absolute())}
    variants = "-v", "bisect", "-v", "t.toml:three"
    out, err = cli_process(
        "run", "-s", "minimax", *variants, "--json", env=environment
    ).communicate()
    assert [row["total"] for row in json.loads(out)] == [1 + 2 * 2 + 4 * 3, 1 + 2 * 2], err
