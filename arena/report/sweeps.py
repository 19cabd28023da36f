"""Charts of the entrants that are one bot under other parameters: the mean against each."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

from markupsafe import Markup

from arena.report.charts import Point, line_chart
from arena.report.leaderboard import Leaderboard
from arena.store.records import Row


class Sweep(NamedTuple):
    bot: str
    parameter: str
    chart: Markup


def sweeps_of(board: Leaderboard, ceiling: float) -> list[Sweep]:
    """Return a chart for each bot and each parameter that varies, of the ranked entrants."""
    families: dict[str, list[Row]] = defaultdict(list)
    for row in board.ranked:
        if not row.student:
            families[row.strategy.partition("[")[0]].append(row)
    sweeps = []
    for bot, family in families.items():
        names = dict.fromkeys(name for row in family for name in _params(board, row))
        varying = [n for n in names if len({repr(_params(board, r).get(n)) for r in family}) > 1]
        for parameter in varying:
            chart = line_chart(
                _series(board, family, parameter, varying),
                title=f"Mean moves against {parameter}",
                x_title=parameter,
                y_title="Mean moves",
                optimum=board.optimum,
                ceiling=ceiling,
            )
            sweeps.append(Sweep(bot, parameter, chart))
    return sweeps


def _params(board: Leaderboard, row: Row) -> dict[str, Any]:
    return board.results.record.bots[row.strategy].params


def _series(
    board: Leaderboard, family: list[Row], parameter: str, varying: list[str]
) -> dict[str, list[Point]]:
    """Return a series for each group of entrants that agree in all the other parameters."""
    numeric = all(_is_number(_params(board, row).get(parameter)) for row in family)
    series = defaultdict(list)
    for row in sorted(family, key=lambda row: _in_order(_params(board, row).get(parameter))):
        params = _params(board, row)
        others = tuple(params.get(name) for name in varying if name != parameter)
        names = (f"{name}={_text(params.get(name))}" for name in varying if name != parameter)
        x = params[parameter] if numeric else _text(params.get(parameter))
        key = tuple(map(_in_order, others)), ", ".join(names)
        series[key].append(Point(x, row.mean or 0, row.ci95 or 0, board.name(row)))
    return {name: points for (_, name), points in sorted(series.items())}


def _in_order(value: Any) -> tuple[float, str]:
    """Return a key that sorts numbers by size, and text after them."""
    return (value, "") if _is_number(value) else (math.inf, _text(value))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _text(value: object) -> str:
    return "(unset)" if value is None else str(value)
