"""How many moves each strategy took on each secret."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from arena.game.games import Outcome
from arena.store.frames import IS_SOLVED
from arena.store.records import Row
from arena.store.results import Results

# The mean over a secret's games, or null if any of them was not solved.
_MEAN_MOVES = pl.when(~pl.col("moves").has_nulls()).then(pl.col("moves").mean())


class HardSecret(NamedTuple):
    secret: str
    moves: float


def move_counts(results: Results, variant: str, strategies: Sequence[str]) -> pl.DataFrame:
    """Return the `strategy`, `secret` and `moves` of each game. Unsolved, its moves are null."""
    return _counts(results.scan.filter(pl.col("strategy").is_in(strategies), variant=variant))


def _counts(games: pl.LazyFrame) -> pl.DataFrame:
    # An unfinished game is no loss of the bot's.
    games = games.filter(pl.col("outcome") != Outcome.UNFINISHED.label)
    return games.select("strategy", "secret", moves=pl.when(IS_SOLVED).then("moves")).collect()


def mean_moves(results: Results, row: Row) -> pl.DataFrame:
    """Return each `secret` of one match, in the order of play, with its mean `moves`.

    Short trials meet a secret about once, in a game that is hard to find again. So a bot that
    played those is taken by its whole tree, which is what the page and `arena replay` show.
    """
    games = _counts(results.extra_trees.filter(strategy=row.strategy, variant=row.variant))
    if games.is_empty():
        games = move_counts(results, row.variant, [row.strategy])
    return games.group_by("secret", maintain_order=True).agg(moves=_MEAN_MOVES)


def hardest(results: Results, row: Row, number: int) -> list[HardSecret]:
    """Return the secrets on which a strategy is slowest, the earliest first among equals."""
    slowest = mean_moves(results, row).sort("moves", descending=True, maintain_order=True)
    return [HardSecret(*each) for each in slowest.head(number).iter_rows()]
