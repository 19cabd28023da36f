"""Parameters in a bot's name, as in `entropy[opening=1122]`, and names that import."""

import re
import tomllib
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any, NamedTuple

from arena.support import names
from arena.support.errors import InputError

BotSpec = str | PathLike[str] | Callable[..., Any]  # a name, a file or a function

_IMPORT = re.compile(r"([^\W\d]\w*(?:\.[^\W\d]\w*)*):([^\W\d][\w-]*)")
_NEXT_PARAMETER = re.compile(r",\s*(?=[\w-]+\s*=)")


class Parameter(NamedTuple):
    """What is known of a keyword-only argument of a bot."""

    choices: list[str]  # the values that it may take, if its type is a Literal
    is_text: bool


class Typed(str):
    """A value as it was typed in a name. What it means depends on its parameter."""


def split_params(text: str) -> tuple[str, dict[str, Any]]:
    """Split `a[x=1,y=b]` into `a` and its parameters. Any other text has none."""
    found = re.fullmatch(r"(.+?)\[([\w-]+\s*=.*)\]", text)
    if not found:
        return text, {}
    pairs = (pair.partition("=") for pair in _NEXT_PARAMETER.split(found[2]))
    return found[1], {key.strip(): Typed(value.strip()) for key, _, value in pairs}


def with_params(name: str, params: Mapping[str, Any]) -> str:
    pairs = ",".join(f"{key}={value}" for key, value in params.items())
    return f"{name}[{pairs}]" if params else name


def split_import(text: str) -> tuple[str, str] | None:
    """Split `package.module:function` into the module and the function."""
    found = _IMPORT.fullmatch(text)
    return (found[1], found[2]) if found and not found[1].lower().endswith(".py") else None


def checked(parameters: Mapping[str, Parameter], params: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values under their parameters' own names, and of their types."""
    values = {}
    for key, value in params.items():
        if not parameters:
            raise InputError(f'There is no parameter "{key}": this bot takes none.')
        name = names.choose(key, parameters, "parameter")
        if choices := parameters[name].choices:
            value = names.choose(str(value), choices, name)
        elif isinstance(value, Typed):
            value = _value(value, parameters[name].is_text)
        values[name] = value
    return values


def _value(typed: str, is_text: bool) -> Any:
    """Read a value as TOML, if it is that. A code such as 1122 stays text where text is wanted."""
    if is_text and not typed.startswith(("'", '"')):
        return str(typed)
    spelling = {"True": "true", "False": "false"}.get(typed, re.sub(r"^\.", "0.", typed))
    try:
        return tomllib.loads(f"value = {spelling}")["value"]
    except tomllib.TOMLDecodeError:
        return None if typed == "None" else str(typed)
