"""Two bots side by side, the tree, sweeps and duels, in a browser."""

import itertools
import statistics
from dataclasses import replace

import pytest

import arena
from arena.analysis.anonymous import only
from arena.report import sections
from arena.report.formats import FORMATS, render
from arena.report.tables import Table
from arena.store.records import DuelRow, MakerRow
from tests.report.pages import SHOWN, cells, settled, top_of


def games_of(results, strategy, variant="digits"):
    return dict(results.games_of(strategy, variant).filter(trial=0)["secret", "guesses"].rows())


def test_a_cell_of_the_heat_map_opens_two_bots_side_by_side(visit, motley):
    page = visit(motley)
    names = [row.strategy for row in motley.board("digits")]
    a, b = (games_of(motley, name) for name in ("a_b|c&d%", "=1+1"))
    row = page.locator(f"{SHOWN} .heatmap tbody tr").nth(names.index("a_b|c&d%"))
    row.locator(".cell").nth(names.index("=1+1")).click()
    card = f"{SHOWN} [data-section=compare]"
    assert 0 <= top_of(settled(page), card) < 10
    gains = {secret: len(a[secret]) - len(b[secret]) for secret in a}
    ahead = sorted((secret for secret in gains if gains[secret] > 0), key=lambda s: -gains[s])
    side = page.locator(f"{card} .sides > div").last
    assert f"Quicker on {len(ahead)} of 64 secrets" in side.inner_text()
    assert side.locator("code").all_inner_texts() == ahead[:8]
    side.locator("a").nth(2).click()
    assert (
        settled(page).locator(f"{card} .game code").all_inner_texts() == a[ahead[2]] + b[ahead[2]]
    )
    saved = f"B by {sum(gains.values())}"
    assert cells(page, f"{card} .partings tbody tr") == [["the start", "64", "000", "200", saved]]


def test_bots_with_one_opening_part_further_down(visit):
    results = arena.run(strategies=["first-fit", "minimax[opening=111]"], variants="3x4", jobs=1)
    a, b = (games_of(results, row.strategy, "3x4") for row in results.rows)
    secrets = [secret for secret in a if a[secret][1:2] != b[secret][1:2]]
    parted = cells(visit(results), ".partings tbody tr")
    assert sum(int(row[1]) for row in parted if row[0].count("111") == 1) >= len(secrets) > 0
    assert all(row[2] != row[3] and row[0].startswith("111") for row in parted)


def test_the_tree_opens_a_branch_at_a_time_with_its_losses(visit):
    results = arena.run(strategies="first-fit", variants="mastermind", jobs=1)
    page, games = visit(results), games_of(results, "first-fit", "mastermind")
    # The published totals of this bot and of perfect play are 7471 and 5625.
    assert page.locator(".facts dd").all_inner_texts() == ["1,296", "1111", "5.765", "9", "1,846"]
    page.click(".branches a")
    rest = [len(game) - 1 for secret, game in games.items() if "1" not in secret]
    shown = settled(page).locator(".facts dd").all_inner_texts()
    assert shown[:4] == ["625", "2222", f"{statistics.mean(rest):.3f}", str(max(rest))]
    assert page.url.endswith("section=tree&bot=first-fit&position=1111=0,0")
    assert [row[1] for row in cells(page, ".branches tbody tr")] == [
        "256",
        "256",
        "96",
        "16",
        "solved",
    ]
    # Its next costliest guesses lose 343 and 130, which only a search can tell.
    listed = [row[1] for row in cells(page, "[data-section=costliest] tbody tr")]
    assert listed in ([], ["693"]) and "--time" in page.inner_text("[data-section=costliest]")
    assert "a loss that is not known" in page.inner_text("[data-section=tree]")


def test_a_failed_bots_tree_shows_no_mean_over_unsolved_games(visit, motley):
    page = visit(motley, address="#bot=</script><b>x")
    row = motley.row("</script><b>x", "digits")
    assert f"{64 - row.solved} unsolved" in page.inner_text(f"{SHOWN} .facts")
    assert "only for a certified bot" in page.inner_text(f"{SHOWN} .position")


