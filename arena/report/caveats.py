"""What a leaderboard's reader must be told: what is not known, and what could mislead."""

import itertools
from collections.abc import Collection

from arena.report import wording
from arena.report.leaderboard import Leaderboard

_UNCERTIFIED = (
    "A bot is not certified when the same answers met different guesses in two of its games: "
    "it may have known the secret, so it ranks only in a sandbox, or as a model of your own."
)


def caveats_of(board: Leaderboard, columns: Collection[str] | None = None) -> list[str]:
    """Return the sentences below a leaderboard that has these `columns`, or the usual ones."""
    shown = [column.key for column in board.columns] if columns is None else columns
    uncertified = any(row.status == "ok" and not row.certified for row in board.rows)
    sentences = [
        _optimum(board),
        _sample(board) if board.sampled else "",
        _sources(board) if "published" in shown else "",
        _UNCERTIFIED if uncertified else "",
        _elo(board) if "elo" in shown and board.ratings else "",
    ]
    return list(filter(None, sentences))


def _optimum(board: Leaderboard) -> str:
    optimum = board.rows[0].optimal_mean
    if optimum is None:
        return wording.NO_OPTIMUM
    if board.sampled:
        return f"Over all secrets the least possible mean is {optimum:.4f}; a sample can be lower."
    return f"The least possible mean is {optimum:.4f}, which is proven."


def _sample(board: Leaderboard) -> str:
    worst = "A sample's worst case is only a lower bound."
    if not board.results.record.variants[board.variant].published:
        return worst
    return f"{worst} Published totals are over all secrets, so they are left out."


def _sources(board: Leaderboard) -> str:
    names = (row.strategy for row in board.rows if row.strategy in board.published)
    sources = "; ".join(f"{name} from {board.published[name].source}" for name in names)
    return sources and f"Published totals: {sources}."


def _elo(board: Leaderboard) -> str:
    meaning = "Ranks go by the mean. Elo rates who finishes first in races, not by how many moves"
    rated = board.ratings
    for above, below in itertools.combinations(board.ranked, 2):
        if above.rank != below.rank and round(rated[above.strategy]) < round(rated[below.strategy]):
            return f"{meaning}: so {board.name(below)} rates above {board.name(above)}."
    return f"{meaning}."
