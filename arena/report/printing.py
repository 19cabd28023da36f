"""Printing for people. Every string goes out as text: never as markup, nor as control codes."""

import re
from collections.abc import Collection, Mapping, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.support.text import printable

WIDTH = 80
_SHORT = 16
# A guess and its answer under `positions`, wherever they stand. The letters say it without colour.
_TURN = re.compile(r"(?<!\S)(\S+)[ =]+([GYB]+)(?![\w-])")
_TILES = {"G": "bold white on green4", "Y": "bold black on gold1", "B": "bold white on grey35"}


def _text(text: str, style: str = "") -> Text:
    shown = Text(printable(text), style)
    for turn in _TURN.finditer(shown.plain):
        if len(turn[1]) == len(turn[2]) > 1:
            for place, tile in enumerate(turn[2]):
                for start in (turn.start(1) + place, turn.start(2) + place):
                    shown.stylize(_TILES[tile], start, start + 1)
    return shown


def _console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = WIDTH
    return console


def say(text: str = "", style: str = "", wrap: bool = True, stderr: bool = False) -> None:
    """Print one line. A command or a path should not wrap, so that it can be copied."""
    _console(stderr).print(_text(text, style), soft_wrap=not wrap)


def say_block(text: str) -> None:
    """Print several lines from a bot, indented."""
    for line in text.rstrip().split("\n"):
        say(f"    {line.expandtabs()}", style="dim", wrap=False)


def _longest_word(cells: Sequence[str]) -> int:
    return max((_text(word).cell_len for cell in cells for word in cell.split()), default=0)


def print_table(columns: Mapping[str, Sequence[str]], left: Collection[str] = ()) -> None:
    """Print columns by title, set to the right. Those in `left` go left, and wrap if long.

    A figure is never cut: a table that is too wide closes its gaps, and then runs over the edge.
    """
    console = _console()
    widths = {
        title: max(_text(cell).cell_len for cell in (title, *cells))
        for title, cells in columns.items()
    }
    wrapping = {title for title, width in widths.items() if title in left and width > _SHORT}
    room, gaps = min(console.width, WIDTH), len(columns) - 1
    spare = room - gaps - sum(width for title, width in widths.items() if title not in wrapping)
    # A column may get as narrow as its longest word, so a name is cut only if nothing else fits.
    narrowest = {
        title: max(_SHORT, min(_longest_word(columns[title]), spare // len(wrapping)))
        for title in wrapping
    }
    least = sum((widths | narrowest).values())
    gap = 2 if least + 2 * gaps <= room else 1
    table = Table(box=None, pad_edge=False, padding=(0, gap, 0, 0), header_style="dim")
    for title in columns:
        table.add_column(
            Text(printable(title)),
            justify="left" if title in left else "right",
            no_wrap=title not in wrapping,
            overflow="fold",
        )
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*map(_text, cells))
    console.width = max(room, least + gap * gaps)
    console.print(table)
