"""A run's rows as a polars frame, and as a prompt or a notebook shows them."""

import html
import itertools
import json
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from arena.store.records import Row
from arena.support.text import printable

_ERROR: dict[str, Any] = {
    **dict.fromkeys(("outcome", "message", "secret"), pl.String),
    "guesses": pl.List(pl.String),
    "trial": pl.Int64,
    "traceback": pl.String,
}
_TYPES: dict[str, Any] = {
    **dict.fromkeys(
        ("strategy", "variant", "status", "source", "params", "student", "way"), pl.String
    ),
    **dict.fromkeys(("mean", "ci95", "optimal_mean", "cpu_seconds"), pl.Float64),
    **dict.fromkeys(("exhaustive", "random", "certified", "independent", "repeatable"), pl.Boolean),
    "dialect": pl.String,
    "trial_range": pl.List(pl.Float64),
    "notes": pl.List(pl.String),
    "histogram": pl.List(pl.Int64),
    "error": pl.Struct(_ERROR),
}


def summary_frame(rows: Sequence[Row]) -> pl.DataFrame:
    schema = {name: _TYPES.get(name, pl.Int64) for name in Row.model_fields}
    dumped = [row.model_dump() for row in rows]
    # Bots differ in the keys of these, so no one struct fits them: the columns hold JSON.
    for row, name in itertools.product(dumped, ("params", "dialect")):
        row[name] = None if row[name] is None else json.dumps(row[name], default=str)
    return pl.DataFrame(dumped, schema=schema)


def _table(rows: Sequence[Row], names: Mapping[str, str]) -> pl.DataFrame:
    sampled = pl.when("exhaustive").then(pl.lit("all")).otherwise(pl.lit("sample"))
    partly = any(row.independent or row.status == "failed" for row in rows)
    return summary_frame(rows).select(
        "variant",
        "rank",
        pl.Series("strategy", [printable(names[row.strategy]) for row in rows]),
        "status",
        *(
            [(pl.col("solved") / (pl.col("games") - pl.col("unfinished"))).fill_nan(None)]
            if partly
            else []
        ),
        *("mean", "ci95", "worst"),
        pl.when(status="ok", trials=1).then("total"),  # any other is not one game for each secret
        "certified",
        secrets=pl.when(pl.col("games") > 0).then(sampled),
    )


def text_table(rows: Sequence[Row], names: Mapping[str, str]) -> str:
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_hide_dataframe_shape=True, tbl_width_chars=140):
        return repr(_table(rows, names))


def html_table(rows: Sequence[Row], names: Mapping[str, str]) -> str:
    def line(tag: str, values: Any) -> str:
        texts = (
            "" if v is None else f"{v:.4f}" if isinstance(v, float) else str(v) for v in values
        )
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

    table = _table(rows, names)
    body = "".join(line("td", row) for row in table.iter_rows())
    return f"<table><thead>{line('th', table.columns)}</thead><tbody>{body}</tbody></table>"
