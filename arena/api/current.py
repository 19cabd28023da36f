"""Two bots' results as the bots are now, for `arena compare`.

The newest run lends its names for them, its variants and settings, and each match that holds.
"""

import contextlib
import sys
from dataclasses import replace
from pathlib import Path

from arena.api.runs import completed, play_unstored
from arena.engine.settings import CHOOSE_THE_GAMES
from arena.game.rules import Rules
from arena.store import folder as run_folder
from arena.store.results import Results
from arena.support import names
from arena.support.defaults import DEFAULT_VARIANT
from arena.support.errors import InputError
from arena.support.text import printable
from arena.tournament.plan import planned
from arena.tournament.project import find_project
from arena.tournament.request import Request


def current_results(request: Request, jobs: int | None) -> tuple[Results, str, str]:
    """Return the results of the request's two strategies, and what they are called in them."""
    request = replace(request, variants=request.variants or find_project().variants)
    try:
        folder = run_folder.newest()
    except InputError:
        return _played(request, jobs, run_folder.RESULTS)
    run = run_folder.read(folder)
    keys = [_key_in(run, str(spec)) for spec in request.strategies]
    bots = [run.record.bots[key] for key in keys if key]
    if not bots:
        return _played(request, jobs, folder)
    if any(bot.kind == "pickled" for bot in bots):
        # A function from Python has no file that could have changed, and can't be played again.
        if len(bots) < 2 or any(bot.kind not in ("pickled", "installed") for bot in bots):
            raise InputError(
                "A function that was given from Python can't be played again from here. "
                f"To compare the stored games, add --run {folder}"
            )
        print(printable(f"From {folder}"), file=sys.stderr)
        return run, str(keys[0]), str(keys[1])
    request = _with_the_runs_settings(request, run)
    pairs = list(zip(keys, request.strategies, strict=True))
    if not any(bot.student for bot in bots):
        specs = tuple(run.record.bots[key].source[0] if key else spec for key, spec in pairs)
        return _played(replace(request, strategies=specs), jobs, folder)
    # A student's work is found as a resume would find it, through the class's exports.
    added = replace(request, strategies=tuple(spec for key, spec in pairs if not key))
    whole = replace(completed(added, folder)[1], variants=request.variants, adds_variants=False)
    left_out = frozenset(run.record.bots.keys() - {*keys})
    results, a, b = _played(whole, jobs, folder, left_out)
    return (results, b, a) if b == keys[0] or a == keys[1] else (results, a, b)


def _played(
    request: Request, jobs: int | None, folder: Path, left_out: frozenset[str] = frozenset()
) -> tuple[Results, str, str]:
    with planned(replace(request, variants=request.variants or (DEFAULT_VARIANT,)), jobs) as plan:
        plan.bots = [bot for bot in plan.bots if bot.name not in left_out]
        if len(plan.bots) != 2:
            raise InputError(f"Name two different bots: those name {len(plan.bots)}.")
        results = play_unstored(plan, request, folder / run_folder.MATCHES)
    a, b = results.record.bots
    return results, a, b


def _key_in(run: Results, spec: str) -> str | None:
    """Return the run's name for a bot that is given by that name, a student's, or its file."""
    for key, bot in run.record.bots.items():
        if [Path(each) for each in bot.source] == [Path(spec)]:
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

    return replace(
        request,
        variants=tuple(map(variant, request.variants or record.variants)),
        flags=record.model_dump(include={*CHOOSE_THE_GAMES}) | record.limits | dict(request.flags),
        sandbox=(record.sandbox or None) if request.sandbox is None else request.sandbox,
        sample_secret=record.sample_secret,
    )
