"""The frame of games, as `games.parquet` holds it, and its conversion to and from arrays."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from arena.engine.played import IllegalGuesses
from arena.game.codes import CodeTable
from arena.game.feedback import Indices
from arena.game.games import NOT_PLAYED, Games, Outcome
from arena.game.rules import Rules
from arena.store.records import encodable
from arena.support.errors import InputError

SCHEMA: dict[str, Any] = {
    "strategy": pl.String,
    "variant": pl.String,
    "trial": pl.Int32,
    "secret": pl.String,
    "outcome": pl.String,
    "moves": pl.Int32,
    "guesses": pl.List(pl.String),
    "illegal": pl.List(pl.Struct({"move": pl.Int32, "guess": pl.String})),
}
NO_ILLEGAL_GUESSES = pl.lit([], SCHEMA["illegal"]).alias("illegal")
IS_SOLVED = pl.col("outcome") == Outcome.SOLVED.label
_OUTCOMES = pl.Series([outcome.label for outcome in Outcome])


def games_frame(
    variants: Mapping[str, Rules],
    matches: Mapping[tuple[str, str], Sequence[Games]],
    illegal: Mapping[tuple[str, str], IllegalGuesses],
) -> pl.DataFrame:
    """Return a row for each game. `matches` holds the trials of each strategy and variant."""
    frames = [pl.DataFrame(schema=SCHEMA)]
    for variant, rules in variants.items():
        codes = _strings(rules.legal_guesses.table)
        for (strategy, played_on), trials in matches.items():
            if played_on == variant and trials:
                frame = _match_frame(rules, trials, codes)
                frame = frame.with_columns(
                    strategy=pl.lit(strategy),
                    variant=pl.lit(variant),
                    illegal=_illegal_column(frame["secret"], illegal.get((strategy, variant))),
                )
                frames.append(frame.select(*SCHEMA))
    return pl.concat(frames, rechunk=False)


def _match_frame(rules: Rules, trials: Sequence[Games], codes: pl.Series) -> pl.DataFrame:
    games = Games.concatenated(trials)
    games.widen(1)
    padded = codes.gather(np.where(games.guesses == NOT_PLAYED, 0, games.guesses).ravel())
    return pl.select(
        trial=pl.Series(np.arange(len(trials), dtype=np.int32).repeat(list(map(len, trials)))),
        secret=codes.gather(rules.winning_guesses[games.secrets]),
        outcome=_OUTCOMES.gather(games.outcomes),
        moves=pl.Series(games.moves),
        guesses=pl.lit(padded.reshape(games.guesses.shape).arr.to_list()).list.head(
            pl.lit(pl.Series(games.made))
        ),
    )


def _illegal_column(secrets: pl.Series, illegal: IllegalGuesses | None) -> pl.Series | pl.Expr:
    if not illegal:
        return NO_ILLEGAL_GUESSES
    guesses = [
        [{"move": move, "guess": encodable(text)} for move, text in illegal.get(secret, ())]
        for secret in secrets
    ]
    return pl.Series(guesses, dtype=SCHEMA["illegal"])


def games_from(rules: Rules, frame: pl.DataFrame) -> Games:
    """Return some rows of one variant's frame as arrays, which trees and the referee need."""
    made: Indices = frame["guesses"].list.len().cast(pl.Int32).to_numpy()
    guesses = _indices(frame["guesses"].explode().drop_nulls(), _strings(rules.legal_guesses.table))
    games = Games.from_moves(
        _indices(frame["secret"], _strings(rules.secrets.table)), made, guesses
    )
    games.outcomes[:] = _indices(frame["outcome"], _OUTCOMES)
    games.wasted[:] = frame["moves"].to_numpy() - made
    return games


@lru_cache(maxsize=2)  # a variant's secrets and its guesses
def _strings(table: CodeTable) -> pl.Series:
    text, length = table.text, table.length
    return pl.Series(
        [text[at : at + length] for at in range(0, len(text), length)], dtype=pl.String
    )


def _indices(texts: pl.Series, among: pl.Series) -> Indices:
    places = texts.replace_strict(
        among, pl.Series(np.arange(len(among))), default=None, return_dtype=pl.Int32
    )
    if places.has_nulls():
        stranger = texts.filter(places.is_null())[0]
        raise InputError(f"The run is damaged: its games have {stranger}, which its rules lack.")
    return places.to_numpy(writable=True)
