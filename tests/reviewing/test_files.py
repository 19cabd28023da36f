"""Files of games as people save them, and bad ones."""

import json
from pathlib import Path

import pytest

import arena

GAMES = [("Zoë", "012", ["123", "045", "012"]), ("Zoë", "034", ["034"])]
CSV = "player,secret,guesses\nZoë,012,123 045 012\nZoë,034,034\n"
ROWS = [dict(zip(("player", "secret", "guesses"), game, strict=True)) for game in GAMES]
SAVED = {
    "plain.csv": CSV.encode(),
    "excel.csv": b"\xef\xbb\xbf" + CSV.replace("\n", "\r\n").encode() + b",,\r\n",
    "titled.csv": f"My games,,\n\n{CSV}".encode(),
    "unicode.txt": CSV.replace(",", "\t").encode("utf-16"),
    "zeros-lost.csv": "sep=;\nPlayer;Secret; Guesses\nZoë;12;123 045 012\n\nZoë;34;34\n".encode(),
    "as-text.csv": CSV.replace(",012,", ",'012,").replace(",034,", ',"=""034""",').encode(),
    "frame.csv": (
        ",player,secret,guesses\n0,Zoë,12.0,\"['123', '045', '012']\"\n1,Zoë,34.0,['034']\n"
    ).encode(),
    "answers.csv": (
        'player,secret,guesses,answers\nZoë,012,123 045 012,"0,2 1B0C 30"\nZoë,034,034,\n'
    ).encode(),
    "numbers.jsonl": (
        '{"player": "Zoë", "secret": 12, "guesses": [123, [0, 4, 5], " 012"]}\r\n\r\n'
        '{"player": "Zoë", "secret": "034", "guesses": [34], "answers": [[3, 0]]}'
    ).encode(),
    "list.json": json.dumps(ROWS, indent=2).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_like_a_clean_one(name, write):
    found = arena.review(write(name, SAVED[name]), "bagels", time=0)
    assert found.games.select("player", "secret").rows() == [game[:2] for game in GAMES]
    assert found.moves["guess"].to_list() == ["123", "045", "012", "034"]


def _line(**changes):
    good = {"player": "a", "secret": "123", "guesses": ["456", "123"]}
    return json.dumps(good) + "\n" + json.dumps(good | changes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (_line(answers=[[0, 1], [3, 0]]), "line 2: guess 1, 456, is answered 0,1, but the secret"),
        (_line(answers=["0,0"]), "line 2: it has 2 guesses and 1 answer."),
        (_line(answers=["none", "3,0"]), 'line 2: "none" is not an answer'),
        (_line(secret="113"), 'line 2: bagels has no secret "113": "113" repeats a digit'),
        (_line(secret=None), 'line 2 has no "secret"'),
        (_line(player=" "), "line 2: the player has no name"),
        (_line(guesses=["123", "456"]), "line 2: guess 1 is the secret, but the game goes on"),
        (_line(guesses=[{"guess": "123"}]), "is not a guess"),
        (_line(variant="nope"), 'line 2: There is no variant "nope"'),
        (_line(unfinished="perhaps"), "line 2: unfinished is true or false"),
        (_line()[:-1], "line 2 is not JSON"),
        (_line() + "\n7", "line 3 is not a JSON object"),
        ("player,guesses\na,123", 'line 1 has no column "secret"'),
        ("player,secret,guesses\na,123", 'line 2 has no "guesses"'),
        ("player,secret,secret,guesses\na,123,456,123", 'line 1 has two columns "secret"'),
        ("player,secret,guesses\na,123,456,123", "line 2 has more cells than there are headings"),
        ("player,secret,guesses\na,123,456;123", 'line 2: "456;123" is not one guess'),
        ("player,secret,guesses\na,123,45", "line 2: the guess 45 may be 045"),
        ('player,secret,guesses\na,123,"456\na,123,123', "is not CSV"),
        ("player,secret,guesses\n", "holds no game"),
        ("", "holds no game"),
    ],
)
def test_a_bad_file_is_refused_with_the_line_and_the_cause(cli, write, text, message):
    ran = cli("review", write("games.txt", text), "-v", "bagels")
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1) and message in ran.err
    assert ran.err.startswith("games.txt") and not Path("results").exists()


def test_a_row_may_name_its_own_variant_and_a_file_named_twice_counts_once(games_file):
    own = games_file(("a", "12", ["12"]), name="own.jsonl", variant="2x2")
    found = arena.review([own, games_file(("a", "123", ["123"])), f"./{own}"], "3x3")
    assert [(row.variant, row.games) for row in found] == [("2x2", 1), ("3x3", 1)]


def test_an_answered_illegal_guess_is_pointed_out(cli, games_file):
    file = games_file(("a", "12", ["11", None, "12"]), answers=["1,0", None, "2,0"])
    out = " ".join(cli("review", file, "-v", "2x3-unique").out.split())
    assert "told an answer to 1 illegal guess." in out
