"""`arena hint` and `arena regret`."""

import json as json_module
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

from arena.api import coaching, hints, solving
from arena.api.arguments import SettingArguments
from arena.api.question import check_time
from arena.api.runs import load
from arena.cli import options
from arena.report.coaching import print_regret
from arena.report.hints import print_hint
from arena.report.printing import say
from arena.support.defaults import HINT_ALTERNATIVES, HINT_SECONDS, REGRET_SECONDS
from arena.tournament.project import default_variants
from arena.tournament.request import Request


def hint(
    turns: Annotated[
        list[str] | None,
        Argument(metavar="TURN", help="GUESS=ANSWER: 1234=0,1 or 1234=0B1C or 1234=0A1B."),
    ] = None,
    variant: options.VariantOption = None,
    guess: Annotated[
        str | None, Option(metavar="CODE", help="A guess of yours: say what it loses.")
    ] = None,
    alternatives: Annotated[
        int, Option(min=0, metavar="N", help="How many of the next best guesses to list.")
    ] = HINT_ALTERNATIVES,
    time: Annotated[
        float, Option(metavar="SECONDS", help="Answer by then, with the best found.")
    ] = HINT_SECONDS,
    jobs: options.Jobs = None,
    json: options.Json = False,
) -> None:
    """Give the best guess after these turns, and the next best, or judge yours.

    Example: arena hint 1234=0,1 2567=1,1 -v moo
    """
    _, game = solving.starting_position(variant or default_variants()[0], turns or ())
    found = hints.hint(game, guess=guess, alternatives=alternatives, time=time, jobs=jobs)
    if json:
        keys = asdict(found)
        if guess is None:
            del keys["loss"]
        print(json_module.dumps(keys))
    else:
        print_hint(game, found, hints.own_guess(game, guess))


@options.with_settings(but=["trials", "sample"])
def regret(
    bot: Annotated[
        str, Argument(help="Any bot, a tree file, or with --run one of its strategies.")
    ],
    variants: Annotated[
        list[str] | None,
        Option(
            "--variant",
            "-v",
            metavar="VARIANT",
            help=f"Repeatable. Default: all of the run's, or {options.PROJECTS}.",
        ),
    ] = None,
    run: Annotated[
        Path | None, Option(metavar="FOLDER", help="Take the games from this run, and play none.")
    ] = None,
    time: Annotated[
        float, Option(metavar="SECONDS", help="The longest search, for each variant.")
    ] = REGRET_SECONDS,
    top: Annotated[int, Option(min=0, metavar="N", help="Rows to show; 0 shows all.")] = 10,
    trial: options.TrialOption = 0,
    jobs: options.Jobs = None,
    json: options.Json = False,
    **settings: Unpack[SettingArguments],
) -> None:
    """Show the positions where a bot loses moves against perfect play, with the better guess.

    Example: arena regret entropy -v mastermind
    """
    check_time(time)
    if run:
        trees, left_out = coaching.stored_trees(load(run), bot, variants or [], trial)
    else:
        request = Request.of(None, bot, variants or default_variants(), **settings)
        trees, left_out = coaching.played_trees(request, trial, jobs)
    if json:
        print(json_module.dumps([asdict(tree.regret(time, jobs)) for tree in trees]))
    else:
        for tree in trees:
            which = "" if tree.trial is None else f", in trial {tree.trial} of its random play"
            title = f"{tree.bot} on {tree.variant}{which}"
            print_regret(title, tree.rules, tree.source, tree.regret(time, jobs), top)
            if tree is not trees[-1]:
                say()
    for reason in left_out:
        say(f"Left out: {reason}", stderr=True)
