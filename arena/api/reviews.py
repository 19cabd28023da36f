"""`arena.review()`."""

import io
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import polars as pl

from arena.api.question import check_time
from arena.report import review_page
from arena.report.progress import status_line
from arena.reviewing.judging import judged
from arena.reviewing.review import Review
from arena.reviewing.sources import Source, games_by_variant
from arena.reviewing.summary import summarize
from arena.store.folder import RECORD
from arena.store.results import Results
from arena.support import files
from arena.support.cores import job_count
from arena.support.defaults import REVIEW_SECONDS
from arena.support.errors import InputError

PAGE, MOVES = "report.html", "moves.parquet"


def review(
    sources: Source | Iterable[Source],
    variant: str | None = None,
    *,
    out: str | PathLike[str] | None = None,
    time: float = REVIEW_SECONDS,
    jobs: int | None = None,
) -> Review:
    """Judge every move of some games against perfect play, as `arena review` does.

    Each of `sources` is a run (its folder or its `Results`), a file of games, an Inspect log, or a
    folder of logs. `variant` is the variant of a file's games, by default the project's or
    `classic`; of runs and logs, it picks one. `time` is the longest search for each variant, in
    seconds, on `jobs` cores. With `out`, a folder, the page and the moves are written there.
    """
    check_time(time)
    if out is not None:
        _check_unused(Path(out))
    given = [sources] if isinstance(sources, Results | str | PathLike) else list(sources)
    by_variant = games_by_variant(given, variant)
    with status_line() as show:
        frames = [judged(some, time, job_count(jobs), show) for some in by_variant.values()]
    moves, games = (pl.concat(each) for each in zip(*frames, strict=True))
    rules = {name: some[0].rules for name, some in by_variant.items()}
    found = Review(summarize(games), moves, games, rules)
    if out is not None:
        write_review(found, Path(out))
    return found


def write_review(found: Review, folder: Path) -> None:
    parquet = io.BytesIO()
    found.moves.write_parquet(parquet)
    page = review_page.render(found)
    files.write_atomically({folder / MOVES: parquet.getvalue(), folder / PAGE: page})
    found.folder = folder


def _check_unused(folder: Path) -> None:
    """A review may replace an earlier review, but no other page, such as a run's."""
    files.check_writable(folder / PAGE)
    if (folder / RECORD).exists() or ((folder / PAGE).exists() and not (folder / MOVES).exists()):
        raise InputError(f"{folder} holds a run or a {PAGE} of its own. Give --out another folder.")
