"""Keeping the workers busy from several threads, each of which waits on its own tasks."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from arena.runner.local import Executor
from arena.support.waiting import first_done

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    workers: Executor,
) -> list[Result]:
    """Return the results in order. An error or Ctrl-C stops them all, and closes the workers."""
    # More threads than slots, so that none is idle while a match is audited or saved.
    with ThreadPoolExecutor(workers.slots + 2) as threads:
        futures = [threads.submit(work, item) for item in items]
        try:
            running = set(futures)
            while running:
                running.remove(done := first_done(running))
                done.result()
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            workers.close()
            raise
    return [future.result() for future in futures]
