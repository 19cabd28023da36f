"""Who leads a round robin, and which codemaker is the hardest."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace

from arena.store.results import Results


@dataclass(frozen=True)
class Standing:
    """A strategy's shares over its pairings, each of which counts the same."""

    variant: str
    strategy: str
    rank: int | None  # none if a pairing of its is unknown, or it isn't certified
    score: float | None  # a draw counts half
    win: float | None
    draw: float | None
    loss: float | None
    exact: bool
    ci95: float | None


@dataclass(frozen=True)
class MakerStanding:
    variant: str
    maker: str
    rank: int | None
    mean: float | None  # over the strategies that have a mean against every codemaker that works
    exact: bool
    note: str


def _ranks(scores: Iterable[float | None]) -> list[int | None]:
    """Return the rank of each score, with the highest as 1. Ties share a rank."""
    rounded = [score and round(score, 10) for score in scores]
    known = [score for score in rounded if score is not None]
    return [None if s is None else 1 + sum(other > s for other in known) for s in rounded]


def standings(results: Results, variant: str) -> list[Standing]:
    duels = [duel for duel in results.duels if duel.variant == variant]
    # An unknown pairing leaves both sides with no score. Where an uncertified entrant is the
    # cause, leave it out of the others' scores instead.
    uncertified = {row.strategy for row in results.board(variant) if not row.certified}
    left_out = uncertified & {n for duel in duels if duel.win is None for n in (duel.a, duel.b)}
    found = []
    for name in dict.fromkeys(name for duel in duels for name in (duel.a, duel.b)):
        own = [duel for duel in duels if name in (duel.a, duel.b)]
        if name not in left_out:
            own = [duel for duel in own if not left_out & {duel.a, duel.b}]
        shares = [
            (duel.win, duel.draw, duel.loss) if duel.a == name else (duel.loss, duel.draw, duel.win)
            for duel in own
            if duel.win is not None
        ]
        if len(shares) < len(own) or not own:
            found.append(Standing(variant, name, None, None, None, None, None, False, None))
            continue
        win, draw, loss = map(statistics.fmean, zip(*shares, strict=True))
        # Its pairings share its own luck and the secrets, so their errors may well add up.
        errors = [0 if duel.exact else duel.ci95 for duel in own]
        exact, known = all(duel.exact for duel in own), [e for e in errors if e is not None]
        ci95 = statistics.fmean(known) if not exact and len(known) == len(errors) else None
        found.append(Standing(variant, name, None, win + draw / 2, win, draw, loss, exact, ci95))
    trusted = {
        row.strategy
        for row in results.board(variant)
        if not row.solved or results.record.may_rank(row.strategy, row.certified, row.independent)
    }
    eligible = [each.score if each.strategy in trusted else None for each in found]
    ranked = [replace(s, rank=rank) for s, rank in zip(found, _ranks(eligible), strict=True)]
    return sorted(ranked, key=lambda each: (each.rank or math.inf, -(each.score or 0)))


def maker_standings(results: Results, variant: str) -> list[MakerStanding]:
    rows = [row for row in results.makers if row.variant == variant]
    out = {r.maker: r.note or r.status for r in rows if r.status in ("maker failed", "unsupported")}
    gaps = {row.strategy for row in rows if row.maker not in out and row.mean is None}
    found = []
    for maker in dict.fromkeys(row.maker for row in rows):
        own = [row for row in rows if row.maker == maker and row.strategy not in gaps]
        means = [row.mean for row in own if row.mean is not None and maker not in out]
        mean = statistics.fmean(means) if means else None
        exact = all(row.exact for row in own)
        found.append(MakerStanding(variant, maker, None, mean, exact, out.get(maker, "")))
    ranks = _ranks(each.mean for each in found)
    ranked = [replace(each, rank=rank) for each, rank in zip(found, ranks, strict=True)]
    return sorted(ranked, key=lambda each: each.rank or math.inf)
