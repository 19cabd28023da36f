"""Strategies against codemakers, and against each other in duels: the rows that a run stores."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from arena.analysis.intervals import Spread, over_trials, t_quantile
from arena.duels.agent import Unsupported
from arena.duels.chances import longest_game, moves_by_chance, odds
from arena.duels.codemaker import Codemaker
from arena.duels.duellists import SECOND_SIDE_AHEAD, Duellists, Unknown
from arena.engine.played import Matches
from arena.store.records import DuelRow, MakerRow, encodable
from arena.tournament.plan import Plan
from arena.tournament.threads import in_threads


def maker_rows(plan: Plan, matches: Matches) -> list[MakerRow]:
    """Return a row for each variant, codemaker and strategy that played."""

    def rows(variant: str, maker: Codemaker) -> Iterator[MakerRow]:
        field = {b.name: p for b in plan.bots if (p := matches[b.name, variant]).trials}
        blank = {name: MakerRow(variant=variant, strategy=name, maker=maker.name) for name in field}
        try:
            outcomes = maker.against(field)
        except Unsupported:
            yield from (row.model_copy(update={"status": "unsupported"}) for row in blank.values())
            return
        longest = longest_game(list(field.values()))
        for name, hidden in outcomes.items():
            figures: dict[str, object]
            if isinstance(hidden, str):
                figures = {"status": "unknown", "note": hidden}
            elif hidden.failures:
                figures = {
                    "status": "maker failed",
                    "note": encodable(min(hidden.failures.values())[1]),
                }
            else:
                chances = moves_by_chance(field[name], hidden.weights, longest)
                figures = _figures(chances, not field[name].random and not maker.is_random)
            yield blank[name].model_copy(update=figures)

    pairs = [
        (variant.name, Codemaker(bot, plan, variant))
        for variant in plan.variants
        for bot in plan.makers
    ]
    tables = in_threads(lambda pair: list(rows(*pair)), pairs, plan.workers)
    return [row for table in tables for row in table]


def _figures(chances: NDArray[np.float64], exact: bool) -> dict[str, object]:
    if lost := chances[:, -1].mean():
        share = "all" if chances[:, :-1].sum() == 0 else f"{min(max(lost, 1e-4), 0.9999):.2%}"
        return {"status": "failed", "note": f"It fails in {share} of these games."}
    means = chances @ np.arange(chances.shape[1])
    return {
        # Without the rounding of the weights, so that equal means compare equal.
        "mean": round(float(means.mean()), 12),
        "worst": int(np.flatnonzero(chances.any(axis=0))[-1]),
        "exact": exact,
        **over_trials(means)._asdict(),
    }


def duel_rows(plan: Plan, matches: Matches, duels: int) -> list[DuelRow]:
    """Return a row for each pairing of a round robin on each variant."""
    rows = []
    for variant in plan.variants:
        field = Duellists(plan, variant, matches)
        pairs = list(itertools.combinations(field.names, 2))
        # Those that need no play are too quick to be worth a thread.
        sampled = [pair for pair in pairs if field.needs_play(*pair)]
        played = in_threads(functools.partial(_sampled, field, duels), sampled, plan.workers)
        found = dict(zip(sampled, played, strict=True))
        rows += [found.get(pair) or _exact(field, *pair) for pair in pairs]
    return rows


def _exact(field: Duellists, a: str, b: str) -> DuelRow:
    row = DuelRow(variant=field.variant.name, a=a, b=b)
    try:
        ours, theirs = field.chances(a, b), field.chances(b, a)
    except Unknown as unknown:
        return row.model_copy(update={"note": str(unknown)})
    remarks = (field.own_makers, field.failed_strategies, field.failed_makers, field.cut_short)
    row.note = _note(*(remark(a, b) for remark in remarks))
    by_trial = np.array(
        [
            odds(ours[trial % len(ours)], theirs[(trial + SECOND_SIDE_AHEAD) % len(theirs)])
            for trial in range(max(len(ours), len(theirs)))
        ]
    )
    exact = not field.is_random(a, b) and not field.cut_short(a, b)
    spread = Spread() if field.cut_short(a, b) else over_trials(by_trial @ (1, 0.5, 0))
    return _with_shares(row, by_trial.mean(axis=0), exact, spread)


def _sampled(field: Duellists, duels: int, pair: tuple[str, str]) -> DuelRow:
    a, b = pair
    row = DuelRow(variant=field.variant.name, a=a, b=b)
    try:
        played = field.play(a, b, pairs=-(-duels // 2))
    except Unknown as unknown:
        return row.model_copy(update={"note": str(unknown)})
    points = np.array(played.points)
    pairs = points.reshape(-1, 2).mean(axis=1)
    spread = Spread()
    if played.is_random and not played.is_cut_short:
        # The duels of one trial share a random bot's luck, so only whole trials are independent.
        trials = played.trials
        spread = over_trials(np.array([pairs[at::trials].mean() for at in range(trials)]))
    elif len(pairs) > 1 and not played.is_cut_short:
        error = float(pairs.std(ddof=1)) / math.sqrt(len(pairs))
        # The rule of three: an outcome never seen in n duels may still have a chance of up to 3/n.
        spread = Spread(max(t_quantile(0.95, len(pairs) - 1) * error, 3 / len(points)))
    shares = [float((points == each).mean()) for each in (1, 0.5, 0)]
    row.duels, row.cpu_seconds = len(points), played.cpu_seconds
    row.note = _note(field.own_makers(a, b), *played.notes)
    return _with_shares(row, shares, False, spread)


def _note(*sentences: str) -> str:
    return encodable(" ".join(filter(None, sentences)))


def _with_shares(row: DuelRow, shares: Iterable[float], exact: bool, spread: Spread) -> DuelRow:
    named = zip(("win", "draw", "loss"), (round(float(s), 14) for s in shares), strict=True)
    return row.model_copy(update={**dict(named), "exact": exact, **spread._asdict()})
