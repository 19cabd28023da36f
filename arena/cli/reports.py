"""`arena report`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.analysis import anonymous
from arena.cli import options
from arena.report import formats
from arena.report.printing import say
from arena.store import folder
from arena.support.errors import InputError
from arena.support.files import write_atomically

_OWN_PAGE_SECONDS = 10


def report(
    run: Annotated[Path | None, Argument(help=options.RUN_HELP, show_default=False)] = None,
    kind: Annotated[
        str | None,
        Option(
            "--format",
            metavar="FORMAT",
            help=f"{', '.join(formats.FORMATS)}. Default: by the ending of --out, or md.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where to write. Default: standard output.")
    ] = None,
    only: Annotated[
        str | None, Option(metavar="NAME", help="One entrant's report, with the others anonymous.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help=f"For {formats.taking('--columns')}: such as rank,strategy,mean,worst,notes.",
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        Option(
            "--time",
            min=0,
            metavar="S",
            help="Search so many seconds for the costliest guesses, and update the run's page. "
            f"Default: 0; with --only, {_OWN_PAGE_SECONDS}.",
        ),
    ] = None,
) -> None:
    """Write a report of a stored run.

    Example: arena report --format latex --out tables.tex
    """
    source = run or folder.newest()
    own_page = source / folder.PAGE
    if seconds is not None and (kind, out, only) == (None, None, None):
        out = own_page
    kind = formats.chosen(kind, out)
    if kind == "html" and out is None and sys.stdout.isatty():
        raise InputError("A page is no use on a terminal. Add --out report.html.")
    if out:
        folder.check_not_part(out, source)
    results = folder.read(source)
    asked = [name.strip() for names in columns or () for name in names.split(",") if name.strip()]
    if only is not None:
        results = anonymous.only(results, only)
        if seconds is None and kind == "html":
            seconds = _OWN_PAGE_SECONDS
    text = formats.render(results, kind, asked, seconds or 0)
    if out:
        write_atomically({out: text})
        say(f"Report: {out}", wrap=False, stderr=True)
    else:
        # A report is UTF-8, whatever the locale.
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    if run is None and out != own_page:
        say(f"From {source}", wrap=False, stderr=True)
