"""Text from users and bots, made safe to show."""

import re
import unicodedata

_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian, Indic scripts and emoji spell with the two joiners. Beside ASCII one could only hide.
_JOINER = re.compile(r"(?<=[^\x00-\x7f])[\u200c\u200d](?![!-~])")


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters, which could steer a terminal, except those in `keep`."""
    if text.isprintable():
        return text
    joiners = {found.start() for found in _JOINER.finditer(text)}
    return "".join(
        ascii(char)[1:-1]
        if char not in keep and at not in joiners and unicodedata.category(char) in _UNPRINTABLE
        else char
        for at, char in enumerate(text)
    )


def shorten(text: str, width: int = 60) -> str:
    """Return at most `width` characters, ending in dots if the text was cut."""
    return text if len(text) <= width else text[: width - 3] + "..."


def quoted(text: str) -> str:
    """Return someone else's text in quotes, fit to stand in a one-line message."""
    return f'"{printable(shorten(text))}"'


def count(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, as in `1 move` or `2 moves`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
