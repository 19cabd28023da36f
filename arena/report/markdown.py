"""The report as GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Sequence

from arena.report import wording
from arena.report.caveats import caveats_of
from arena.report.leaderboard import Leaderboard, Place, boards_of, overview
from arena.report.race_table import race_table
from arena.report.sections import tables_of
from arena.report.tables import Table
from arena.report.verdict import verdict_of
from arena.store.records import Row
from arena.store.results import Results
from arena.support.text import printable

# Marks that count anywhere, and those that would make a link. No line starts with a user's text,
# so the marks that count only there need no escape.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=\S)|(?<=www)\.")


def escape(text: str) -> str:
    return html.escape(_MARKUP.sub(r"\\\g<0>", printable(text)), quote=False)


def render(results: Results, columns: Sequence[str] = ()) -> str:
    boards = boards_of(results)
    blocks = [f"# Arena: {escape(wording.title(results))}", escape(wording.about(results))]
    if len(boards) > 1:
        blocks += _table(_overview(results, boards))
    for board in boards:
        after = filter(None, [race_table(board), *tables_of(board, leading=False)])
        blocks += [
            f"## {escape(board.variant)}",
            f"Rules: {escape(board.setting)}.",
            escape(verdict_of(board).text),
            *(block for table in tables_of(board, leading=True) for block in _table(table)),
            "Playing alone:" if board.duels else "",
            *_leaderboard(board, columns),
            *(block for table in after for block in _table(table)),
            *(block for row in board.failures for block in _failure(results, row)),
        ]
    return "\n\n".join(filter(None, [*blocks, "## Columns", _meanings(boards, columns)])) + "\n"


def _grid(titles: Sequence[str], numeric: Sequence[bool], rows: Sequence[Sequence[str]]) -> str:
    rule = ["--:" if right else ":--" for right in numeric]
    lines = [map(escape, titles), rule, *(map(escape, cells) for cells in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _table(table: Table) -> list[str]:
    numeric = [title not in table.left for title in table.columns]
    grid = _grid([*map(str.strip, table.columns)], numeric, table.rows) if table.rows else ""
    notes = "\n".join(f"- Note: {escape(note)}" for note in table.notes)
    return [f"{escape(table.title)}:", grid, notes]


def _overview(results: Results, boards: list[Leaderboard]) -> Table:
    def cell(place: Place) -> str:
        return f"{place.figure} ({place.rank})" if place.rank else place.figure

    places = overview(boards)
    columns = {"Strategy": [results.names[name] for name in places]}
    for at, board in enumerate(boards):
        title = f"{board.variant} {'(sample)' if board.sampled else ''}"
        columns[title] = [cell(some[at]) for some in places.values()]
    figure = "Score in the duels" if results.duels else "Mean moves"
    return Table(f"{figure}, with the rank in brackets", columns, ("Strategy",))


def _leaderboard(board: Leaderboard, asked: Sequence[str]) -> list[str]:
    columns, with_notes = board.chosen_columns(asked)
    _, titles, _, cells, numeric = zip(*columns, strict=True)
    notes = (f"- Note on {escape(name)}: {escape(text)}" for name, text in board.notes)
    table = _grid(titles, numeric, [[cell(row) for cell in cells] for row in board.rows])
    said = verdict_of(board).remarks
    caveats = " ".join(c for c in caveats_of(board, [c.key for c in columns]) if c not in said)
    return [table, escape(caveats), "\n".join(notes) if with_notes else ""]


def _failure(results: Results, row: Row) -> list[str]:
    first, *table = wording.failure(row, results.names[row.strategy]).split("\n")
    lines = table + wording.compiler_lines(results, row)
    blocks = [f"**Failed:** {escape(first)}", "\n".join(f"    {printable(it)}" for it in lines)]
    if turns := wording.failing_turns(results, row):
        blocks.append(escape(f"Its moves: {', '.join(map(wording.turn, turns))}."))
    if command := wording.failure_replay(results, row):
        blocks.append(f"    {printable(command)}")
    return blocks


def _meanings(boards: list[Leaderboard], asked: Sequence[str]) -> str:
    columns = (column for board in boards for column in board.chosen_columns(asked)[0])
    meanings = {column.title: column.meaning for column in columns}
    return "\n".join(f"- **{title}**: {text}." for title, text in meanings.items() if text)
