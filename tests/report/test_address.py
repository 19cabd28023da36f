"""The address holds the view."""

from urllib.parse import parse_qsl, urlencode

import pytest

import arena
from tests.report.pages import SHOWN, settled, top_of


def view_of(page):
    return dict(parse_qsl(page.evaluate("location.hash")[1:]))


def back(page, selector):
    page.evaluate("history.back()")
    page.wait_for_selector(selector)
    return settled(page)


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def test_reload_and_back_return_to_the_variant_the_secret_and_the_place(visit, motley):
    page = visit(motley)
    page.evaluate("scrollTo(0, 400)")
    page.get_by_role("tab", name="marks").dispatch_event("click")
    page.click(".bar a:text-is('Explorer')")
    settled(page).fill(f"{SHOWN} input", "&<")
    assert view_of(page) == {"variant": "marks", "section": "explorer", "secret": "&<"}
    place = top_of(settled(page), f"{SHOWN} .explorer")
    page.reload()
    assert settled(page).input_value(f"{SHOWN} input") == "&<"
    assert top_of(page, f"{SHOWN} .explorer") == pytest.approx(place, abs=40)
    assert page.evaluate("scrollY") > 1000

    assert "secret" not in view_of(back(page, SHOWN))
    back(page, f"{SHOWN} .current .leaderboard")
    back(page, f"{SHOWN}[data-variant=digits]")
    assert page.evaluate("scrollY") == pytest.approx(400, abs=2)


def test_a_copied_link_opens_on_its_view(visit, motley):
    address = "#variant=digits&section=tree&contest=duel&a=dicey&b=%3D1%2B1&sort=-mean"
    page = visit(motley, address=address + "&bot=a_b|c%26d%25&position=000=1,0&theme=dark")
    assert 0 <= top_of(page, f"{SHOWN} [data-section=tree]") < 10
    selects = page.locator(f"{SHOWN} select").evaluate_all("all => all.map(each => each.value)")
    assert selects == ["dicey", "=1+1", "a_b|c&d%"]
    assert page.inner_text(f"{SHOWN} .position dd") == "27"  # one 0 in three places: 3 x 3 x 3
    assert page.inner_text(f"{SHOWN} [aria-pressed=true]") == "Duel"
    assert page.get_attribute(f"{SHOWN} [data-key=mean]", "aria-sort") == "descending"
    assert background(page) == "rgb(16, 19, 23)"


def test_the_theme_outlasts_back_reload_and_a_bare_address(visit, motley):
    page = visit(motley)
    light = background(page)
    page.get_by_role("tab", name="marks").click()
    page.get_by_role("button", name="Dark theme").click()
    assert background(back(page, f"{SHOWN}[data-variant=digits]")) != light
    page.reload()
    assert background(settled(page)) != light
    page.goto(page.url.partition("#")[0])
    assert background(settled(page)) != light


def test_the_section_follows_the_reader(visit, motley):
    page = visit(motley)
    page.locator(f"{SHOWN} [data-section=tree]").evaluate("card => card.scrollIntoView()")
    page.wait_for_selector(".bar a[aria-current=true]:text-is('Tree')")
    assert view_of(page) == {"variant": "digits", "section": "tree"}


def test_an_address_from_another_run_still_opens_and_says_what_is_unknown(visit, motley):
    unknown = {
        "variant": "x",
        "section": "y",
        "a": "z",
        "bot": "picky",
        "secret": "77",
        "sort": "up",
    }
    page = visit(motley, address=f"#{urlencode(unknown)}&position=000=9&colour=red")
    warning = page.inner_text(".warning")
    assert all(f'{key}="{value}"' in warning for key, value in unknown.items())
    assert 'the key "colour"' in warning and page.is_visible(".warning")
    assert '"000=9", which is not GUESS=ANSWER' in page.inner_text(f"{SHOWN} .position")
    assert page.inner_text(f"{SHOWN} output") == "Type 3 symbols."
    page.evaluate("location.hash = 'bot=%3D1%2B1&position=333=0,0'")
    page.wait_for_selector(".warning", state="hidden")
    assert "don't go on to 333=0,0" in page.inner_text(f"{SHOWN} .position")


def test_names_are_taken_as_the_command_line_takes_them(visit, crowd):
    page = visit(
        crowd, address="#variant=2X5&section=Tree&bot=student+07&a=BOT3&b=AL+WEAK&sort=Mean"
    )
    assert page.is_hidden(".warning") and page.get_attribute(SHOWN, "data-variant") == "2x5"
    selects = page.locator(f"{SHOWN} select").evaluate_all("all => all.map(each => each.value)")
    assert selects == ["Student 00", "Al Weak", "Student 07"]
    assert page.get_attribute(f"{SHOWN} [data-key=mean]", "aria-sort") == "ascending"


def test_turns_are_taken_as_the_command_line_takes_them(visit):
    words = {"length": 3, "words": ["ate", "eat", "eel", "tea"], "repeats": True}
    variants = {
        "pegs": arena.Rules(3, "123", repeats=True),
        "tiles": arena.Rules(**words, feedback="positions"),
        "own": arena.Rules(**words, feedback=lambda s, guess: ("Some", len({*s} & {*guess}))),
    }
    spellings = {
        "pegs": [f"111=1,0 122={each}" for each in ("0,2", "02", "0B2C", "0a2b", "0 2", "0Б2К")],
        "tiles": ["ate=YYY", "ATE=yyy", "ate=🟨🟨🟨", "ate=111", "ate=Y Y Y"],
        "own": ["ate=Some,3", "Ate=(some, 3)"],
    }
    page = visit(arena.run(strategies="first-fit", variants=variants, jobs=1))
    for variant, positions in spellings.items():
        for position in positions:
            view = urlencode({"variant": variant, "position": position})
            page.goto(f"{page.url.partition('#')[0]}#{view}")
            crumbs = settled(page).locator(f"{SHOWN} .position nav a")
            assert crumbs.count() == 1 + position.count("="), position
            assert page.locator(f"{SHOWN} .position .fault").count() == 0
