"""The leaderboards as LaTeX tables, to `\\input` into a paper."""

import re
from collections.abc import Sequence

from arena.report import wording
from arena.report.caveats import caveats_of
from arena.report.leaderboard import Leaderboard, boards_of
from arena.report.sections import tables_of
from arena.report.tables import Table
from arena.store.results import Results
from arena.support.text import printable

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "≥": r"$\geq$",
        "±": r"$\pm$",
        # At the start of a row, these would be read as arguments of the line break before it.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)
_MOST_ROWS = 50  # a float cannot break across pages, so a longer table goes on in another
_LIGATURE = re.compile(r"([-',])(?=\1)")


def escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", printable(text).translate(_ESCAPES))


def render(results: Results, columns: Sequence[str] = ()) -> str:
    head = [
        f"% {printable(wording.about(results))}",
        r"% Needs \usepackage{booktabs}, and a font for any script other than Latin.",
    ]
    tables: list[str] = []
    for board in boards_of(results):
        tables += (_floats(table, board) for table in tables_of(board, leading=True))
        tables.append(_leaderboard(board, columns))
        tables += (_floats(table, board) for table in tables_of(board, leading=False))
    return "\n\n".join(["\n".join(head), *tables]) + "\n"


def _leaderboard(board: Leaderboard, asked: Sequence[str]) -> str:
    columns, with_notes = board.chosen_columns(asked)
    caveats = " ".join(caveats_of(board, [column.key for column in columns]))
    return _table(
        f"Moves to solve {board.variant}: {board.setting}. {caveats}",
        [(column.title, column.numeric) for column in columns],
        [
            [[column.cell(row) for column in columns] for row in rows]
            for rows in (board.ranked, board.unranked)
        ],
        [f"{name}: {text}" for name, text in board.notes if with_notes],
    )


def _floats(table: Table, board: Leaderboard) -> str:
    heads, rows = [(title.strip(), title not in table.left) for title in table.columns], table.rows
    return "\n\\clearpage\n".join(
        _table(
            f"{board.variant}. {table.title}{', continued' if at else ''}.",
            heads,
            [rows[at : at + _MOST_ROWS]],
            table.notes if at + _MOST_ROWS >= len(rows) else (),
        )
        for at in range(0, len(rows), _MOST_ROWS)
    )


def _table(
    caption: str,
    heads: Sequence[tuple[str, bool]],
    groups: Sequence[Sequence[Sequence[str]]],
    notes: Sequence[str],
) -> str:
    """Return one float. A head is a title, and whether its column holds numbers."""

    def line(cells: Sequence[str]) -> str:
        return f"    {' & '.join(map(escape, cells))} \\\\"

    lines = [
        r"\begin{table}",
        r"  \footnotesize\setlength{\tabcolsep}{4pt}",
        rf"  \caption{{{escape(caption)}}}",
        r"  \makebox[\linewidth]{%",  # a table too wide for the text stays centred
        rf"  \begin{{tabular}}{{{''.join('r' if numeric else 'l' for _, numeric in heads)}}}",
        r"    \toprule",
        line([title for title, _ in heads]),
    ]
    for rows in filter(None, groups):
        lines += [r"    \midrule", *map(line, rows)]
    lines += [r"    \bottomrule", r"  \end{tabular}}"]
    lines += [rf"  \par\smallskip {escape(note)}" for note in notes]
    return "\n".join([*lines, r"\end{table}"])
