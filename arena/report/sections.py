"""The report's tables besides the leaderboard. To add one to every format, list it here."""

from collections.abc import Callable
from typing import NamedTuple

from arena.report.codemaker_tables import codemaker_tables
from arena.report.duel_tables import duel_tables
from arena.report.leaderboard import Leaderboard
from arena.report.tables import Table


class Section(NamedTuple):
    """Some tables of one variant. On the page they share a card, unless there are none."""

    title: str
    tables: Callable[[Leaderboard], list[Table]]
    leads: bool = False  # it stands before the leaderboard


SECTIONS = [
    Section("Duels", duel_tables, leads=True),
    Section("Codemakers", codemaker_tables),
]


def sections_of(board: Leaderboard, *, leading: bool) -> dict[str, list[Table]]:
    """Return by title the sections that stand before the leaderboard, or those after it."""
    found = {each.title: each.tables(board) for each in SECTIONS if each.leads == leading}
    return {title: tables for title, tables in found.items() if tables}


def tables_of(board: Leaderboard, *, leading: bool) -> list[Table]:
    return [table for tables in sections_of(board, leading=leading).values() for table in tables]


def more_keys(boards: list[Leaderboard]) -> dict[tuple[str, str], dict[str, object]]:
    """Return by strategy and variant what the tables add to CSV and JSON. All get the same keys."""
    found: dict[tuple[str, str], dict[str, object]] = {
        (row.strategy, row.variant): {} for board in boards for row in board.rows
    }
    for board in boards:
        for table in (table for section in SECTIONS for table in section.tables(board)):
            for strategy, figures in table.figures.items():
                found[strategy, board.variant] |= figures
    blank = dict.fromkeys(key for figures in found.values() for key in figures)
    return {match: blank | figures for match, figures in found.items()}
