"""`arena review` of 3,175 real games, from a cold cache, beside the default tournament.

It takes the file that the recipe in docs/reference/review.md writes.
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.coach import forget_positions
from benchmarks.timing import ARENA, expect, report, run, side_by_side, timed


def review(games: Path, out: str) -> float:
    forget_positions()
    done = timed([*ARENA, "review", games, "-v", "moo", "--out", out, "--json"])
    rows = {row["player"]: row for row in done.json}
    expect(sum(row["games"] for row in rows.values()), 3175)
    expect(all(row["proven"] for row in rows.values()), True)
    expect((rows["o3mini"]["solved"], rows["o3mini"]["moves"]), (50, 303))  # as its authors report
    return done.seconds


def games_saved(moves: pl.DataFrame) -> float:
    """Return how many times more games the plain mean needs, to be as precise."""
    games = moves.group_by("game").agg(moves=pl.len(), loss=pl.col("loss").sum())
    return float(games.select(pl.col("moves").var() / pl.col("loss").var()).item())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=lambda text: Path(text).resolve())
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    timed([*ARENA, "regret", "entropy", "-v", "3x5"])  # compiles
    with tempfile.TemporaryDirectory() as out:
        contenders = {
            "the default tournament": lambda: run().seconds,
            "the review": lambda: review(arguments.games, out),
        }
        played, reviewed = side_by_side(contenders, arguments.rounds)
        moves = pl.read_parquet(Path(out, "moves.parquet"))
    report("the review over the default tournament", reviewed / played, at_most=5)
    report("times fewer games for o3-mini", games_saved(moves.filter(player="o3mini")))


if __name__ == "__main__":
    main()
