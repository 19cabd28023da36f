"""The HTML report, in a browser."""

from dataclasses import replace

import pytest

import arena
from arena import Rules
from arena.analysis.anonymous import only
from arena.report import explorer
from tests.report.pages import SHOWN, settled

NAMES = f"{SHOWN} .leaderboard tbody th"


def explore(page, secret):
    """The rows of each bot's game: guess, answer, and candidates left."""
    page.wait_for_selector(f"{SHOWN} .explorer .game")
    page.fill(f"{SHOWN} .explorer input", secret)
    cards = page.locator(f"{SHOWN} .explorer .game").evaluate_all(
        """cards => cards.map(card => [
            card.querySelector("h3 bdi").textContent,
            [...card.querySelectorAll("tr")].map(({cells}) =>
                [cells[1].textContent, cells[2].firstChild.title, cells[3].textContent])
        ])"""
    )
    return dict(cards)


def expected_game(results, strategy, variant, secret):
    rules = results.rules[variant]
    game = results.games_of(strategy, variant).filter(secret=secret, trial=0)
    candidates, rows = list(rules.secrets), []
    for guess in game["guesses"].item():
        bulls, cows = rules.score(secret, guess)
        candidates = [code for code in candidates if rules.score(code, guess) == (bulls, cows)]
        answer = f"{bulls} bull{'s' * (bulls != 1)}, {cows} cow{'s' * (cows != 1)}"
        rows.append([guess, answer, "solved" if guess == secret else str(len(candidates))])
    return rows


def test_names_errors_and_logs_stay_text(visit, motley):
    page = visit(motley)
    assert {"</script><b>x", "=1+1", "a_b|c&d%"} < set(page.locator(NAMES).all_inner_texts())
    failures = page.locator(f"{SHOWN} .failures")
    for text in ("</script><b>boom \\x1b[31m", "</pre><b>chatter", "arena replay", "SyntaxError"):
        assert text in failures.text_content()
    assert failures.locator("b").count() == 0
    assert "Smith & Jones" in page.inner_text(SHOWN)


def test_no_order_puts_an_unranked_bot_above_a_ranked_one(visit, motley):
    page = visit(motley)
    ranked = {"=1+1", "a_b|c&d%", "dicey"}
    assert set(page.locator("#overview tbody th").all_inner_texts()[:3]) == ranked
    orders = page.locator(f"{SHOWN} .leaderboard button").evaluate_all(
        """(buttons, names) => buttons.flatMap(button => [button, button]).map(button => {
            button.click();
            return [...document.querySelectorAll(names)].map(cell => cell.textContent);
        })""",
        NAMES,
    )
    assert len({tuple(order) for order in orders}) > 2
    assert all(set(order[:3]) == ranked for order in orders)


def test_a_column_sorts_up_and_then_down(visit, motley):
    page = visit(motley)
    means = sorted(f"{row.mean:.4f}" for row in motley.board("digits") if row.rank)
    for order in (means, means[::-1]):
        page.press(f"{SHOWN} [data-key=mean] button", "Enter")
        assert page.locator(f"{SHOWN} .ranked .mean").all_inner_texts() == order


def test_variants_switch_by_keyboard_and_from_a_winners_card(visit, motley):
    page = visit(motley)
    page.press("[role=tab][aria-selected=true]", "ArrowRight")
    assert page.inner_text(f"{SHOWN} h2") == "Leaderboard: marks"
    assert explore(page, "<&")["=1+1"] == expected_game(motley, "=1+1", "marks", "<&")
    page.click(".verdict a:text-is('digits')")
    assert page.inner_text(f"{SHOWN} h2") == "Leaderboard: digits"


def test_heat_map_reads_out_the_cell_in_focus(visit, motley):
    page = visit(motley)
    a, _, b = (row.strategy for row in motley.board("digits")[:3])
    moves_a, moves_b = (motley.games_of(name, "digits")["moves"] for name in (a, b))
    wins = sum(x < y for x in moves_a for y in moves_b) / len(moves_a) / len(moves_b)
    page.click(f"{SHOWN} button[value=duel]")
    page.press(f"{SHOWN} .cell[tabindex='0']", "ArrowRight")
    assert f"duel against {b}, {a} wins {wins:.2%}" in page.inner_text(f"{SHOWN} .readout")


def test_explorer_shows_each_game_with_the_candidates_left(visit, motley):
    page = visit(motley)
    games = explore(page, "002")
    assert set(games) == {"=1+1", "a_b|c&d%", "dicey", "cheat", "</script><b>x"}
    for strategy, rows in games.items():
        assert rows == expected_game(motley, strategy, "digits", "002")
    assert "Not solved: error" in page.inner_text(f"{SHOWN} .explorer .games")
    assert explore(page, "009") == {}
    assert page.inner_text(f"{SHOWN} output") == "009 is not a secret under these rules."
    hardest = page.locator(f"{SHOWN} .hardest a").nth(1)
    hardest.click()
    assert settled(page).input_value(f"{SHOWN} input") == hardest.locator("code").inner_text()


