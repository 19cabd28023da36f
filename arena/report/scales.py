"""The axes of the page's charts, chosen so that one very weak bot doesn't flatten them."""

import math
from typing import NamedTuple

from arena.store.records import Row

_MOST_BINS = 16
# A mean is off the scale if the step up to it is this many times the spread of all the better ones,
# and at least this many moves. At most a third of the field can be.
_FAR_TIMES, _FAR_MOVES = 3, 0.75


class Scale(NamedTuple):
    """The axis of means."""

    low: float
    high: float
    typical: list[Row]  # the ranked rows that it spans

    def percent(self, value: float) -> str:
        return f"{100 * (min(value, self.high) - self.low) / (self.high - self.low):.1f}%"

    def is_past(self, row: Row) -> bool:
        return (row.mean or 0) > self.high


class Distribution(NamedTuple):
    bins: list[str]
    games: dict[str, list[int]]  # by strategy
    peak: float  # the share of a strategy's games that fills a bar

    @property
    def characters(self) -> int:
        """The width of a row in characters, were each cell as wide as the widest."""
        counts = [f"{max(games):,}" for games in self.games.values()]
        return len(self.bins) * max(map(len, self.bins + counts))


def scale_of(ranked: list[Row], optimum: float | None) -> Scale:
    typical = ranked[: _on_scale([row.mean or 0 for row in ranked])]
    ends = [(row.mean or 0) + side * (row.ci95 or 0) for row in typical for side in (-1, 1)]
    ends += filter(None, [optimum])
    low, high = min(ends, default=0), max(ends, default=0)
    return Scale(low, high, typical) if high > low else Scale(low - 0.5, high + 0.5, typical)


def _on_scale(means: list[float]) -> int:
    """Return how many of these rising means belong on one axis."""
    for kept in range(max(2, math.ceil(2 * len(means) / 3)), len(means)):
        step, spread = means[kept] - means[kept - 1], means[kept - 1] - means[0]
        if spread and step > max(_FAR_TIMES * spread, _FAR_MOVES):
            return kept
    return len(means)


def distribution(rows: list[Row], typical: list[Row]) -> Distribution:
    """Count the games in bins that suit the `typical` rows. The last takes all longer games."""
    typical = typical or rows
    longest = max((len(row.histogram) for row in rows), default=1)
    usual = max((len(row.histogram) for row in typical), default=1)
    width = math.ceil(usual / _MOST_BINS)
    starts = range(0, longest if longest <= _MOST_BINS else usual, width)
    bins = {
        f"{at + 1}–{at + width}" if width > 1 else str(at + 1): (at, at + width) for at in starts
    }
    if longest > (end := starts[-1] + width):
        bins[f"{end + 1}+"] = end, longest
    games = {row.strategy: [sum(row.histogram[a:b]) for a, b in bins.values()] for row in rows}
    peak = max((max(games[row.strategy]) / row.finished for row in typical), default=1)
    return Distribution(list(bins), games, peak)
