"""From games to two frames: a row for each move with its loss, and a row for each game."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import polars as pl

from arena.coach.moves import MoveLog
from arena.coach.values import OnStatus
from arena.reviewing.games import PlayedGame

GAME = ("player", "variant", "game")
_NAMES: dict[str, Any] = {"player": pl.String, "variant": pl.String, "game": pl.Int32}
_GAMES: dict[str, Any] = _NAMES | {
    "secret": pl.String,
    "outcome": pl.String,
    "answered_illegal": pl.Int32,
    "draw": pl.String,
    "trial": pl.Int32,
}
_MOVES: dict[str, Any] = _NAMES | {
    "move": pl.Int32,
    "guess": pl.String,
    "legal": pl.Boolean,
    "candidates": pl.Int32,
    "best": pl.String,
    "loss": pl.Float64,
    "possible": pl.Boolean,
}


def judged(
    played: Sequence[PlayedGame], seconds: float, jobs: int, progress: OnStatus
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the moves and the games of one variant. A loss not found in time is null."""
    log = MoveLog(played[0].rules)
    lines = [log.add_game(game.secret, game.guesses) for game in played]
    optimal_mean = log.judge(seconds, jobs, progress)

    numbers = Counter[str]()
    game_rows, move_rows = [], []
    for game, line in zip(played, lines, strict=True):
        names = game.player, game.variant, numbers[game.player]
        numbers[game.player] += 1
        facts = game.secret, game.outcome, game.answered_illegal, game.draw, game.trial
        game_rows.append((*names, *facts))
        for number, move in enumerate(line, start=1):
            verdict = move.legal, move.candidates, move.best, move.loss, move.possible
            move_rows.append((*names, number, move.guess, *verdict))
    moves = pl.DataFrame(move_rows, _MOVES, orient="row")
    games = pl.DataFrame(game_rows, _GAMES, orient="row")
    return moves, _with_totals(games, moves).with_columns(
        optimal_mean=pl.lit(optimal_mean, pl.Float64)
    )


def _with_totals(games: pl.DataFrame, moves: pl.DataFrame) -> pl.DataFrame:
    loss, legal = pl.col("loss"), pl.col("legal")
    totals = moves.group_by(GAME).agg(
        moves=pl.len(),
        illegal=legal.not_().sum(),
        impossible=(legal & pl.col("possible").not_()).sum(),
        unjudged=loss.null_count(),
        loss=pl.when(loss.null_count() == 0).then(loss.sum()),
    )
    counts = pl.col("moves", "illegal", "impossible", "unjudged")
    return games.join(totals, GAME, "left", maintain_order="left").with_columns(
        counts.fill_null(0), loss=pl.when(pl.col("moves").is_null()).then(0.0).otherwise(loss)
    )