@pytest.mark.parametrize("width", [390, 1280])
def test_the_explorers_input_stays_still_while_a_secret_is_typed(visit, motley, width):
    page = visit(motley, width=width, address="#section=explorer")
    field = page.locator(f"{SHOWN} .explorer input")
    field.click()
    page.keyboard.press("End")
    places = [field.bounding_box()]
    for key in [*["Backspace"] * 3, *"000", "Backspace", "9", "Backspace", "3"]:
        page.keyboard.press(key)
        settled(page)
        places.append(field.bounding_box())
    assert field.input_value() == "003" and places == [pytest.approx(places[0], abs=1)] * len(
        places
    )


def test_every_control_is_reached_by_tab_and_keeps_the_focus_in_its_card(visit, motley):
    page = visit(motley)
    skipped = page.locator("a:visible, button:visible, select:visible, input:visible").evaluate_all(
        "all => all.filter(it => it.tabIndex < 0 && it.role != 'tab').map(it => it.outerHTML)"
    )
    assert skipped == []
    for section, link in (("compare", ".sides a"), ("tree", ".branches a")):
        page.locator(f"{SHOWN} {link}").first.press("Enter")
        page.wait_for_selector(f"{SHOWN} [data-section={section}]:focus-within")


def test_explorer_scores_like_the_referee_under_any_rules(visit):
    variants = {
        "words": Rules(length=3, words=["кот", "ток", "кит", "рот", "тик", "сок"]),
        "presence": Rules(length=3, symbols="01234", leading_zero=False, feedback="cows-present"),
        "pegs": Rules(length=3, symbols="🐂🐄x", repeats=True, feedback="bulls-only"),
    }
    results = arena.run(strategies="first-fit", variants=variants, jobs=1)
    page = visit(results)
    for variant, rules in variants.items():
        page.get_by_role("tab", name=variant).dispatch_event("click")
        for secret in rules.secrets[-3:]:
            expected = expected_game(results, "first-fit", variant, secret)
            assert explore(page, secret) == {"first-fit": expected}


@pytest.mark.parametrize(("limit", "value"), [("MOST_SECRETS", 8), ("MOST_GAMES", 50)])
def test_past_a_limit_the_explorer_holds_a_labelled_subset(
    visit, motley, monkeypatch, limit, value
):
    monkeypatch.setattr(explorer, limit, value)
    page = visit(replace(motley))  # a copy, whose page is made anew
    assert "holds a subset" in page.inner_text(f"{SHOWN} .explorer")
    secret = page.locator(f"{SHOWN} .hardest code").last.inner_text()
    assert explore(page, secret)["dicey"] == expected_game(motley, "dicey", "digits", secret)


def test_one_entrants_page_holds_no_games_of_the_others(visit, motley):
    assert set(explore(visit(only(motley, "dicey")), "002")) == {"dicey"}


def test_a_board_with_no_ranked_bot_keeps_its_columns_in_line(visit):
    stubborn = arena.strategy(name="stubborn", deterministic=True)(lambda game: "1")
    page = visit(arena.run(strategies=stubborn, variants="1x2", jobs=1))
    titles = page.locator(".leaderboard thead th").all_inner_texts()
    cells = page.locator(".leaderboard tbody tr > *").all_inner_texts()
    shown = dict(zip(titles, cells, strict=True))
    assert (shown["Strategy"], shown["Mean"]) == ("stubborn", "1.0000\n50% solved")
    assert "No strategy is ranked." in page.inner_text(".verdict")


def test_the_page_shows_answers_that_are_not_bulls_and_cows(visit):
    words = {"length": 3, "words": ["ate", "eat", "eel", "tea"], "repeats": True}
    variants = {
        "tiles": Rules(**words, feedback="positions"),
        "own": Rules(**words, feedback=lambda secret, guess: ("<b>", len({*secret} & {*guess}))),
    }
    page = visit(arena.run(strategies="first-fit", variants=variants, jobs=1))
    shown = {}
    for variant in variants:
        page.get_by_role("tab", name=variant).dispatch_event("click")
        explore(page, "eat")
        shown[variant] = page.locator(f"{SHOWN} .explorer .game td").all_text_contents()
    assert shown["tiles"] == ["1", "ate", "YYY", "2", "2", "eat", "GGG", "solved"]
    assert shown["own"] == ["1", "ate", "<b> 3", "2", "2", "eat", "<b> 3", "solved"]
    assert page.locator(".explorer .game .tile-Y").all_text_contents() == ["a", "t", "e"]
