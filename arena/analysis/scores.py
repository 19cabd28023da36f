"""How many moves each strategy took on each secret."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from arena.game.games import Outcome
from arena.store.frames import IS_SOLVED
from arena.store.results import Results

# The mean over a secret's games, or null if any of them was not solved.
_MEAN_MOVES = pl.when(~pl.col("moves").has_nulls()).then(pl.col("moves").mean())


class HardSecret(NamedTuple):
    secret: str
    moves: float


def move_counts(results: Results, variant: str, strategies: Sequence[str]) -> pl.DataFrame:
    """Return the `strategy`, `secret` and `moves` of each game. Unsolved, its moves are null.

    An unfinished game is left out, since it is no loss of the bot's.
    """
    games = results.scan.filter(pl.col("strategy").is_in(strategies), variant=variant)
    games = games.filter(pl.col("outcome") != Outcome.UNFINISHED.label)
    return games.select("strategy", "secret", moves=pl.when(IS_SOLVED).then("moves")).collect()


def mean_moves(counts: pl.DataFrame, strategy: str) -> pl.DataFrame:
    """Return each `secret` of one strategy, in the order of play, with its mean `moves`."""
    games = counts.filter(strategy=strategy)
    return games.group_by("secret", maintain_order=True).agg(moves=_MEAN_MOVES)


def hardest(counts: pl.DataFrame, strategy: str, number: int) -> list[HardSecret]:
    """Return the secrets on which a strategy is slowest, the earliest first among equals."""
    slowest = mean_moves(counts, strategy).sort("moves", descending=True, maintain_order=True)
    return [HardSecret(*row) for row in slowest.head(number).iter_rows()]
