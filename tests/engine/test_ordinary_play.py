"""Whatever state a bot keeps, its games are those of a referee that starts it anew for each."""

import runpy
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import arena
from tests import bots, oracles
from tests.referee import ordinary_games

pytestmark = pytest.mark.slow

# Places to keep a count: how to set one up, read it, and write `n` to it.
STORES = {
    "global": ("box = [0]", "box[0]", "box[0] = n"),
    "object": ("class Box: n = 0\nbox = Box()", "box.n", "box.n = n"),
    "default": ("def box(kept=[0]): return kept", "box()[0]", "box()[0] = n"),
    "library": ("vars(os).setdefault('n', 0)", "os.n", "os.n = n"),
    "environment": (
        "os.environ.setdefault('N', '0')",
        "int(os.environ['N'])",
        "os.environ['N'] = str(n)",
    ),
    "file": (
        "from pathlib import Path\nbox = Path('count.txt')",
        "int(box.read_text()) if box.exists() else 0",
        "box.write_text(str(n))",
    ),
    "open file": (
        "import tempfile\nbox = tempfile.TemporaryFile()",
        "box.tell()",
        "box.seek(n)",
    ),
    "sqlite": (
        "import sqlite3\nbox = sqlite3.connect('count.db', isolation_level=None)\n"
        "box.execute('pragma synchronous = off')",
        "box.execute('pragma user_version').fetchone()[0]",
        "box.execute(f'pragma user_version = {n}')",
    ),
    "generator": ("box = random.Random(7)", "box.randrange(99)", "pass"),
    "seeded module": ("random.seed(7)", "random.randrange(99)", "pass"),
    "numpy": ("import numpy\nbox = numpy.random.RandomState(7)", "int(box.randint(99))", "pass"),
}


def stateful_bot(store, takes_ask, resets, step, from_move, slow_start):
    top, read, write = STORES[store]
    lines = [
        f"n = 0 if {resets} and not game.history else ({read}) + {step} + len(game.candidates)",
        write,
        # Expensive enough to be worth a fork.
        f"time.sleep(0.004 * {slow_start} * (not game.history))",
        f"guess = game.candidates[n % len(game.candidates) * (len(game.history) >= {from_move})]",
        "ask(guess)" if takes_ask else "return guess",
    ]
    return (bots.asking if takes_ask else bots.function)("bot", "\n".join(lines), top=top)


def games_in_a_run(bot, variant, **settings):
    results = arena.run(strategies=bot, variants=variant, **settings)
    [row] = results.rows
    assert (row.error, row.certified, row.random) == (None, True, False), row.notes
    return [game[-1] for game in oracles.games(results, row.strategy)], row.notes


@settings(max_examples=4, phases=[Phase.generate])
@given(
    st.sampled_from(sorted(STORES)),
    st.booleans(),
    st.booleans(),
    st.integers(1, 3),
    st.integers(0, 2),
    st.booleans(),
)
@pytest.mark.thorough
def test_generated_bots_that_keep_state(store, takes_ask, resets, step, from_move, slow_start):
    for leftover in Path().glob("count.*"):
        leftover.unlink()
    bot = stateful_bot(store, takes_ask, resets, step, from_move, slow_start)
    assert games_in_a_run(bot, "2x3", jobs=2)[0] == ordinary_games(bot, "2x3")


@pytest.mark.parametrize("store", STORES)
@pytest.mark.half_are_thorough
def test_a_function_with_state_of_any_kind_is_told_so(store):
    bot = stateful_bot(store, False, False, 1, 1, False)
    games, notes = games_in_a_run(bot, "2x3")
    assert games == ordinary_games(bot, "2x3")
    assert "so it was played" in notes[0]
    if store in ("file", "sqlite"):
        assert games_in_a_run(bot, "2x3")[0] == games, "the first run has left something behind"


def test_a_table_that_is_cached_on_disk_is_worked_out_once():
    cache = """
    if not os.path.exists("table"):
        print("working it out")
        open("table", "w").close()
    open("table").read()
    """
    results = arena.run(strategies=bots.script("bot", cache), variants=bots.SMALL, jobs=1)
    assert results.logs["bot", bots.SMALL].count("working") == 1 and not results.rows[0].notes


