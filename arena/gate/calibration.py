"""A fixed piece of work, whose CPU time is the unit in which baselines record speed.

Baselines depend on it: changing the work needs a new baseline format.
"""

import time
from collections import Counter

import numpy as np

from arena.store.results import Results

_REPEATS = 5


def _work() -> None:
    """Do what bots do: string loops in Python, and sorting in numpy."""
    codes = [f"{number:04d}" for number in range(0, 10_000, 7)]
    for guess in codes[::60]:
        Counter(sum(a == b for a, b in zip(code, guess, strict=True)) for code in codes)
    numbers = np.arange(200_000, dtype=np.int64) * 7919 % 10_007
    np.bincount(numbers[np.argsort(numbers, kind="stable")])


def calibration_seconds() -> float:
    """Return the least time of a few tries, since noise only ever adds."""
    tries = []
    for _ in range(_REPEATS):
        started = time.thread_time()
        _work()
        tries.append(time.thread_time() - started)
    return min(tries)


def relative_cpu(results: Results) -> dict[tuple[str, str], float]:
    """Return each match's CPU time in calibration units. Less than one is noise: it counts as 1."""
    unit = calibration_seconds()
    return {(r.strategy, r.variant): max(1.0, round(r.cpu_seconds / unit, 1)) for r in results.rows}
