"""Two bots side by side, the tree, sweeps and duels, in a browser."""

import statistics

import pytest

import arena
from arena.analysis.anonymous import only
from arena.report.formats import FORMATS, render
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
    assert cells(page, ".costly tbody tr")[0] == ["the start", "1,296", "1111", "1123", "693"]
    assert "a loss that is not known" in page.inner_text("[data-section=tree]")


def test_a_failed_bots_tree_shows_no_mean_over_unsolved_games(visit, motley):
    page = visit(motley, address="#bot=</script><b>x")
    row = motley.row("</script><b>x", "digits")
    assert f"{64 - row.solved} unsolved" in page.inner_text(f"{SHOWN} .facts")
    assert "only for a certified bot" in page.inner_text(f"{SHOWN} .position")


def test_a_sweep_is_plotted_against_its_parameter(visit, write):
    write(
        "bot.py",
        """
        import arena
        @arena.strategy(deterministic=True)
        def bot(game, *, share=0.0):
            return game.candidates[int(share * (len(game.candidates) - 1))]
        """,
    )
    write(
        "t.toml", 'variants = ["3x4"]\n[bots.b]\nuse = "bot.py"\nsweep = {share = [0.4, 0.0, 0.1]}'
    )
    results = arena.run("t.toml", jobs=1)
    dots = visit(results).locator("[data-section=sweep] circle")
    (x0, y0), (x1, y1), (x4, y4) = dots.evaluate_all(
        "all => all.map(dot => [dot.cx.baseVal.value, dot.cy.baseVal.value])"
    )
    m0, m1, m4 = (results.row(f"b[share={share}]", "3x4").mean for share in (0.0, 0.1, 0.4))
    assert (x1 - x0) / (x4 - x0) == pytest.approx(1 / 4, abs=1e-4)
    assert (y1 - y0) / (y4 - y0) == pytest.approx((m1 - m0) / (m4 - m0), abs=1e-4)


@pytest.fixture
def met(motley):
    duel = DuelRow(variant="digits", a="=1+1", b="dicey", win=0.9, draw=0.06, loss=0.04)
    faced = MakerRow(variant="digits", strategy="=1+1", maker="zoes-trap", status="failed")
    duel.note = faced.note = "=1+1 failed in a duel."
    record = motley.record.model_copy(update={"makers": ["zoes-trap"]})
    return type(motley)(record, motley.rows, motley.scan, makers=[faced], duels=[duel])


def test_the_heat_map_explains_where_the_round_robin_differs(visit, met):
    page = visit(met, width=390, address="#section=duels&contest=duel")
    assert 0 <= top_of(page, f"{SHOWN} [data-section=duels]") < 10
    assert cells(page, ".pairings tbody tr")[0][:5] == ["=1+1", "dicey", "90.00%", "6.00%", "4.00%"]
    assert "zoes-trap" in page.inner_text("[data-section=codemakers]")
    marked = page.locator(f"{SHOWN} .cell", has_text="*")
    assert marked.count() == 2
    marked.last.focus()
    assert "In the round robin it wins 90.00%" in page.inner_text(f"{SHOWN} .readout")
    assert "the round robin differs" in page.inner_text(f"{SHOWN} .heatmap .note")


@pytest.mark.parametrize("kind", FORMATS)
def test_an_entrants_duels_and_codemakers_name_no_one_else(met, kind):
    own = only(met, "dicey")
    assert [(duel.a, duel.win, duel.loss) for duel in own.duels] == [("dicey", 0.04, 0.9)]
    text = render(own, kind)
    assert "codemaker-1" in text and "1+1" not in text and "zoe" not in text
