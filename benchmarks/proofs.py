"""Proofs of least totals: on one core, on two, and within their memory.

These are whole commands with a warm cache. The proof of tiny rules shows what start-up costs.
"""

import argparse
from functools import partial

from benchmarks.timing import ARENA, Timed, expect, report, side_by_side, timed

TOTALS = {"3x4": 206, "4x7": 11228, "moo": 26274, "4x8": 20471}
MEMORY_MB = 128


def prove(variant: str, *flags: object, jobs: int = 1, weigh: bool = False) -> Timed:
    command = [*ARENA, "solve", variant, *flags, "--jobs", jobs, "--json"]
    solved = timed(command, one_core=jobs == 1, weigh=weigh)
    expect((solved.json["total"], solved.json["proven"]), (TOTALS[variant], True))
    return solved


def seconds(variant: str, jobs: int) -> float:
    return prove(variant, jobs=jobs).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", choices=TOTALS, default="4x8", help="for the two ratios")
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    variant = given.variant
    idle = prove("3x4", "--memory-mb", 1, jobs=2, weigh=True).peak_mb
    contenders = {f"{name}, one job": partial(seconds, name, 1) for name in ("3x4", "moo", variant)}
    contenders[f"{variant}, two jobs"] = partial(seconds, variant, 2)
    start_up, *_, one, two = side_by_side(contenders, given.rounds)
    speed_up = (one - start_up) / (two - start_up)
    report(f"Proving {variant}, start-up apart: one job over two", speed_up, at_least=1.7)
    busy = prove(variant, "--memory-mb", MEMORY_MB, jobs=2, weigh=True).peak_mb
    report(
        f"Memory beyond a tiny proof's, over --memory-mb {MEMORY_MB}", (busy - idle) / MEMORY_MB, 1
    )


if __name__ == "__main__":
    main()
