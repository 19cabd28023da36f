import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings

import arena
from arena import InputError, Rules
from arena.game.referee import as_code, as_secret
from tests.mutations import mutated

WORDS = ["bird", "cafe", "word", "ёжик", "йога"]
SORTED = ["bird", "cafe", "word", "йога", "ёжик"]
TEXT = "\n".join(WORDS) + "\n"
RUSSIAN = list(arena.variant("words-ru").secrets[::9])


def read(data, **options):
    Path("list.txt").write_bytes(data.encode() if isinstance(data, str) else data)
    return Rules(words="list.txt", **options)


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " \xa0\n\n\t "),
        "# a comment, with a comma\n" + TEXT.replace("\n", " # note\n"),
        TEXT + TEXT,
        unicodedata.normalize("NFD", TEXT),
        TEXT.upper(),
        TEXT.title(),
        "term,count\n" + TEXT.replace("\n", ",12\n"),
        "sep=;\n" + "".join(f'"{word}";"a, b"\n' for word in WORDS),
        TEXT.replace("\n", "\t3\n"),
        "5\n" + TEXT.replace("\n", "/ABC\n"),
        TEXT + "Mary\nit's\nx-ray\nnoon\nlonger\ncat\ndog\n",
    ],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(data):
    assert read(data).secrets == SORTED


def test_a_heading_is_told_from_the_word_word():
    assert read("word,count\nbird,1\n").secrets == ["bird"]
    assert read("word,12\nbird,1\n").secrets == ["bird", "word"]
    assert read("Word\nBIRD\nCAFE\nDUNE\n").secrets == ["bird", "cafe", "dune"]
    assert read("word\nbird\ncafe\ndune\n").secrets == ["bird", "cafe", "dune"]
    assert read("word\ndune\nbird\ncafe\n").secrets == ["bird", "cafe", "dune", "word"]


def test_it_accounts_for_every_entry():
    account = read("bird\nbird\nMary\nit's\nnoon\ncat\ndog\n").word_list.account()
    assert account.startswith("kept 1 word; left out 2 not of 4 letters, ")
    for reason in ("listed twice", "capitalised", "with an apostrophe", "with a repeated letter"):
        assert f"1 {reason}" in account
    assert "1 taken for a heading" in read("text,noun\nwalk,verb\n").word_list.account()


def test_a_word_is_not_said_to_have_digits():
    with pytest.raises(InputError, match='"crane" has 5 characters, and these rules ask for 4 dig'):
        as_secret(Rules(), "crane")


def test_yo_is_its_own_letter_unless_folded():
    assert read("ёжик\nежик\n").secrets == ["ежик", "ёжик"]
    assert read("ёжик\nежик\n", fold_yo=True).secrets == ["ежик"]
    stored = read("ёжик\n", fold_yo=True).to_json()
    assert as_secret(Rules.from_json(stored), "ЁЖИК") == "ежик"


def five_letters(*words, **options):
    return read("\n".join(words), length=5, repeats=True, feedback="positions", **options)


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_a_final_sigma_is_a_sigma(case):
    rules = five_letters(*map(case, ["ΛΟΓΟΣ", "ΣΩΣΤΑ", "ΚΑΛΟΣ"]))
    for secret in ("ΛΟΓΟΣ", "λογος", "λογοσ"):
        assert rules.score(as_secret(rules, secret), as_code(rules, "ΣΩΣΤΑ")) == "YBBBB"


def test_stored_rules_keep_the_two_sigmas_that_they_were_played_with():
    stored = Rules(2, words=["σα"]).to_json() | {"symbols": "αςσ", "words": ["ας", "σα"]}
    assert Rules.from_json(stored).to_json() == stored


def test_turkish_has_two_letters_i():
    rules = five_letters("KİTAP", "İNSAN", "KALEM", "KIRIK")
    assert rules.secrets == ["insan", "kalem", "kitap", "kırık"]
    typed = ["KİTAP", "KİTAP".lower(), "KIRIK"]
    assert [as_secret(rules, each) for each in typed] == ["kitap", "kitap", "kırık"]


def test_the_guesses_show_that_the_secrets_are_turkish():
    assert five_letters("KIRIK", guess_words=["KİRİK"]).legal_guesses == ["kirik", "kırık"]


def test_a_turkish_name_does_not_make_a_list_turkish():
    assert (
        five_letters("İzmir", "apple", "lemon", guess_words=["IDIOM"]).legal_guesses[1] == "idiom"
    )


def test_a_sharp_s_is_one_letter():
    rules = five_letters("GRÖẞE", "GRÜßE", "MASSE")
    assert rules.secrets == ["größe", "grüße", "masse"]
    assert as_secret(rules, "GRÖẞE") == "größe"


def test_symbols_may_be_given_in_capitals():
    assert five_letters("abbey", "zebra", symbols="ABEY").secrets == ["abbey"]


