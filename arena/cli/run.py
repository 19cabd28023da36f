"""`arena run` and `arena list`."""

import sys
from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

from arena.api import runs
from arena.api.arguments import SettingArguments
from arena.cli import options
from arena.game.variants import BUNDLED_VARIANTS, bundled
from arena.plugins.registry import installed
from arena.report.entrants import print_entrants
from arena.report.printing import print_table, say
from arena.report.terminal import print_results
from arena.store.records import as_json
from arena.tournament import file, lineup, specs
from arena.tournament.request import Request


@options.with_settings()
def run(
    tournament: options.TournamentArgument = None,
    strategies: options.Strategies = None,
    variants: options.Variants = None,
    makers: Annotated[
        list[str] | None,
        Option("--maker", "-m", metavar="MAKER", help="A codemaker to face, too. Repeatable."),
    ] = None,
    out: options.RunOut = None,
    jobs: options.Jobs = None,
    submissions: options.Submissions = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with --out, or the newest run, and add to it.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List who would enter, and with which file.")
    ] = False,
    cluster: options.Cluster = None,
    json: options.Json = False,
    **settings: Unpack[SettingArguments],
) -> None:
    """Play every bot against every secret.

    Example: arena run -s minimax -s my_bot.py -v classic -v 5x8
    """
    request = Request.of(tournament, strategies, variants, submissions, makers, **settings)
    if dry_run:
        with runs.dry_run(request, out, resume, jobs, cluster) as plan:
            print_entrants(plan, json)
        return
    results = runs.run_request(request, out, resume, jobs, cluster)
    if json:
        sys.stdout.write(as_json(results.rows))
    else:
        print_results(results)
    say(f"Report: {results.folder}/report.html", wrap=False, stderr=json)


def list_all() -> None:
    """Show the strategies, variants and tournaments, and any plugin that failed to load.

    Example: arena list
    """

    def section(title: str, heading: str, rows: dict[str, str]) -> None:
        if rows:
            print_table({title: list(rows), heading: list(rows.values())}, left=[title, heading])
            say()

    registry = installed()
    strategies = {name: found.function.summary for name, found in registry.strategies.items()}
    # These are only named here: loading a file is for its own worker.
    for bot in lineup.folder(Path.cwd() / specs.LOCAL_FOLDER).bots:
        strategies.setdefault(bot.name.replace("_", "-"), f"In {bot.source[0]}.")
    section("strategy", "rule", strategies)
    section(
        "codemaker", "rule", {n: found.function.summary for n, found in registry.makers.items()}
    )
    variants = {name: bundled(name) for name in BUNDLED_VARIANTS} | registry.variants
    described = {n: f"{r.describe()}; {r.secret_count:,} secrets" for n, r in variants.items()}
    section("variant", "rules", described | {"5x8, 4x7-unique": "any length x number of symbols"})
    first_lines = {n: p.read_text("utf-8").partition("\n")[0] for n, p in file.bundled().items()}
    section("tournament", "plays", {name: line.lstrip("# ") for name, line in first_lines.items()})
    section("plugin that failed to load", "why", registry.failures)