@pytest.mark.parametrize("store", ["global", "object", "generator", "seeded module"])
@pytest.mark.parametrize("takes_ask", [False, True])
@pytest.mark.half_are_thorough
def test_evaluate_plays_them_the_same(store, takes_ask):
    file = stateful_bot(store, takes_ask, False, 1, 1, False)
    expected = ordinary_games(file, "2x3")
    if store == "seeded module":  # what it does at import is over before `evaluate` is called
        Path(file).write_text(
            Path(file).read_text().replace("    n = ", "    game.history or random.seed(7); n = ")
        )
    score = arena.evaluate(runpy.run_path(file)["bot"], "2x3")
    assert list(score.games.values()) == expected


def test_a_counter_that_only_one_branch_reads_is_found():
    body = """
    turn[0] = turn[0] + 1 if game.history else 0
    if game.history[:1] == (("1111", (3, 0)),) and turn[0] == 2: return game.candidates[-1]
    """
    bot = bots.function("bot", body, top="turn = [0]")
    rules = arena.variant("4x4")

    def ordinary(history, fit):
        return fit[-(len(history) == 2 and history[0] == ("1111", (3, 0)))]

    expected = [oracles.play(rules, secret, ordinary) for secret in rules.secrets]
    assert games_in_a_run(bot, "4x4")[0] == expected


def test_a_game_clock_does_not_run_while_other_games_are_played():
    # Every game takes a fraction of its budget, and all together take more.
    body = """
    if not game.history: deadline = CLOCK + 0.7
    time.sleep(0.05 if game.history else 0.11)
    ask(game.candidates[-(CLOCK < deadline)])
    """
    clocks = {
        "monotonic": ("time.monotonic()", ""),
        "time": ("time.time()", ""),
        "dated": ("datetime.datetime.now().timestamp()", "import datetime"),
    }
    entrants = [
        bots.asking(f"by-{name}", body.replace("CLOCK", clock), top)
        for name, (clock, top) in clocks.items()
    ]
    rules = arena.variant("2x4")
    unhurried = [oracles.play(rules, secret, lambda _, fit: fit[-1]) for secret in rules.secrets]
    results = arena.run(strategies=entrants, variants=rules, jobs=len(entrants))
    for row in results.rows:
        assert (row.error, row.certified, row.random) == (None, True, False), row.strategy
        assert [game[-1] for game in oracles.games(results, row.strategy)] == unhurried


def test_randomness_on_one_branch_makes_a_bot_random():
    body = "if game.history[:1] == (('111', (2, 0)),): return rng.choice(list(game.candidates))"
    made = ["numpy.random.default_rng()", "numpy.random.RandomState()", "random.SystemRandom()"]
    entrants = [
        bots.function(f"bot{number}", body, top=f"import numpy\nrng = {generator}")
        for number, generator in enumerate(made)
    ]
    rows = arena.run(strategies=entrants, variants=bots.SMALL, trials=2).rows
    found = [(row.random, row.trials, row.certified, row.repeatable) for row in rows]
    assert found == [(True, 2, True, False)] * 3


def test_a_generator_that_is_never_used_does_not():
    bot = bots.function("bot", top="rng = random.Random()")
    assert games_in_a_run(bot, bots.SMALL)[1] == []


def test_programs_that_share_a_scratch_file_are_kept_apart():
    text = """
    echo 1 > next
    while sleep 0.02; do
      read guess < next; echo $guess; read bulls cows
      [ $bulls = 1 ] && exit
      read guess < next; echo $((guess + 1)) > next
    done
    """
    results = arena.run(strategies=bots.shell("bot", text), variants=["1x5", "1x4"], jobs=2)
    assert [(row.total, row.certified) for row in results.rows] == [(15, True), (10, True)]


@pytest.mark.parametrize("form", [bots.function, bots.asking])
def test_a_slow_first_move_is_paid_once_for_the_games_and_once_for_the_audit(form):
    paid = Path("paid").absolute()
    first_move = f"if not game.history: time.sleep(0.2); open({str(paid)!r}, 'a').write('x')\n"
    bot = form("bot", first_move + "ask(game.candidates[0])" * (form is bots.asking))
    assert arena.run(strategies=bot, variants="2x4", jobs=1).rows[0].status == "ok"
    assert paid.read_text() == "xx"


def test_a_bot_that_keeps_state_uses_every_core(tmp_path_factory):
    seen = tmp_path_factory.mktemp("count") / "sessions"
    note = f"time.sleep(0.003); print(os.getsid(0), file=open({str(seen)!r}, 'a'))"
    bot = bots.asking("bot", f"{note}\nask(game.candidates[0])")
    arena.run(strategies=bot, variants="3x5", jobs=2)
    assert len(set(seen.read_text().split())) > 2  # the audit has one of its own
