"""One run with every kind of row and with awkward text everywhere, and a browser."""

import contextlib
import functools
import shutil

import polars as pl
import pytest

import arena
from arena.report.formats import render
from arena.store.results import Results
from tests.report.pages import FAILING, STUDENTS, settled

BOTS = r'''
from arena import strategy

@strategy(name="a_b|c&d%", deterministic=True)
def first(game):
    """Docstring <i>of the first."""
    return game.candidates[0]

@strategy(name="=1+1", deterministic=True)
def middle(game):
    return game.candidates[len(game.candidates) // 2]

@strategy(name="dicey")
def dicey(game):
    return game.rng.choice(game.candidates)

@strategy(name="</script><b>x", deterministic=True)
def crashing(game):
    if len(game.history) == 2:
        print("</pre><b>chatter")
        raise ValueError("</script><b>boom \x1b[31m [link](x) $1_")
    return game.candidates[-1]

@strategy(name="cheat", deterministic=True)
def cheat(game):
    return game.candidates[-1]

@strategy(name="picky", supports=lambda rules: False)
def picky(game):
    return game.candidates[0]
'''
TOURNAMENT = """
strategies = ["entries.py"]
trials = 3

[rules.digits]
length = 3
symbols = "0123"
repeats = true

[rules.marks]
length = 2
symbols = "<&>_"

[published.digits]
"a_b|c&d%" = { total = 12345, source = "Smith & Jones" }

[bots.unloadable]
use = "unloadable.py"
"""
ENTRY = """
@strategy(deterministic=True)
def bot{n}(game):
    left = game.candidates
    return {move}
"""
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def motley(tmp_path_factory):
    folder = tmp_path_factory.mktemp("motley")
    (folder / "entries.py").write_text(BOTS)
    (folder / "unloadable.py").write_text("import arena\ndef (")
    (folder / "spring.toml").write_text(TOURNAMENT)
    with contextlib.chdir(folder):
        results = arena.run("spring.toml", out=folder / "run", jobs=1)
    # As a bot that knew the secrets would be left: the lowest mean, no certificate and no rank.
    for row in results.rows:
        if row.strategy == "cheat":
            row.mean, row.certified, row.rank = 1.0, False, None
    results.rows.sort(key=lambda row: (row.variant, row.rank is None))
    return results


@pytest.fixture(scope="package")
def crowd(tmp_path_factory):
    """A class of 36 on two variants: three fail, one is very weak, and some names are hard."""
    folder = tmp_path_factory.mktemp("crowd")
    moves = {name: f"left[len(left) * {n % 3} // 3]" for n, name in enumerate(STUDENTS)}
    moves |= dict.fromkeys(FAILING, "left[0] if len(game.history) < 2 else 1 // 0")
    moves["Al Weak"] = "left[0] if len(game.history) > 22 else game.rules.secrets[0]"
    kinds = list(dict.fromkeys(moves.values()))
    entries = (ENTRY.format(n=n, move=move) for n, move in enumerate(kinds))
    (folder / "all.py").write_text("from arena import strategy\n" + "".join(entries))
    with contextlib.chdir(folder):
        played = arena.run(strategies="all.py", variants=["3x4", "2x5"], out="run", jobs=1)
    # Each kind of bot is played once, and its results are copied for the students who have it.
    students = pl.DataFrame(
        {"strategy": f"bot{kinds.index(move)}", "key": f"bot{n}", "name": name}
        for n, (name, move) in enumerate(moves.items())
    )
    rows = [
        row.model_copy(update={"strategy": key, "student": name})
        for row in played.rows
        for _, key, name in students.filter(strategy=row.strategy).rows()
    ]
    bots = {key: played.record.bots[kind] for kind, key, _ in students.rows()}
    games = played.games.join(students, "strategy", maintain_order="right_left")
    games = games.with_columns(strategy="key").drop("key", "name")
    return Results(played.record.model_copy(update={"bots": bots}), rows, games.lazy())


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_context()


@functools.cache
def page_of(results, seconds):
    return render(results, "html", seconds=seconds)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a run's page. The test fails if the page logs anything or asks for any other file."""
    path = tmp_path / "report.html"
    complaints, requests, tabs = [], set(), []

    def open_page(results, width=1200, address="", seconds=0, scripts=True):
        path.write_text(page_of(results, seconds), "utf-8")
        tab = browser.new_page() if scripts else browser.browser.new_page(java_script_enabled=False)
        tab.set_viewport_size({"width": width, "height": 700})
        tabs.append(tab)
        tab.set_default_timeout(20_000)
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error))
        tab.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        tab.goto(path.as_uri() + address)
        return settled(tab) if scripts else tab

    yield open_page
    for tab in tabs:
        tab.evaluate("localStorage.clear()")
        tab.close()
    assert complaints == []
    assert requests <= {path.as_uri(), "data:,"}


def pytest_collection_modifyitems(items):
    for item in items:
        if "visit" in item.fixturenames:
            item.add_marker("system")
