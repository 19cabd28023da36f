"""`arena duel`."""

import sys
from typing import Annotated, Unpack

from typer import Option

from arena.api.arguments import SettingArguments
from arena.api.duels import with_duels
from arena.api.runs import run_request
from arena.cli import options
from arena.report.duel_view import print_a_duel
from arena.report.printing import say
from arena.report.terminal import print_duels_and_makers, print_failures
from arena.store.records import as_json
from arena.support.defaults import DEFAULT_DUELS
from arena.support.errors import InputError
from arena.tournament.project import default_variants
from arena.tournament.request import Request


@options.with_settings(but=["sample"])
def duel(
    tournament: options.TournamentArgument = None,
    strategies: options.Strategies = None,
    variants: options.Variants = None,
    duels: Annotated[
        int, Option(metavar="N", help="Duels for each pairing in which a side watches its rival.")
    ] = DEFAULT_DUELS,
    watch: Annotated[
        bool, Option("--watch", help="Show a duel of the first two, round by round.")
    ] = False,
    out: options.RunOut = None,
    jobs: options.Jobs = None,
    submissions: options.Submissions = None,
    cluster: options.Cluster = None,
    json: options.Json = False,
    **settings: Unpack[SettingArguments],
) -> None:
    """Have bots meet: each hides a secret for the other, and the first to find one wins.

    Example: arena duel -s gambler -s entropy -v moo --watch
    """
    if watch and json:
        raise InputError("Give --watch or --json, not both.")
    variants = variants or ([] if tournament else list(default_variants()))
    request = Request.of(tournament, strategies, variants, submissions, **settings)
    results = run_request(
        with_duels(request, duels), out, False, jobs, cluster, print_a_duel if watch else None
    )
    if json:
        sys.stdout.write(as_json(results.duels))
    else:
        for variant in results.record.variants:
            print_duels_and_makers(results, variant, with_heading=True)
        print_failures(results)
    say(f"Report: {results.folder}/report.html", wrap=False, stderr=json)
