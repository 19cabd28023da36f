"""The formats of `arena report`. To add one, write its module and list it here."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.report import json_rows, latex, markdown, page, spreadsheet
from arena.store.results import Results
from arena.support.errors import InputError
from arena.support.names import choose


class Format(NamedTuple):
    render: Callable[..., str]  # takes the results, and the value of its option if that is given
    suffixes: tuple[str, ...]
    option: str = ""


FORMATS = {
    "html": Format(page.render, (".html", ".htm"), "--time"),
    "md": Format(markdown.render, (".md", ".markdown", ".txt", ""), "--columns"),
    "csv": Format(spreadsheet.render, (".csv",)),
    "json": Format(json_rows.render, (".json",)),
    "latex": Format(latex.render, (".tex",), "--columns"),
}


def taking(option: str) -> str:
    """Name the formats that take a flag."""
    return " and ".join(name for name, each in FORMATS.items() if each.option == option)


def chosen(kind: str | None, out: Path | None) -> str:
    """Return the format that was named, or else the one that the file's ending implies."""
    if kind is not None:
        return choose(kind, FORMATS, "format")
    suffix = out.suffix.lower() if out else ""
    for name, each in FORMATS.items():
        if suffix in each.suffixes:
            return name
    raise InputError(f"No report ends in {suffix}. Choose with --format: {', '.join(FORMATS)}.")


def render(results: Results, kind: str, columns: Sequence[str] = (), seconds: float = 0) -> str:
    """Return a report. `columns` are the leaderboard's, and `seconds` bound a search for losses."""
    given = {flag: value for flag, value in (("--columns", columns), ("--time", seconds)) if value}
    for flag in given.keys() - {FORMATS[kind].option}:
        raise InputError(f"{flag} is for {taking(flag)}, and not for {kind}.")
    return FORMATS[kind].render(results, *given.values())
