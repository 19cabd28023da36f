"""Word lists, as they come from editors, spreadsheets and spelling dictionaries."""

import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from arena.game.letters import in_small_letters, is_turkish
from arena.game.word_files import Entries, entries_of
from arena.support import files
from arena.support.errors import InputError
from arena.support.text import count, quoted

MAX_FILE_MB = 64

Words = str | os.PathLike[str] | Sequence[str]  # a file, or the words themselves

_ENCODINGS = (*files.UNICODE, "cp1251", "koi8-r", "cp866", "cp1252")
_NAME_THE_ENCODING = (
    'Save it as UTF-8, or set encoding, such as "cp1252" (Western Europe), "cp1251" or "koi8-r" '
    '(Cyrillic), "cp1253" (Greek) or "cp1254" (Turkish).'
)


@dataclass(frozen=True)
class WordList:
    """The usable words in order, and how many entries were left out for each reason."""

    words: tuple[str, ...]
    left_out: dict[str, int] = field(compare=False)
    detected_encoding: str | None = field(default=None, compare=False)  # if it is not Unicode

    def account(self) -> str:
        """Return a sentence on what was kept and what was not."""
        kept = f"kept {count(len(self.words), 'word')}"
        reasons = ", ".join(f"{number:,} {why}" for why, number in self.left_out.items())
        account = f"{kept}; left out {reasons}" if reasons else kept
        return f"{account}; read as {self.detected_encoding}" if self.detected_encoding else account


class WordShape(NamedTuple):
    """What the rules ask of a word."""

    length: int
    repeats: bool
    letters: str  # empty if any letter will do
    fold_yo: bool


class _Source(NamedTuple):
    entries: Entries
    label: str = ""  # which starts a message about it
    detected_encoding: str | None = None


class Vocabulary(NamedTuple):
    """The words of some rules, spelt in one alphabet of small letters."""

    secrets: WordList
    other_guesses: WordList | None
    letters: str


def read_vocabulary(
    words: Words, guess_words: Words | None, encoding: str | None, shape: WordShape
) -> Vocabulary:
    """Return the words of the two lists that fit the rules."""
    sources = [_read(each, encoding) for each in (words, guess_words) if each is not None]
    entries = (entry for each in sources for entry in _without_names(each.entries.words))
    turkish = is_turkish(shape.letters or "".join(e for e in entries if len(e) == shape.length))
    secrets, *guesses = (_select(source, shape, turkish) for source in sources)
    others = sorted({word for each in guesses for word in each.words}.difference(secrets.words))
    letters = set("".join([*secrets.words, *others]))
    if shape.letters:
        given = set(shape.letters)
        letters = given if letters <= given else _small(shape.letters, turkish)
    other_guesses = replace(guesses[0], words=tuple(others)) if others else None
    return Vocabulary(secrets, other_guesses, "".join(sorted(letters)))


def _small(letters: str, turkish: bool) -> set[str]:
    return {in_small_letters(each, turkish, keeps_final_sigma=True) for each in letters}


def _read(words: Words, encoding: str | None) -> _Source:
    if not isinstance(words, str | os.PathLike):
        return _Source(Entries([unicodedata.normalize("NFC", word) for word in words]))
    path = Path(words)
    data = files.read_bytes(path, MAX_FILE_MB)
    used = encoding or files.encoding_of(data, _ENCODINGS)
    entries = entries_of(files.decode(data, used, path, _NAME_THE_ENCODING), path)
    return _Source(entries, f"{path}: ", None if encoding or used in files.UNICODE else used)


def _without_names(entries: list[str]) -> list[str]:
    """Leave out the capitalised entries of a list that is mostly in small letters."""
    has_names = sum(map(str.islower, entries)) > len(entries) / 2
    return [entry for entry in entries if not entry[:1].isupper()] if has_names else entries


def _select(source: _Source, shape: WordShape, turkish: bool) -> WordList:
    entries, length = source.entries, shape.length
    usable = _without_names(entries.words)
    allowed = _small(shape.letters, turkish)
    words: set[str] = set()
    left_out: Counter[str] = Counter()
    for entry in usable:
        word = in_small_letters(entry, turkish, keeps_final_sigma="ς" in allowed)
        if shape.fold_yo:
            word = word.replace("ё", "е")
        letters = word if word.isalpha() else _without_marks(word)
        if not letters.isalpha():
            left_out["with an apostrophe, a hyphen or another non-letter"] += 1
        elif len(letters) != length:
            left_out[f"not of {length} letters"] += 1
        elif allowed and not allowed.issuperset(word):
            left_out["with a letter that is not in symbols"] += 1
        elif letters != word:
            raise InputError(
                f"{source.label}{quoted(entry)} has a letter with a mark, for which Unicode has no "
                "single character, so it can't be one symbol. Give such letters stand-ins, or "
                "leave those words out by listing the other letters in symbols."
            )
        elif not shape.repeats and len(set(word)) < length:
            left_out["with a repeated letter"] += 1
        elif word in words:
            left_out["listed twice"] += 1
        else:
            words.add(word)
    left_out["capitalised (names)"] = len(entries.words) - len(usable)
    left_out["taken for a heading"] = sum(len(cell) == length for cell in entries.headings)
    left_out["outside the first column"] = sum(len(cell) == length for cell in entries.beside)
    found = WordList(
        tuple(sorted(words)), dict((+left_out).most_common()), source.detected_encoding
    )
    if not words:
        why = found.account() if found.left_out else "the list is empty"
        raise InputError(f"{source.label}no usable word: {why}.")
    return found


def _without_marks(word: str) -> str:
    return "".join(each for each in word if not unicodedata.category(each).startswith("M"))
