"""The report's tables of a round robin of duels."""

import math

from arena.report.leaderboard import Leaderboard
from arena.report.tables import MOST_SHORT_ROWS, Table
from arena.store.records import DuelRow
from arena.support.text import count

_FIGURES = ("rank", "score", "win", "draw", "loss", "exact", "ci95")


def duel_tables(board: Leaderboard) -> list[Table]:
    return [_standings(board), _pairings(board)] if board.duels else []


def doubt_of_lead(board: Leaderboard) -> str:
    """Return a sentence if the duels that were played can't tell the first two apart."""
    first, second, *_ = board.standings.values()
    if first.score is None or second.score is None:
        return ""
    margin = sum(0 if each.exact else each.ci95 or 1 for each in (first, second))
    if not margin or first.score - second.score > margin:
        return ""
    if math.isclose(first.score, second.score):
        return "The first two are level in this sample: more duels may part them."
    if any(not each.exact and each.ci95 is None for each in (first, second)):
        return "The lead is an estimate, with no margin of error."
    return "The lead is within the margin of error."


def _share(share: float | None) -> str:
    return "" if share is None else f"{share:.2%}"


def _precision(exact: bool, ci95: float | None) -> str:
    return "exact" if exact else "estimate" if ci95 is None else f"±{ci95:.2%}"


def _standings(board: Leaderboard) -> Table:
    found, names = board.standings.values(), board.results.names
    columns = {
        "#": [str(each.rank or "") for each in found],
        "Strategy": [names[each.strategy] for each in found],
        **{
            name.title(): [_share(getattr(each, name)) for each in found]
            for name in ("score", "win", "draw", "loss")
        },
        "95%": ["" if each.score is None else _precision(each.exact, each.ci95) for each in found],
    }
    notes = [
        f"{names[each.strategy]} has no rank: "
        + ("one of its pairings is unknown." if each.score is None else "it is not certified.")
        for each in found
        if each.rank is None
    ]
    notes += filter(None, [doubt_of_lead(board)])
    figures = {
        each.strategy: {f"duel_{key}": getattr(each, key) for key in _FIGURES} for each in found
    }
    title = "Duels: each side hides a secret for the other, and a draw counts half"
    return Table(title, columns, ("Strategy",), notes, figures)


def _how(duel: DuelRow) -> str:
    if duel.win is None:
        return "unknown"
    precision = _precision(duel.exact, duel.ci95)
    if duel.trial_range:
        precision = "trials {:.2%} to {:.2%}".format(*duel.trial_range)
    return precision + (f", {count(duel.duels, 'duel')}" if duel.duels else "")


def _pairings(board: Leaderboard) -> Table:
    duels, names = board.duels, board.results.names
    columns = {
        "A": [names[duel.a] for duel in duels],
        "B": [names[duel.b] for duel in duels],
        "A wins": [_share(duel.win) for duel in duels],
        "Draw": [_share(duel.draw) for duel in duels],
        "B wins": [_share(duel.loss) for duel in duels],
        "95%": [_how(duel) for duel in duels],
    }
    noted = [duel for duel in duels if duel.note]
    notes = [f"{names[duel.a]} against {names[duel.b]}: {duel.note}" for duel in noted]
    if len(duels) > MOST_SHORT_ROWS:
        # Most sentences are about one side, and recur in each of its pairings.
        sentences = (each for duel in noted for each in duel.note.removesuffix(".").split(". "))
        notes = [f"{sentence}." for sentence in dict.fromkeys(sentences)]
    return Table("Pairings", columns, ("A", "B"), notes)
