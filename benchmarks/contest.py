"""The contest server: a rush of uploads, the standings' speed, and what judging costs.

Run as `python -m benchmarks.contest`, or with `--small` to see that it works. It calls only servers
that it starts, on the loopback address.
"""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest import queue
from arena.contest.client import Client
from arena.contest.folder import DataFolder
from arena.contest.invitations import all_entrants, invite
from arena.contest.schema import submissions
from benchmarks.timing import ARENA, expect, report, timed

SMALL = "--small" in sys.argv
ENTRANTS, MANY, BOTS = (8, 200, 2) if SMALL else (200, 5000, 10)
FEW, REQUESTS, LONGEST_WAIT = MANY // 100, 100, 600
PATHS = ("/api/standings", "/")

MIDDLE = "def next_guess(candidates):\n    return candidates[len(candidates) // 2]\n"
MIDDLE_TOTAL = 217  # on 3x4
# A greedy solver in plain Python, as entrants write them. Each tries other guesses.
GREEDY = """\
from collections import Counter

from arena import strategy


@strategy
def bot(game):
    pool = list(game.candidates)
    some, tries = pool[:: len(pool) // 200 + 1], pool[{number} % len(pool) :: len(pool) // 30 + 1]
    return max(tries, key=lambda guess: len(Counter(game.rules.score(s, guess) for s in some)))
"""


class Served(NamedTuple):
    root: Path
    folder: DataFolder
    address: str


@contextlib.contextmanager
def served(text: str) -> Iterator[Served]:
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "contest.toml").write_text(text)
        command = [*ARENA, "serve", "contest.toml", "--port", "0"]
        quiet: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=name, text=True, **quiet) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().split()[-1]
                with DataFolder(Path(name, "contest-data")) as folder:
                    yield Served(Path(name), folder, address)
            finally:
                server.terminate()


def hand_in(server: Served, paths: Sequence[Path]) -> float:
    """Hand in each file for an entrant of its own, 50 at a time, and return the seconds."""
    invited = invite(server.folder, [f"Entrant {number}" for number in range(len(paths))])
    clients = [Client(server.address, each.token) for each in invited]
    started = time.perf_counter()
    with ThreadPoolExecutor(50) as threads:
        list(threads.map(Client.hand_in, clients, paths))
    return time.perf_counter() - started


def judged_rows(server: Served) -> list[Any]:
    give_up = time.monotonic() + LONGEST_WAIT
    while queue.listed(server.folder, queue.UNFINISHED, most=1) and time.monotonic() < give_up:
        time.sleep(0.05)
    found = queue.listed(server.folder)
    return [row for each in found for row in queue.verdict_of(server.folder, each)[0]]


def milliseconds(server: Served) -> list[float]:
    """Return the median time of each of the standings' paths."""

    def once(path: str) -> float:
        time.sleep(0.01)
        started = time.perf_counter()
        with urllib.request.urlopen(server.address + path, timeout=60) as answer:
            answer.read()
        return 1000 * (time.perf_counter() - started)

    return [statistics.median(once(path) for _ in range(REQUESTS)) for path in PATHS]


def compare(what: str, times: Sequence[float], others: Sequence[float], at_most: float) -> None:
    for path, one, other in zip(PATHS, times, others, strict=True):
        report(f"{path}, {what} ({one:.1f} and {other:.1f} ms)", one / other, at_most)


def rush() -> None:
    with served('variants = ["3x4"]') as server:
        (bot := server.root / "bot.py").write_text(MIDDLE)
        report(f"Seconds for {ENTRANTS} entrants to hand in", hand_in(server, [bot] * ENTRANTS), 60)
        busy = milliseconds(server)
        expect(SMALL or bool(queue.listed(server.folder, queue.UNFINISHED, most=1)), True)
        expect([row.total for row in judged_rows(server)], [MIDDLE_TOTAL] * ENTRANTS)
        compare("with the judges busy against idle", busy, milliseconds(server), 3)


def filled(count: int) -> list[float]:
    """Time the standings with so many judged submissions, from as many entrants as can be."""
    with served('variants = ["3x4"]') as server:
        invite(server.folder, [f"Entrant {number}" for number in range(min(count, ENTRANTS))])
        owners = [each.id for each in all_entrants(server.folder)]
        with server.folder.writing() as db:
            for number in range(count):
                made_up = {"state": "judged", "solved": 1, "mean": 4 + number * 7919 % 1000 / 1000}
                row = {"entrant": owners[number % len(owners)], "received": 1.9e9 + 300 * number}
                db.execute(submissions.insert(), made_up | row | {"file": "x/bot.py"})
            queue.update_entrants(db, owners)
        with urllib.request.urlopen(f"{server.address}/api/standings", timeout=60) as answer:
            expect(sum(line["submissions"] for line in json.load(answer)), count)
        return milliseconds(server)


def judging(what: str, text: str) -> None:
    with served(text) as server:
        paths = [server.root / "export" / f"bot{number}.py" for number in range(BOTS)]
        paths[0].parent.mkdir()
        for number, path in enumerate(paths):
            path.write_text(GREEDY.format(number=number))
        hand_in(server, paths[:2])  # so that both judges have started
        judged_rows(server)
        started = time.perf_counter()
        hand_in(server, paths)
        rows = judged_rows(server)[:BOTS]
        seconds = time.perf_counter() - started
        command = [*ARENA, "run", "contest.toml", "--submissions", "export", "--json"]
        run = timed(command, cwd=server.root)
    expect([row.status for row in rows], ["ok"] * BOTS)
    if rows[0].exhaustive:
        expect(sorted(row.total for row in rows), sorted(row["total"] for row in run.json))
    times = f"{seconds:.1f} and {run.seconds:.1f} s"
    report(
        f"Judging {BOTS} bots against one arena run, {what} ({times})", seconds / run.seconds, 1.2
    )


def main() -> None:
    rush()
    compare(f"with {MANY:,} submissions against {FEW}", filled(MANY), filled(FEW), 2)
    judging(
        "on a sample", 'variants = ["super-mastermind"]\nsample = ' + ("20" if SMALL else "500")
    )
    judging("with the costliest moves", f'variants = ["{"3x4" if SMALL else "moo"}"]')


if __name__ == "__main__":
    main()
