"""Progress, on standard error."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator

from rich import progress
from rich.console import Console
from rich.text import Text

from arena.support.text import count, printable

LOG_SECONDS = 30  # between two lines, where the output is not a terminal


@contextlib.contextmanager
def _logged(text: Callable[[], str]) -> Iterator[None]:
    """Print a plain line now and then, even while nothing advances."""
    started, finished = time.monotonic(), threading.Event()

    def log() -> None:
        while not finished.wait(LOG_SECONDS):
            print(f"{time.monotonic() - started:.0f} s, {text()}", file=sys.stderr)

    thread = threading.Thread(target=log, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


@contextlib.contextmanager
def progress_bar(matches: int) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the number of matches newly done, in fractions."""
    if not sys.stderr.isatty():
        shares: list[float] = []
        whole = count(matches, "match", "matches")
        with _logged(lambda: f"{sum(shares) / (matches or 1):.0%} of {whole}"):
            yield shares.append
        return

    columns = (
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:.0f} of {task.total} matches"),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=matches)
        yield lambda done: bar.advance(task, done)


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows a text: in place on a terminal, and now and then in a log."""

    started, latest = time.monotonic(), "starting"

    def show(text: str) -> None:
        nonlocal latest
        latest = text
        status.update(f"{time.monotonic() - started:.0f} s, {text}")

    console = Console(stderr=True, force_jupyter=False)
    log = contextlib.nullcontext() if console.is_terminal else _logged(lambda: latest)
    with console.status(latest) as status, log:
        yield show


@contextlib.contextmanager
def busy(text: str) -> Iterator[None]:
    """A spinner and a text, which leave no trace. Only a terminal shows them."""

    with Console(stderr=True).status(Text(printable(text), "dim")):
        yield
