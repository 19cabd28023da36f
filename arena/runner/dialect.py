"""How a program is spoken to, and where in its output the guess stands: the keys of [bots]."""

import json
import re
import string
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from arena.support.errors import InputError

STANDARD_REPLY = "{answer}"
_PEGS = ("bulls", "cows", "hits", "misses")
_TEXTS = ("answer", "guess", "symbols")
_TILES = "GYB"
_FIELDS = {
    "greeting": ("length", "symbols", "colours"),
    "reply": ("answer", *_PEGS, "guess", "length", "symbols", "colours"),
}


@dataclass(frozen=True)
class Dialect:
    greeting: str | None = None
    reply: str | None = None
    guess_pattern: str | None = None
    # With this, Arena takes turns: it sends a line only when the program waits for one, and takes
    # the first or last code out of all that was printed since.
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
                if spec and name == "answer" and len(spec) != len(_TILES):
                    raise InputError("{answer:...} takes a mark each for G, Y and B: {answer:210}.")
                if name is not None and (not known or (spec and name != "answer") or conversion):
                    fields = ", ".join(f"{{{each}}}" for each in allowed)
                    raise InputError(f"{key} may use only {fields}, not {{{name}}}.")
        try:
            re.compile(self.guess_pattern or "")
        except (re.error, OverflowError) as error:
            raise InputError(f"guess_pattern is not a regular expression: {error}.") from None
        if self.symbols and (len(set(self.symbols)) < len(self.symbols) or "" in self.symbols):
            raise InputError("symbols must all differ, and none may be empty.")

    @classmethod
    def from_keys(cls, keys: dict[str, Any]) -> Self:
        """The reverse of `keys`."""
        return cls(**keys | {"symbols": tuple(keys.get("symbols", ())) or None})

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
        return bool(self.guess_at or self.guess_after or self.zero_fill)

    def keys(self) -> dict[str, Any]:
        """Those that are set, as a tournament file has them."""
        keys = {key: value for key, value in asdict(self).items() if value is not None}
        if self.symbols:
            single = all(len(each) == 1 for each in self.symbols)
            keys["symbols"] = "".join(self.symbols) if single else list(self.symbols)
        return keys


def as_toml(keys: dict[str, Any]) -> list[str]:
    """A line for each key. JSON's strings and lists are TOML's too."""

    def value(given: Any) -> str:
        is_pattern = isinstance(given, str) and "\\" in given and "'" not in given
        literal = is_pattern and given.isprintable()
        return f"'{given}'" if literal else json.dumps(given, ensure_ascii=False)

    return [f"{key} = {value(given)}" for key, given in keys.items()]


def filled(template: str, **fields: Any) -> list[str]:
    """A template's lines. `{bulls*X}` is an X for each bull, and `{answer:210}` respells GYB."""
    text = ""
    for literal, name, tiles, _ in string.Formatter().parse(template.removesuffix("\n")):
        field, times, mark = (name or "").partition("*")
        value = mark * fields[field] if times else str(fields.get(field, ""))
        text += literal + (value.translate(str.maketrans(_TILES, tiles)) if tiles else value)
    return text.split("\n")
