"""`arena.run()` and `arena.load()`."""

import contextlib
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from arena.analysis.summary import results_of
from arena.api.arguments import SettingArguments, takes_settings
from arena.duels.rows import duel_rows, maker_rows
from arena.engine.played import Matches
from arena.game.rules import Rules
from arena.plugins.naming import BotSpec
from arena.report.formats import render
from arena.report.progress import progress_bar
from arena.report.wording import listed
from arena.store import folder as run_folder
from arena.store.lock import locked
from arena.store.records import RunRecord, as_json
from arena.store.results import Results
from arena.support import files
from arena.support.errors import InputError
from arena.support.text import count, printable
from arena.tournament import resuming
from arena.tournament.plan import Plan, planned
from arena.tournament.project import with_project_variants
from arena.tournament.record import record_of, sources_of
from arena.tournament.request import Request, VariantSpec
from arena.tournament.schedule import MatchSchedule

AnyPath = str | PathLike[str]
Run = Results | AnyPath


@takes_settings()
def run(
    tournament: AnyPath | None = None,
    *,
    strategies: Iterable[BotSpec] | BotSpec = (),
    variants: Iterable[VariantSpec] | Mapping[str, Rules] | VariantSpec = (),
    out: AnyPath | None = None,
    jobs: int | None = None,
    submissions: AnyPath | None = None,
    resume: bool = False,
    cluster: str | None = None,
    makers: Iterable[BotSpec] | BotSpec = (),
    **settings: Unpack[SettingArguments],
) -> Results:
    """Play a tournament and store it, as `arena run` does. Bad input raises `InputError`.

    `tournament` is a tournament file or a bundled name. `strategies` and `makers` are the bots and
    codemakers that enter: names, files or functions. `variants` are names, `Rules`, or a mapping of
    names to `Rules`. `submissions` is a class's export, a folder or a zip.

    `out` is a new or empty folder, by default under `results/`. With `resume`, it is a run to go on
    with and add to. `jobs` is the number of cores, by default all, and `cluster` the address of a
    Dask scheduler.

    A setting that is None is the tournament file's, or else the default. `seed` seeds the bots and
    the sample, `trials` is for bots that use randomness, and `sample` plays only so many secrets.
    The limits are `move_time` and `match_time` in seconds, `memory_mb`, and `max_moves` in a game;
    0 lifts one. Submissions run in a sandbox: `sandbox=True` confines every bot, and `False` none.
    """
    request = Request.of(tournament, strategies, variants, submissions, makers, **settings)
    folder = None if out is None else Path(out)
    return run_request(request, folder, resume, jobs, cluster)


def run_request(
    request: Request,
    folder: Path | None,
    resume: bool,
    jobs: int | None,
    cluster: str | None,
    after_matches: Callable[[Plan, Matches], None] | None = None,
) -> Results:
    """Play a request, and store it in `folder` or a new one."""
    folder = _folder(folder, resume)
    with contextlib.ExitStack() as held:
        if resume := resume and _has_a_run(folder):
            assert folder
            held.enter_context(locked(folder))
        elif folder:
            run_folder.check_unused(folder)
        earlier, request = full_request(request, folder if resume else None)
        with planned(
            _with_folder_hidden(request, folder), jobs, cluster, hides_sample=True
        ) as plan:
            plan.notes += resuming.dropped_notes(earlier, plan) if earlier else []
            _check_duels_and_makers(plan)
            folder = folder or run_folder.new_folder(plan.name)
            if not earlier:
                # Only now, so that bad input leaves no folder. Another run may have come first.
                held.enter_context(locked(folder))
                run_folder.check_unused(folder)
            record = record_of(plan, folder)
            extras = {run_folder.SOURCES: as_json(sources_of(plan))} if plan.is_class else {}
            # A finished run stays readable until the resumed one replaces it.
            if not (earlier and earlier.games_sha256):
                files.write_atomically({folder / run_folder.RECORD: as_json(record)})
            held.enter_context(_saying_how_to_go_on(folder, bool(earlier and earlier.games_sha256)))
            schedule = MatchSchedule(plan, folder / run_folder.MATCHES)
            plan.notes += [_reuse(plan, schedule)] if earlier else []
            if earlier and files.is_folder(grades := folder / run_folder.GRADES):
                plan.notes.append(f"The grades in {grades} are now out of date: grade again.")
            matches = _play(plan, schedule)
            if after_matches:
                after_matches(plan, matches)
            makers = maker_rows(plan, matches) if plan.makers else []
            duels = duel_rows(plan, matches, request.duels) if request.duels else []
        results = results_of(plan, matches, record)
        results.folder, results.makers, results.duels = folder, makers, duels
        extras |= {f"report.{kind}": render(results, kind) for kind in ("html", "md")}
        run_folder.store(results, folder, extras)
    return results


