"""What `arena solve` was asked."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.game.feedback import Code
from arena.game.state import Game
from arena.game.turns import history_text, legal_guess
from arena.plugins.naming import BotSpec
from arena.report.solution import limits_text
from arena.support.cores import job_count
from arena.support.errors import InputError

if TYPE_CHECKING:
    from arena.solver.objectives.weighted import Search


def check_time(seconds: float | None) -> None:
    if seconds is not None and not seconds >= 0:
        raise InputError(f"time must be a number of seconds, 0 or more, not {seconds}.")


@dataclass(frozen=True)
class Question:
    """A position to solve, with the limits of the search and the opponents, if there are any."""

    variant: str
    game: Game
    openings: tuple[Code, ...]  # the guesses from which the next must be chosen, or none
    depth: int | None
    seconds: float | None
    jobs: int | None
    memory_mb: int
    maker: BotSpec | None = None
    against: BotSpec | None = None
    sandbox: bool = False
    state: Path | None = None  # where a search that stops is saved
    resume: bool = False
    show: Callable[[str], None] = lambda text: None  # is given a line of progress

    def checked(self) -> "Question":
        """Refuse what no objective can take, and spell the openings as the rules do."""
        check_time(self.seconds)
        for what, number in (("depth", self.depth), ("memory_mb", self.memory_mb)):
            if number is not None and number < 1:
                raise InputError(f"{what} must be 1 or more, not {number}.")
        try:
            openings = dict.fromkeys(legal_guess(self.game, each) for each in self.openings)
        except ValueError as error:
            raise InputError(f"That opening is not legal: {error}") from None
        return replace(self, openings=tuple(openings))

    @property
    def limits(self) -> tuple[str, str]:
        """Where the strategy starts and how long it may take, as words that follow a noun."""
        return limits_text(self.depth, history_text(self.game.history), self.openings)

    def start_search(self, default_seconds: float = math.inf) -> "Search":
        """Start the clock. Call this once the opponents have played, so that their time is free."""
        from arena.solver.objectives.weighted import Search  # it loads numba

        seconds = default_seconds if self.seconds is None else self.seconds
        return Search(
            self.game,
            self.openings,
            self.depth,
            time.monotonic() + seconds,
            job_count(self.jobs),
            self.memory_mb,
            self.show,
            self.state,
            self.resume,
        )
