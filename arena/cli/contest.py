"""`arena serve`, `arena invite` and `arena submit`."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from arena.cli import options
from arena.contest.client import TOKEN_VARIABLE, Client
from arena.contest.conditions import read_contest
from arena.report import wording
from arena.report.printing import say
from arena.store.records import Row, as_json
from arena.submissions.roster import read_roster
from arena.support.defaults import CONTEST_DATA, CONTEST_PORT
from arena.support.errors import InputError

Data = Annotated[Path, Option(metavar="DIR", help="The contest's data folder.")]
Database = Annotated[
    str | None,
    Option(
        metavar="URL",
        envvar="ARENA_DATABASE",
        help="mariadb://user:password@host/name. The folder remembers it. Default: SQLite.",
    ),
]


def _require_libraries(command: str) -> None:
    if not all(map(importlib.util.find_spec, ("flask", "sqlalchemy", "waitress"))):
        advice = 'pip install flask pymysql "sqlalchemy>=2.0.11" waitress'
        raise InputError(f"arena {command} needs the extra `server`: {advice}")


def serve(
    file: Annotated[str, Argument(help="A tournament file, with a [contest] table.")],
    data: Data = Path(CONTEST_DATA),
    host: Annotated[str, Option(metavar="H", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = CONTEST_PORT,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="The address for links, behind a proxy.")
    ] = None,
    database: Database = None,
    judges: Annotated[
        int, Option(metavar="N", min=1, max=64, help="Submissions to judge at a time.")
    ] = 2,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Hold a contest: take submissions, judge them, and show the standings.

    Example: arena serve contest.toml
    """
    _require_libraries("serve")
    from arena.contest import server

    server.serve(read_contest(file, jobs, cluster), data, database, (host, port), url, judges)


def invite(
    names: Annotated[
        list[str] | None,
        Argument(help="Entrants. One who has a link gets a new one in its place."),
    ] = None,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Invite all of this CSV who have no link yet.")
    ] = None,
    data: Data = Path(CONTEST_DATA),
    database: Database = None,
    json: options.Json = False,
) -> None:
    """Make each entrant's link to a contest. It works while the server runs.

    Example: arena invite "Ann Lee" "Bob Fox"
    """
    _require_libraries("invite")
    from arena.contest import invitations
    from arena.contest.folder import DataFolder

    if not names and not roster:
        raise InputError("Name the entrants, or give --roster.")
    students = read_roster(roster) if roster else []
    with DataFolder(data, database) as folder:
        known = {each.name for each in invitations.all_entrants(folder)}
        made = invitations.invite(folder, names or [], students)
        if not folder.state().organiser_hash:
            say(f"No server has used {data} yet, so links are to the default address.", stderr=True)
    for each in made:
        if each.name in known:
            say(f"{each.name} was invited before, and that link has stopped working.", stderr=True)
    if len(made) < len(students):
        say("Those of the roster who were invited before keep their links.", stderr=True)
    lines = "".join(f"{each.name}\t{each.link}\n" for each in made)
    sys.stdout.write(as_json([each._asdict() for each in made]) if json else lines)


def submit(
    path: Annotated[Path, Argument(help="A source file, notebook, zip or folder.")],
    server: Annotated[
        str | None, Option(metavar="URL", help="The contest's address. Default: the link's.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Hand in a bot to a contest, and wait for the verdict. ARENA_TOKEN holds your link or token.

    Example: arena submit bot.py --server http://127.0.0.1:8000
    """

    client = Client(server, os.environ.get(TOKEN_VARIABLE, ""))
    for submission in client.follow(client.hand_in(path)):
        say(f"Submission {submission['id']} is {submission['state']}.", stderr=True)
    rows = [Row.model_validate(row) for row in submission["rows"]]
    if json:
        sys.stdout.write(as_json(submission))
    for row in () if json else rows:
        if row.status == "ok":
            mean = wording.mean_and_interval(row)
            say(f"{row.variant}: solved all {row.games:,} games, in a mean of {mean} moves.")
        else:
            say(wording.failure(row, "It") if row.error else f"It declines {row.variant}.")
    say(f"Its page: {client.address}/submissions/{submission['id']}", wrap=False, stderr=json)
    if not rows or any(row.status != "ok" for row in rows):
        raise typer.Exit(1)
