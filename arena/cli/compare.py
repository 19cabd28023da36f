"""`arena compare`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

from arena.analysis.compare import compare_runs, compare_strategies
from arena.api.arguments import SettingArguments
from arena.api.comparing import current_results
from arena.api.question import check_time
from arena.cli import options
from arena.report.comparison import print_changes, print_comparisons
from arena.report.printing import say
from arena.store import folder
from arena.store.records import as_json
from arena.support.cores import job_count
from arena.support.defaults import COMPARE_SECONDS
from arena.support.errors import InputError
from arena.tournament.request import Request


@options.with_settings()
def compare(
    a: Annotated[str | None, Argument(metavar="A", help="A name or file, as -s takes it.")] = None,
    b: Annotated[str | None, Argument(metavar="B", help="Another.")] = None,
    run: Annotated[
        Path | None, Option(metavar="FOLDER", help="Take the games from this run, and play none.")
    ] = None,
    runs: Annotated[
        tuple[Path, Path] | None, Option(metavar="OLD NEW", help="Compare two run folders instead.")
    ] = None,
    variants: Annotated[
        list[str] | None,
        Option(
            "--variant",
            "-v",
            metavar="VARIANT",
            help="Repeatable. Default: the project's or the run's.",
        ),
    ] = None,
    time: Annotated[
        float, Option(metavar="SECONDS", help="The longest search for positions, for each variant.")
    ] = COMPARE_SECONDS,
    jobs: options.Jobs = None,
    json: options.Json = False,
    **settings: Unpack[SettingArguments],
) -> None:
    """Show where and why one bot is better than another, or compare two runs.

    Example: arena compare minimax entropy -v classic
    """
    check_time(time)
    if (run or runs) and any(value is not None for value in settings.values()):
        raise InputError("With --run or --runs nothing is played, so leave out the settings.")
    if runs and not (a or run):
        old, new = map(folder.read, runs)
        changes = compare_runs(old, new, variants or [])
        if json:
            sys.stdout.write(as_json([asdict(change) for change in changes]))
        else:
            print_changes(old, new, changes)
    elif a and b and not runs:
        if run:
            results = folder.read(run)
        else:
            request = Request.of(None, [a, b], variants, **settings)
            results, a, b = current_results(request, jobs)
            variants = variants if results.folder else None  # a new plan has no others
        comparisons = compare_strategies(results, a, b, variants or [], time, job_count(jobs))
        if json:
            sys.stdout.write(as_json([asdict(comparison) for comparison in comparisons]))
        else:
            print_comparisons(results, comparisons)
        if len(comparisons) < len(set(variants or results.record.variants)):
            say("Variants that one of them does not support are left out.", stderr=True)
    else:
        raise InputError(
            "Name two strategies (arena compare A B) or two runs (arena compare --runs OLD NEW)."
        )
