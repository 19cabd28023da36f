"""Short trials: many seeds for a random bot, each on a slice of the secrets.

All games of a trial share one opening, so an interval needs many trials, and not many games.
"""

import math

import numpy as np

from arena.engine.played import Trial
from arena.engine.seeds import derived_seed
from arena.engine.settings import ENOUGH_TRIALS, WHOLE_TRIALS, Limits
from arena.game.feedback import Indices
from arena.game.games import Games

TRIED_FIRST = 4  # trials, to see what all of them would cost
_ENOUGH_GAMES = 2000
# They may take this much CPU time, or that of this many whole trials if that is more.
_CPU_SECONDS = 30
_CPU_IN_WHOLE_TRIALS = 2 * WHOLE_TRIALS
_SHARE_OF_MATCH_TIME = 1 / 3


def planned(secrets: Indices, seed: int) -> list[Games]:
    """Return the unplayed games of each trial. Together they have every secret equally often."""
    wanted = max(min(_ENOUGH_GAMES, WHOLE_TRIALS * len(secrets)), ENOUGH_TRIALS)
    shuffled = np.random.RandomState(derived_seed("slices", seed)).permutation(secrets)
    slices = np.array_split(np.tile(shuffled, math.ceil(wanted / len(secrets))), ENOUGH_TRIALS)
    return [Games.unplayed(np.sort(each), trial) for trial, each in enumerate(slices)]


def are_affordable(first_few: Trial, whole: Trial, limits: Limits) -> bool:
    """Say whether the bot is quick enough for all the short trials, judging by the first few."""
    scale = ENOUGH_TRIALS / TRIED_FIRST
    cpu_allowed = max(_CPU_SECONDS, _CPU_IN_WHOLE_TRIALS * whole.cpu_seconds)
    time_allowed = (limits.match_time or math.inf) * _SHARE_OF_MATCH_TIME
    return (
        scale * first_few.cpu_seconds <= cpu_allowed and scale * first_few.seconds <= time_allowed
    )


def apart(games: Games) -> list[Games]:
    """Return the games of each trial, given those of one or more in order."""
    starts = np.flatnonzero(np.diff(games.trials)) + 1
    if not len(starts):
        return [games]
    return [games.take(rows) for rows in np.split(np.arange(len(games)), starts)]
