"""Names as people type them: in any letter case, and with `_` for `-`."""

import difflib
import unicodedata
from collections.abc import Collection

from arena.support.errors import InputError


def fold(name: str) -> str:
    """Return the form in which two spellings of a name are equal."""
    return unicodedata.normalize("NFC", name).strip().casefold().replace("_", "-")


def match(name: str, known: Collection[str]) -> str | None:
    """Return the known name that `name` spells, if there is exactly one."""
    if name in known:
        return name
    found = [each for each in known if fold(each) == fold(name)]
    return found[0] if len(found) == 1 else None


def suggest(name: str, known: Collection[str]) -> str:
    """Return a sentence that offers the nearest known name, or else lists them."""
    folded = {fold(each): each for each in known}
    if nearest := difflib.get_close_matches(fold(name), folded, n=1):
        return f'Did you mean "{folded[nearest[0]]}"?'
    return f"Choose from: {', '.join(known)}." if known else "There are none."


def choose(name: str, known: Collection[str], kind: str) -> str:
    """Return the known name that `name` spells, or raise an error that suggests one."""
    found = match(name, known)
    if found is None:
        raise InputError(f'There is no {kind} "{name}". {suggest(name, known)}')
    return found
