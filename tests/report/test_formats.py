import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import arena
from arena.analysis.anonymous import only
from arena.report import latex, markdown
from arena.report.formats import FORMATS, render
from arena.report.spreadsheet import as_text
from arena.report.templating import TEMPLATES, environment

AWKWARD = ["</script><b>x", "=1+1", "a_b|c&d%", r"*a* _b_ `c` [d](e) ~~f~~ \&amp; #1 @g"]


def as_html(text):
    return MarkdownIt().enable(["table", "strikethrough"]).render(text)


@pytest.mark.parametrize("text", AWKWARD)
def test_text_in_a_markdown_table_stays_text(text):
    tokens = MarkdownIt().enable("table").parse(f"| {markdown.escape(text)} |\n|--|")
    (cell,) = (token for token in tokens if token.type == "inline")
    assert [(child.type, child.content) for child in cell.children] == [("text", text)]


def test_markdown_report_has_no_markup_from_bots(motley):
    page = as_html(render(motley, "md"))
    assert "&lt;/script&gt;&lt;b&gt;boom" in page
    assert ">a_b|c&amp;d%</td>" in page
    assert "Smith &amp; Jones" in page
    assert ">12345</td>" in page
    assert not any(mark in page for mark in ("<b>", "<a ", "<em>", "\x1b"))


def test_latex_escapes_names_and_credits_published_totals(motley):
    text = render(motley, "latex")
    assert r"a\_b\textbar{}c\&d\% & " in text
    assert r"\textless{}/script\textgreater{}" in text
    assert r"from Smith \& Jones" in text
    assert "& 12345 &" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(motley):
    body = render(motley, "latex") + latex.escape("".join(map(chr, range(32, 127))))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    Path("paper.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"], check=True)


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@sum", " =1", "0123", "1e5", "1-2", "01E2"])
def test_what_a_spreadsheet_would_compute_is_marked_as_text(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["5x8", "a_b|c&d%", "eee", "кот", ""])
def test_other_text_goes_into_csv_unchanged(text):
    assert as_text(text) == text


def test_csv_has_the_summarys_rows_and_keeps_leading_zeros(motley):
    rows = list(csv.DictReader(io.StringIO(render(motley, "csv"))))
    assert [int(row["total"]) for row in rows] == [row.total for row in motley.rows]
    named = {row["strategy"]: row for row in rows if row["variant"] == "digits"}
    assert named["'=1+1"]["solved_in_1"] == "1"
    assert named["unloadable"]["error_secret"] == "'000"


@pytest.mark.parametrize("kind", ["md", "csv", "latex", "json", "html"])
def test_unranked_bots_come_after_ranked_ones(motley, kind):
    text = render(motley, kind)
    assert text.index("dicey") < min(text.index("cheat"), text.index("unloadable"))


def test_a_sample_is_called_a_sample():
    results = arena.run(strategies="first-fit", variants="2x3", sample=4, jobs=1)
    for kind in FORMATS.keys() - {"json"}:
        assert "a sample of 4 of 9 secrets" in render(results, kind)
    assert json.loads(render(results, "json"))[0]["exhaustive"] is False


@pytest.mark.parametrize("kind", FORMATS)
def test_one_entrants_report_tells_nothing_of_the_others(motley, kind):
    text = render(only(motley, "unloadable"), kind)
    others = [bot for name, bot in motley.record.bots.items() if name != "unloadable"]
    clues = ["=1+1", "d%", "dicey", "cheat", "picky", "entries.py", "boom", "chatter", "Docstring"]
    clues += ["Smith", "12345", *(bot.fingerprint[:12] for bot in others)]
    assert [clue for clue in clues if clue in text] == []
    assert "unloadable" in text
    assert "entrant-6" in text


def test_the_others_keep_their_figures(motley):
    def figures(results):
        return sorted((row.variant, row.rank or 0, row.total) for row in results.rows)

    assert figures(only(motley, "dicey")) == figures(motley)


def test_sentences_on_two_lines_of_a_template_keep_a_space_between_them():
    source = "{% if 1 %}In the class.{% endif %}\n  {% if 1 %}The least.{% endif %}"
    text = environment(TEMPLATES).from_string(source).render()
    assert text.split() == ["In", "the", "class.", "The", "least."]


def test_a_run_without_a_name_is_titled_by_what_it_played():
    results = arena.run(strategies="first-fit", variants="2x2", jobs=1)
    assert "<title>Arena: first-fit on 2x2</title>" in render(results, "html")
    assert render(results, "md").startswith("# Arena: first-fit on 2x2\n")
