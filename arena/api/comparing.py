"""`arena.compare()`, and the results that `arena compare` needs for two bots."""

import contextlib
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from arena.analysis.compare import Comparison, compare_strategies
from arena.api.arguments import SettingArguments, takes_settings
from arena.api.question import check_time
from arena.api.runs import Run, full_request, one_variant, play_unstored, stored
from arena.engine.settings import CHOOSE_THE_GAMES, SETTINGS
from arena.game.rules import Rules
from arena.plugins.naming import BotSpec
from arena.store import folder as run_folder
from arena.store.results import Results
from arena.support import names
from arena.support.cores import job_count
from arena.support.defaults import COMPARE_SECONDS, DEFAULT_VARIANT
from arena.support.errors import InputError
from arena.support.text import printable
from arena.tournament.plan import planned
from arena.tournament.project import find_project
from arena.tournament.request import Request, VariantSpec


@takes_settings()
def compare(
    a: BotSpec,
    b: BotSpec,
    variant: VariantSpec | None = None,
    *,
    run: Run | None = None,
    time: float = COMPARE_SECONDS,
    jobs: int | None = None,
    **settings: Unpack[SettingArguments],
) -> Comparison:
    """Compare two bots, as `arena compare` does.

    `a` and `b` are names, files or functions, and `variant` is by default `classic`. With `run`, a
    folder or its `Results`, nothing is played: all three are that run's. `time` is the longest
    search, in seconds, for the positions that make the difference. The other arguments are those of
    `run`.
    """
    check_time(time)
    if run is None:
        request = Request.of(None, [a, b], [variant or DEFAULT_VARIANT], **settings)
        (results, a, b), variant = _played(request, jobs, None), None
    else:
        results = stored(run)
    variants = [one_variant(results, variant)]
    return compare_strategies(results, str(a), str(b), variants, time, job_count(jobs))[0]


def current_results(request: Request, jobs: int | None) -> tuple[Results, str, str]:
    """Return the results of the request's two strategies, and what they are called in them.

    The newest run lends its names for them, its variants and settings, and each match that holds.
    """
    request = replace(request, variants=request.variants or find_project().variants)
    try:
        run = run_folder.read(folder := run_folder.newest())
    except InputError:  # there is none, or it is damaged
        return _played(request, jobs, run_folder.RESULTS / run_folder.MATCHES)
    archive = folder / run_folder.MATCHES
    keys = [_key_in(run, str(spec)) for spec in request.strategies]
    bots = [run.record.bots[key] for key in keys if key]
    if not bots:
        return _played(request, jobs, archive)
    if any(bot.kind == "pickled" for bot in bots):
        # A function from Python has no file that could have changed, and can't be played again.
        if len(bots) < 2 or any(bot.kind not in ("pickled", "installed") for bot in bots):
            raise InputError(
                "A function that was given from Python can't be played again from here. "
                f"To compare the stored games, add --run {folder}"
            )
        print(printable(f"From {folder}"), file=sys.stderr)
        return run, str(keys[0]), str(keys[1])
    request = replace(_with_the_runs_settings(request, run), hidden=(folder,))
    pairs = list(zip(keys, request.strategies, strict=True))
    if not any(bot.student for bot in bots):
        specs = tuple(run.record.bots[key].source[0] if key else spec for key, spec in pairs)
        return _played(replace(request, strategies=specs), jobs, archive)
    # A student's work is found as a resume would find it, through the class's exports.
    added = replace(request, strategies=tuple(spec for key, spec in pairs if not key))
    whole = replace(full_request(added, folder)[1], variants=request.variants, adds_variants=False)
    left_out = run.record.bots.keys() - {*keys}
    results, a, b = _played(whole, jobs, archive, left_out)
    return (results, b, a) if b == keys[0] or a == keys[1] else (results, a, b)


def _played(
    request: Request, jobs: int | None, archive: Path | None, left_out: Collection[str] = ()
) -> tuple[Results, str, str]:
    with planned(replace(request, variants=request.variants or (DEFAULT_VARIANT,)), jobs) as plan:
        plan.bots = [bot for bot in plan.bots if bot.name not in left_out]
        if len(plan.bots) != 2:
            raise InputError(f"Name two different bots: those name {len(plan.bots)}.")
        results = play_unstored(plan, archive)
    a, b = results.record.bots
    return results, a, b


def _key_in(run: Results, spec: str) -> str | None:
    """Return the run's name for a bot that is given by that name, a student's, or its file."""
    for key, bot in run.record.bots.items():
        if [Path(each) for each in bot.source[:1]] == [Path(spec)]:
            return key
    with contextlib.suppress(InputError):
        return run.find(spec)
    return None


def _with_the_runs_settings(request: Request, run: Results) -> Request:
    record = run.record

    def variant(spec: object) -> str | tuple[str, Rules]:
        if (name := names.match(str(spec), record.variants)) is None:
            return str(spec)
        return record.variants[name].source or (name, run.rules[name])

    # A limit that was left at its default must stay unsaid, or it would also bind a model.
    limits = {name: was for name, was in record.limits.items() if was != SETTINGS[name].default}
    return replace(
        request,
        variants=tuple(map(variant, request.variants or record.variants)),
        flags=record.model_dump(include={*CHOOSE_THE_GAMES}) | limits | dict(request.flags),
        sandbox=(record.sandbox or None) if request.sandbox is None else request.sandbox,
        sample_secret=record.sample_secret,
    )
