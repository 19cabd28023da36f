"""The part of a baseline that `-s` and `-v` choose, and the plan that plays it."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.gate.baseline import Baseline, RecordedMatch
from arena.runner.bot import Bot, BrokenBot
from arena.support import names
from arena.support.errors import InputError
from arena.tournament.plan import Plan, planned
from arena.tournament.request import Request


class Selection(NamedTuple):
    plan: Plan
    chosen: list[RecordedMatch]
    rest: list[RecordedMatch]


@contextlib.contextmanager
def selected(
    baseline: Baseline, path: Path, asked: Request, jobs: int | None
) -> Iterator[Selection]:
    """Yield the plan for the chosen matches. A bot of the baseline that is gone is only noted.

    The baseline's own names pick from what it plays. Anything else is played in place of that.
    """
    stored = Request.from_json(baseline.request, path.parent)
    recorded = {match.strategy for match in baseline.matches}
    bot_names = _names_among(asked.strategies, recorded)
    variant_names = _names_among(asked.variants, baseline.rules)
    asked = asked.rebased(stored.base)
    request = asked if asked.tournament else stored
    if asked.strategies and not bot_names:
        request = replace(request, strategies=asked.strategies, adds_strategies=False)
    if asked.variants and not variant_names:
        request = replace(request, variants=asked.variants, adds_variants=False)
    if asked.tournament and not asked.names_variants():
        request = replace(request, variants=stored.variants)
    request = replace(
        request,
        flags={**stored.flags, **asked.flags},
        sandbox=stored.sandbox if asked.sandbox is None else asked.sandbox,
    )
    # To name every file of the baseline is to choose every bot, even one that has left its file.
    lists_every_bot = bool(stored.strategies) and not stored.adds_strategies
    all_bots = not asked.strategies or (
        lists_every_bot and all(spec in asked.strategies for spec in stored.strategies)
    )
    with planned(request, jobs, lenient=all_bots or bool(bot_names)) as plan:
        if bot_names and not asked.tournament:
            plan.bots = _picked(plan.bots, bot_names)
        elif not all_bots and not bot_names:
            _check_unambiguous(plan.bots, recorded)
        if variant_names and not asked.tournament:
            plan.variants = [each for each in plan.variants if each.name in variant_names]
        bots = bot_names or [bot.name for bot in plan.bots]
        variants = variant_names or [each.name for each in plan.variants]
        chosen = [
            match
            for match in baseline.matches
            if all_bots or match.strategy in bots
            if not asked.variants or match.variant in variants
        ]
        yield Selection(plan, chosen, [match for match in baseline.matches if match not in chosen])


def _names_among(specs: Sequence[object], known: Collection[str]) -> list[str]:
    """Return the baseline's own names for the specs, or none unless it has every one of them."""
    found = [names.match(spec, known) if isinstance(spec, str) else None for spec in specs]
    return list(filter(None, found)) if all(found) else []


def _picked(bots: Sequence[Bot], wanted: Collection[str]) -> list[Bot]:
    """Return the bots of these names. One that is not there may be in a file that did not load."""
    lacking = set(wanted).difference(bot.name for bot in bots)
    return [bot for bot in bots if bot.name in wanted or (lacking and isinstance(bot, BrokenBot))]


def _check_unambiguous(bots: Sequence[Bot], recorded: Collection[str]) -> None:
    """Refuse a bot that has a longer name among its namesakes, or it could be taken for another."""
    for bot in bots:
        if longer := sorted(name for name in recorded if name.endswith(f":{bot.name}")):
            raise InputError(
                f'The baseline may have several bots called "{bot.name}". Choose one by its name '
                f"there, such as -s {longer[0]}."
            )
