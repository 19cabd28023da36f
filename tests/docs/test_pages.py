import json
import re

import pytest

import arena
from arena.game.variants import BUNDLED_VARIANTS
from tests.docs.manual import PAGES, ROOT, prose_of, text_of


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = PAGES[page].parent / (target or PAGES[page].name)
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_readme_leads_to_every_page():
    assert {*re.findall(r"(\w+)\.md\)", text_of("README")), "README"} >= set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_the_source_files_that_a_page_names_exist(page):
    """A path may start at the top of the repository, or inside the package."""
    text = prose_of(page)
    paths = re.findall(r"`(\w+/[a-z_/.-]*)`", text)
    paths += [f"benchmarks/{name}.py" for name in re.findall(r"-m benchmarks\.(\w+)", text)]
    for path in paths:
        for base in (ROOT, ROOT / "arena"):
            if (base / path.partition("/")[0]).is_dir():
                assert (base / path).exists(), path


def test_the_architecture_has_every_layer_and_only_real_messages():
    text = text_of("architecture")
    for package in ROOT.glob("arena/*/__init__.py"):
        assert f"`{package.parent.name}/`" in text
    drawn = " ".join(re.findall(r"^  \| {10,}(.*)", text, re.M))
    names = re.findall(r"[A-Z]\w+", drawn)
    protocol = (ROOT / "arena/runner/protocol.py").read_text("utf-8")
    real = re.findall(r"(?:class|import) (\w+)", protocol)
    assert names and set(names) <= set(real)


def test_the_readmes_leaderboard_has_the_means_of_the_baseline():
    matches = json.loads((ROOT / "results/baseline.json").read_text("utf-8"))["matches"]
    means = {
        (match["strategy"], match["variant"]): f"{match['total'] / match['games']:.4f}"
        for match in matches
        if match["games"] and match["strategy"] != "random-fit"
    }
    table = text_of("README").partition("## Leaderboard")[2].partition("\n## ")[0]
    head, *rows = (line.split("|")[1:-1] for line in re.findall(r"^\| .*", table, re.M))
    shown = {
        (strategy, variant.strip(" `")): mean.strip()
        for row in rows
        for strategy in re.findall(r"`(.+?)`", row[0])
        for variant, mean in zip(head[1:], row[1:], strict=True)
        if mean.strip()
    }
    assert shown == means


def test_the_table_of_variants_has_the_right_sizes():
    table = text_of("rules")
    for name in BUNDLED_VARIANTS:
        [row] = re.findall(rf"^\| (?:`words`, )?`{name}`[ ,].*\| [\d,]+[\w, ]* \|$", table, re.M)
        assert f"{len(arena.variant(name).secrets):,}" in row