@contextlib.contextmanager
def _saying_how_to_go_on(folder: Path, adds_to_a_run: bool) -> Iterator[None]:
    """Say how to resume after Ctrl-C. What is added to a finished run must be named again."""
    try:
        yield
    except KeyboardInterrupt:
        command = shlex.join(["arena", "run", "--resume", "--out", str(folder)])
        how = "give the same command again." if adds_to_a_run else f"run: {command}"
        _print_notes(
            [
                "Interrupted. Finished matches are kept, and so are a model's finished games.",
                f"To go on, {how}",
            ]
        )
        raise


def _check_duels_and_makers(plan: Plan) -> None:
    if plan.request.duels and len(plan.bots) < 2:
        raise InputError("A duel takes two bots or more. Name them with -s.")
    sample = plan.settings.sample
    sampled = sample and any(sample < each.rules.secret_count for each in plan.variants)
    if sampled and (plan.request.duels or plan.makers):
        raise InputError("Codemakers and duels need every secret played, so leave out the sample.")


@contextlib.contextmanager
def dry_run(
    request: Request, folder: Path | None, resume: bool, jobs: int | None, cluster: str | None
) -> Iterator[Plan]:
    """Yield the plan that `run_request` would play. Nothing is stored."""
    folder = _folder(folder, resume)
    earlier, request = full_request(request, folder if resume and _has_a_run(folder) else None)
    with planned(_with_folder_hidden(request, folder), jobs, cluster) as plan:
        _print_notes([*plan.notes, *(resuming.dropped_notes(earlier, plan) if earlier else ())])
        yield plan


def _with_folder_hidden(request: Request, folder: Path | None) -> Request:
    """Keep the run folder from the bots. One that is yet to be named is in the working folder."""
    return replace(request, hidden=(*request.hidden, folder)) if folder else request


def _folder(given: Path | None, resume: bool) -> Path | None:
    return run_folder.newest(run_folder.RECORD, flag="--out") if resume and not given else given


def _has_a_run(folder: Path | None) -> bool:
    return folder is not None and files.is_file(folder / run_folder.RECORD)


def full_request(request: Request, folder: Path | None) -> tuple[RunRecord | None, Request]:
    """Return the run to resume, if any, and the request with what that or the project adds."""
    if folder is None:
        return None, with_project_variants(request)
    earlier = run_folder.read_record(folder)
    request = replace(request, sample_secret=request.sample_secret or earlier.sample_secret)
    request = resuming.added_to(Request.from_json(earlier.request, folder), request)
    return earlier, replace(request, hand_in_times=resuming.hand_in_times(earlier))


def _reuse(plan: Plan, schedule: MatchSchedule) -> str:
    """Return a note such as `Reused 6 of 8 matches. Playing 2: ann on moo and bob on moo.`"""
    fresh = [f"{bot.student or bot.name} on {variant.name}" for bot, variant in schedule.to_play]
    playing = f"Playing {len(fresh):,}: {listed(fresh, 6)}." if fresh else "None needs playing."
    kept = sum(map(len, schedule.kept_games.values()))
    playing += f" Already played, and kept: {count(kept, 'game')}." if kept else ""
    whole = len(plan.bots) * len(plan.variants)
    return f"Reused {whole - len(fresh):,} of {count(whole, 'match', 'matches')}. {playing}"


def load(folder: AnyPath | None = None) -> Results:
    """Return the run that is stored in `folder`: by default, the newest under `results/`."""
    return run_folder.read(run_folder.newest() if folder is None else Path(folder))


def stored(run: Run) -> Results:
    return run if isinstance(run, Results) else load(run)


def one_variant(results: Results, variant: VariantSpec | None) -> str:
    """Return the run's name for a variant, which may go unsaid if the run has only one."""
    if isinstance(variant, str):
        return variant
    names = [name for name, rules in results.rules.items() if variant in (None, rules)]
    if len(names) != 1:
        raise InputError(f"Name one of the run's variants: {', '.join(results.rules)}.")
    return names[0]


def play_unstored(plan: Plan, archive: Path | None = None) -> Results:
    """Return a plan's results, with no run folder. Matches are kept in `archive`, and reused."""
    record = record_of(plan, plan.request.base)
    schedule = MatchSchedule(plan, archive)
    plan.notes += [_reuse(plan, schedule)] if archive else []
    return results_of(plan, _play(plan, schedule), record)


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(printable(note), file=sys.stderr)


def _play(plan: Plan, schedule: MatchSchedule) -> Matches:
    _print_notes(plan.notes)
    with progress_bar(len(plan.bots) * len(plan.variants)) as advance:
        return schedule.play(advance)
