"""The settings of a match: the one home of each one's default, range and help.

The flags, the keyword arguments and the keys of a tournament file all read them from here.
"""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeVar

# Even with max_moves lifted, a bot that never wins must stop somewhere.
MOST_MOVES = 1000
# A trial has one opening, so a few trials may all miss a rare bad one. A 95% interval takes this
# many: benchmarks/intervals.py counts how often it then holds the true mean.
ENOUGH_TRIALS = 200
# The default where every trial must play every secret.
WHOLE_TRIALS = 5

T = TypeVar("T")


class Setting(NamedTuple):
    default: Any
    help: str
    least: int | None = None
    most: int | None = None


def _setting(default: T, help: str, least: int | None = None, most: int | None = None) -> T:
    return field(default=default, metadata={"setting": Setting(default, help, least, most)})


@dataclass(frozen=True)
class Limits:
    """0 lifts a limit. Loading a bot gets as long as a move, and each trial as long as a match."""

    move_time: float = _setting(120, "Seconds for a move", least=0)
    match_time: float = _setting(1800, "Seconds for a match", least=0)
    memory_mb: int = _setting(2048, "Memory for a bot", least=0)
    max_moves: int = _setting(50, "Moves in a game", least=0, most=MOST_MOVES)

    @property
    def moves(self) -> int:
        return min(self.max_moves or MOST_MOVES, MOST_MOVES)


# A model may think for minutes, and a match lasts as long as its calls take.
MODEL_LIMITS = {"move_time": 1800, "match_time": 0}


@dataclass(frozen=True)
class Settings:
    seed: int = _setting(0, "Seeds the bots and the sample")
    trials: int | None = _setting(
        None,
        f"Play a random bot N times on every secret. By default, {ENOUGH_TRIALS} times on a few",
        least=1,
        most=10_000,
    )
    sample: int | None = _setting(None, "Play only N secrets, drawn at random", least=1)
    limits: Limits = field(default_factory=Limits)
    sandbox: bool | None = _setting(
        None, "Confine every bot with bubblewrap, or none. By default, only submissions"
    )
    # If this is set, it draws the sample in place of the seed, which entrants can read.
    sample_secret: str | None = field(default=None, repr=False)
    model_limits: Limits = field(default_factory=Limits)  # for a bot that `is_model`

    @property
    def whole_trials(self) -> int:
        """How many trials a random bot gets where each of them plays every secret."""
        return self.trials or WHOLE_TRIALS

    def confines(self, is_submission: bool) -> bool:
        """Return whether a bot runs in the sandbox."""
        return is_submission if self.sandbox is None else self.sandbox


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"]
    for each in (*fields(Settings), *fields(Limits))
    if each.metadata
}
LIMITS = tuple(each.name for each in fields(Limits))
# These say which games are played, so results under other values can't be compared.
CHOOSE_THE_GAMES = ("seed", "trials", "sample")
