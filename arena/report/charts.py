"""Charts that need no script. Their places are percentages, so they fit any screen or sheet."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from markupsafe import Markup

from arena.report import templating

_MOST_TICKS = 5  # so many fit across a phone
_MARGIN = 5  # percent of an axis, left free at each end
_TIME_STEPS = [timedelta(minutes=n) for n in (1, 5, 15, 60, 180, 360, 720, 1440, 2880, 10080)]


class Point(NamedTuple):
    """One point of a series. `x` is a number, a datetime or the name of a category."""

    x: Any
    y: float
    error: float = 0  # half the height of its error bar
    label: str = ""  # shown when it is pointed at


class Axis(NamedTuple):
    """Maps a value to its place, from 0 to 100, and lists the values that get a label."""

    place: Callable[[Any], float]
    ticks: dict[Any, str]
    kind: str = "linear"


def line_chart(
    series: Mapping[str, Sequence[tuple[Any, ...]]],
    *,
    title: str,
    x_title: str,
    y_title: str,
    steps: bool = False,
    optimum: float | None = None,
    ceiling: float = math.inf,
) -> Markup:
    """Return a figure with a line for each named list of points, which may be plain `(x, y)`.

    With `steps`, a value holds until the next point. `optimum` is drawn as a dashed line. A point
    above `ceiling` stands at the top with its value, so that it doesn't flatten the others.
    """
    lines = {name: [Point(*each) for each in some] for name, some in series.items() if some}
    points = [point for line in lines.values() for point in line]
    if not points:
        return Markup()
    across = _axis_across([point.x for point in points])
    within = [point for point in points if point.y <= ceiling] or points
    heights = [point.y + side * point.error for point in within for side in (-1, 1)]
    chart = templating.template(templating.TEMPLATES / "chart.html").render(
        lines={name: sorted(line, key=lambda p: across.place(p.x)) for name, line in lines.items()},
        across=across,
        up=linear_axis([*heights, *filter(None, [optimum])], least_span=0.05),
        highest=max(heights),
        title=title,
        x_title=x_title,
        y_title=y_title,
        steps=steps,
        optimum=optimum,
    )
    return Markup(chart)


def _axis_across(values: Sequence[Any]) -> Axis:
    if isinstance(values[0], str):
        names = list(dict.fromkeys(values))
        places = {name: 100 * (at + 0.5) / len(names) for at, name in enumerate(names)}
        return Axis(places.__getitem__, {name: name for name in names}, "categories")
    if isinstance(values[0], datetime):
        return _time_axis(min(values), max(values))
    numbers = sorted(set(values))
    return log_axis(numbers) if _is_log_spaced(numbers) else linear_axis(numbers)


def _between(low: float, high: float) -> Callable[[float], float]:
    if low == high:
        return lambda value: 50
    return lambda value: _MARGIN + (100 - 2 * _MARGIN) * (value - low) / (high - low)


def linear_axis(values: Sequence[float], least_span: float = 0) -> Axis:
    """Return an even axis. `least_span` keeps noise from being magnified into a difference."""
    room = max(least_span - (max(values) - min(values)), 0) / 2
    low, high = min(values) - room, max(values) + room
    if low == high:
        return Axis(_between(low, high), {low: f"{low:g}"})
    unit = 10 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(unit * n for n in (1, 2, 5, 10, 20) if (high - low) / (unit * n) <= _MOST_TICKS)
    if all(isinstance(value, int) for value in values):
        step = max(step, 1)
    decimals = max(-math.floor(math.log10(step)), 0)
    ticks = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
    return Axis(_between(low, high), {tick: f"{tick:,.{decimals}f}" for tick in ticks})


def log_axis(ticks: Sequence[float]) -> Axis:
    """Return a logarithmic axis over these rising values. Zero stands a step before the rest."""
    logs = [math.log(tick) for tick in ticks if tick]
    zero = logs[0] - (logs[-1] - logs[0]) / max(len(logs) - 1, 1)
    scale = _between(logs[0] if ticks[0] else zero, logs[-1])

    def place(value: float) -> float:
        return scale(math.log(value) if value else zero)

    labelled = [ticks[0]]
    for tick in ticks:
        if place(tick) - place(labelled[-1]) >= 80 / _MOST_TICKS:
            labelled.append(tick)
    return Axis(place, {tick: f"{tick:.4g}" for tick in labelled}, "log")


def _is_log_spaced(numbers: Sequence[float]) -> bool:
    """Whether these rising numbers would lie much more evenly on a logarithmic axis."""

    def widest_gap(values: Iterable[float]) -> float:
        gaps = [b - a for a, b in itertools.pairwise(values)]
        return max(gaps) / sum(gaps)

    positive = [number for number in numbers if number > 0]
    if numbers[0] < 0 or len(positive) < 3:
        return False
    return widest_gap(map(math.log, positive)) < 0.8 * widest_gap(positive)


def _time_axis(first: datetime, last: datetime) -> Axis:
    span = last - first
    weeks = timedelta(weeks=math.ceil(span / timedelta(weeks=_MOST_TICKS - 1)))
    step = next((each for each in _TIME_STEPS if span / each < _MOST_TICKS - 1), weeks)
    midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
    numbers = range(math.ceil((first - midnight) / step), (last - midnight) // step + 1)
    ticks = [midnight + number * step for number in numbers] or [first]
    form = "%d %b" if step.days else "%H:%M" if first.date() == last.date() else "%a %H:%M"
    scale = _between(first.timestamp(), last.timestamp())
    return Axis(lambda time: scale(time.timestamp()), {tick: f"{tick:{form}}" for tick in ticks})
