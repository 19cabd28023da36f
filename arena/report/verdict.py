"""Who won a variant, and by how much."""

import math
from dataclasses import dataclass, field

from arena.report import wording
from arena.report.duel_tables import doubt_of_lead
from arena.report.leaderboard import Leaderboard
from arena.store.records import Row


@dataclass(frozen=True)
class Verdict:
    winners: str = ""
    mean: str = ""  # with its interval
    remarks: list[str] = field(default_factory=list)  # whole sentences
    of_duels: bool = False  # then `mean` is a share of the points

    @property
    def unit(self) -> str:
        return "of the points in the duels" if self.of_duels else "moves a game"

    @property
    def text(self) -> str:
        if self.of_duels:
            return " ".join(
                [f"First: {self.winners}, with {self.mean} {self.unit}.", *self.remarks]
            )
        lead = f"First: {self.winners}, with a mean of {self.mean} moves."
        return " ".join([lead, *self.remarks] if self.mean else self.remarks)


def _of_duels(board: Leaderboard) -> Verdict:
    ranked = [each for each in board.standings.values() if each.rank]
    if not ranked:
        return Verdict(remarks=["No strategy is ranked in the duels."])
    names, best = board.results.names, ranked[0]
    winners = [each.strategy for each in ranked if each.rank == best.rank]
    rest = ranked[len(winners) :]
    fewest = [row.strategy for row in board.ranked if row.rank == 1]
    alone = wording.listed([names[each] for each in fewest])
    remarks = [
        "A tie." if len(winners) > 1 else "",
        f"Next is {names[rest[0].strategy]}, with {rest[0].score:.2%}." if rest else "",
        doubt_of_lead(board),
        f"The lowest mean is that of {alone}." if fewest and not {*fewest} & {*winners} else "",
    ]
    score = f"{best.score:.2%}" + ("" if best.ci95 is None else f" ±{best.ci95:.2%}")
    first = wording.listed([names[each] for each in winners])
    return Verdict(first, score, list(filter(None, remarks)), of_duels=True)


def verdict_of(board: Leaderboard) -> Verdict:
    if board.duels:
        return _of_duels(board)
    if not board.ranked:
        return Verdict(remarks=["No strategy is ranked."])
    best = board.ranked[0]
    winners = [row for row in board.ranked if row.rank == best.rank]
    rest = board.ranked[len(winners) :]
    remarks = [
        _margin(board, best, rest, tied=len(winners) > 1),
        _optimum(best),
        _races(board, winners),
        "This is a sample: other secrets may give another order." if board.sampled else "",
    ]
    mean = wording.mean_and_interval(best)
    names = wording.listed([board.name(row) for row in winners])
    return Verdict(names, mean, [remark for remark in remarks if remark])


def _margin(board: Leaderboard, best: Row, rest: list[Row], tied: bool) -> str:
    if not rest:
        return "A tie." if tied else "No other strategy is ranked."
    second, ahead = rest[0], "Tied, and ahead" if tied else "Ahead"
    assert best.mean is not None and second.mean is not None, "a ranked row has a mean"
    rival, lead = board.name(second), second.mean - best.mean
    if not lead:
        is_exact = best.exhaustive and not (best.random or second.random)
        worst = "worst case" if is_exact else "longest game played"
        return f"{ahead} of {rival} only in the {worst}, {best.worst} to {second.worst}."
    amount = f"{lead:.4f}" if lead >= 0.0001 else "under 0.0001"
    doubt = ""
    if unsure := [board.name(row) for row in (best, second) if row.random and row.ci95 is None]:
        doubt = f", though {wording.listed(unsure)} played too little to settle it"
    elif lead <= math.hypot(best.ci95 or 0, second.ci95 or 0):
        doubt = ", which is within the margin of error"
    return f"{ahead} of {rival} by {amount} moves a game{doubt}."


def _optimum(best: Row) -> str:
    # A random bot's mean is an estimate, which proves nothing by meeting the bound.
    reached = best.exhaustive and not best.random and best.mean == best.optimal_mean
    if reached:
        return "No strategy can have a lower mean."
    if best.optimal_mean is None:
        return wording.NO_OPTIMUM
    if not best.exhaustive:
        return ""
    gap = f"about {wording.gap(best)}" if best.random else wording.gap(best)
    return f"Its gap to the proven optimum, {best.optimal_mean:.4f}, is {gap}."


def _races(board: Leaderboard, winners: list[Row]) -> str:
    """Name the best racer, if that is not the strategy with the lowest mean."""
    if not board.ratings:
        return ""
    fastest = max(board.ranked, key=lambda row: round(board.ratings[row.strategy], 6))
    return "" if fastest in winners else f"In races, {board.name(fastest)} rates highest."
