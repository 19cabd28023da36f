"""What the page's scripts are told of one variant."""

from typing import Any

from arena.analysis.head_to_head import duel
from arena.analysis.trees import why_no_tree
from arena.report import explorer, wording
from arena.report.leaderboard import Leaderboard, unranked_reason
from arena.report.scales import Scale
from arena.store.records import Row
from arena.support.text import printable


def data_of(board: Leaderboard, scale: Scale, held: dict[str, explorer.Held]) -> dict[str, Any]:
    return {
        "variant": printable(board.variant),
        "bots": [_bot(board, row, scale, row.strategy in held) for row in board.contenders],
        # By every name that the command line takes for an entrant: the name that the page shows.
        "names": [
            [printable(spelling), printable(board.name(row))]
            for row in board.rows
            for spelling in _spellings(board, row)
        ],
        "contests": _contests(board),
        "games": explorer.pack(board, held),
    }


def _spellings(board: Leaderboard, row: Row) -> list[str]:
    student = board.results.record.bots[row.strategy].student
    names = [board.name(row), row.strategy, row.name, student.id if student else ""]
    return list(dict.fromkeys(filter(None, names)))


def _bot(board: Leaderboard, row: Row, scale: Scale, has_games: bool) -> dict[str, Any]:
    return {
        "name": printable(board.name(row)),
        "rank": row.rank,
        "standing": "" if row.rank else unranked_reason(row),
        "mean": row.mean if row.status == "ok" else None,
        "margin": wording.interval(row),
        "trials": row.trials,
        "offScale": row.rank is not None and scale.is_past(row),
        "hasGames": has_games,
        "isTree": why_no_tree(row) is None,
    }


def _contests(board: Leaderboard) -> dict[str, dict[str, Any]]:
    """Return the heat maps, the default first.

    Each has the `order` of its bots, a figure that sums up each, and who `wins` how often.
    """
    names = [row.strategy for row in board.contenders]
    if len(names) < 2:
        return {}
    found = {}
    duellists = [name for name in board.standings if name in names]
    if len(duellists) > 1:
        wins = {(pair.a, pair.b): pair.win for pair in board.duels}
        wins |= {(pair.b, pair.a): pair.loss for pair in board.duels}
        found["round-robin"] = {
            "order": list(map(names.index, duellists)),
            "summary": "Score",
            "figures": [board.place(board.results.row(n, board.variant)).figure for n in duellists],
            "wins": [[wins.get((a, b)) for b in duellists] for a in duellists],
        }
    for kind, contest in (("race", board.race), ("duel", duel(board.move_counts, names))):
        rated = board.ratings and board.ratings_in(contest)
        found[kind] = {
            "order": list(range(len(names))),
            "summary": "Elo",
            "figures": [f"{rated[name]:.0f}" if name in rated else "" for name in names],
            "wins": contest.wins.round(7).tolist(),
        }
    return found
