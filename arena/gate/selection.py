"""The part of a baseline that `-s` and `-v` choose, and the request that plays it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.gate.baseline import Baseline, RecordedMatch
from arena.runner.bot import BrokenBot
from arena.support import names
from arena.tournament.plan import Plan, planned
from arena.tournament.request import Request


class Selection(NamedTuple):
    plan: Plan
    request: Request  # with what it left open taken from the baseline
    chosen: list[RecordedMatch]
    rest: list[RecordedMatch]


@contextlib.contextmanager
def selected(
    baseline: Baseline, path: Path, asked: Request, jobs: int | None
) -> Iterator[Selection]:
    """Yield the plan for the chosen matches. A bot of the baseline that is gone is only noted."""
    stored = Request.from_json(baseline.request, path.parent)
    asked = asked.rebased(stored.base)
    bot_names = _names_among(asked.strategies, [match.strategy for match in baseline.matches])
    variant_names = _names_among(asked.variants, baseline.rules)
    request = asked if asked.tournament else stored
    request = replace(
        request,
        flags={**stored.flags, **asked.flags},
        sandbox=stored.sandbox if asked.sandbox is None else asked.sandbox,
    )
    if asked.strategies and not bot_names:
        request = replace(request, strategies=asked.strategies, adds_strategies=False)
    if asked.variants and not variant_names:
        request = replace(request, variants=asked.variants, adds_variants=False)
    # To name every file of the baseline is to choose every bot, even one that has left its file.
    all_bots = not asked.strategies or (
        bool(stored.strategies) and all(spec in asked.strategies for spec in stored.strategies)
    )
    with planned(request, jobs, lenient=all_bots or bool(bot_names)) as plan:
        if bot_names and not asked.tournament:
            # A file that does not load can't say which bots it holds, so it stays.
            plan.bots = [b for b in plan.bots if b.name in bot_names or isinstance(b, BrokenBot)]
        if variant_names and not asked.tournament:
            plan.variants = [each for each in plan.variants if each.name in variant_names]
        bots = bot_names or [bot.name for bot in plan.bots]
        variants = variant_names or [each.name for each in plan.variants]
        chosen: list[RecordedMatch] = []
        rest: list[RecordedMatch] = []
        for match in baseline.matches:
            is_chosen = (all_bots or match.strategy in bots) and (
                not asked.variants or match.variant in variants
            )
            (chosen if is_chosen else rest).append(match)
        yield Selection(plan, request, chosen, rest)


def _names_among(specs: Sequence[object], known: Iterable[str]) -> list[str]:
    """Return the baseline's own names for the specs, or none unless it has every one of them."""
    known = list(known)
    found = [names.match(spec, known) for spec in specs if isinstance(spec, str)]
    return list(filter(None, found)) if len(found) == len(specs) and all(found) else []
