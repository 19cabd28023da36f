"""State that changes only a few games is found, wherever it is kept and whatever the bot claims."""

import importlib
import itertools
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena.engine.audit import Audit, first_difference
from arena.engine.in_process import FunctionAgent, Raised
from arena.engine.walk import Walk
from arena.engine.ways import Method
from arena.game.games import Games
from tests import bots, oracles

RULES = arena.variant("3x4")
# It guesses this once in a process, in the first of a few late positions that it meets.
PROBES = {
    "cache": "import functools\n@functools.lru_cache(None)\ndef probes(): return ['444']",
    "library": "def probes(): return vars(os).setdefault('probes', ['444'])",
}
PROBES_ONCE = "len(game.history) == 3 and len(game.candidates) == 2 and probes()"


def ordinary_games():
    def bot(history, fit):
        return "444" if len(history) == 3 and len(fit) == 2 else fit[0]

    return [oracles.play(RULES, secret, bot) for secret in RULES.secrets]


def games_of(results):
    [row] = results.rows
    assert (row.status, row.certified, row.random) == ("ok", True, False)
    return [game[-1] for game in oracles.games(results, row.strategy)]


@pytest.mark.slow
@pytest.mark.parametrize("store", PROBES)
def test_a_list_that_a_function_uses_up(store, monkeypatch):
    monkeypatch.setattr("arena.engine.match.spread_games", lambda rules, games: [])
    bot = bots.function("bot", f"if {PROBES_ONCE}: return probes().pop()", PROBES[store])
    assert games_of(arena.run(strategies=bot, variants=RULES)) == ordinary_games()


@pytest.mark.slow
def test_a_list_in_a_library_that_a_bot_with_ask_uses_up():
    move = f"ask(probes().pop() if {PROBES_ONCE} else game.candidates[0])"
    bot = bots.asking("bot", move, PROBES["library"])
    assert games_of(arena.run(strategies=bot, variants=RULES)) == ordinary_games()


@pytest.mark.slow
@pytest.mark.parametrize("entered_as", ["strategies", "submissions"])
def test_the_word_deterministic_skips_no_check(entered_as):
    bot = Path(bots.function("in/bot", f"if {PROBES_ONCE}: return probes().pop()", PROBES["cache"]))
    bot.write_text(bot.read_text().replace("name='bot'", "deterministic=True"))
    entry = bot if entered_as == "strategies" else "in"
    results = arena.run(**{entered_as: entry}, variants=RULES, sandbox=False)
    assert games_of(results) == ordinary_games()


@pytest.fixture
def imported(monkeypatch):
    def import_bot(store):
        bots.function("probing", f"if {PROBES_ONCE}: return probes().pop()", PROBES[store])
        monkeypatch.syspath_prepend(Path.cwd())
        return importlib.import_module("probing").bot

    yield import_bot
    sys.modules.pop("probing", None)
    vars(os).pop("probes", None)


def test_evaluate_finds_a_cached_list_each_time(imported):
    bot = imported("cache")
    for _ in range(2):
        assert list(arena.evaluate(bot, RULES).games.values()) == ordinary_games()


def test_a_match_that_finishes_after_its_time_is_audited_too(imported, monkeypatch):
    hours = itertools.count(step=3600)
    clock = SimpleNamespace(monotonic=lambda: next(hours), process_time=time.process_time)
    monkeypatch.setattr("arena.engine.in_process.time", clock)
    assert list(arena.evaluate(imported("cache"), RULES).games.values()) == ordinary_games()


@pytest.mark.parametrize("with_ask", [False, True])
def test_evaluate_gives_no_score_where_it_cannot_reset_the_state(imported, with_ask):
    bot = imported("library")

    def asking(game, ask):
        while True:
            ask(bot(game))

    with pytest.raises(arena.InputError, match=r"arena\.run"):
        arena.evaluate(asking if with_ask else bot, RULES)


def test_state_from_the_opening_is_found_in_games_that_went_to_another_core():
    def new_agent():
        opened = []

        def bot(game):
            opened.extend([] if game.history else ["opened"])
            return game.candidates[-len(opened[:1]) if game.history else 0]

        return FunctionAgent(bot, lambda: bot, RULES, Raised())

    first = Walk(RULES, Games.unplayed(RULES.secrets.indices), 50, Method.WALK)
    next(first.steps(new_agent()))
    second = Walk(RULES, first.games.take(sorted(first.spare())), 50, Method.WALK)
    list(second.steps(new_agent()))
    audit = Audit(second.reversed_order)
    assert "move" in first_difference(new_agent(), Method.WALK, RULES, second.games, audit)


@pytest.mark.slow
def test_a_program_is_random_even_if_its_first_two_seeds_play_alike():
    text = "for guess in $((ARENA_SEED % 3 + 1)) 1 2 3; do echo $guess; read answer; done"
    [row] = arena.run(strategies=bots.shell("bot", text), variants="1x3", trials=1).rows
    assert row.random
