"""Every format says what is not known, and the charts keep names and scales readable."""

from dataclasses import replace

import pytest

import arena
from arena.report.formats import render
from arena.report.terminal import print_results
from arena.store.records import PublishedTotal

PROSE = ["terminal", "md", "latex", "html"]


@pytest.fixture
def shown(capsys):
    def show(results, view):
        if view == "terminal":
            print_results(results)
        text = capsys.readouterr().out if view == "terminal" else render(results, view)
        return " ".join(text.replace("&#39;", "'").replace("$\\geq$", "≥").split())

    return show


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    out = tmp_path_factory.mktemp("sampled")
    results = arena.run(strategies="first-fit", variants="mastermind", sample=20, jobs=1, out=out)
    published = {"first-fit": PublishedTotal(total=7471, source="Shapiro")}
    results.record.variants["mastermind"].published = published
    return results


@pytest.mark.parametrize("view", PROSE)
def test_a_samples_worst_is_a_bound_and_its_total_stands_alone(sampled, shown, view):
    text = shown(sampled, view)
    assert f"≥{sampled.rows[0].worst}" in text and "only a lower bound" in text
    assert "sample total" in text.lower() and "they are left out" in text
    assert not any(f"{mark}7471" in text for mark in " >")


@pytest.mark.parametrize("view", PROSE)
def test_a_missing_optimum_and_a_missing_certificate_are_explained(motley, shown, view):
    text = shown(motley, view)
    assert "No proven optimum" in text
    assert "the same answers met different guesses" in text


@pytest.mark.parametrize("view", ["md", "latex"])
def test_a_failed_bots_mean_says_how_little_it_covers(motley, shown, view):
    row = motley.row("</script><b>x", "digits")
    assert f"{row.mean:.4f} ({row.solved / 64:.1%} solved)" in shown(motley, view).replace("\\", "")


def test_elo_is_explained_where_it_goes_against_the_ranks(shown):
    results = arena.run(strategies=["minimax", "first-fit"], variants="3x4", jobs=1)
    rows = [row.model_copy(update={"rank": 3 - row.rank}) for row in results.rows[::-1]]
    for view in ("md", "latex", "html"):
        text = shown(results, view)
        assert "Elo rates who finishes first" in text and "rates above" not in text
        assert "so minimax rates above first-fit" in shown(replace(results, rows=rows), view)


@pytest.mark.parametrize("view", [*PROSE, "csv"])
def test_a_persian_name_keeps_its_joiner_and_a_latin_one_hides_none(sampled, shown, view):
    for name, spelt in (("علی\u200cرضا", "علی\u200cرضا"), ("a\u200cb", "u200cb")):
        rows = [sampled.rows[0].model_copy(update={"student": name})]
        assert spelt in shown(replace(sampled, rows=rows), view)
