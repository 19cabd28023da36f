"""The pages in Chromium, at a phone's width."""

import pytest

from tests.contest.sites import BROKEN, GOOD, TINY
from tests.report.conftest import browser  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.system]

NAME = "<img src=x onerror=alert(1)> Константин Рождественский"


def test_a_contest_from_a_phone(browser, serve, write):  # noqa: F811
    write("contest.toml", TINY)
    server, complaints = serve(), []

    def new_tab(address):
        tab = browser.new_page()
        tab.set_viewport_size({"width": 390, "height": 700})
        tab.set_default_timeout(90_000)
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.add_init_script("{ const wait = setTimeout; setTimeout = (run) => wait(run, 700); }")
        tab.goto(address)
        return tab

    def fits(tab):
        return tab.evaluate("document.documentElement.scrollWidth") <= 390

    def hand_in(content):
        entrant.get_by_role("link", name="My submissions").click()
        field = entrant.get_by_label("A source file")
        assert field.is_visible() and fits(entrant)
        field.set_input_files(write("bot.py", content))
        entrant.get_by_role("button", name="Hand in").click()

    watcher, organiser = new_tab(server.address), new_tab(server.organisers_link)
    organiser.get_by_label("Names").fill(NAME)
    organiser.get_by_role("button", name="Invite").click()
    entrant = new_tab(organiser.locator(".command").inner_text())
    assert "token" not in entrant.url and entrant.locator("h1").inner_text() == NAME
    visited = entrant.context.new_cdp_session(entrant).send("Page.getNavigationHistory")["entries"]
    assert [each["url"] for each in visited] == ["about:blank", f"{server.address}/me"]
    assert entrant.evaluate("document.referrer") == ""

    # From here on, each page must change by itself.
    hand_in(BROKEN)
    entrant.get_by_text("What went wrong").wait_for()
    assert "<b>oops" in entrant.locator(".failure").inner_text() and fits(entrant)
    hand_in(GOOD)
    watcher.get_by_role("cell", name="2.0000").wait_for()
    assert watcher.locator("figure svg").first.is_visible() and fits(watcher)

    for path in ("/rules", "/organiser", "/organiser/submissions/2"):
        organiser.goto(server.address + path)
        assert fits(organiser)
    organiser.get_by_role("button", name="Withdraw").click()
    watcher.get_by_role("cell", name="2.0000").wait_for(state="detached")
    assert complaints == []
    for tab in (watcher, organiser, entrant):
        tab.close()
