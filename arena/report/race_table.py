"""The races as a plain table, where the page's heat map can't be drawn."""

from arena.report.leaderboard import Leaderboard
from arena.report.tables import Table

_MOST_RACERS = 12


def race_table(board: Leaderboard) -> Table | None:
    names = [board.name(row) for row in board.ranked[:_MOST_RACERS]]
    if len(names) < 2:
        return None
    points = board.race.points
    columns = {
        f"{name} ": ["" if a == b else f"{points[a, b]:.1%}" for a in range(len(names))]
        for b, name in enumerate(names)
    }
    among = f" among the first {len(names)}" if len(names) < len(board.ranked) else ""
    title = f"Races{among}: the row's share of the points against the column, a draw counting half"
    return Table(title, {"Strategy": names, **columns}, ("Strategy",))
