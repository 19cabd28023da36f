"""What a report says of each variant, whatever its format. All text is plain, not yet escaped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from arena.analysis.anonymous import is_anonymous
from arena.analysis.head_to_head import WinMatrix, race
from arena.analysis.ratings import ratings
from arena.analysis.scores import move_counts
from arena.duels.standings import Standing, standings
from arena.report import wording
from arena.store.records import DuelRow, PublishedTotal, Row
from arena.store.results import Results
from arena.support.names import choose, fold, match

NOTES_COLUMN = "notes"  # chosen like a column, and set below the table
# By key: a column's title and meaning.
_HEADINGS = {
    "rank": ("#", ""),
    "strategy": ("Strategy", ""),
    "solved": ("Solved", "the share of its games that it solved"),
    "mean": ("Mean", "moves in a solved game, the winning guess included"),
    "ci95": (
        "95%",
        "the mean's interval, for a random bot or a sample; or the range of too few trials",
    ),
    "worst": ("Worst", "the most moves in a solved game; ≥ where a longer game may exist"),
    "total": ("Total", "the moves in all games, for a bot that played one trial"),
    "published": ("Published", "the total over all secrets that others report"),
    "gap": ("Gap", wording.GAP),
    "elo": ("Elo", "a Bradley-Terry rating from races, averaging 1500"),
    "cpu": ("CPU s", "the bot's processor time in its trials on all the secrets played"),
    "status": (
        "Status",
        "certified games form one decision tree, so knowing the secret can't have helped",
    ),
    "source": ("Source", "the file that played"),
}
_SAMPLE_TOTAL = ("Sample total", "the moves in the sample's games, and not over all secrets")


class Column(NamedTuple):
    """One column of a leaderboard."""

    key: str  # what `--columns` calls it
    title: str
    meaning: str  # empty where the title says it all
    cell: Callable[[Row], str]
    numeric: bool = True


class Place(NamedTuple):
    """How a strategy did on one variant: in the duels if the run has them, and else by its mean."""

    rank: int | None
    figure: str  # the score or the mean; without a rank, the reason
    played: bool


@dataclass
class Leaderboard:
    """One variant of a run."""

    results: Results
    variant: str

    @cached_property
    def rows(self) -> list[Row]:
        return self.results.board(self.variant)

    def name(self, row: Row) -> str:
        return self.results.names[row.strategy]

    @cached_property
    def ranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank is not None]

    @cached_property
    def unranked(self) -> list[Row]:
        return [row for row in self.rows if row.rank is None]

    @cached_property
    def contenders(self) -> list[Row]:
        """The rows that meet head to head: all that solved a game, the ranked ones first."""
        return [row for row in self.rows if row.solved]

    @cached_property
    def failures(self) -> list[Row]:
        """The failed rows whose details may be shown."""
        rows = (row for row in self.rows if row.error and not wording.is_missing(row))
        return [row for row in rows if not is_anonymous(self.results, row.strategy)]

    @cached_property
    def duels(self) -> list[DuelRow]:
        return [duel for duel in self.results.duels if duel.variant == self.variant]

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """The round robin's standings by strategy, the best first. Empty without duels."""
        return {each.strategy: each for each in standings(self.results, self.variant)}

    def place(self, row: Row) -> Place:
        if standing := self.standings.get(row.strategy):
            reason = "unknown" if standing.score is None else "not certified"
            figure = f"{'' if standing.exact else '≈'}{standing.score or 0:.2%}"
            return Place(standing.rank, figure if standing.rank else reason, True)
        if row.rank and not self.results.duels:
            return Place(row.rank, "≈" * row.random + wording.mean(row), True)
        return Place(None, "no rival" if row.rank else unranked_reason(row), row.games > 0)

    def cpu_for_a_pass(self, row: Row) -> float:
        """Return the seconds that a bot takes to play each of the run's secrets once."""
        secrets = min(row.secrets, self.results.record.sample or row.secrets)
        has_short_trials = row.games < row.trials * secrets  # whose time is not counted
        return row.cpu_seconds / (1 if has_short_trials else row.trials)

    @property
    def notes(self) -> list[tuple[str, str]]:
        """The name and the notes of each entrant that has any."""
        return [(self.name(row), " ".join(row.notes)) for row in self.rows if row.notes]

    @property
    def setting(self) -> str:
        return wording.setting(self.results, self.variant)

    @property
    def sampled(self) -> bool:
        return any(row.games and not row.exhaustive for row in self.rows)

    @cached_property
    def move_counts(self) -> pl.DataFrame:
        return move_counts(self.results, self.variant, [row.strategy for row in self.contenders])

    @cached_property
    def race(self) -> WinMatrix:
        return race(self.move_counts, [row.strategy for row in self.contenders])

    def ratings_in(self, contest: WinMatrix) -> dict[str, float]:
        """Return Elo by strategy. Only the ranked count, so that a cheat moves no rating."""
        names, size = [row.strategy for row in self.ranked], len(self.ranked)
        return dict(zip(names, ratings(contest.points[:size, :size]), strict=True))

    @cached_property
    def ratings(self) -> dict[str, float]:
        """Elo in races, by strategy."""
        return self.ratings_in(self.race) if len(self.ranked) > 1 else {}

    @cached_property
    def columns(self) -> list[Column]:
        """Rank and name, and then whichever other columns some row fills."""
        rank, name, *others = self._every_column()
        if not any(row.independent for row in self.rows):
            others = [column for column in others if column.key != "solved"]
        return [rank, name, *(column for column in others if any(map(column.cell, self.rows)))]

    def chosen_columns(self, asked: Sequence[str]) -> tuple[list[Column], bool]:
        """Return the columns asked for, or else the usual ones, and whether to show the notes."""
        if not asked:
            return self.columns, True
        every = {column.key: column for column in self._every_column()}
        titles = {column.title: key for key, column in every.items()} | {"name": "strategy"}
        keys = [
            titles.get(match(each, titles) or "")
            or choose(fold(each), [*every, NOTES_COLUMN], "column")
            for each in asked
        ]
        if "strategy" not in keys:
            keys.insert(int(keys[0] == "rank"), "strategy")
        if "status" not in keys:
            # The mean of a bot that failed would otherwise pass for a good one.
            every["strategy"] = every["strategy"]._replace(cell=self._name_and_standing)
        return [
            every[key] for key in dict.fromkeys(keys) if key != NOTES_COLUMN
        ], NOTES_COLUMN in keys

    def _every_column(self) -> list[Column]:
        cells: dict[str, Callable[[Row], str]] = {
            "rank": lambda row: str(row.rank or ""),
            "strategy": self.name,
            "solved": wording.solved,
            "mean": _mean,
            "ci95": wording.interval,
            "worst": wording.worst,
            "total": wording.total,
            "published": self._published,
            "gap": wording.gap,
            "elo": self._rating,
            "cpu": wording.cpu,
            "status": self._status,
            "source": lambda row: row.source or "",
        }
        headings = _HEADINGS | ({"total": _SAMPLE_TOTAL} if self.sampled else {})
        return [
            Column(key, title, meaning, cells[key], key not in ("strategy", "status", "source"))
            for key, (title, meaning) in headings.items()
        ]

    def _name_and_standing(self, row: Row) -> str:
        return self.name(row) + ("" if row.rank else f" ({unranked_reason(row)})")

    def _status(self, row: Row) -> str:
        trust = "certified" if row.certified else "not certified"
        return wording.standing(row) or trust

    def _rating(self, row: Row) -> str:
        rating = self.ratings.get(row.strategy)
        return "" if rating is None else f"{rating:.0f}"

    def _published(self, row: Row) -> str:
        found = self.published.get(row.strategy)
        return str(found.total) if found else ""

    @property
    def published(self) -> dict[str, PublishedTotal]:
        """The totals that others report. They are over all secrets, so a sample has none."""
        return {} if self.sampled else self.results.record.variants[self.variant].published

    @property
    def optimum(self) -> float | None:
        """The proven least mean. A sample's can lie on either side, so it is no yardstick there."""
        return None if self.sampled else self.rows[0].optimal_mean


def _mean(row: Row) -> str:
    caveat = wording.mean_caveat(row)
    return f"{wording.mean(row)} ({caveat})" if caveat else wording.mean(row)


def boards_of(results: Results) -> list[Leaderboard]:
    return [Leaderboard(results, variant) for variant in results.record.variants]


def overview(boards: list[Leaderboard]) -> dict[str, list[Place]]:
    """Return each strategy's place on each board: by mean rank, and those with faults last."""
    places: dict[str, list[Place]] = {}
    for board in boards:
        for row in board.rows:
            places.setdefault(row.strategy, []).append(board.place(row))

    def standing(name: str) -> tuple[bool, int, float]:
        ranks = [place.rank for place in places[name] if place.rank]
        faults = sum(place.played and not place.rank for place in places[name])
        return not ranks, faults, sum(ranks) / (len(ranks) or 1)

    return {name: places[name] for name in sorted(places, key=standing)}


def unranked_reason(row: Row) -> str:
    """Say in a word or two why a row has no rank."""
    if wording.is_missing(row):
        return "missing"
    return "not certified" if row.status == "ok" else row.status
