"""The report as one HTML file. Its scripts add the views of games, from `page_data.py`."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from arena.analysis.anonymous import OwnView
from arena.analysis.losses import costliest
from arena.analysis.scores import HardSecret, hardest
from arena.coach.regret import Loss
from arena.report import explorer, page_data, templating
from arena.report.caveats import caveats_of
from arena.report.charts import Axis, log_axis
from arena.report.leaderboard import Leaderboard, boards_of, overview
from arena.report.race_table import race_table
from arena.report.scales import Distribution, Scale, distribution, scale_of
from arena.report.sections import sections_of
from arena.report.sweeps import Sweep, sweeps_of
from arena.report.verdict import verdict_of
from arena.store.records import Row
from arena.store.results import Results

_HARDEST = 6
_COSTLIEST = 3
_LEAST_CPU = 0.001  # seconds; a logarithmic axis has no zero


class CpuPoint(NamedTuple):
    row: Row
    seconds: float  # to play every secret once
    unbeaten: bool  # no other bot is both quicker and better


@dataclass(frozen=True)
class Panel:
    """One variant's part of the page."""

    board: Leaderboard
    allowance: int  # how many secrets' games it may hold
    seconds: float  # for the search for losses

    @cached_property
    def scale(self) -> Scale:
        return scale_of(self.board.ranked, self.board.optimum)

    @cached_property
    def distribution(self) -> Distribution:
        return distribution(self.board.contenders, self.scale.typical)

    @cached_property
    def sweeps(self) -> list[Sweep]:
        return sweeps_of(self.board, self.scale.high)

    @cached_property
    def cpu_points(self) -> list[CpuPoint]:
        rows = self.board.ranked
        times = [max(round(self.board.cpu_for_a_pass(row), 3), _LEAST_CPU) for row in rows]
        pairs = [(row.mean or 0, time) for row, time in zip(rows, times, strict=True)]

        def is_unbeaten(mean: float, time: float) -> bool:
            return not any(m <= mean and t <= time for m, t in set(pairs) - {(mean, time)})

        return list(map(CpuPoint, rows, times, itertools.starmap(is_unbeaten, pairs)))

    @cached_property
    def cpu_axis(self) -> Axis:
        logs = [math.log10(point.seconds) for point in self.cpu_points]
        return log_axis([10**n for n in range(math.floor(min(logs)), math.floor(max(logs)) + 2)])

    @cached_property
    def hardest(self) -> dict[str, list[HardSecret]]:
        return {
            row.strategy: hardest(self.board.results, row, _HARDEST)
            for row in explorer.explorable(self.board)
            if row.status == "ok"
        }

    @cached_property
    def held(self) -> dict[str, explorer.Held]:
        wanted = [each.secret for some in self.hardest.values() for each in some]
        return explorer.hold(self.board, self.allowance, wanted, self.seconds)

    @cached_property
    def costliest(self) -> dict[str, list[Loss]]:
        """The costliest guesses of each strategy whose games are a whole tree."""
        rules = self.board.results.rules[self.board.variant]
        return {
            name: costliest(rules, each.tree, each.losses, _COSTLIEST)
            for name, each in self.held.items()
            if each.losses
        }

    @cached_property
    def unjudged(self) -> list[str]:
        """The strategies whose list of costliest guesses a longer search may add to."""
        return [
            name
            for name, each in self.held.items()
            if each.losses
            and not each.losses.is_complete
            and len(self.costliest[name]) < _COSTLIEST
        ]

    @cached_property
    def perfect(self) -> list[str]:
        return [n for n, losses in self.costliest.items() if not losses and n not in self.unjudged]

    @cached_property
    def data(self) -> dict[str, Any]:
        return page_data.data_of(self.board, self.scale, self.held)

    @property
    def code_width(self) -> float:
        """The width of a guess, in characters. A tile is wider than one."""
        rules = self.board.results.rules[self.board.variant]
        return rules.length * (1.4 if rules.rule.kind == "positions" else 1)


def render(results: Results, seconds: float = 0) -> str:
    """Return the page. With `seconds`, the solver searches that long for the trees' losses."""
    boards = boards_of(results)
    panels = [
        Panel(board, allowance, seconds / len(boards))
        for board, allowance in zip(boards, explorer.allowances(boards), strict=True)
    ]
    return templating.template(templating.TEMPLATES / "page.html").render(
        results=results,
        entrant=results.entrant if isinstance(results, OwnView) else None,
        overview=overview(boards),
        panels=panels,
        verdict_of=verdict_of,
        caveats_of=caveats_of,
        sections_of=sections_of,
        race_table=race_table,
        scripts=templating.script("page.js"),
    )
