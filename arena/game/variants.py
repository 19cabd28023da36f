"""The bundled variants, and shapes such as `5x8`."""

import re
import string
from functools import cache
from pathlib import Path
from typing import Any

from arena.game.rules import Rules
from arena.support.errors import InputError
from arena.support.names import fold

_WORD_LISTS = Path(__file__).parent / "wordlists"
_SHAPE = re.compile(r"([0-9]{1,9})x([0-9]{1,9})(-unique)?")
_SHAPE_SYMBOLS = string.digits + string.ascii_uppercase


def _listed(name: str, **more: Any) -> dict[str, Any]:
    return {"words": _WORD_LISTS / f"{name}.txt", "encoding": "utf-8", **more}


BUNDLED_VARIANTS: dict[str, dict[str, Any]] = {
    "classic": {"leading_zero": False},
    "moo": {},
    "repeats": {"repeats": True},
    "mastermind": {"symbols": "123456", "repeats": True},
    "super-mastermind": {"length": 5, "symbols": "12345678", "repeats": True},
    "bagels": {"length": 3},
    "presence": {"leading_zero": False, "feedback": "cows-present"},
    "black-peg": {"symbols": "123456", "repeats": True, "feedback": "bulls-only"},
    "codeforces": {"guesses": "any"},
    "words": _listed("english"),
    "words-ru": _listed("russian"),
    "five-letters": _listed("english-5", length=5, repeats=True, feedback="positions"),
    "jotto": _listed("english-5", length=5, feedback="common"),
}


@cache
def bundled(name: str) -> Rules:
    return Rules(**BUNDLED_VARIANTS[name])


def shape(name: str) -> Rules | None:
    """Return the rules of a shape, or None if the name is not one."""
    parts = _SHAPE.fullmatch(fold(name))
    if not parts:
        return None
    length, size = int(parts[1]), int(parts[2])
    if not 1 <= size <= len(_SHAPE_SYMBOLS):
        raise InputError(f"{name}: a shape has from 1 to {len(_SHAPE_SYMBOLS)} symbols.")
    symbols = _SHAPE_SYMBOLS[1 : size + 1] if size <= 9 else _SHAPE_SYMBOLS[:size]
    try:
        return Rules(length, symbols, repeats=not parts[3])
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
