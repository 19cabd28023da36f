import re
from datetime import datetime

import pytest

from arena.report.charts import line_chart


def chart(series, **options):
    return line_chart(series, title="T", x_title="X", y_title="Y", **options)


def places_across(figure):
    return [float(x) for x in re.findall(r'<svg x="([\d.]+)%" y="[\d.-]+%"><path', figure)]


@pytest.mark.parametrize("values", [[0.001, 0.01, 0.1, 1], [1, 2, 4, 8], [0, 0.01, 0.1, 1]])
def test_log_spaced_values_lie_evenly(values):
    figure = chart({"": [(x, 4.5) for x in values]})
    assert places_across(figure) == [5, 35, 65, 95] and "on a log scale" in figure


@pytest.mark.parametrize("values", [[1, 2, 3, 4], [-30, 0, 30, 60], [0, 0.25, 0.5, 0.75]])
def test_evenly_spaced_values_keep_a_linear_axis(values):
    figure = chart({"": [(x, 4.5) for x in values]})
    assert places_across(figure) == [5, 35, 65, 95] and "log scale" not in figure


def test_times_are_placed_by_the_clock_and_labelled_by_the_day():
    figure = chart({"a": [(datetime(2030, 3, day), 5) for day in (1, 2, 4)]}, steps=True)
    assert places_across(figure) == [5, 35, 95] and ">02 Mar<" in figure


@pytest.mark.parametrize("x", [3, 0.5, "alone", datetime(2030, 3, 1, 9, 30, 5)])
def test_a_single_point_stands_in_the_middle(x):
    assert places_across(chart({"a": [(x, 5)]})) == [50]


def test_no_two_series_look_alike_and_their_names_stay_text():
    figure = chart({f"<{n}>": [(1, n)] for n in range(20)})
    marks = re.findall(r'class="series (series-\d+)" aria-hidden.*? d="(.*?)"', figure)
    assert len(set(marks)) == 20 and len({colour for colour, _ in marks[:10]}) == 10
    assert "&lt;19&gt;" in figure


def test_a_point_above_the_ceiling_shows_its_value_and_flattens_nothing():
    figure = chart({"": [(1, 4), (2, 5), (3, 40)]}, ceiling=6)
    assert re.findall(r'y="([\d.-]+)%"><path', figure) == ["95.00", "5.00", "-4.00"]
    assert "↑40" in figure
