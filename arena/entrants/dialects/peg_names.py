"""Pegs that a program calls by names, such as red red blue green."""

import itertools
import re
from dataclasses import replace

from arena.game.rules import Rules
from arena.runner.dialect import Dialect

_UNSEEN = "\ue000"  # and on: stands for a name that the program has not used yet
_COLOURS_TEXT = """
    red blue green yellow orange purple black white brown pink grey gray violet cyan magenta silver
    gold teal indigo lime
"""
_COLOURS = frozenset(_COLOURS_TEXT.split())
_WORD = re.compile(r"[^\W\d_]+")


def names_of(reading: Dialect) -> list[str]:
    """Return the names that have been seen."""
    return [each for each in reading.symbols or () if each < _UNSEEN]


def has_names(reading: Dialect) -> bool:
    """Return whether its pegs are words, or letters of which some are still unknown."""
    return any(len(each) > 1 or each >= _UNSEEN for each in reading.symbols or ())


def with_names_in(text: str, reading: Dialect, rules: Rules, only_plain: bool) -> Dialect | None:
    """Return the reading with the names that are new in this text, if there are any."""
    known, size = names_of(reading), len(rules.symbols)
    found = _run_of_names(text, rules) or ([] if only_plain else _last_words(text, rules.length))
    spelt = {name.lower(): name for name in reversed([*known, *found])}
    names = [spelt[name] for name in dict.fromkeys(map(str.lower, [*known, *found]))]
    if rules.word_list or not len(known) < len(names) <= size:
        return None
    unseen = (chr(ord(_UNSEEN) + at) for at in range(len(names), size))
    return replace(reading, symbols=(*names, *unseen))


def _run_of_names(text: str, rules: Rules) -> list[str]:
    """Return the last words in a row that are as many as a code's pegs, and no sentence."""
    for line in reversed(text.splitlines() if rules.length > 2 else ()):
        words = list(_WORD.finditer(line))
        runs = itertools.groupby(words, lambda word: word[0].lower() in _COLOURS)
        for colours in ([word[0] for word in run] for is_colour, run in runs if is_colour):
            if len(colours) == rules.length:
                return colours
        for run in zip(*(words[at:] for at in range(rules.length)), strict=False):
            [gap, *others] = {line[a.end() : b.start()] for a, b in itertools.pairwise(run)}
            names = [word[0] for word in run]
            repeats = any(a == b for a, b in itertools.pairwise(names))
            is_whole = not re.match(rf"{re.escape(gap)}[^\W\d]", line[run[-1].end() :])
            if not others and is_whole and (repeats or "'" in gap or '"' in gap):
                return names
    return []


def _last_words(text: str, length: int) -> list[str]:
    """Return what else could be a code: a line's words after a colon, or its capital letters."""
    for line in reversed(text.splitlines()):
        words = _WORD.findall(line.rpartition(":")[2] or line)
        if len(words) == length and not line.rstrip().endswith((":", "?", ".", "!", ">")):
            return words
        listed = re.search(r"[^\W\d_]+(?:, ?[^\W\d_]+)+", line)
        if listed and len(names := _WORD.findall(listed[0])) == length:
            return names
        if capitals := [word for word in words if len(word) == length and word.isupper()]:
            return list(capitals[-1])
        if len(words) > length and all(len(word) == 1 for word in words[-length:]):
            return words[-length:]
    return []
