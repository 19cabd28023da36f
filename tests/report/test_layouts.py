"""The page on paper, on a phone and as saved pictures."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

from tests.report.pages import FAILING, SHOWN, STUDENTS, settled, top_of

# The lines of text that cover one another, or leave the screen, outside what scrolls sideways.
CLASHES = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), boxes = [];
    for (let node; (node = walker.nextNode()); ) {
        const parent = node.parentElement, range = new Range();
        if (!node.data.trim() || !parent.checkVisibility()) continue;
        if (parent.closest(".bar, .heatmap table")) continue;
        range.selectNodeContents(node);
        for (const box of range.getClientRects()) boxes.push([node, box]);
    }
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
    return boxes.filter(([node, box], at) => box.right > innerWidth + 1
        || boxes.slice(at + 1, at + 200).some(([other, its]) => other !== node && meet(box, its))
    ).map(([node]) => node.data);
}"""


def test_a_class_prints_whole_on_a4(visit, crowd, needs):
    needs("pdftotext")
    visit(crowd).pdf(path="report.pdf", prefer_css_page_size=True)
    assert re.search(r"\(A4\)", subprocess.check_output(["pdfinfo", "report.pdf"], text=True))
    text = subprocess.check_output(["pdftotext", "-layout", "report.pdf", "-"], text=True)
    sheets = [sheet for sheet in text.split("\f") if re.search(r"certified +all\.py", sheet)]
    assert len(sheets) > 2, "a leaderboard must run over a sheet, to show its head repeated"
    assert all(re.search(r"Strategy +Mean.*Worst +Total +Elo.*Status +Source", s) for s in sheets)
    for variant in ("3x4", "2x5"):
        for section in ("Leaderboard", "Distribution of moves", "Head to head", "Failures"):
            assert f"{section}: {variant}" in text
    assert len(re.findall(r"error: solved \d+ of", text)) == 2 * len(FAILING)
    assert len(re.findall(r"% solved", text)) == 2 * len(FAILING)
    assert len(re.findall(r"It failed on .* ZeroDivisionError", text)) == 2 * len(FAILING)
    assert re.search(r"Moves +1 +2 .* \d+\+\n", text), "the histogram's last bin"
    # The heat map's rows for one bot: a rating, and then its cells, in blocks of columns.
    blocks = re.findall(r"Student 07 +1\d{3}((?: +(?:\d{1,3}|–)){9,}) *\n", text)
    assert len(" ".join(blocks).split()) == 2 * len(crowd.names)


def test_a_phone_shows_the_status_by_the_name_and_reaches_its_cause(visit, crowd):
    page = visit(crowd, width=390)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(CLASHES) == []
    row = page.locator(f"{SHOWN} .unranked tr", has_text="Fay Led")
    name, status = (row.locator(part).bounding_box() for part in (".name", ".status"))
    assert status["x"] == name["x"] and 0 < status["y"] - name["y"] < 45
    assert re.fullmatch(r"[\d.]+\s+[\d.]+% solved", row.locator(".mean").inner_text())
    row.locator("a").click()
    assert 0 <= top_of(settled(page), f"{SHOWN} .failure[data-cause='Fay Led']") < 10
    page.click(".bar a:text-is('Hardest')")
    assert 0 <= top_of(settled(page), f"{SHOWN} [data-section=hardest]") < 10


def test_hard_names_stay_distinct_upright_and_in_order(visit, crowd):
    page = visit(crowd)
    heads = page.locator(f"{SHOWN} .dense thead bdi")
    labels = heads.all_inner_texts()
    assert len(set(labels)) == len(crowd.names) and max(map(len, labels)) <= 22
    chinese = heads.filter(has_text=STUDENTS[0])
    assert chinese.evaluate("node => getComputedStyle(node).writingMode") == "horizontal-tb"
    assert chinese.bounding_box()["height"] > 2.5 * chinese.bounding_box()["width"]


def test_an_arabic_name_keeps_its_place_in_a_command(visit, motley):
    record = motley.record.model_copy(deep=True)
    record.bots["unloadable"].source = ["محمد علي_106"]
    page = visit(type(motley)(record, motley.rows, motley.scan))
    command = page.locator(f"{SHOWN} [data-cause=unloadable] .command")
    assert command.text_content().startswith("arena replay 'محمد علي_106' 000 -v ")
    lefts = command.locator("bdi").evaluate_all("all => all.map(each => each.offsetLeft)")
    assert lefts == sorted(lefts) and len(lefts) > 6


def test_one_very_weak_bot_flattens_no_chart(visit, crowd):
    page = visit(crowd)
    dots = page.locator(f"{SHOWN} .dot").evaluate_all("all => all.map(dot => dot.style.left)")
    assert (dots[0], dots[-1], len(dots)) == ("0%", "100%", len(STUDENTS))
    assert "off the scale" in page.inner_text(f"{SHOWN} .ranked tr:has-text('Al Weak')")
    assert page.locator(f"{SHOWN} .distribution thead th").all_inner_texts()[1:4] == ["1", "2", "3"]
    heights = page.locator(f"{SHOWN} circle").evaluate_all(
        "all => all.map(c => c.cy.baseVal.value)"
    )
    assert max(heights) - min(heights) > 250


@pytest.mark.parametrize("section", ["leaderboard", "moves", "head-to-head", "cpu"])
def test_a_chart_saves_as_plain_svg(visit, motley, section):
    page = visit(motley)
    with page.expect_download() as saving:
        page.click(f"{SHOWN} [data-section={section}] .save")
    assert saving.value.suggested_filename == f"digits-{section}.svg"
    picture = ElementTree.parse(saving.value.path()).getroot()
    tags = {node.tag.partition("}")[2] for node in picture.iter()}
    assert tags <= {"svg", "title", "rect", "path", "line", "circle", "text"}
    assert "a_b|c&d%" in [node.text for node in picture.iterfind("{*}text")]
    fills = {node.get("fill", "none") for node in picture.iter()}
    assert len(fills) > 3 and all(re.fullmatch(r"none|#[\da-f]{6}", fill) for fill in fills)
