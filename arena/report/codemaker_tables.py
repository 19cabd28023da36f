"""The report's tables of strategies against codemakers."""

from arena.duels.standings import maker_standings
from arena.report.leaderboard import Leaderboard
from arena.report.tables import Table
from arena.store.records import MakerRow

_MAKERS_IN_A_TABLE = 6  # so many fit across a sheet of paper


def codemaker_tables(board: Leaderboard) -> list[Table]:
    rows = [row for row in board.results.makers if row.variant == board.variant]
    makers = list(dict.fromkeys(row.maker for row in rows))
    tables = [
        _against(board, [row for row in rows if row.maker in makers[at : at + _MAKERS_IN_A_TABLE]])
        for at in range(0, len(makers), _MAKERS_IN_A_TABLE)
    ]
    return [*tables, _ranks(board)] if rows else []


def _against(board: Leaderboard, rows: list[MakerRow]) -> Table:
    cells = {(row.strategy, row.maker): _cell(row) for row in rows}
    played = [row for row in board.rows if row.games]
    columns = {"Strategy": list(map(board.name, played))}
    for maker in dict.fromkeys(row.maker for row in rows):
        # With the space, not even a codemaker called Strategy takes the first column's place.
        columns[f"{maker} "] = [cells.get((row.strategy, maker), "") for row in played]
    notes = [
        f"{board.results.names[row.strategy]} against {row.maker}: {row.note}"
        for row in rows
        if row.status in ("failed", "unknown")
    ]
    figures: dict[str, dict[str, object]] = {}
    for row in rows:
        figures.setdefault(row.strategy, {}).update(
            {f"{key}_against_{row.maker}": getattr(row, key) for key in ("mean", "worst", "exact")}
        )
    return Table("Against codemakers: mean / worst moves", columns, ("Strategy",), notes, figures)


def _cell(row: MakerRow) -> str:
    if row.mean is None:
        return row.status
    precision = "" if row.exact else " (estimate)" if row.ci95 is None else f" ±{row.ci95:.4f}"
    if row.trial_range:
        precision = " (trials {:.2f} to {:.2f})".format(*row.trial_range)
    return f"{row.mean:.4f}{precision} / {row.worst}"


def _ranks(board: Leaderboard) -> Table:
    found = maker_standings(board.results, board.variant)
    columns = {
        "#": [str(each.rank or "") for each in found],
        "Codemaker": [each.maker for each in found],
        "Mean": [
            "" if each.mean is None else f"{each.mean:.4f}{'' if each.exact else ' (estimate)'}"
            for each in found
        ],
    }
    notes = [f"{each.maker}: {each.note}" for each in found if each.note]
    title = "Codemakers, by the moves that they cost the strategies"
    return Table(title, columns, ("Codemaker",), notes)
