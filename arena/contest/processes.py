"""The judges' processes. One that dies or freezes is replaced, and all end with the server."""

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from ctypes import c_int
from pathlib import Path

from arena.contest.conditions import Contest
from arena.contest.folder import DataFolder
from arena.contest.judge import Judge

log = logging.getLogger(__name__)

# A judge's lease expires after so many seconds without a sign of life. The server counts them one
# by one, so a machine that was suspended finds no judge frozen.
LEASE_SECONDS = 60


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("arena.contest").setLevel(logging.INFO)


@contextlib.contextmanager
def judges_at_work(path: Path, contest: Contest, count: int) -> Iterator[None]:
    """Keep so many judges running. A new one queues again what the one before it held."""
    context, stopping = multiprocessing.get_context("spawn"), threading.Event()

    def keep_running(number: int) -> None:
        fault = None
        while not stopping.is_set():
            silence = context.RawValue(c_int)
            judge = context.Process(target=_work, args=(path, contest, number, fault, silence))
            judge.start()
            while not stopping.wait(1) and judge.is_alive() and silence.value < LEASE_SECONDS:
                silence.value += 1
            end = "froze" if judge.is_alive() else f"stopped with status {judge.exitcode}"
            judge.kill()
            judge.join()
            fault = f"Its judge {end}."
            if not stopping.is_set():
                log.warning("A judge %s, and is replaced.", end)

    threads = [threading.Thread(target=keep_running, args=(number,)) for number in range(count)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def _work(path: Path, contest: Contest, number: int, fault: str | None, silence: c_int) -> None:
    def renew_the_lease() -> None:
        server = multiprocessing.parent_process()
        while server and server.is_alive():
            silence.value = 0
            server.join(1)
        os._exit(0)

    threading.Thread(target=renew_the_lease, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to act on
    if sys.platform != "win32":
        os.nice(5)  # pages come first
    start_logging()
    # A run's progress and notes are for someone who waits for it. The log keeps its own stream.
    with (
        DataFolder(path) as folder,
        Path(os.devnull).open("w") as nowhere,
        contextlib.redirect_stderr(nowhere),
    ):
        Judge(folder, contest, number).work(fault)
