"""Finding codes in what a program prints. A script's worker imports this, so it loads no numpy."""

import functools
import re
import unicodedata
from typing import NamedTuple

from arena.game.letters import other_cases
from arena.runner.dialect import ANY_NUMBER, GUESS

_SEPARATOR = r"""[\s,;|'"()\[\]{}_/-]{1,6}"""
_SHORTEST_DOTTED = 3  # 1.2.3 is a code, and 1.2 a fraction


class Alphabet(NamedTuple):
    """As much of the rules as it takes to tell a guess from other text."""

    length: int
    symbols: str
    repeats: bool = True
    leading_zero: bool = True
    words: frozenset[str] | None = None

    def allows(self, code: str) -> bool:
        if self.words is not None:
            return code in self.words
        distinct = self.repeats or len(set(code)) == len(code)
        return distinct and (self.leading_zero or code[0] != "0")


class Place(NamedTuple):
    """Where a text holds something in the shape of a code, and that code in the rules' symbols."""

    start: int
    end: int
    code: str


class CodeFinder:
    """This finds codes in text, as a bot spells them."""

    def __init__(self, alphabet: Alphabet, spelt: tuple[str, ...] | None, zero_fill: bool) -> None:
        self.alphabet = alphabet
        self._respelt = spelt is not None
        self._zero_fill = zero_fill
        pairs = list(zip(spelt or alphabet.symbols, alphabet.symbols, strict=True))
        self._meaning = dict(pairs)
        any_case = len({each.lower() for each, _ in pairs}) == len(pairs)
        if any_case:
            self._meaning |= {each.lower(): symbol for each, symbol in pairs}
        if not spelt:
            self._meaning |= {chr(form): s for form, s in other_cases(alphabet.symbols).items()}
        one = "|".join(map(re.escape, sorted(self._meaning, key=len, reverse=True)))
        # Chinese sets no space between a word and a number.
        edge = "[A-Za-z0-9]" if "".join(spelt or alphabet.symbols).isascii() else r"\w"
        before, after = rf"(?<!{edge})(?<!\d\.)", rf"(?!{edge}|\.\d)"
        flags = re.IGNORECASE if any_case else re.NOFLAG
        self._one = re.compile(one, flags)
        joined = rf"(?:{one}){{{alphabet.length}}}"
        spaced = rf"(?:{one})({_SEPARATOR})(?:{one})(?:\1(?:{one}){after})*"
        dotted = rf"(?:{one})(?:\.(?:{one})){{{max(alphabet.length, _SHORTEST_DOTTED) - 1}}}"
        code = rf"[0-9]{{1,{alphabet.length}}}" if zero_fill else f"{joined}|{spaced}|{dotted}"
        self._code = re.compile(rf"{before}(?:{code}){after}", flags)

    def _symbols(self, text: str) -> str:
        meaning = self._meaning
        return "".join(
            meaning.get(s) or meaning.get(s.lower(), "?") for s in self._one.findall(text)
        )

    def whole(self, text: str) -> str | None:
        """Return the code, if the text holds one and nothing else but spaces."""
        text = unicodedata.normalize("NFC", text)
        rest = self._one.sub("", text).replace(",", "" if self._respelt else ",")
        code = "" if rest.strip() else self._symbols(text)
        return code if len(code) == self.alphabet.length else None

    def places(self, text: str) -> list[Place]:
        """Return all that has the shape of a code, whether it is legal or not."""
        length, found = self.alphabet.length, []
        for match in self._code.finditer(text):
            run = self._symbols(match[0].zfill(length) if self._zero_fill else match[0])
            if len(run) == length:
                found.append(Place(*match.span(), run))
            elif (
                len(run) > length
            ):  # it may be joined to a number at either end, such as the move's
                pegs = list(self._one.finditer(text, *match.span()))
                found.append(Place(match.start(), pegs[length - 1].end(), run[:length]))
                found.append(Place(pegs[-length].start(), match.end(), run[-length:]))
        return found

    def within(self, text: str) -> list[str]:
        """Return the legal codes in a text, or the illegal ones if it has no others."""
        found = [place.code for place in self.places(text)]
        return list(filter(self.alphabet.allows, found)) or found


code_finder = functools.lru_cache(64)(CodeFinder)


def in_phrase(phrase: str, text: str, places: list[Place]) -> list[Place]:
    """Return the places that stand as `{guess}` does in a phrase. The text ends in line ends."""
    before, after = _patterns(phrase)
    starts = {match.end(1) for match in before.finditer(text)} if before else None
    return [p for p in places if (starts is None or p.start in starts) and after.match(text, p.end)]


@functools.lru_cache(256)
def _patterns(phrase: str) -> tuple[re.Pattern[str] | None, re.Pattern[str]]:
    def pattern(part: str) -> str:
        wild = {ANY_NUMBER: r"\d+", " ": r"[^\S\n]*", "\n": r"[^\S\n]*\n\s*"}
        pieces = re.split(rf"({re.escape(ANY_NUMBER)}| |\n)", part)
        return "".join(wild.get(piece) or re.escape(piece) for piece in pieces)

    before, _, after = phrase.partition(GUESS)
    return re.compile(f"(?=({pattern(before)}))") if before else None, re.compile(pattern(after))
