"""`arena review`."""

import json as json_module
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.api import reviews
from arena.cli import options
from arena.report.printing import say
from arena.report.reviews import print_review
from arena.store.folder import new_folder
from arena.support.defaults import REVIEW_SECONDS


def review(
    sources: Annotated[
        list[Path],
        Argument(
            metavar="RUN_OR_FILE...",
            help="A run's folder, games in JSON Lines or CSV, an Inspect log or a folder of logs.",
        ),
    ],
    variant: Annotated[
        str | None,
        Option(
            "--variant",
            "-v",
            metavar="VARIANT",
            help=f"One of a run's, or that of a file's games: by default {options.PROJECTS}.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="For report.html and moves.parquet. Default: under results/."),
    ] = None,
    time: Annotated[
        float, Option(metavar="SECONDS", help="The longest search, for each variant.")
    ] = REVIEW_SECONDS,
    jobs: options.Jobs = None,
    json: options.Json = False,
) -> None:
    """Judge every move of any games exactly, and rate their players.

    Example: arena review games.jsonl -v moo
    """
    found = reviews.review(sources, variant, out=out, time=time, jobs=jobs)
    if out is None:
        reviews.write_review(found, out := new_folder("review"))
    if json:
        print(json_module.dumps([asdict(row) for row in found]))
    else:
        print_review(found)
    say(f"Each game, move by move: {out / reviews.PAGE}", wrap=False, stderr=json)
