"""The clocks of `time`, as a bot sees them: they stand still while a fork of it waits its turn."""

import sys
import time
from collections.abc import Callable
from typing import Any

# Taken before they are replaced.
now = time.monotonic
cpu_now = time.process_time
_WALL = ("time", "monotonic", "perf_counter")
_CPU = ("process_time", "thread_time")


class Clock:
    def __init__(self, on_reading: Callable[[str], None]) -> None:
        """The callback is given the file that read a clock."""
        self._offsets = {"wall": 0.0, "cpu": 0.0}
        self._on_reading = on_reading
        for kind, names in (("wall", _WALL), ("cpu", _CPU)):
            for name in names:
                self._replace(name, kind, 1)
                self._replace(f"{name}_ns", kind, 10**9)

    def _replace(self, name: str, kind: str, unit: int) -> None:
        real, offsets = getattr(time, name), self._offsets

        def reading() -> Any:
            self._on_reading(sys._getframe(1).f_code.co_filename)
            value = real()
            return value + type(value)(offsets[kind] * unit)

        # Unlike a function, this is not bound when a class keeps it as an attribute.
        setattr(time, name, staticmethod(reading))

    def reading(self) -> tuple[float, float]:
        return now() + self._offsets["wall"], cpu_now() + self._offsets["cpu"]

    def resume_from(self, reading: tuple[float, float]) -> None:
        self._offsets.update(wall=reading[0] - now(), cpu=reading[1] - cpu_now())

    def restart(self) -> None:
        self._offsets["wall"] = 0
