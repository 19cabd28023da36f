"""From judged games to a row for each player and variant.

A player's losses in a game add up, on average, to its mean less the optimal mean. So the optimal
mean plus the mean loss in a game estimates its mean, with the luck of each answer taken out.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import polars as pl

from arena.analysis.intervals import ENOUGH_TRIALS, t_quantile

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class PlayerReview:
    """One player on one variant. An unfinished game is in `games`, and in no other figure."""

    player: str
    variant: str
    games: int
    solved: int
    unfinished: int  # games that ended through no move of the player's
    cut_off: int  # games that stopped unsolved; with any, the adjusted mean is a lower bound
    solved_share: float | None
    solved_ci95: list[float] | None  # the two ends of the share's 95% interval
    mean: float | None  # moves, over the solved games
    moves: int
    illegal: int  # guesses that the rules forbid
    impossible: int  # legal guesses that could not be the secret
    answered_illegal: int  # illegal guesses to which the source gives an answer
    unjudged: int  # moves whose loss was not found in time
    optimal_mean: float | None
    loss_per_move: float | None
    adjusted_mean: float | None  # the optimal mean, plus the mean loss in a game
    adjusted_ci95: float | None  # half the width of its 95% interval; 0 if it is exact
    proven: bool  # every move was judged; if not, the three figures above are None


def summarize(games: pl.DataFrame) -> list[PlayerReview]:
    """Return a row for each player and variant, in the order of their first games."""
    outcome = pl.col("outcome")
    is_solved, is_finished = outcome == "solved", outcome != "unfinished"
    loss, moves = pl.col("loss").filter(is_finished), pl.col("moves").filter(is_finished)
    counts = pl.col("moves", "illegal", "impossible", "answered_illegal", "unjudged")
    optimal_mean = pl.col("optimal_mean").first()
    proven = (loss.null_count() == 0) & optimal_mean.is_not_null()
    has_losses = proven & (moves.sum() > 0)
    totals = games.group_by("player", "variant", maintain_order=True).agg(
        counts.filter(is_finished).sum(),
        games=pl.len(),
        solved=is_solved.sum(),
        unfinished=is_finished.not_().sum(),
        cut_off=(outcome == "cut-off").sum(),
        solved_share=is_solved.filter(is_finished).mean(),
        mean=pl.col("moves").filter(is_solved).mean(),
        optimal_mean=optimal_mean,
        loss_per_move=pl.when(has_losses).then(loss.sum() / moves.sum()),
        adjusted_mean=pl.when(has_losses).then(optimal_mean + loss.mean()),
        proven=proven,
    )
    finished = games.filter(is_finished).partition_by("player", "variant", as_dict=True)
    rows = []
    for row in totals.iter_rows(named=True):
        own = finished.get((row["player"], row["variant"]))
        share = None if own is None else _share_interval(own, row["solved_share"])
        width = _adjusted_ci95(own) if own is not None and row["adjusted_mean"] else None
        rows.append(PlayerReview(**row, solved_ci95=share, adjusted_ci95=width))
    return rows


def _chances(games: pl.DataFrame) -> dict[str, int]:
    """Return the columns that record what was left to chance, each with its number of draws."""
    return {name: games[name].n_unique() for name in ("draw", "trial") if games[name].count()}


def _adjusted_ci95(games: pl.DataFrame) -> float | None:
    """Return half the adjusted mean's interval. Games of one draw or trial count together."""
    chances = _chances(games)
    # A trial has one opening, so a few trials may all miss a rare bad one.
    if chances.get("trial", ENOUGH_TRIALS) < ENOUGH_TRIALS or 1 in chances.values():
        return None
    deviations = games.with_columns(pl.col("loss") - pl.col("loss").mean())
    sums = [deviations.group_by(name).agg(pl.col("loss").sum())["loss"] for name in chances]
    return math.hypot(*(half_width(each, len(games)) for each in sums))


def half_width(deviations: pl.Series, games: int) -> float:
    """Return half the 95% interval of a mean loss, from each independent draw's deviation.

    A good player's losses are mostly rare blunders, which a few games may miss. So the variance
    takes in one wasted move beside those that were seen.
    """
    draws = len(deviations)
    squares = float((deviations**2).sum()) + 1
    return t_quantile(0.95, draws - 1) * math.sqrt(squares * draws / (draws - 1)) / games


def _share_interval(games: pl.DataFrame, share: float) -> list[float]:
    """Return Wilson's interval, as if the games that share a draw or a trial were one."""
    draws = min(_chances(games).values(), default=math.inf)
    weight = _Z**2 / draws
    middle = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return [min(max(middle - half, 0), share), max(min(middle + half, 1), share)]
