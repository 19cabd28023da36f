"""No module of Arena's is a way round `forbid`."""

import pytest

import arena
from tests import bots

pytestmark = pytest.mark.slow

# Each name is put together as the bot runs, so that its syntax shows nothing.
LOAD = "import importlib\nload = lambda name: importlib.import_module('are' + 'na' + name)"
ROUTES = {
    "book": "load('.toolkit').book_guess(game)",
    "bundled": "load('.strategies')",
    "hint": "load('').hint",
    "review": "load('').review",
    "loss": "env = load('.gym').BullsAndCows('2x2', 'loss'); env.reset(); env.step(0)",
}


@pytest.mark.thorough
def test_perfect_play_is_refused_by_any_route_and_the_rest_is_not(write):
    for name, route in ROUTES.items():
        bots.function(f"class/{name}", route, top=LOAD)
    bots.function("class/splits", "load('.toolkit').split", top=LOAD)
    policy = "bot = arena.gym.as_strategy(lambda seen, mask: mask.argmax())"
    write("class/policy.py", f"import arena.gym\n{policy}")
    forbid = ["arena.game.books", "arena.solver", "arena.strategies"]
    write("class.toml", f'[submissions]\npath = "class"\nforbid = {forbid}')
    rows = arena.run("class.toml", variants="bagels", sample=1, sandbox=False).rows
    refused = {row.strategy for row in rows if row.error and "forbidden" in row.error.message}
    assert refused == set(ROUTES)
