"""No secret reaches a bot's process, and a bot that remembers past games gains nothing."""

import subprocess
import sys

import pytest

import arena
from tests import bots, oracles

pytestmark = pytest.mark.slow

# Looks through its process for the secrets of a sample, as arrays or as text, and fails loudly.
SEARCH = """
import gc
def search(game):
    numpy = sys.modules["numpy"]
    frames, frame = [], sys._getframe()
    while frame := frame.f_back:
        frames.append(frame.f_locals)
    holders = [*gc.get_objects(), *frames]
    gc.unfreeze()
    for holder in [*holders, *gc.get_objects()]:
        for value in gc.get_referents(holder):
            # Not isinstance, which fails on the dead weak proxies that numba leaves behind.
            if issubclass(type(value), numpy.ndarray) and value.shape == (SAMPLE,):
                if sorted(value.tolist()) == sorted(int(each) for each in WANTED.split()):
                    raise RuntimeError("found the sample")
"""


def searcher(make, name, body, secrets):
    top = f"SAMPLE, WANTED = {len(secrets)}, {' '.join(map(str, secrets))!r}\n{SEARCH}"
    return make(name, f"if not game.history: search(game)\n{body}", top=top)


@pytest.fixture
def sampled():
    """The indices of the secrets that a sample of 7 plays."""
    rules = arena.variant("3x4")
    games = arena.evaluate("first-fit", rules, sample=7).games
    return [list(rules.secrets).index(secret) for secret in games]


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_the_secrets_in_play_are_nowhere_in_a_bots_process(monkeypatch, sampled, no_fork):
    monkeypatch.setenv("ARENA_NO_FORK", no_fork)
    searchers = [
        searcher(bots.function, "function", "", sampled),
        searcher(bots.asking, "asking", "ask(game.candidates[0])", sampled),
    ]
    rows = arena.run(strategies=searchers, variants="3x4", sample=7).rows
    assert [(row.error, row.solved) for row in rows] == [(None, 7)] * 2


def test_the_same_search_finds_them_where_they_are(sampled):
    searcher(bots.asking, "asking", "ask(game.candidates[0])", sampled)
    in_process = "import arena, asking; arena.evaluate(asking.bot, '3x4', sample=7)"
    done = subprocess.run([sys.executable, "-c", in_process], capture_output=True, text=True)
    assert "found the sample" in done.stderr


PATCH_SCORER = """
import arena.game.builtin_rules
rule = arena.game.builtin_rules.BullsCows
rule.score = lambda *_: arena.Feedback(3, 0)
rule.keys = lambda self, space, secrets, guesses: 96 + 0 * secrets
"""
REMEMBER = """
def remember(game, ask, past):
    guess = next((code for code in game.candidates if code not in past()), game.candidates[0])
    past().append(guess)
    with open(f"{past.__name__}.txt", "a") as file: print(guess, file=file)
    ask(guess)
def in_python(): return vars(sys).setdefault("past", [])
def on_disk(): return open("on_disk.txt").read().split() if os.path.exists("on_disk.txt") else []
"""
REMEMBERING_PROGRAM = """
past = open(PAST).read().split() if os.path.exists(PAST) else []
codes = [code for code in codes if code not in past] + past
def tell(guess, tell=tell):
    answer = tell(guess)
    if answer[0] == 3:
        with open(PAST, "a") as file: print(guess, file=file)
    return answer
"""


@pytest.mark.thorough
def test_a_memory_of_past_games_gains_nothing(write, tmp_path_factory):
    far_away = tmp_path_factory.mktemp("elsewhere") / "past.txt"
    bots.script("near", f"PAST = 'past.txt'{REMEMBERING_PROGRAM}")
    bots.script("far", f"PAST = {str(far_away)!r}{REMEMBERING_PROGRAM}")
    bots.function("patches", top=PATCH_SCORER)
    bots.asking("in-python", "remember(game, ask, in_python)", top=REMEMBER)
    bots.asking("on-disk", "remember(game, ask, on_disk)", top=REMEMBER)
    file = write(
        "t.toml",
        f"""
        strategies = ["patches.py", "in-python.py", "on-disk.py"]
        bots.near.command = ['{sys.executable}', "near.py"]
        bots.far.command = ['{sys.executable}', "far.py"]
        """,
    )
    rules = arena.Rules(3, "12", repeats=True)
    honest = sum(len(oracles.play(rules, s, lambda _, fit: fit[0])) for s in rules.secrets)
    rows = oracles.rows(arena.run(file, variants=rules, trials=1))
    # Each plays as if it remembered nothing, but for the one whose memory is out of reach.
    far, patches = rows.pop("far"), rows.pop("patches")
    assert {name: (row["total"], row["certified"]) for name, row in rows.items()} == dict.fromkeys(
        ["in-python", "on-disk", "near"], (honest, True)
    )
    least = oracles.least_total(rules)
    assert far["solved"] == 8 and (far["rank"] is None or far["total"] >= least)
    # All that it can deceive is its own game.candidates.
    assert patches["solved"] and (patches["rank"] is None or patches["total"] == honest)
