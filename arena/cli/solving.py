"""`arena solve`."""

import json as json_module
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from arena.api.objectives import OBJECTIVES
from arena.api.question import Question
from arena.api.solving import search, starting_position
from arena.cli import options
from arena.game import irving
from arena.game.tree_formats import format_of
from arena.game.turns import history_text
from arena.report.objectives import print_weights
from arena.report.printing import say
from arena.report.solution import print_figures
from arena.support import files
from arena.support.defaults import SOLVE_MEMORY_MB
from arena.support.errors import InputError
from arena.tournament.project import find_project

After = Annotated[
    list[str] | None,
    Option("--after", metavar="TURN", help="Start after this turn, such as 1234=0,1. Repeatable."),
]
FormatOption = Annotated[
    Literal["tree", "irving", "json", "dot"] | None,
    Option("--format", case_sensitive=False, help="Default: as --out ends; any other is tree."),
]
ObjectiveName = StrEnum("ObjectiveName", list(OBJECTIVES))  # type: ignore[misc]
_OBJECTIVES_HELP = "; ".join(f"{name}: {each.summary}" for name, each in OBJECTIVES.items()) + "."


def solve(
    variant: Annotated[str | None, Argument(help="A name, 5x8, or file.toml:name.")] = None,
    variant_flag: Annotated[
        str | None, Option("--variant", "-v", metavar="VARIANT", help="The same, as a flag.")
    ] = None,
    after: After = None,
    opening: Annotated[
        list[str] | None,
        Option(
            metavar="CODE",
            help="Fix the first guess, or with --after the next. Repeat it to find the best.",
        ),
    ] = None,
    objective: Annotated[
        ObjectiveName, Option(case_sensitive=False, help=_OBJECTIVES_HELP)
    ] = ObjectiveName["mean"],
    maker: Annotated[
        str | None, Option("--maker", "-m", metavar="MAKER", help="Face this codemaker.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="BOT", help="The rival, for --objective duel.")
    ] = None,
    depth: Annotated[int | None, Option(help="The most moves, not counting --after.")] = None,
    time: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop then, with the best so far.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the tree here.")] = None,
    kind: FormatOption = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a search that stopped.")] = False,
    jobs: options.Jobs = None,
    memory_mb: Annotated[int, Option(help="Memory for the search's tables.")] = SOLVE_MEMORY_MB,
    sandbox: options.Sandbox = False,
    json: options.Json = False,
) -> None:
    """Find the best possible strategy, from the start or from any position, and prove it.

    Example: arena solve mastermind --depth 5 --out best.tree
    """
    named = variant or variant_flag or next(iter(find_project().variants), None)
    if not named or (variant and variant_flag):
        raise InputError("Name one variant to solve, as in: arena solve mastermind")
    name, game = starting_position(named, after or ())
    openings = tuple(opening or ())
    stem = " ".join(filter(None, [name, history_text(game.history), *openings, maker, against]))
    state = Path(f"{out or re.sub(r'[^A-Za-z0-9-]+', '_', stem)[:200]}.search")
    if out:
        files.check_writable(out)
        if (kind or format_of(out)) == "irving":
            irving.check_notation_fits(game.rules)
    elif kind:
        raise InputError("--format says how to write --out. Give that a file.")
    asked = Question(
        name, game, openings, depth, time, jobs, memory_mb, maker, against, sandbox, state, resume
    )
    solution, interrupted = search(objective, asked)
    if out and solution.guess:
        solution.write(out, kind)
    if json:
        print(json_module.dumps(solution.to_json()))
    else:
        say(f"{name}: {solution.verdict}")
        if solution.guess:
            if solution.weights:
                print_weights(solution.weights)
            if solution.upper_bound is not None:
                against_them = " against those chances" if solution.weights else ""
                say(f"The best tree found{against_them}, over all secrets alike:")
            print_figures(solution.histogram)
            say(f"Its {'next' if after else 'first'} guess is {solution.guess}.")
    if OBJECTIVES[objective].can_be_saved(asked) and state.exists():
        say(f"The search is saved in {state}. Run this again with --resume to go on.", stderr=True)
    if interrupted:
        raise KeyboardInterrupt
