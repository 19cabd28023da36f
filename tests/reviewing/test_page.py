import re
from pathlib import Path

import arena


def test_the_page_shows_loss_by_move_and_each_blunder_and_keeps_text_as_text(games_file):
    name = "<b>x</b>"
    games = (name, "13", ["12", "13"]), (name, "32", ["12", "21", "<i>", "32"])
    arena.review(games_file(*games), "2x3-unique", out="out")
    page = Path("out/report.html").read_text("utf-8")
    assert name not in page and "<i>" not in page and "&lt;i&gt;" in page

    by_move = page[page.index('<table class="by-move">') :]
    assert re.findall(r">(\d\.\d\d)</td>", by_move) == ["0.00", "0.50", "1.00", "0.00"]
    assert page.index("Game 1,") < page.index("Game 0,")
    blunders = re.findall(r'<li class="blunder.*?</li>', page)
    assert [re.sub("<.*?>", " ", each).split() for each in blunders] == [
        ["21", "0,1", "+1.00", "→", "13"],
        ["&lt;i&gt;", "illegal,", "+1"],
    ]
