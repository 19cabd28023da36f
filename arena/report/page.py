"""The report as one HTML file. Its tables are written here; its scripts draw the rest from data."""

from dataclasses import dataclass
from typing import Any

from arena.analysis.anonymous import OwnView, is_anonymous
from arena.analysis.losses import costliest
from arena.analysis.scores import HardSecret, hardest
from arena.analysis.trees import why_no_tree
from arena.coach.regret import Loss
from arena.report import explorer, templating
from arena.report.caveats import caveats_of
from arena.report.labels import short_labels
from arena.report.leaderboard import Leaderboard, boards_of, overview, unranked_reason
from arena.report.meetings import TextTable, tables_of
from arena.report.scales import Distribution, Scale, distribution, scale_of
from arena.report.sweeps import sweeps_of
from arena.report.verdict import Verdict, verdict_of
from arena.store.results import Results
from arena.support.text import printable

_HARDEST = 6
_COSTLIEST = 3


@dataclass(frozen=True)
class Panel:
    """One variant's part of the page."""

    board: Leaderboard
    verdict: Verdict
    caveats: list[str]
    scale: Scale
    distribution: Distribution
    meetings: list[TextTable]
    hardest: dict[str, list[HardSecret]]
    costliest: list[Loss]  # of the entrant whose page it is
    all_judged: bool  # whether no other position of that entrant's can cost more
    data: dict[str, Any]  # for the scripts

    @property
    def code_width(self) -> float:
        """Of a guess, in characters. A tile is wider than one."""
        rules = self.board.results.rules[self.board.variant]
        return rules.length * (1.4 if rules.rule.kind == "positions" else 1)


def render(results: Results, seconds: float = 0) -> str:
    """With `seconds`, the solver searches that long for the trees' losses. Without, none loads."""
    boards = boards_of(results)
    entrant = results.entrant if isinstance(results, OwnView) else None
    panels = [
        _panel(board, allowance, seconds / len(boards), entrant)
        for board, allowance in zip(boards, explorer.allowances(boards), strict=True)
    ]
    return templating.template(templating.TEMPLATES / "page.html").render(
        results=results,
        entrant=entrant,
        overview=overview(boards),
        panels=panels,
        scripts=templating.script("page.js"),
    )


def _panel(board: Leaderboard, allowance: int, seconds: float, entrant: str | None) -> Panel:
    secrets = {
        row.strategy: hardest(board.move_counts, row.strategy, _HARDEST)
        for row in explorer.explorable(board)
        if row.status == "ok"
    }
    wanted = [each.secret for some in secrets.values() for each in some]
    held = explorer.hold(board, allowance, wanted, seconds)
    scale = scale_of(board.ranked, board.optimum)
    losses, all_judged = [], False
    if (own := held.get(entrant or "")) and own.losses:
        losses = costliest(board.results.rules[board.variant], own.tree, own.losses, _COSTLIEST)
        all_judged = own.losses.is_complete
    data = {
        "variant": printable(board.variant),
        "bots": _bots(board, scale),
        "contests": {
            name: contest.wins.round(7).tolist() for name, contest in board.contests.items()
        },
        "roundRobin": _other_odds(board),
        "optimum": board.optimum,
        "sweeps": sweeps_of(board),
        "games": explorer.pack(board, held),
    }
    return Panel(
        board=board,
        verdict=verdict_of(board),
        caveats=caveats_of(board),
        scale=scale,
        distribution=distribution(board.contenders, scale.typical),
        meetings=tables_of(board.results, board.variant),
        hardest=secrets,
        costliest=losses,
        all_judged=all_judged,
        data=data,
    )


def _other_odds(board: Leaderboard) -> dict[str, list[float]]:
    """By cell of the heat map, the round robin's win, draw and loss, where they are not its own."""
    places = {row.strategy: place for place, row in enumerate(board.contenders)}
    found = {}
    for duel in board.results.duels:
        odds = [share for share in (duel.win, duel.draw, duel.loss) if share is not None]
        if duel.variant == board.variant and odds and {duel.a, duel.b} <= places.keys():
            a, b = places[duel.a], places[duel.b]
            even = board.contests["duel"].odds(a, b)
            if max(abs(even.win - odds[0]), abs(even.loss - odds[2])) > 1e-6:
                found[f"{a},{b}"], found[f"{b},{a}"] = odds, odds[::-1]
    return found


def _bots(board: Leaderboard, scale: Scale) -> list[dict[str, Any]]:
    """The contenders, in the order of the contests' rows and of the games."""
    names = [printable(board.name(row)) for row in board.contenders]
    return [
        {
            "name": name,
            "label": label,
            "rank": row.rank,
            "standing": "" if row.rank else unranked_reason(row),
            "mean": row.mean if row.status == "ok" else None,
            "ci95": row.ci95,
            "cpu": row.cpu_seconds / row.trials,
            "trials": row.trials,
            "elo": {kind: rated.get(row.strategy) for kind, rated in board.ratings.items()},
            "offScale": row.rank is not None and scale.is_past(row),
            "hasGames": not is_anonymous(board.results, row.strategy),
            "isTree": why_no_tree(row) is None,
        }
        for row, name, label in zip(board.contenders, names, short_labels(names), strict=True)
    ]
