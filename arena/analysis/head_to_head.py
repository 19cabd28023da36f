"""Who beats whom, counted over the stored games.

In a race both strategies attack the same secret; in a duel each attacks a secret of its own, drawn
at random. Fewer moves wins. On a secret, each game of one strategy meets each game of the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Odds:
    """One side's chances against another. They add up to 1."""

    win: float
    draw: float
    loss: float


@dataclass(frozen=True)
class WinMatrix:
    """`wins[a, b]` is the chance that strategy `a` beats strategy `b`."""

    wins: Matrix

    def odds(self, a: int, b: int) -> Odds:
        won, lost = self.wins.item(a, b), self.wins.item(b, a)
        return Odds(won, max(1 - won - lost, 0), lost)

    @property
    def points(self) -> Matrix:
        """The share of the points that each row takes from each column, a draw counting half."""
        return 0.5 + (self.wins - self.wins.T) / 2


def race(counts: pl.DataFrame, strategies: Sequence[str]) -> WinMatrix:
    """Set every two strategies against each other, on each secret that both played.

    `counts` is what `scores.move_counts` gives for these strategies.
    """
    games = counts.select(
        bot=pl.col("strategy").cast(pl.Enum(strategies)).to_physical(),
        secret=pl.col("secret").cast(pl.Enum(counts["secret"].unique())).to_physical(),
        moves="moves",
    )
    shape = len(strategies), counts["secret"].n_unique()

    def by_secret(some: pl.DataFrame) -> Matrix:
        number = np.zeros(shape)
        np.add.at(number, (some["bot"].to_numpy(), some["secret"].to_numpy()), 1)
        return number

    played = by_secret(games)
    weight = 1 / np.maximum(played, 1)  # so that each secret counts the same
    wins, playing = np.zeros((len(strategies),) * 2), played.copy()
    for _, ending in sorted(games.drop_nulls().partition_by("moves", as_dict=True).items()):
        finishing = by_secret(ending)
        playing -= finishing
        wins += (finishing * weight) @ (playing * weight).T
    shared_secrets = (played * weight) @ (played * weight).T
    return WinMatrix(wins / np.maximum(shared_secrets, 1))


def duel(counts: pl.DataFrame, strategies: Sequence[str]) -> WinMatrix:
    """Set each game against each game of the other, which is a race with only one secret."""
    return race(counts.with_columns(secret=pl.lit("")), strategies)
