"""How a program is spoken to, and where in its output the guess stands: the keys of [bots]."""

import json
import re
import string
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from arena.support.errors import InputError

STANDARD_REPLY = "{answer}"
GUESS = "{guess}"
ANY_NUMBER = "{n}"  # in a phrase of guess_in
OWN_LETTER = "@"  # as a mark in {answer:...}: the guess's own letter
_PEGS = ("bulls", "cows", "hits", "misses")
_TEXTS = ("answer", "guess", "symbols")
_TILES = "GYB"
_FIELDS = {
    "greeting": ("length", "symbols", "colours"),
    "reply": ("answer", *_PEGS, "guess", "length", "symbols", "colours"),
}


@dataclass(frozen=True)
class Dialect:
    """The keys that were given or found. With none set, it is the standard dialect."""

    greeting: str | None = None
    reply: str | None = None
    guess_pattern: str | None = None
    # With any of the next four, Arena takes turns: it sends a line only when the program waits for
    # one, and looks for the guess in all that was printed since.
    guess_in: tuple[str, ...] | None = None  # phrases such as "Try {guess}:", in order of priority
    guess_at: Literal["first", "last"] | None = None
    guess_after: str | None = None  # look only after this text, where it is printed
    zero_fill: bool | None = None  # the guess is printed as a number, without leading zeros
    symbols: tuple[str, ...] | None = None  # how the bot spells the rules' symbols

    def __post_init__(self) -> None:
        for key, allowed in _FIELDS.items():
            try:
                parts = list(string.Formatter().parse(getattr(self, key) or ""))
            except ValueError as error:
                raise InputError(f"{key} is not a template: {error}.") from None
            for _, name, spec, conversion in parts:
                count, times, _ = (name or "").partition("*")
                known = count in allowed and not (times and count in _TEXTS)
                if spec and name == "answer" and len(spec) < len(_TILES):
                    raise InputError("{answer:...} takes a mark each for G, Y and B: {answer:210}.")
                if name is not None and (not known or (spec and name != "answer") or conversion):
                    fields = ", ".join(f"{{{each}}}" for each in allowed)
                    raise InputError(f"{key} may use only {fields}, not {{{name}}}.")
        try:
            re.compile(self.guess_pattern or "")
        except (re.error, OverflowError) as error:
            raise InputError(f"guess_pattern is not a regular expression: {error}.") from None
        if any(phrase.count(GUESS) != 1 for phrase in self.guess_in or ()):
            raise InputError('Each phrase of guess_in holds {guess} once, as in "Try {guess}:".')
        if self.symbols and (len(set(self.symbols)) < len(self.symbols) or "" in self.symbols):
            raise InputError("symbols must all differ, and none may be empty.")

    @classmethod
    def from_keys(cls, keys: dict[str, Any]) -> Self:
        """Return the dialect that `keys` gave these for."""
        lists: dict[str, Any] = {
            key: tuple(keys.get(key, ())) or None for key in ("symbols", "guess_in")
        }
        return cls(**keys | lists)

    @property
    def is_standard(self) -> bool:
        """Whether nothing was said of how it talks, so that Arena may find out."""
        return replace(self, symbols=None) == Dialect()

    @property
    def needs_pegs(self) -> bool:
        """Whether its reply tells bulls or cows."""
        names = (name or "" for _, name, _, _ in string.Formatter().parse(self.reply or ""))
        return any(name.partition("*")[0] in _PEGS for name in names)

    @property
    def takes_turns(self) -> bool:
        return bool(self.guess_in or self.guess_at or self.guess_after or self.zero_fill)

    def keys(self) -> dict[str, Any]:
        """Return those that are set, as a tournament file has them."""
        keys = {key: value for key, value in asdict(self).items() if value is not None}
        if self.guess_in:
            keys["guess_in"] = list(self.guess_in)
        if self.symbols:
            single = all(len(each) == 1 for each in self.symbols)
            keys["symbols"] = "".join(self.symbols) if single else list(self.symbols)
        return keys


def as_toml(keys: dict[str, Any]) -> list[str]:
    """Return a line for each key. JSON's strings and lists are TOML's too."""

    def value(given: Any) -> str:
        is_pattern = isinstance(given, str) and "\\" in given and "'" not in given
        literal = is_pattern and given.isprintable()
        return f"'{given}'" if literal else json.dumps(given, ensure_ascii=False)

    return [f"{key} = {value(given)}" for key, given in keys.items()]


def filled(template: str, **fields: Any) -> list[str]:
    """Return a template's lines. `{bulls*X}` is an X for each bull; `{answer:210}` respells GYB."""
    text = ""
    for literal, name, marks, _ in string.Formatter().parse(template.removesuffix("\n")):
        field, times, mark = (name or "").partition("*")
        value = mark * fields[field] if times else str(fields.get(field, ""))
        text += literal + (_respelt(value, marks, fields["guess"]) if marks else value)
    return text.split("\n")


def _respelt(tiles: str, marks: str, guess: str) -> str:
    """Return tiles in the first three marks, with any further marks between them."""
    own = tiles.translate(str.maketrans(_TILES, marks[: len(_TILES)]))
    spelt = (guess[at] if mark == OWN_LETTER else mark for at, mark in enumerate(own))
    return marks[len(_TILES) :].join(spelt)
