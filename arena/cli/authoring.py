"""`arena new`, `arena test` and `arena replay`: the commands for a bot's author."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Exit, Option

from arena.api.arguments import SettingArguments
from arena.authoring.checkup import check_up
from arena.authoring.handed_in import for_one_bot
from arena.authoring.narrate import print_ending, print_game
from arena.authoring.replays import game_in_process, stored_game
from arena.authoring.scaffold import scaffold
from arena.cli import options
from arena.game.referee import as_secret
from arena.report.printing import say
from arena.support.errors import InputError
from arena.tournament.plan import planned
from arena.tournament.project import default_variants, with_project_variants
from arena.tournament.request import Request
from arena.tournament.single import play_single


def new(
    name: Annotated[str, Argument(help="The bot's name.")],
    stateful: Annotated[
        bool, Option("--stateful", help="A bot that plays a game with ask.")
    ] = False,
    program: Annotated[bool, Option("--program", help="A script that prints and reads.")] = False,
    codemaker: Annotated[bool, Option("--codemaker", help="One who hides the secret.")] = False,
    package: Annotated[
        bool, Option("--package", help="An installable plugin, with a test.")
    ] = False,
) -> None:
    """Write a working bot as strategies/NAME.py.

    Example: arena new my-bot --stateful
    """
    if program and (stateful or package):
        raise InputError("--program goes with neither --stateful nor --package.")
    if codemaker and (program or stateful or package):
        raise InputError("--codemaker goes with no other kind.")
    style = "program" if program else "stateful" if stateful else "function"
    written, next_steps = scaffold(name, "codemaker" if codemaker else style, package, Path())
    for path in written:
        say(f"Wrote {path}", wrap=False)
    say(f"Next: {next_steps}", wrap=False)


@options.with_settings(but=["trials"])
def test(
    bot: Annotated[str, Argument(help="What -s takes, or a student's zip or folder.")],
    tournament: Annotated[
        str | None, Argument(help="A class's tournament file.", show_default=False)
    ] = None,
    variant: Annotated[
        str | None,
        Option(
            "--variant",
            "-v",
            metavar="VARIANT",
            help=f"Default: the file's, or {options.PROJECTS}.",
        ),
    ] = None,
    class_file: options.ClassFile = None,
    handed_in: options.HandedIn = False,
    jobs: options.Jobs = None,
    **settings: Unpack[SettingArguments],
) -> None:
    """Check a bot quickly, and show its first failing game.

    Example: arena test strategies/my_bot.py -v mastermind
    """
    if tournament and bot.lower().endswith(".toml"):
        bot, tournament = tournament, bot
    if tournament and class_file:
        raise InputError("Give the tournament file once: after the bot, or with --tournament.")
    file = tournament or class_file
    request = Request.of(file, bot, variant or (None if file else default_variants()), **settings)
    request = for_one_bot(with_project_variants(request), handed_in)
    passed = []
    with planned(request, jobs) as plan:
        for each, rules in itertools.product(plan.bots, plan.variants):
            passed.append(check_up(replace(plan, bots=[each], variants=[rules])))
            plan.notes = []
    raise Exit(0 if all(passed) else 1)


@options.with_settings(but=["trials", "sample"])
def replay(
    bot: options.BotArgument,
    secret: Annotated[str, Argument(help="The code to find.")],
    variant: Annotated[
        str | None,
        Option(
            "--variant",
            "-v",
            metavar="VARIANT",
            help=f"Default: the run's only one, or {options.PROJECTS}.",
        ),
    ] = None,
    run: Annotated[
        Path | None, Option(metavar="FOLDER", help="Show the game that this run stored.")
    ] = None,
    pdb: Annotated[
        bool, Option("--pdb", help="Play in this process, so that breakpoint() works.")
    ] = False,
    trial: options.TrialOption = 0,
    submissions: Annotated[
        str | None, Option(metavar="FOLDER_OR_ZIP", help="BOT is an entrant of this.")
    ] = None,
    class_file: options.ClassFile = None,
    handed_in: options.HandedIn = False,
    **settings: Unpack[SettingArguments],
) -> None:
    """Show one game, move by move.

    Example: arena replay minimax 3456 -v mastermind
    """
    if pdb and (run or settings["sandbox"]):
        raise InputError("--pdb plays here and now, so it goes with neither --run nor --sandbox.")
    if pdb and submissions and settings["sandbox"] is None:
        raise InputError("--pdb would run that submission outside the sandbox. Add --no-sandbox.")
    if run:
        name, rules, game = stored_game(run, bot, variant, secret, trial)
        print_game(rules, game.turns, as_secret(rules, secret), game.illegal)
        print_ending(name, game)
        return
    request = Request.of(
        class_file,
        bot,
        variant or (None if class_file else default_variants()[0]),
        submissions,
        **settings,
    )
    request = with_project_variants(request)
    if submissions:
        request = replace(request, strategies=(), submission=bot)
    else:
        request = for_one_bot(request, handed_in)
    with planned(request, jobs=1) as plan:
        rules = plan.variants[0].rules
        game = (game_in_process if pdb else play_single)(plan, as_secret(rules, secret), trial)
    print_game(rules, game.turns, as_secret(rules, secret), game.illegal)
    print_ending(plan.bots[0].student or plan.bots[0].name, game)
