import json
from pathlib import Path

import pytest

import arena
from arena import InputError
from tests import bots, oracles

pytestmark = pytest.mark.slow

RULES = arena.variant(bots.SMALL)
MOVES = {s: len(oracles.play(RULES, s, lambda _, fit: fit[0])) for s in oracles.secrets(RULES)}


def maker(write, name, signature, body):
    header = "import arena, os, random\ncalls = []\n@arena.codemaker\n"
    return write(f"{name}.py", f"{header}def {name}({signature}):\n    {body}\n")


def against_the_largest_part():
    """First-fit's moves, where ties between parts go to that of the first candidate."""
    candidates, moves = oracles.secrets(RULES), 1
    while len(candidates) > 1:
        parts = oracles.parts(RULES, candidates[1:], candidates[0])
        candidates, moves = max(parts.values(), key=len), moves + 1
    return moves


def test_the_table_is_that_of_a_plain_loop(cli, write):
    makers = [
        "uniform",
        "evasive",
        maker(write, "pairs", "rules", "return [c for c in rules.secrets if len(set(c)) == 2]"),
        maker(write, "weighs", "rules", "return {'111': 3, '333': 1, '123': 0}"),
        # It counts its calls, which start afresh in each game.
        maker(
            write,
            "counts",
            "game, guess",
            "calls.append(1); assert len(calls) == len(game.history) + 1; "
            "return game.rules.score('321', guess)",
        ),
    ]
    flags = [word for each in makers for word in ("-m", each)]
    ran = cli("run", "-s", "first-fit", "-s", "minimax", *flags, "-v", bots.SMALL, "--out", "run")
    rows = json.loads(Path("run/makers.json").read_text())
    found = {r["maker"]: (r["mean"], r["worst"]) for r in rows if r["strategy"] == "first-fit"}
    pairs = [moves for secret, moves in MOVES.items() if len(set(secret)) == 2]
    assert found == {
        "uniform": (pytest.approx(sum(MOVES.values()) / 27), max(MOVES.values())),
        "evasive": (against_the_largest_part(),) * 2,
        "pairs": (pytest.approx(sum(pairs) / len(pairs)), max(pairs)),
        "weighs": ((3 * MOVES["111"] + MOVES["333"]) / 4, MOVES["333"]),
        "counts": (MOVES["321"],) * 2,
    }
    assert all(row["exact"] for row in rows) and "1  evasive" in ran.out
    assert [row.model_dump() for row in arena.load("run").makers] == rows
    for kind in ("md", "html", "json", "latex", "csv"):
        assert "evasive" in cli("report", "run", "--format", kind).out
    assert len(arena.run(out="run", resume=True).makers) == len(rows)


def test_a_codemaker_that_fails_gets_its_rows_and_harms_no_other(write):
    faults = {
        "liar": ("game, guess", "return (2, 1)", "No secret would give"),
        "vague": ("game, guess", "return 'warm'", "not an answer"),
        "foreign": ("rules", "return ['999']", "not a secret"),
        "empty": ("rules", "return []", "no secret"),
        "negative": ("rules", "return {'111': -1}", "weight"),
        "raises": ("rules", "1 / 0", "ZeroDivisionError"),
        "dies": ("game, guess", "os._exit(3)", "status 3"),
        "hangs": ("rules", "__import__('time').sleep(99)", "within 2 s"),
        "broken": ("rules", "def (", "SyntaxError"),
    }
    makers = [maker(write, name, *case[:2]) for name, case in faults.items()]
    results = arena.run(
        strategies="first-fit", makers=[*makers, "uniform"], variants=bots.SMALL, move_time=2
    )
    *failed, uniform = results.makers
    assert uniform.mean == pytest.approx(results.rows[0].mean)
    for row in failed:
        assert row.mean is None and faults[row.maker][2] in row.note, row


def test_what_is_not_exact_says_so(write):
    lucky = maker(write, "lucky", "rules", "return [random.choice(rules.secrets)]")
    unseen = maker(write, "unseen", "rules", "return {'111': 1, '123': os.getpid()}")
    gives_up = bots.function("gives-up", "assert len(game.history) < 2")
    results = arena.run(
        strategies=["first-fit", "random-fit", gives_up],
        makers=[lucky, unseen, "uniform"],
        variants="3x3",
    )
    rows = {(row.strategy, row.maker): row for row in results.makers}
    assert [key for key, row in rows.items() if row.exact] == [("first-fit", "uniform")]
    assert (rows["gives-up", "uniform"].mean, rows["gives-up", "uniform"].status) == (
        None,
        "failed",
    )


def test_a_codemaker_and_a_strategy_draw_from_streams_of_their_own(write):
    answer = "return game.rules.score(game.rng.choice(game.candidates), guess)"
    coin = maker(write, "coin", "game, guess", answer)
    [row] = arena.run(strategies="random-fit", makers=coin, variants="1x9", trials=6).makers
    # Blind guessing takes 5 moves. On one stream the first guess would always be right.
    assert 2.5 < row.mean < 7.5
    assert row.ci95 is None and row.trial_range[0] < row.mean < row.trial_range[1]


def test_bad_input_is_named(cli):
    with pytest.raises(InputError, match='Did you mean "evasive"'):
        arena.run(makers="evasiv")
    with pytest.raises(InputError, match="every secret"):
        arena.run(strategies="first-fit", makers="uniform", sample=5)
    assert "@codemaker" in cli("run", "-m", bots.function("bot"), "-s", "first-fit").err


def test_what_new_writes_plays(cli):
    assert cli("new", "late", "--codemaker").code == 0
    [row] = arena.run(strategies="first-fit", makers="late", variants=bots.SMALL).makers
    weighted = [(place + 1) * moves for place, moves in enumerate(MOVES.values())]
    assert row.mean == pytest.approx(sum(weighted) / sum(range(28)))
