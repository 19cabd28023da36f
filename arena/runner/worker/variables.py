"""Whether a function is the same after its calls as before them."""

import time

from arena.plugins.snapshot import own_modules, state_digest
from arena.runner.worker.observer import Observer

_EXPENSIVE_LOOK_SECONDS = 0.05


class Variables:
    """Notices that a function changes its own variables, which may be a cache, or may be state."""

    def __init__(self, bot: object, observer: Observer, trusted: bool) -> None:
        self._bot = bot
        self._observer = observer
        self._batches = 0
        self._watching = not trusted
        self._at_first = None if trusted else self._digest()

    def _digest(self) -> bytes | None:
        return state_digest(self._bot, own_modules(self._observer.is_own))

    def look(self) -> None:
        """After each batch at first, then ever less often: a large table is expensive to read."""
        self._batches += 1
        if not self._watching or (self._batches > 32 and self._batches.bit_count() > 1):
            return
        started = time.process_time()
        changed = self._at_first is None or self._digest() != self._at_first
        if changed or time.process_time() > started + _EXPENSIVE_LOOK_SECONDS:
            self._observer.flag("changed_itself")
            self._watching = False
