"""A few fixed games, in which a program's dialect is tried. None of them is scored."""

import itertools
import re
from collections.abc import Iterator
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
from arena.runner.dialogue import as_shown
from arena.runner.local import Executor
from arena.runner.tasks import PlayTask
from arena.support.waiting import first_done

MOST_LAUNCHES = 64
# Late in the order and far apart, so that a program which ignores its answers meets none soon.
_PLACES = (0.62, 0.87, 0.37, 0.76)
_MOVE_SECONDS = 20
_MOST_TIMEOUTS = 2
_LAUNCHES_FOR_EACH_NEW_SECRET = 8
_GUESSES_OF_A_REAL_GAME = 3


def trial_secrets(rules: Rules) -> Indices:
    return np.unique([int(place * rules.secret_count) for place in _PLACES]).astype(np.int32)


class Launch(NamedTuple):
    """One game of a program."""

    secret: str
    outcome: Outcome
    message: str  # if it was lost
    guesses: list[str]
    printed: list[str]  # before each line that it was sent, and after the last
    waits: bool  # it was still there at the end, waiting for input

    def text_after(self, lines: int) -> str:
        """Return what it printed once it had been sent this many lines, and before the next."""
        text = "".join(self.printed[lines : lines + 1])
        # Node's readline sends back each line, with a carriage return that nothing else prints.
        return as_shown(re.sub(r"\A[^\n]*\r\n", "", text) if text.count("\r\n") == 1 else text)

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


def ignores_its_answers(games: list[list[str]]) -> bool:
    """Return whether a bot made the same guesses in all games, as if it could read no answer."""
    longest = max(games, key=len, default=[])
    is_telling = len(longest) > (2 if len(games) > 2 else 8)
    return is_telling and all(game == longest[: len(game)] for game in games)


class OutOfLaunches(Exception):
    """The search has had all its launches, or has run out of time twice."""


class Launcher:
    """This plays a program's trial games in any dialect, each just once."""

    def __init__(self, bot: Bot, rules: Rules, settings: Settings, workers: Executor) -> None:
        self.bot = bot
        self.rules = rules
        self.secrets: list[int] = trial_secrets(rules).tolist()
        self._settings = settings
        self._workers = workers
        self._played: dict[tuple[Dialect, int], Launch] = {}
        self._most_launches = MOST_LAUNCHES
        self.move_seconds = min(settings.limits.move_time or _MOVE_SECONDS, _MOVE_SECONDS)

    @property
    def launches(self) -> int:
        return len(self._played)

    def ending_in(self, *outcomes: Outcome) -> list[tuple[Dialect, Launch]]:
        """Return the games that ended in these ways, in the order of play."""
        return [(key[0], game) for key, game in self._played.items() if game.outcome in outcomes]

    def add_secrets(self, secrets: list[int]) -> None:
        self.secrets = list(dict.fromkeys([*self.secrets, *secrets]))
        self._most_launches = self.launches + _LAUNCHES_FOR_EACH_NEW_SECRET * len(secrets)

    def games(self, dialect: Dialect) -> list[Launch]:
        """Return the trial games that have been played in a dialect."""
        return [self._played[dialect, s] for s in self.secrets if (dialect, s) in self._played]

    def merit(self, dialect: Dialect) -> Merit:
        solved = [game for game in self.games(dialect) if game.solved]
        return Merit(len(solved), -sum(len(game.guesses) for game in solved))

    def plays_well(self, dialect: Dialect) -> bool:
        """Return whether it does about as well as first-fit, which a garbled answer prevents."""
        games = self.games(dialect)
        if len(games) < len(self.secrets) or any(not g.solved or g.repeats_a_guess for g in games):
            return False
        allowed = sum(self._moves_of_first_fit(game.secret) for game in games) + len(games) // 2
        return sum(len(game.guesses) for game in games) <= allowed

    def is_credible(self, dialect: Dialect) -> bool:
        """Return whether it solved more games than luck would, or one by sound reasoning."""
        solved, games = self.merit(dialect).solved, self.games(dialect)
        reasoned = (len(game.guesses) < 2 or self._uses_its_first_answer(game) for game in games)
        return solved > 1 or (solved == 1 and all(reasoned))

    def _moves_of_first_fit(self, secret: str) -> int:
        history: list[Turn] = []
        while (guess := Game(self.rules, history=history).candidates[0]) != secret:
            history.append(Turn(guess, self.rules.score(secret, guess)))
        return len(history) + 1

    def all_games(self, dialect: Dialect) -> list[Launch]:
        return [self.launch(dialect, secret) for secret in self.secrets]

    def trial_games(self, dialect: Dialect) -> Iterator[Launch]:
        """Play them in turn while there is hope: a program with a bug loses some in any dialect."""
        has_hope = False
        for number, secret in enumerate(self.secrets):
            yield (game := self.launch(dialect, secret))
            if not number and not game.solved and self._was_lost_alike(dialect, game):
                return
            has_hope = has_hope or game.solved or self._uses_its_first_answer(game)
            if not (has_hope or (game.looks_real and not number)):
                return

    def _was_lost_alike(self, dialect: Dialect, game: Launch) -> bool:
        """Return whether another reply has already led to the very same game."""
        alike = (
            d
            for (d, _), each in self._played.items()
            if (each.secret, each.guesses) == (game.secret, game.guesses)
        )
        return next(alike).reply != dialect.reply

    def _uses_its_first_answer(self, game: Launch) -> bool:
        if len(game.guesses) < 2 or game.guesses[1] not in self.rules.secrets:
            return False
        first, second, score = game.guesses[0], game.guesses[1], self.rules.score
        return first != second and score(second, first) == score(game.secret, first)

    def launch(self, dialect: Dialect, secret: int | None = None) -> Launch:
        """Return one game, by default the first trial game. It may raise OutOfLaunches."""
        key = dialect, self.secrets[0] if secret is None else secret
        if key not in self._played:
            timeouts = len(self.ending_in(Outcome.TIMEOUT, Outcome.MEMORY))
            if self.launches >= self._most_launches or timeouts >= _MOST_TIMEOUTS:
                raise OutOfLaunches
            self._played[key] = self._play(*key)
        return self._played[key]

    def _play(self, dialect: Dialect, secret: int) -> Launch:
        task = PlayTask(
            replace(self.bot, dialect=dialect),
            replace(self._settings.limits, move_time=self.move_seconds),
            self._settings.confines(self.bot.is_submission),
            self.rules,
            PlayMode(Method.FRESH),
            Seeds(derived_seed("trial games"), 0),
            Games.unplayed(np.array([secret], np.int32)),
            trying_dialect=True,
        )
        report = first_done([self._workers.submit(task)]).result()
        return Launch(
            self.rules.secrets[secret],
            Outcome(report.games.outcomes.item(0)),
            report.failure.message if report.failure else "",
            report.games.codes(self.rules, 0),
            report.printed,
            report.waits,
        )
