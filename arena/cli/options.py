"""The arguments and flags that several commands share."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from arena.api.arguments import SettingArguments, takes_settings
from arena.engine.settings import LIMITS, SETTINGS
from arena.support.defaults import DEFAULT_VARIANT

PROJECTS = f"the project's, or {DEFAULT_VARIANT}"

TournamentArgument = Annotated[
    str | None, Argument(help="A tournament file, or a bundled name.", show_default=False)
]
Strategies = Annotated[
    list[str] | None,
    Option("--strategy", "-s", metavar="BOT", help="A name, file, program or folder. Repeatable."),
]
Variants = Annotated[
    list[str] | None,
    Option("--variant", "-v", metavar="VARIANT", help="A name, 5x8, or file.toml. Repeatable."),
]
VariantOption = Annotated[
    str | None,
    Option(
        "--variant",
        "-v",
        metavar="VARIANT",
        help=f"A name, 5x8, or file.toml. Default: {PROJECTS}.",
    ),
]
BotArgument = Annotated[
    str, Argument(help="A name, file.py, file.py:name, a program, or file.toml:name.")
]
Jobs = Annotated[int | None, Option("--jobs", "-j", help="Cores to use. Default: all.")]
Submissions = Annotated[
    str | None, Option(metavar="FOLDER_OR_ZIP", help="A class's export: one entrant a student.")
]
ClassFile = Annotated[
    str | None, Option("--tournament", metavar="FILE", help="A class's tournament file.")
]
HandedIn = Annotated[
    bool, Option("--handed-in", help="Take BOT as one student's work, whatever it holds.")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")]
RunOut = Annotated[Path | None, Option(help="A new or empty folder. Default: under results/.")]
TrialOption = Annotated[int, Option(min=0, help="The trial, for a bot that uses randomness.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

RUN_HELP = "A run folder. Default: the newest under results/."


def flag_for(name: str) -> Any:
    """Return the Typer option for one of a match's settings."""
    setting, flag = SETTINGS[name], f"--{name.replace('_', '-')}"
    default = f" Default: {setting.default}" + ("; 0 lifts it." if name in LIMITS else ".")
    text = f"{setting.help}.{'' if setting.default is None else default}"
    flag = "--sandbox/--no-sandbox" if name == "sandbox" else flag
    return Option(flag, metavar="N" if name == "sample" else None, help=text)


def with_settings(
    *, but: Collection[str] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command a flag for each of its `**settings`."""
    kinds = SettingArguments.__annotations__
    return takes_settings(but, lambda name: Annotated[kinds[name], flag_for(name)])


# For the commands that take only one or two of the settings.
MoveTime = Annotated[float | None, flag_for("move_time")]
Sandbox = Annotated[bool, Option("--sandbox", help="Confine the bot with bubblewrap.")]
