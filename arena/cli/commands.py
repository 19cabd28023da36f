"""The commands, by job, and the Typer application that holds them."""

import pkgutil
from collections.abc import Iterable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from arena.support.version import VERSION

# Each command's function is named as `module:function`, and imported only if it is called for.
JOBS = {
    "Write a bot": {
        "new": "authoring:new",
        "test": "authoring:test",
        "replay": "authoring:replay",
        "regret": "coach:regret",
        "check": "gate:check",
    },
    "Hold a tournament": {
        "run": "run:run",
        "duel": "duel:duel",
        "list": "run:list_all",
    },
    "Hold a contest": {
        "serve": "contest:serve",
        "invite": "contest:invite",
        "submit": "contest:submit",
    },
    "Use a stored run": {
        "report": "reports:report",
        "compare": "compare:compare",
        "grade": "grading:grade",
        "export": "trees:export",
    },
    "Find perfect play": {
        "hint": "coach:hint",
        "review": "review:review",
        "solve": "solving:solve",
        "verify": "trees:verify",
    },
    "Play": {
        "play": "people:play",
        "telegram": "people:telegram",
    },
}
COMMANDS = {name: function for job in JOBS.values() for name, function in job.items()}


class _GroupedByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), self._summary(name)) for name in names])

    def _summary(self, name: str) -> str:
        return (self.commands[name].help or "").partition("\n\n")[0]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"arena {VERSION}")
        raise typer.Exit


def _arena(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Exact tournaments for Bulls and Cows and Mastermind strategies.

    Example: arena run -s minimax -s entropy -v mastermind
    """


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """Return the application, with these commands imported and added."""
    app = typer.Typer(
        cls=_GroupedByJob,
        callback=_arena,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        app.command(name)(pkgutil.resolve_name(f"arena.cli.{COMMANDS[name]}"))
    return app
