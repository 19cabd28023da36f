"""A few fixed games, on which choices about an entrant are made before any game is scored."""

import functools
import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.engine.seeds import derived_seed
from arena.engine.settings import Settings
from arena.engine.ways import Method, PlayMode, Seeds
from arena.game.feedback import Indices, Turn
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.game.state import Game
from arena.runner.bot import Bot
from arena.runner.dialect import Dialect
from arena.runner.local import Executor
from arena.runner.tasks import PlayTask
from arena.support.waiting import first_done

MOST_LAUNCHES = 100
# Late in the order and far apart, so that a program which ignores its answers meets none soon.
_PLACES = (0.62, 0.87, 0.37, 0.76)
_MOVE_SECONDS = 20
_MOST_TIMEOUTS = 2
_GUESSES_OF_A_REAL_GAME = 3


def trial_secrets(rules: Rules) -> Indices:
    return np.unique([int(place * rules.secret_count) for place in _PLACES]).astype(np.int32)


class Launch(NamedTuple):
    """One game of a program."""

    outcome: Outcome
    guesses: list[str]
    printed: list[str]  # before each line that it was sent, and after the last
    waits: bool  # it was still there at the end, waiting for input

    @property
    def solved(self) -> bool:
        return self.outcome is Outcome.SOLVED

    @property
    def repeats_a_guess(self) -> bool:
        return any(a == b for a, b in itertools.pairwise(self.guesses))

    @property
    def looks_real(self) -> bool:
        """Whether the program may have understood its answers, even if it lost."""
        return len(set(self.guesses)) >= _GUESSES_OF_A_REAL_GAME and not self.repeats_a_guess


class Merit(NamedTuple):
    """How a dialect did in the trial games. The greater is the better."""

    solved: int
    minus_moves: int


class OutOfLaunches(Exception):
    pass


class Launcher:
    """Plays a program's trial games in any dialect, each just once. It raises OutOfLaunches."""

    def __init__(self, bot: Bot, rules: Rules, settings: Settings, workers: Executor) -> None:
        self.bot = bot
        self.rules = rules
        self.secrets: list[int] = trial_secrets(rules).tolist()
        self._settings = settings
        self._workers = workers
        self._played: dict[tuple[Dialect, int], Launch] = {}
        self._timeouts = 0

    @property
    def launches(self) -> int:
        return len(self._played)

    @property
    def dialects(self) -> list[Dialect]:
        return list(dict.fromkeys(dialect for dialect, _ in self._played))

    def games(self, dialect: Dialect) -> list[Launch]:
        """The trial games that have been played in it."""
        return [self._played[dialect, s] for s in self.secrets if (dialect, s) in self._played]

    def merit(self, dialect: Dialect) -> Merit:
        solved = [game for game in self.games(dialect) if game.solved]
        return Merit(len(solved), -sum(len(game.guesses) for game in solved))

    def plays_well(self, dialect: Dialect) -> bool:
        """About as well as first-fit, which a program that mistakes its answers does not."""
        games = self.games(dialect)
        allowed = self._moves_of_first_fit + len(games) // 2
        is_quick = sum(len(game.guesses) for game in games) <= allowed
        return is_quick and not any(game.repeats_a_guess for game in games)

    @functools.cached_property
    def _moves_of_first_fit(self) -> int:
        moves = 0
        for secret in map(self.rules.secrets.__getitem__, self.secrets):
            history: list[Turn] = []
            while (guess := Game(self.rules, history=history).candidates[0]) != secret:
                history.append(Turn(guess, self.rules.score(secret, guess)))
            moves += len(history) + 1
        return moves

    def first_failure(self, dialect: Dialect, play_all: bool = False) -> Launch | None:
        """Play the trial games, or stop at the first if it was no real game."""
        for secret in self.secrets:
            game = self.launch(dialect, secret)
            # A program with a bug fails some games in the right dialect too.
            if not (play_all or game.looks_real or self.merit(dialect).solved):
                break
        return next((game for game in self.games(dialect) if not game.solved), None)

    def launch(self, dialect: Dialect, secret: int | None = None) -> Launch:
        """By default, the first trial game."""
        key = dialect, self.secrets[0] if secret is None else secret
        if key not in self._played:
            if self.launches == MOST_LAUNCHES or self._timeouts == _MOST_TIMEOUTS:
                raise OutOfLaunches
            self._played[key] = self._play(*key)
        return self._played[key]

    def _play(self, dialect: Dialect, secret: int) -> Launch:
        limits = self._settings.limits
        task = PlayTask(
            replace(self.bot, dialect=dialect),
            replace(limits, move_time=min(limits.move_time or _MOVE_SECONDS, _MOVE_SECONDS)),
            self._settings.confines(self.bot.is_submission),
            self.rules,
            PlayMode(Method.FRESH),
            Seeds(derived_seed("trial games"), 0),
            Games.unplayed(np.array([secret], np.int32)),
            trying_dialect=True,
        )
        report = first_done([self._workers.submit(task)]).result()
        outcome = Outcome(report.games.outcomes.item(0))
        self._timeouts += outcome in (Outcome.TIMEOUT, Outcome.MEMORY)
        return Launch(outcome, report.games.codes(self.rules, 0), report.printed, report.waits)
