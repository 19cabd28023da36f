"""A finished review, in memory."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from arena.game.rules import Rules
from arena.reviewing.summary import PlayerReview


@dataclass(eq=False)
class Review:
    """What `review` returns. It is also the sequence of its `rows`."""

    rows: list[PlayerReview]  # one for each player and variant
    moves: pl.DataFrame = field(repr=False)  # a row for each move, as in moves.parquet
    games: pl.DataFrame = field(repr=False)  # a row for each game, with its secret and its loss
    rules: dict[str, Rules] = field(repr=False)  # by variant
    folder: Path | None = None  # where its page and its moves were written

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[PlayerReview]:
        return iter(self.rows)

    def __getitem__(self, at: int) -> PlayerReview:
        return self.rows[at]
