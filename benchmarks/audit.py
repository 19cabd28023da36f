"""What checking every position costs: a whole run, over the time that the bot itself needs.

A bot's own time is that of one call for each position, with nothing of Arena's around it. The time
of a run is taken less that of the same run with a bot that needs no time.
"""

import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import arena
from arena import Game
from arena.toolkit import split
from benchmarks.timing import expect, report, run, side_by_side

QUICK = """
def bot(game):
    return game.candidates[0]
"""

# Most of its time goes into the first few moves.
MINIMAX = """
from collections import Counter

def bot(game):
    codes, score = list(game.candidates), game.rules.score
    def cost(guess):
        return max(Counter(score(code, guess) for code in codes).values()), guess not in codes
    return codes[0] if len(codes) == 1 else min(game.rules.secrets, key=cost)
"""

# Each move costs about the same.
FILTERS = """
def bot(game):
    score, history = game.rules.score, game.history
    fit = [c for c in game.rules.secrets if all([score(c, g) == answer for g, answer in history])]
    return fit[0]
"""


def total_of(bot: Callable[[Game], str], game: Game) -> int:
    parts = split(game, bot(game)).values()
    return len(game.candidates) + sum(total_of(bot, part) for part in parts)


def measure(folder: Path, name: str, source: str, variant: str) -> None:
    path, quick, totals = folder / "bot.py", folder / "quick.py", set[int]()
    path.write_text(source)
    quick.write_text(QUICK)

    def by_itself() -> float:
        started = time.perf_counter()
        totals.add(total_of(runpy.run_path(str(path))["bot"], Game(arena.variant(variant))))
        return time.perf_counter() - started

    def in_a_run(file: Path) -> float:
        played = run("-s", file, "-v", variant, "--jobs", 1)
        expect(played.json[0]["way"], "walk")
        totals.update([played.json[0]["total"]] if file == path else [])
        return played.seconds

    own, whole, empty = side_by_side(
        {
            "by itself": by_itself,
            "in a run": partial(in_a_run, path),
            "a quick bot in a run": partial(in_a_run, quick),
        },
        rounds=2,
    )
    expect(len(totals), 1)
    report(
        f"A checked run over the bot's own time, {name} on {variant}", (whole - empty) / own, 2.2
    )


if __name__ == "__main__":
    bots = {"minimax in Python": MINIMAX, "a filter": FILTERS}
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in bots.items():
            measure(Path(scratch), name, source, sys.argv[1] if sys.argv[1:] else "mastermind")
