"""Checking against a baseline."""

from dataclasses import replace
from pathlib import Path

from arena.api.runs import play_unstored
from arena.gate import baseline as baselines
from arena.gate.calibration import relative_cpu
from arena.gate.judge import Finding, Strictness, judge
from arena.gate.selection import selected
from arena.report.wording import listed
from arena.store.results import Results
from arena.support.errors import InputError
from arena.tournament.plan import Plan
from arena.tournament.request import Request

_SPEED_RETRIES = 2


def check(path: Path, request: Request, jobs: int | None, strictness: Strictness) -> list[Finding]:
    """Play afresh under the baseline's settings, and judge the matches that are chosen."""
    baseline, max_slowdown = baselines.read(path), strictness.max_slowdown
    if setting := baseline.changed_setting(request):
        raise InputError(
            f"{path} was recorded with {setting}, and other games can't be compared with it. "
            "Leave the flag out, or add --update."
        )
    with selected(baseline, path, request, jobs) as (plan, chosen, _):
        results = play_unstored(plan)
        speeds = relative_cpu(results) if max_slowdown else {}
        for entry in chosen:
            key = entry.strategy, entry.variant
            # A busy machine can slow one run; only a slow bot slows them all.
            for _ in range(_SPEED_RETRIES):
                if max_slowdown and speeds.get(key, 0) > entry.relative_cpu * max_slowdown:
                    speeds[key] = min(speeds[key], relative_cpu(play_again(plan, key))[key])
    findings = judge(baseline.model_copy(update={"matches": chosen}), results, strictness, speeds)
    if not chosen and not any(finding.problems for finding in findings):
        recorded = [f"{match.strategy} on {match.variant}" for match in baseline.matches]
        raise InputError(
            f"Nothing was checked, since {path} has none of those matches. It has "
            f"{listed(recorded, 6)}. To add them, give --update."
        )
    return findings


def play_again(plan: Plan, key: tuple[str, str]) -> Results:
    """Play one of the plan's matches, given by its strategy and variant."""
    bots = [bot for bot in plan.bots if bot.name == key[0]]
    variants = [variant for variant in plan.variants if variant.name == key[1]]
    return play_unstored(replace(plan, bots=bots, variants=variants, notes=[]))
