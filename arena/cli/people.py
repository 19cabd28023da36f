"""`arena play` and `arena telegram`: the commands with which people play the bots."""

from typing import Annotated

from typer import Option

from arena.cli import options
from arena.play import bots, terminal
from arena.play.language import LANGUAGES, code_of_locale, language
from arena.play.opposition import Choices
from arena.support.defaults import DEFAULT_LEVEL
from arena.support.errors import InputError
from arena.support.names import choose
from arena.tournament.project import default_variants


def play(
    mode: Annotated[
        str, Option("--mode", "-m", metavar="MODE", help="solo, versus, race, demo or mind.")
    ] = "solo",
    variant: options.VariantOption = None,
    level: Annotated[
        str | None,
        Option(
            "--level",
            metavar="LEVEL",
            help=f"beginner, medium, hard or best. Default: {DEFAULT_LEVEL}.",
        ),
    ] = None,
    bot: Annotated[
        str | None,
        Option("--bot", "-s", metavar="BOT", help="Any tournament bot, in place of a level."),
    ] = None,
    maker: Annotated[
        str | None,
        Option("--maker", metavar="MAKER", help="The codemaker that hides the computer's secret."),
    ] = None,
    secret: Annotated[
        str | None, Option(metavar="CODE", help="The computer's secret. Default: a random one.")
    ] = None,
    tries: Annotated[
        int | None, Option(min=1, metavar="N", help="End after N turns. Default: no limit.")
    ] = None,
    lang: Annotated[
        str | None, Option("--lang", metavar="LANG", help="en or ru. Default: the locale's.")
    ] = None,
    seed: Annotated[int | None, Option(help="Repeats the secrets and the bots' luck.")] = None,
    review: Annotated[bool, Option(help="Look back on the game when it ends.")] = True,
    move_time: options.MoveTime = None,
    sandbox: options.Sandbox = False,
) -> None:
    """Play in the terminal, alone or against a bot, or have a bot find your secret.

    Example: arena play --mode race --level beginner
    """
    mode = choose(mode, terminal.MODES, "mode")
    if level is not None and bot is not None:
        raise InputError("Give --level or --bot, not both.")
    if mode == "solo" and (level is not None or bot is not None):
        raise InputError("A solo game has no opponent. Add --mode versus, race, demo or mind.")
    if mode == "demo" and tries is not None:
        raise InputError("--tries limits your own guesses, and a demo has none.")
    if mode == "mind" and secret is not None:
        raise InputError("In --mode mind the secret stays with you. Leave --secret out.")
    if maker is not None and secret is not None:
        raise InputError("Give --maker or --secret, not both.")
    if maker is not None and mode == "mind":
        raise InputError("In --mode mind you are the codemaker. Leave --maker out.")
    level = DEFAULT_LEVEL if level is None else choose(level, bots.LEVELS, "level")
    code = code_of_locale() if lang is None else choose(lang, LANGUAGES, "language")
    choices = Choices(
        mode,
        variant or default_variants()[0],
        level,
        bot,
        secret,
        tries,
        seed,
        review,
        move_time,
        sandbox,
        maker,
    )
    terminal.play(choices, language(code))


def telegram(
    database: Annotated[
        str, Option(metavar="URL", help="A SQLite file, or mariadb://user:password@host/name.")
    ] = "arena-telegram.db",
    api_url: Annotated[
        str, Option(metavar="URL", help="The Bot API server.")
    ] = "https://api.telegram.org",
) -> None:
    """Run a Telegram bot that people can play. Its token is read from TELEGRAM_BOT_TOKEN.

    Example: arena telegram --database games.db
    """
    from arena.play.telegram.extra import require_libraries

    require_libraries()
    from arena.play.telegram.launch import launch

    launch(database, api_url)