@pytest.mark.parametrize("word", ["за\u0301мок", "ẹ\u0301kuna", "कमलाकर"])
def test_a_letter_that_is_several_characters_is_neither_split_nor_dropped(word):
    with pytest.raises(InputError, match="has a letter with a mark"):
        five_letters("apple", word)
    assert five_letters("apple", word, symbols="aelp").secrets == ["apple"]


GERMAN = ["apfel", "blume", "bären", "käfig"]
MIXED = [*GERMAN, "ei", "geht's"]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MIXED),
        json.dumps(MIXED, indent=2),
        json.dumps([unicodedata.normalize("NFD", word) for word in MIXED]),
        json.dumps({"language": "de", "words": MIXED}),
        json.dumps(dict.fromkeys(MIXED, 1)),
        f"const WORDS = {json.dumps(MIXED)};".replace(', "bl', ',\n"bl'),
        ", ".join(MIXED),
    ],
)
def test_an_array_gives_all_its_words(text):
    assert five_letters(text).secrets == GERMAN


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "cp866"])
def test_a_detected_encoding_is_named(encoding):
    rules = read("\n".join(RUSSIAN).encode(encoding))
    assert rules.secrets == RUSSIAN
    assert f"read as {encoding}" in rules.word_list.account()


@pytest.mark.parametrize(
    ("words", "encoding"),
    [(RUSSIAN, "cp1251"), (RUSSIAN, "koi8-r"), (["λόγο"], "cp1253"), (["kuşu"], "cp1254")],
)
def test_an_encoding_in_doubt_must_be_given(words, encoding):
    data = "\n".join(words).upper().encode(encoding)
    with pytest.raises(InputError, match=f'set encoding.*"{encoding}"'):
        read(data)
    assert read(data, encoding=encoding, repeats=True).secrets == words


@pytest.mark.parametrize(
    "text",
    [
        "bird, cake, dogs\nfish, game, help\n",
        "bird cake dogs fish\ngame help\n",
        '["bird","cake","dogs","fish","game","help"]',
        "[\n  'bird', 'cake', 'dogs',\n  'fish', 'game', 'help'\n]",
        "cat; bird; cake; dogs; fish; game; help; horse",
    ],
)
def test_several_words_to_a_line_are_all_read(text):
    assert read(text).secrets == ["bird", "cake", "dogs", "fish", "game", "help"]


def test_a_running_list_may_start_like_a_heading():
    assert len(read("text, bird, cake\ndogs, fish\n", repeats=True).secrets) == 5


def test_labels_and_translations_beside_the_words_are_counted_and_not_read():
    for text in ("bird,noun\ncake,noun\nwalk,verb\n", "bird;Vogel\ncake;Torte\nwalk;Gang\n"):
        assert read(text).secrets == ["bird", "cake", "walk"]
        assert "outside the first column" in read(text).word_list.account()


@pytest.mark.parametrize("title", ["Spelling list 3\n\n", "Unit,\nWeek two,,\n", "Item,Usage\n"])
def test_a_title_above_the_headings_is_no_word(title):
    assert read(f"{title}word,count\nbird,1\ncake,2\n").secrets == ["bird", "cake"]


def test_guess_words_are_legal_and_never_the_secret():
    rules = Rules(words=["bird", "cake"], guess_words=["cake", "lynx", "abet"])
    assert (rules.secrets, rules.legal_guesses) == (
        ["bird", "cake"],
        ["abet", "bird", "cake", "lynx"],
    )
    assert Rules.from_json(rules.to_json()) == rules != Rules(words=["bird", "cake"])
    with pytest.raises(InputError, match="may only be guessed"):
        as_secret(rules, "lynx")
    with pytest.raises(InputError, match="Give words too"):
        Rules(guess_words=["lynx"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "is empty"),
        ("cat\ndog\n", "2 not of 4 letters"),
        (b"PK\3\4\0\0\0", "not a text file"),
        ("word,count\n", "1 taken for a heading"),
        ("kind,word\nnoun,bird\nnoun,cake\n", 'Move the column "word"'),
        ('["bird", "cake"', "JSON, but is damaged"),
        ('{"secrets": ["bird"], "guesses": ["cake"]}', "which are the words"),
    ],
)
def test_a_list_with_no_usable_word_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_a_file_past_the_limit_is_refused():
    with Path("big.txt").open("wb") as file:
        file.truncate(65_000_000)
    with pytest.raises(InputError, match="limit of 64 MB"):
        Rules(words="big.txt")


def test_rules_are_equal_by_the_content_of_their_list():
    assert read(TEXT) == Rules(words=reversed(WORDS)) != Rules(words=WORDS[1:])


@settings(max_examples=150)
@given(mutated(TEXT.encode()))
@pytest.mark.slow
def test_a_damaged_list_gives_its_own_words_or_a_message(data):
    try:
        found = read(data).word_list
    except InputError as error:
        assert "list.txt" in str(error)
    else:
        text = data.decode(found.detected_encoding or "utf-8").lower()
        assert all(word in text for word in found.words)
