"""The query that turns a run's games into its summary. It writes a summary, and checks one."""

from collections.abc import Sequence

import polars as pl

from arena.game.games import Outcome
from arena.store.frames import IS_SOLVED
from arena.store.records import Row

_MATCH = ("strategy", "variant")
_STATUS = pl.Enum(["ok", "unfinished", "failed", "unsupported"])  # in the order of a leaderboard


def summarize(games: pl.LazyFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Return each match's figures, keyed as in `summary.json`, and best first within a variant.

    `matches` has a row for each `strategy` and `variant`. It gives the variant's number of
    `secrets`, and whether the bot is `trusted` not to have known them, which a rank needs.
    """
    moves = pl.col("moves").filter(IS_SOLVED).cast(pl.Int64)
    # Each length is listed once before the games, so that one that never occurs is counted too.
    lengths = pl.int_range(1, moves.max().fill_null(0) + 1)
    totals = games.group_by(_MATCH).agg(
        trials=pl.col("trial").n_unique(),
        games=pl.len(),
        played=pl.col("secret").n_unique(),
        solved=IS_SOLVED.sum(),
        unfinished=(pl.col("outcome") == Outcome.UNFINISHED.label).sum(),
        total=moves.sum(),
        mean=moves.mean(),
        worst=moves.max(),
        histogram=lengths.append(moves).unique_counts() - 1,
    )
    status = (
        pl.when(pl.col("games") == 0)
        .then(pl.lit("unsupported"))
        .when(pl.col("solved") + pl.col("unfinished") < pl.col("games"))
        .then(pl.lit("failed"))
        .when(pl.col("unfinished") > 0)
        .then(pl.lit("unfinished"))
        .otherwise(pl.lit("ok"))
    )
    # Two means can differ and round to one float. With 64 binary places they never do.
    exact_mean = pl.col("total").cast(pl.Int128) * 2**64 // pl.col("solved")
    can_rank = (pl.col("status") == "ok") & pl.col("trusted")
    rank = pl.when(can_rank).then(
        pl.struct(exact_mean, "worst").rank("min").over("variant", can_rank)
    )
    return (
        matches.lazy()
        .join(totals, on=_MATCH, how="left", maintain_order="left")
        .with_columns(
            pl.col("trials", "games", "solved", "unfinished", "total").fill_null(0),
            pl.col("histogram").fill_null([]),
            exhaustive=pl.col("played").eq_missing(pl.col("secrets")),
        )
        .with_columns(status=status.cast(_STATUS))
        .with_columns(rank=rank)
        .sort(
            pl.col("variant").cast(pl.Enum(matches["variant"].unique(maintain_order=True))),
            "rank",
            "status",
            -(pl.col("solved") / (pl.col("games") - pl.col("unfinished"))).fill_nan(None),
            exact_mean,
            "worst",
            nulls_last=True,
            maintain_order=True,
        )
        .drop("played", "trusted")
        .collect()
    )


def first_difference(rows: Sequence[Row], summary: pl.DataFrame) -> str | None:
    """Say where stored rows differ from the summary that their games give, if they do."""
    stored = {(row.strategy, row.variant): row for row in rows}
    for figures in summary.iter_rows(named=True):
        row = stored[figures["strategy"], figures["variant"]]
        for key, figure in figures.items():
            if (stated := getattr(row, key)) != figure:
                return (
                    f"it gives {row.strategy} on {row.variant} the {key} {stated}, "
                    f"and the games give {figure}"
                )
    return None
