"""The page on paper, on a phone and as saved pictures."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

from tests.report.pages import FAILING, SHOWN, STUDENTS, cells, settled, top_of

# The lines of text that cover one another, or leave the screen, outside what scrolls sideways.
CLASHES = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), boxes = [];
    for (let node; (node = walker.nextNode()); ) {
        const parent = node.parentElement, range = new Range();
        if (!node.data.trim() || !parent.checkVisibility()) continue;
        if (parent.closest(".bar, .heatmap table, .overview, .losses, .tall")) continue;
        range.selectNodeContents(node);
        for (const box of range.getClientRects()) boxes.push([node, box]);
    }
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
    return boxes.filter(([node, box], at) => box.right > innerWidth + 1
        || boxes.slice(at + 1, at + 200).some(([other, its]) => other !== node && meet(box, its))
    ).map(([node]) => node.data);
}"""


# The words of names that run over two lines, or out of their cell.
BROKEN_NAMES = """() => [...document.querySelectorAll("table .whole span")].filter(word => {
    const [text, cell] = [new Range(), word.closest("th, td").getBoundingClientRect()];
    text.selectNodeContents(word);
    return text.getClientRects().length > 1 || text.getBoundingClientRect().right > cell.right + 1;
}).map(word => word.textContent)"""


@pytest.mark.parametrize("width", [390, 1280])
def test_no_name_breaks_and_a_table_that_scrolls_says_so(visit, crowd, width):
    page = visit(crowd, width=width)
    assert page.evaluate(BROKEN_NAMES) == []
    said = page.locator(f"{SHOWN} .scroll").evaluate_all(
        """all => all.map(each => [
            each.scrollWidth > each.clientWidth,
            getComputedStyle(each, "::before").display != "none"
        ])"""
    )
    assert all(scrolls == says for scrolls, says in said)
    assert [False, False] in said and (width > 390 or [True, True] in said)
    name = page.locator(f"{SHOWN} .heatmap tbody .name").first
    before = name.bounding_box()["x"]
    page.locator(f"{SHOWN} .heatmap .scroll").evaluate("node => node.scrollLeft = 300")
    assert name.bounding_box()["x"] == pytest.approx(before, abs=2)


def test_every_point_of_the_cpu_chart_is_in_its_bots_row(visit, crowd):
    page, ranked = visit(crowd), [row for row in crowd.board("3x4") if row.rank]
    shown = cells(page, f"{SHOWN} .cpu tbody tr")
    assert [row[0].strip("\n \xa0★") for row in shown] == [row.student for row in ranked]
    places = page.locator(f"{SHOWN} .cpu .time .dot").evaluate_all(
        "all => all.map(dot => parseFloat(dot.style.left))"
    )
    by_time = [
        place for _, place in sorted(zip((r.cpu_seconds for r in ranked), places, strict=True))
    ]
    assert by_time == sorted(by_time) and 0 <= by_time[0] <= by_time[-1] <= 100


def test_the_tables_show_without_javascript(visit, motley):
    page = visit(motley, scripts=False)
    text = page.inner_text("main")
    for variant in ("digits", "marks"):
        for title in ("Leaderboard", "Distribution of moves", "Head to head", "CPU time"):
            assert f"{title}: {variant}" in text
    assert page.locator("table:visible").count() >= 9
    assert page.locator("select:visible, input:visible, .save:visible").count() == 0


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
    text = subprocess.check_output(["pdftotext", "-raw", "report.pdf", "-"], text=True)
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


def test_the_heat_maps_columns_have_whole_names_and_chinese_ones_stand_upright(visit, crowd):
    page = visit(crowd)
    heads = page.locator(f"{SHOWN} .dense thead bdi")
    assert sorted(heads.all_text_contents()) == sorted(crowd.names.values())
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
    dots = page.locator(f"{SHOWN} .leaderboard .dot").evaluate_all(
        "all => all.map(dot => dot.style.left)"
    )
    assert (dots[0], dots[-1], len(dots)) == ("0%", "100%", len(STUDENTS))
    assert "off the scale" in page.inner_text(f"{SHOWN} .ranked tr:has-text('Al Weak')")
    assert page.locator(f"{SHOWN} .distribution thead th").all_inner_texts()[1:4] == ["1", "2", "3"]


def test_each_chart_saves_as_plain_svg(visit, motley):
    page = visit(motley)
    for section in ("leaderboard", "moves", "head-to-head", "cpu"):
        with page.expect_download() as saving:
            page.click(f"{SHOWN} [data-section={section}] .save")
        assert saving.value.suggested_filename == f"digits-{section}.svg"
        picture = ElementTree.parse(saving.value.path()).getroot()
        tags = {node.tag.partition("}")[2] for node in picture.iter()}
        assert "all 64 secrets" in " ".join(picture.itertext())
        assert tags <= {"svg", "title", "rect", "path", "line", "circle", "text"}
        assert "a_b|c&d%" in [node.text for node in picture.iterfind("{*}text")]
        fills = {node.get("fill", "none") for node in picture.iter()}
        assert len(fills) > 3 and all(re.fullmatch(r"none|#[\da-f]{6}", fill) for fill in fills)
