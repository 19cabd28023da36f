"""A review as one HTML file, which needs no script."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from markupsafe import Markup

from arena.game.feedback import answer_text
from arena.report import templating
from arena.report.charts import line_chart
from arena.report.reviews import best_first, players_table, setting
from arena.report.tables import Table
from arena.reviewing.judging import GAME
from arena.reviewing.review import Review
from arena.reviewing.summary import PlayerReview

BLUNDER = 0.25  # a loss of so many moves or more
_MOST_GAMES = 10_000  # on one page; the players share them, and each shows its costliest
_LAST_MOVE = 15  # later moves are counted with this one
MOST_LINES = 6  # in the chart


@dataclass(frozen=True)
class Panel:
    """One variant's part of the page."""

    variant: str
    setting: str
    rows: list[PlayerReview]
    table: Table
    move_titles: list[str]
    by_move: dict[str, list[dict[str, Any]]]  # by player, each move number's `loss` and `moves`
    chart: Markup
    games: dict[str, list[dict[str, Any]]]  # by player, each with its `line` of moves


def render(review: Review) -> str:
    panels = [_panel(review, variant) for variant in review.rules]
    return templating.template(templating.TEMPLATES / "review.html").render(
        review=review,
        panels=panels,
        blunder=BLUNDER,
        most_lines=MOST_LINES,
        answer=lambda variant, secret, guess: answer_text(
            review.rules[variant].score(secret, guess)
        ),
    )


def _panel(review: Review, variant: str) -> Panel:
    rows, games = best_first(review, variant), review.games.filter(variant=variant)
    finished = games.filter(pl.col("outcome") != "unfinished")
    by_move = _loss_by_move(review.moves.join(finished, GAME, "semi"))
    last = max(map(len, by_move.values()), default=0)
    series = {
        row.player: [(at["move"], at["loss"]) for at in by_move[row.player]]
        for row in rows
        if row.loss_per_move is not None
    }
    best = dict(list(series.items())[:MOST_LINES])
    has_later_moves = (games["moves"] > _LAST_MOVE).any()
    titles = [
        f"{n}+" if n == _LAST_MOVE and has_later_moves else str(n) for n in range(1, last + 1)
    ]
    return Panel(
        variant=variant,
        setting=setting(review, variant),
        rows=rows,
        table=players_table(rows),
        move_titles=titles,
        by_move=by_move,
        chart=line_chart(best, title="Loss by move number", x_title="Move", y_title="Mean loss"),
        games=_costliest_games(games, review.moves, max(_MOST_GAMES // len(review.rows), 10)),
    )


def _loss_by_move(moves: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    loss = pl.col("loss")
    means = moves.group_by("player", pl.col("move").clip(upper_bound=_LAST_MOVE)).agg(
        loss=pl.when(loss.null_count() == 0).then(loss.mean()), moves=pl.len()
    )
    return _by_player(means.sort("move"))


def _costliest_games(
    games: pl.DataFrame, moves: pl.DataFrame, most: int
) -> dict[str, list[dict[str, Any]]]:
    ordered = games.sort("loss", "moves", descending=True, nulls_last=True, maintain_order=True)
    shown = ordered.filter(pl.int_range(pl.len()).over("player") < most)
    lines = moves.join(shown, GAME, "semi").group_by(GAME).agg(line=pl.struct(pl.exclude(GAME)))
    lines = lines.with_columns(pl.col("line").list.sort())  # by move, which is the first field
    return _by_player(shown.join(lines, GAME, "left", maintain_order="left"))


def _by_player(frame: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    parts = frame.partition_by("player", as_dict=True)
    return {str(player): part.to_dicts() for (player,), part in parts.items()}
