"""Letter case, changed one letter at a time so that a word keeps its length and its letters.

`str.lower` does neither: it makes two characters of İ, and spells Σ in two ways.
"""

import functools
import unicodedata
from collections.abc import Container

_DOT_ABOVE = "\u0307"  # which `str.lower` adds to the i of İ
# For each letter, the forms that mean it besides those that `str.lower` and `str.upper` give.
_OTHER_FORMS = {"i": "İ", "I": "ı", "İ": "i", "σ": "ς", "Σ": "ς", "ß": "ẞ"}


def is_turkish(letters: Container[str]) -> bool:
    """Return whether these letters tell a dotted i from a dotless one."""
    return "İ" in letters or "ı" in letters


def in_small_letters(word: str, turkish: bool, keeps_final_sigma: bool = False) -> str:
    """Return a word of a list as Arena spells it."""
    if word.isascii() and not turkish:
        return word.lower()
    word = word.replace("İ", "i").replace("I", "ı" if turkish else "i")
    word = word.lower().replace(f"i{_DOT_ABOVE}", "i")
    return unicodedata.normalize("NFC", word if keeps_final_sigma else word.replace("ς", "σ"))


def in_case_of(symbols: str, text: str) -> str:
    """Return the text with each letter in the alphabet's case, if the alphabet has only one."""
    text = unicodedata.normalize("NFC", text).replace(f"i{_DOT_ABOVE}", "i")
    return text.translate(other_cases(symbols))


@functools.cache
def other_cases(symbols: str) -> dict[int, str]:
    """Return a table for `str.translate`, from each other form of a symbol to that symbol."""
    if any(map(str.islower, symbols)) and any(map(str.isupper, symbols)):
        return {}
    # A later symbol wins a form that two claim: I is ı rather than i, and Σ is σ rather than ς.
    return {
        ord(form): symbol
        for symbol in sorted(symbols)
        for form in (symbol.lower(), symbol.upper(), *_OTHER_FORMS.get(symbol, ""))
        if len(form) == 1 and form not in symbols
    }