def test_a_sweep_is_plotted_against_its_parameter_and_saves_as_a_sample(visit, write):
    write(
        "bot.py",
        """
        import arena
        @arena.strategy(deterministic=True)
        def bot(game, *, share=0.0):
            return game.candidates[int(share * (len(game.candidates) - 1))]
        """,
    )
    sweep = 'use = "bot.py"\nsweep = {share = [0.4, 0.0, 0.1]}'
    write("t.toml", f'variants = ["3x4"]\nsample = 60\n[bots.b]\n{sweep}')
    results = arena.run("t.toml", jobs=1)
    page = visit(results)
    (x0, y0), (x1, y1), (x4, y4) = page.locator(".frame .series svg").evaluate_all(
        "all => all.map(dot => [dot.x.baseVal.value, dot.y.baseVal.value])"
    )
    m0, m1, m4 = (results.row(f"b[share={share}]", "3x4").mean for share in (0.0, 0.1, 0.4))
    assert (x1 - x0) / (x4 - x0) == pytest.approx(1 / 4, abs=1e-3)
    assert (y1 - y0) / (y4 - y0) == pytest.approx((m1 - m0) / (m4 - m0), abs=1e-3)
    for button in page.locator(".save").all():
        with page.expect_download() as saving:
            button.click()
        assert "a sample of 60 of 64 secrets" in saving.value.path().read_text("utf-8")


@pytest.fixture
def met(motley):
    duel = DuelRow(variant="digits", a="=1+1", b="dicey", win=0.9, draw=0.06, loss=0.04)
    faced = MakerRow(variant="digits", strategy="=1+1", maker="zoes-trap", status="failed")
    duel.note = faced.note = "=1+1 failed in a duel."
    record = motley.record.model_copy(update={"makers": ["zoes-trap"]})
    return type(motley)(record, motley.rows, motley.scan, makers=[faced], duels=[duel])


def test_a_duels_page_opens_on_the_duels(visit, met):
    first, *_, last = (row.strategy for row in met.board("digits") if row.rank)
    met.duels = [met.duels[0].model_copy(update={"a": last, "b": first})]
    page = visit(met, width=390)
    assert page.locator(".verdict .winner").first.inner_text() == last
    assert "93.00% of the points" in page.inner_text(".verdict")
    assert page.inner_text(f"{SHOWN} h2") == "Duels: digits"
    pairing = [cell.strip() for cell in cells(page, ".pairs tbody tr")[0]]
    assert pairing[:5] == [last, first, "90.00%", "6.00%", "4.00%"]
    assert "zoes-trap" in page.inner_text("[data-section=codemakers]")
    readout = page.inner_text(f"{SHOWN} .readout")
    assert f"In the round robin against {first}, {last} wins 90.00%" in readout


@pytest.mark.parametrize("kind", ["html", "md", "latex"])
def test_a_large_round_robin_has_all_its_pairings(crowd, kind):
    pairs = list(itertools.combinations(crowd.names, 2))
    odds = {"win": 0.4321, "draw": 0.5, "loss": 0.0679, "exact": True}
    duels = [DuelRow(variant="3x4", a=a, b=b, **odds) for a, b in pairs]
    assert render(replace(crowd, duels=duels), kind).count("43.21") >= len(pairs) == 630


@pytest.mark.parametrize("kind", FORMATS)
def test_a_table_that_is_listed_once_is_in_every_format(motley, monkeypatch, kind):
    table = Table("Luck", {"Who": ["dicey"]}, ("Who",), figures={"dicey": {"Luck": 7}})
    monkeypatch.setattr(sections, "SECTIONS", [sections.Section("Fortune", lambda board: [table])])
    assert "Luck" in render(motley, kind)


@pytest.mark.parametrize("kind", FORMATS)
def test_an_entrants_duels_and_codemakers_name_no_one_else(met, kind):
    own = only(met, "dicey")
    assert [(duel.a, duel.win, duel.loss) for duel in own.duels] == [("dicey", 0.04, 0.9)]
    text = render(own, kind)
    assert "codemaker-1" in text and "=1+1" not in text and "zoe" not in text
