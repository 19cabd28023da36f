"""Recording a baseline, or a part of one."""

from dataclasses import asdict, replace
from pathlib import Path

from arena.api.runs import play_unstored
from arena.engine.settings import CHOOSE_THE_GAMES
from arena.gate import baseline as baselines
from arena.gate.baseline import Baseline, RecordedMatch, recorded_match
from arena.gate.calibration import relative_cpu
from arena.gate.check import play_again
from arena.gate.judge import FALSE_ALARMS, Finding
from arena.gate.selection import selected
from arena.report import wording
from arena.store.records import Row
from arena.store.results import Results
from arena.support import files
from arena.support.errors import InputError
from arena.tournament.plan import Plan, planned
from arena.tournament.project import with_project_variants
from arena.tournament.request import Request
from arena.tournament.resuming import added_to

_LEAST_TRIALS_FOR_A_TEST = 3
_SAME_SPEED = 1.4


class Refused(InputError):
    """A failing bot was not recorded."""


def record(
    path: Path, asked: Request, jobs: int | None, allow_failures: bool, keep_rest: bool
) -> tuple[list[Finding], list[str]]:
    """Play, and write the baseline. Return the matches played, and what the user should know."""
    files.check_writable(path)
    earlier = _earlier(path, asked, keep_rest)
    kept: list[RecordedMatch] = []
    if earlier is None:
        with planned(with_project_variants(asked), jobs) as plan:
            plan.keep_trials_whole()  # the gate compares games, and needs no interval
            results, matches = _played(plan, allow_failures)
        request = plan.request
    else:
        with selected(earlier, path, asked, jobs) as (plan, chosen, rest):
            kept = rest if keep_rest else []
            if kept and (setting := earlier.changed_setting(asked)):
                raise InputError(
                    f"The rest of {path} was recorded with {setting}. Leave out -s and -v to "
                    "record all of it again, or add --replace to drop the rest."
                )
            if plan.missing and (asked.strategies or not plan.bots):
                raise InputError(plan.missing[0])
            request = plan.request
            if rest:
                request = _widened(earlier, path, plan, jobs) if kept else _narrowed(plan)
            results, matches = _played(plan, allow_failures)
        _keep_similar_speeds(matches, chosen)
    settings = asdict(plan.settings)
    flags = {name: settings[name] for name in CHOOSE_THE_GAMES} | settings["limits"]
    rules = {match.variant: earlier.rules[match.variant] for match in kept if earlier}
    for name, now in results.rules.items():
        if rules.setdefault(name, now.identity()) != now.identity():
            raise InputError(f"The rules of {name} changed. Leave out -s to record all its bots.")
    baseline = Baseline.model_validate(
        {
            "format": baselines.FORMAT,
            "request": replace(request, flags=flags).to_json(path.parent),
            "rules": rules,
            "matches": [*kept, *matches],
        }
    )
    baselines.write(path, baseline)
    findings = [
        Finding(row.strategy, row.variant, match, row)
        for row, match in zip(results.rows, matches, strict=True)
    ]
    return findings, _notes(matches, earlier, baseline)


def _earlier(path: Path, asked: Request, keep_rest: bool) -> Baseline | None:
    """Return the baseline to update. Only --replace writes over one that can't be read."""
    if not files.is_file(path) or not path.stat().st_size:
        return None
    try:
        return baselines.read(path)
    except InputError:
        if asked.names_nothing or keep_rest:
            raise
        return None


def _played(plan: Plan, allow_failures: bool) -> tuple[Results, list[RecordedMatch]]:
    results = play_unstored(plan)
    failed = [wording.failure(row) for row in results.rows if row.error]
    if failed and not allow_failures:
        raise Refused(f"{failed[0]} Nothing was recorded: mend it, or add --allow-failures.")
    speeds, matches = relative_cpu(results), []
    for row in results.rows:
        repeats = _repeats(plan, results, row)
        if not repeats and plan.settings.whole_trials < _LEAST_TRIALS_FOR_A_TEST:
            raise InputError(
                f"The games of {row.strategy} can't be reproduced, and a statistical test "
                f"needs --trials {_LEAST_TRIALS_FOR_A_TEST} or more."
            )
        matches.append(recorded_match(results, row, repeats, speeds[row.strategy, row.variant]))
    return results, matches


def _repeats(plan: Plan, results: Results, row: Row) -> bool:
    """Return whether a bot plays the same games again. A random one has to show that it does."""
    key = row.strategy, row.variant
    if row.repeatable and row.random:
        return play_again(plan, key).games.equals(results.games_of(*key))
    return row.repeatable


def _keep_similar_speeds(matches: list[RecordedMatch], before: list[RecordedMatch]) -> None:
    """Keep each recorded speed that is near the new one, so that the file need not change."""
    speeds = {(match.strategy, match.variant): match.relative_cpu for match in before}
    for match in matches:
        was = speeds.get((match.strategy, match.variant), match.relative_cpu)
        if 1 / _SAME_SPEED < match.relative_cpu / was < _SAME_SPEED:
            match.relative_cpu = was


def _widened(earlier: Baseline, path: Path, plan: Plan, jobs: int | None) -> Request:
    """Return the baseline's request, with whatever the plan adds to it."""
    request = Request.from_json(earlier.request, path.parent)
    recorded = {match.strategy for match in earlier.matches}
    variants = {variant.name: variant.rules for variant in plan.variants}
    # A function from Python has no source, and the request holds only a place for it.
    adds_bots = any(bot.name not in recorded or not bot.source for bot in plan.bots)
    if adds_bots or variants.keys() - earlier.rules:
        request = added_to(request, plan.request)
    # The next check must play the very bots whose scores are recorded now.
    trial = replace(
        request, variants=tuple(variants.items()), adds_variants=False, sandbox=plan.request.sandbox
    )
    with planned(trial, jobs, lenient=True) as whole:
        later = {bot.name: bot for bot in whole.bots}
    for bot in plan.bots:
        if bot.name not in later or later[bot.name].source != bot.source:
            raise InputError(
                f'{path} takes "{bot.name}" from somewhere else. To change that, name every bot '
                "that it should have, and add --replace."
            )
    return request


def _narrowed(plan: Plan) -> Request:
    """Return a request for the plan's bots and variants alone, which it may have chosen by name."""
    has_names = all(len(bot.source) == 1 for bot in plan.bots)
    if not has_names or not all(variant.source for variant in plan.variants):
        return plan.request
    return replace(
        plan.request.rebased(Path.cwd()),
        strategies=tuple(bot.source[0] for bot in plan.bots),
        variants=tuple(variant.source for variant in plan.variants),
        adds_strategies=False,
        adds_variants=False,
    )


def _notes(played: list[RecordedMatch], earlier: Baseline | None, now: Baseline) -> list[str]:
    notes = [
        f"The games of {match.strategy} on {match.variant} can't be reproduced from the seed, so "
        f"the gate will judge its mean by a statistical test, with a false-alarm rate of "
        f"{FALSE_ALARMS:.1%}."
        for match in played
        if not match.reproducible
    ]
    before, after = (
        [f"{m.strategy} on {m.variant}" for m in b.matches] if b else [] for b in (earlier, now)
    )
    if dropped := [match for match in before if match not in after]:
        notes.append(f"Dropped from the baseline: {wording.listed(dropped, 8)}.")
    return notes
