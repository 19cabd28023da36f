"""The `arena_match` fixture. Nothing heavy is imported until a test asks for it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pytest

from arena.support.defaults import DEFAULT_VARIANT


class MatchResult(NamedTuple):
    """A bot's figures on one variant. `mean` and `worst` are infinite unless all were solved."""

    all_solved: bool
    mean: float
    worst: float
    total: float
    certified: bool
    histogram: list[int]
    error: str | None


@pytest.fixture
def arena_match() -> Callable[..., MatchResult]:
    """`arena_match(bot, variant="classic", **settings)` plays a match, and stores nothing.

    The settings are `params`, `jobs`, `seed`, `trials`, `sample` and the limits.
    """
    from arena.api.runs import play_unstored
    from arena.plugins.naming import checked
    from arena.report import wording
    from arena.runner.bot import BrokenBot
    from arena.tournament.plan import planned
    from arena.tournament.request import Request
    from arena.tournament.single import the_only_bot

    def play(
        bot: Any,
        variant: Any = DEFAULT_VARIANT,
        *,
        params: Mapping[str, Any] | None = None,
        jobs: int | None = None,
        **settings: Any,
    ) -> MatchResult:
        request = Request.of(None, [bot], [variant], **settings)
        with planned(request, jobs) as plan:
            the_only_bot(plan)
            [entrant] = plan.bots
            if params and not isinstance(entrant, BrokenBot):
                values = entrant.params | checked(entrant.declared.parameters, params)
                plan.bots = [replace(entrant, params=values)]
            [row] = play_unstored(plan).rows
        if row.status == "ok" and row.mean and row.worst:
            return MatchResult(
                True, row.mean, row.worst, row.total, row.certified, row.histogram, None
            )
        error = wording.failure(row) if row.error else f"{row.strategy} declines {row.variant}."
        print(error)  # pytest shows it with the failed assertion
        # So that `mean < 5` can't pass on the strength of the easy secrets.
        never = float("inf")
        return MatchResult(False, never, never, never, row.certified, row.histogram, error)

    return play
