"""`arena check`."""

import shlex
from pathlib import Path
from typing import Annotated, Unpack

from typer import Exit, Option

from arena.api.arguments import SettingArguments
from arena.cli import options
from arena.gate import api, output
from arena.gate.history import history, print_history
from arena.gate.pages import Pages
from arena.gate.recording import Refused
from arena.report.printing import say
from arena.report.wording import listed
from arena.store.records import as_json
from arena.support.defaults import DEFAULT_BASELINE
from arena.support.errors import InputError
from arena.support.text import count
from arena.tournament.project import find_project


@options.with_settings()
def check(
    tournament: options.TournamentArgument = None,
    baseline: Annotated[
        Path | None,
        Option(
            metavar="FILE", help=f"A file to commit. Default: the project's, or {DEFAULT_BASELINE}."
        ),
    ] = None,
    strategies: options.Strategies = None,
    variants: options.Variants = None,
    update: Annotated[bool, Option("--update", help="Record the baseline.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="With --update: drop what -s and -v leave out.")
    ] = False,
    allow_failures: Annotated[
        bool, Option("--allow-failures", help="With --update: record failing bots too.")
    ] = False,
    tolerance: Annotated[float, Option(help="Allow the mean to rise by this many moves.")] = 0,
    max_slowdown: Annotated[
        float | None, Option(metavar="X", help="Fail a bot that takes X times the CPU.")
    ] = None,
    ratchet: Annotated[
        bool, Option("--ratchet", help="Also fail on a gain that is not recorded.")
    ] = False,
    ignore_worst: Annotated[
        bool, Option("--ignore-worst", help="Gate the mean alone, and not the worst case.")
    ] = False,
    history: Annotated[
        bool, Option("--history", help="Play nothing: show the scores in the baseline's git log.")
    ] = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Write Markdown.")] = None,
    jobs: options.Jobs = None,
    json: options.Json = False,
    **settings: Unpack[SettingArguments],
) -> None:
    """Fail if any bot plays worse than in the baseline.

    Example: arena check -s my_bot.py -v moo --update
    """
    path = baseline or find_project().baseline
    if history:
        if update or tournament or junit or markdown:
            raise InputError("--history only reads the baseline. It takes -s, -v and --json.")
        _show_history(path, strategies or [], variants or [], json)
        return
    pages = Pages(junit, markdown)
    try:
        with pages.kept_current():
            found = api.check(
                path,
                tournament,
                strategies=strategies or (),
                variants=variants or (),
                update=update,
                replace=replace,
                allow_failures=allow_failures,
                tolerance=tolerance,
                max_slowdown=max_slowdown,
                ratchet=ratchet,
                ignore_worst=ignore_worst,
                jobs=jobs,
                **settings,
            )
    except Refused as refusal:
        say(str(refusal), stderr=True, wrap=False)
        raise Exit(1) from None
    if update:
        conclusion = f"Recorded {count(len(found.findings), 'match', 'matches')} in {path}."
    else:
        named = [tournament] if tournament else []
        for flag, values in (
            ("-s", strategies),
            ("-v", variants),
            ("--baseline", baseline and [str(baseline)]),
        ):
            named += [word for value in values or () for word in (flag, value)]
        command = shlex.join(["arena", "check", *named, "--update"])
        conclusion = output.conclusion(found.findings, command)
    pages.show(found.findings, conclusion)
    if json:
        findings = list(map(output.as_plain, found.findings))
        print(as_json(vars(found) | {"findings": findings}), end="")
    else:
        if not update:
            output.print_findings(found.findings)
        for note in found.notes:
            say(note)
        say(conclusion, "bold", wrap=False)
    raise Exit(0 if found.passed else 1)


def _show_history(baseline: Path, strategies: list[str], variants: list[str], json: bool) -> None:
    scores, unreadable = history(baseline, strategies, variants)
    if json:
        print(as_json(list(map(vars, scores))), end="")
    else:
        print_history(scores)
    if unreadable:
        say(f"Left out, as damaged or too new: {listed(unreadable, 8)}.", stderr=True)
