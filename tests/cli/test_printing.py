"""Tables in a terminal."""

import pytest

from arena.report.printing import WIDTH, print_table


@pytest.mark.parametrize(("columns", "fits"), [(8, True), (10, True), (12, False)])
def test_no_figure_is_cut_however_wide_the_table(capsys, columns, fits):
    print_table({str(title): ["+0.0057"] for title in range(columns)})
    _, row = capsys.readouterr().out.splitlines()
    assert row.split() == ["+0.0057"] * columns
    assert (len(row) <= WIDTH) == fits


def test_a_long_name_wraps_and_leaves_the_figures_whole(capsys):
    print_table({"name": ["x" * 200], "mean": ["5.1329"]}, left=["name"])
    out = capsys.readouterr().out
    assert out.count("x") == 200 and "5.1329" in out
    assert max(map(len, out.splitlines())) <= WIDTH
