"""Which of the codes in a program's output looks like its guess, and in what phrase it stands.

English words only set the order in which phrases are tried. Play decides among them.
"""

import itertools
import re
from collections.abc import Container
from typing import NamedTuple

from arena.runner.code_finder import CodeFinder, Place, in_phrase
from arena.runner.dialect import ANY_NUMBER, GUESS

LIKELY = 2  # the likeness of a code that is tried before any set-up question is answered
ANNOUNCED = 4  # that of a code which the program calls its guess, or sets off as one

_ANNOUNCES = re.compile(
    r"(?i)guess|\btry|suggest|best|recommend|next|answer|solution|attempt|is it|(?:word|code) is"
)
_MENTIONS = re.compile(r"(?i)e\.g|\bex\b|example|such as|\blike\b|format|remain|possib|candidat")
_WORDS_OF_PROMPTS_TEXT = """
    again black check color enter error exact final first found games given green guess hints input
    known match other place press ready reply right round score shown solve sorry space start
    their there these think tiles total tries turns using valid where which white words would wrong
    best code each from game gray grey have hint left next quit that then this type what when with
    word your
"""
_WORDS_OF_PROMPTS = frozenset(_WORDS_OF_PROMPTS_TEXT.split())
_BETWEEN_ITEMS = re.compile(r"""[ \t,;'"]+(?:or ['"]?)?""")
_SCORE = re.compile(r"[^\d\n]{1,20}?(-?\d+(?:\.\d+)?)")
_MOST_WORDS_BEFORE = 4
_MOST_WEIGHED = 40  # at each end of a long list


class Sighting(NamedTuple):
    """A code that may be the guess."""

    likeness: int
    code: str
    start: int
    phrase: str
    is_listed: bool  # among other codes, so that it may be no more of a guess than they are


def is_prose(code: str) -> bool:
    """Return whether a word is far likelier to be part of a prompt than to be a guess."""
    return code in _WORDS_OF_PROMPTS


def sightings(
    text: str, finder: CodeFinder, guessed: Container[str] = (), fitting: Container[str] = ()
) -> list[Sighting]:
    """Return the new codes of a turn, the likeliest first. `fitting` could still be the secret."""
    places = finder.places(text)
    old = [place for place in places if place.code in guessed]
    new = [place for place in places if place.code not in guessed]
    real = [
        place
        for place in new
        if finder.alphabet.allows(place.code)
        and (not is_prose(place.code) or place.code in fitting)
    ]
    found = []
    # The later of two that look alike comes first, but a list is known by its first item.
    for place in reversed(dict.fromkeys(new[:_MOST_WEIGHED] + new[-_MOST_WEIGHED:])):
        before = _before(text, place, old)
        row = _row_of(text, place, real)
        phrase = before + GUESS + _after(text, place, with_next_word=not row)
        alike = [each for each in in_phrase(phrase, text, real) if each.code != place.code]
        if any(each.start < place.start for each in (*row, *alike)):
            continue
        is_listed = bool(row or alike)
        likeness = _likeness(text, place, before, finder, place.code in fitting)
        likeness -= is_listed and likeness > LIKELY
        found.append(Sighting(likeness, place.code, place.start, phrase, is_listed))
    return sorted(found, key=lambda each: -each.likeness)


def top_of_a_ranking(text: str, finder: CodeFinder) -> str | None:
    """Return the first of a list of codes that each have a score, and are in its order."""
    places = finder.places(text)
    starts = {place.start for place in places}
    scored = [
        (place.code, float(number[1]))
        for place in places
        if not is_prose(place.code) and (number := _SCORE.match(text, place.end))
        if number.start(1) not in starts
    ]
    steps = {later - score for (_, score), (_, later) in itertools.pairwise(scored)}
    is_ordered = len(scored) > 2 and (max(steps) <= 0 or min(steps) >= 0)
    # Steps of one are only the numbers of the items.
    return scored[0][0] if is_ordered and steps not in ({0}, {1}) else None


def _likeness(text: str, place: Place, before: str, finder: CodeFinder, fits: bool) -> int:
    is_word = finder.alphabet.words is not None or place.code.isalpha()
    runs_on = bool(re.match(r" [^\W\d]", text[place.end : place.end + 2]))
    starts_a_sentence = text[place.start : place.end].istitle()
    follows_a_mark = re.search(r"[\n:>'\"\[*=.] *\Z", before)
    is_set_off = bool(follows_a_mark) and not (runs_on and (starts_a_sentence or before != "\n"))
    return (
        2 * bool(_ANNOUNCES.search(before))
        + 2 * is_set_off
        + (2 if fits or not is_word else 0)
        - 3 * bool(_MENTIONS.search(before))
        - (0 if fits or not is_prose(place.code) else 2 if is_set_off and not runs_on else 5)
        - (0 if finder.alphabet.allows(place.code) else 3)
    )


def _before(text: str, place: Place, old: list[Place]) -> str:
    """Return the few words that lead up to a code, or the start of its line if there are none."""
    line = text.rfind("\n", 0, place.start)
    start = max([line, *(each.end for each in old if each.end <= place.start)])
    lead = text[start : place.start]
    if not _has_letters(lead) and (label := re.search(r"[^\n]*:\s*\Z", text[:start][-200:])):
        lead = label[0].strip() + lead if start == line and _has_letters(label[0]) else lead
    if _has_letters(lead):
        lead = "".join(re.findall(r"\S+\s*", lead)[-_MOST_WORDS_BEFORE:])
    return re.sub(r" ?\n\s*", "\n", _general(lead))


def _after(text: str, place: Place, with_next_word: bool) -> str:
    """Return the marks that follow a code, or else its next word. Neither follows it in a list."""
    marks, word = re.match(r"([^\w\n]*)(\n|\w*)", text[place.end : place.end + 40]).groups()  # type: ignore[union-attr]
    if marks.strip():
        return _general(marks[: marks.index(first := marks.split()[0])] + first[:3].rstrip("-"))
    return word if word == "\n" else _general(marks + word) if with_next_word else ""


def _general(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", re.sub(r"\d+", ANY_NUMBER, text))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _row_of(text: str, place: Place, real: list[Place]) -> list[Place]:
    """Return the other codes of its line, if there are two or more, or it is one of a pair."""
    start, end = text.rfind("\n", 0, place.start), text.find("\n", place.end)
    others = [
        each
        for each in real
        if each.code != place.code
        and (start < each.start < each.end <= place.start or place.end <= each.start < end)
    ]
    if len(others) != 1:
        return others
    first, second = sorted([place, *others])
    is_a_count = re.match(r" [^\W\d]", text[second.end : second.end + 2])  # as in "120 left"
    return (
        others if _BETWEEN_ITEMS.fullmatch(text, first.end, second.start) and not is_a_count else []
    )
