"""Progress, on standard error."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from arena.support.text import printable

_LOG_SECONDS = 30


@contextlib.contextmanager
def progress_bar(matches: int) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the number of matches newly done. Only a terminal shows it."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich import progress
    from rich.console import Console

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
    """Yields a function that shows a text: in place on a terminal, and now and then in a log."""
    from rich.console import Console

    started = logged = time.monotonic()
    console = Console(stderr=True, force_jupyter=False)

    def show(text: str) -> None:
        nonlocal logged
        text = f"{time.monotonic() - started:.0f} s, {text}"
        if console.is_terminal:
            status.update(text)
        elif time.monotonic() > logged + _LOG_SECONDS:
            logged = time.monotonic()
            print(text, file=sys.stderr)

    with console.status("starting") as status:
        yield show


@contextlib.contextmanager
def busy(text: str) -> Iterator[None]:
    """A spinner and a text, which leave no trace. Only a terminal shows them."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(printable(text), "dim")):
        yield
