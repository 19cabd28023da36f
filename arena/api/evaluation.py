"""`arena.evaluate()`: a bot's score, in the caller's own process."""

import contextlib
import functools
import importlib
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from arena.analysis.intervals import spread
from arena.engine import seeds
from arena.engine.agent import IllegalGuess
from arena.engine.in_process import InProcessMatchRunner
from arena.engine.match import BotTraits, Match
from arena.engine.settings import Settings
from arena.engine.ways import Method
from arena.game.feedback import Code
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.plugins import naming
from arena.plugins.decorator import AnyStrategy, as_strategy
from arena.plugins.libraries import is_library
from arena.plugins.registry import installed
from arena.support import names
from arena.support.defaults import DEFAULT_VARIANT
from arena.support.errors import InputError
from arena.tournament.tables import SettingsTable, validated
from arena.tournament.variants import find_variant

_OWN_GENERATOR = (
    "It has a generator of its own, and this score is for the state that it was in. If that had no "
    "seed, the bot is random and another process gives another score: arena.run gives its interval."
)
# The random modules belong to the whole process.
_one_at_a_time = threading.RLock()


@dataclass(frozen=True)
class Score:
    """A bot's figures over all of its trials. Every game was solved."""

    total: int  # moves, in all games of all trials
    mean: float
    worst: int  # the most moves in a game
    histogram: list[int]  # games solved in 1, 2, 3... moves
    trials: int
    random: bool  # it uses randomness
    ci95: float | None  # half the width of the mean's 95% interval, if it has one
    trial_range: list[float] | None  # of the trials' means, if they are too few for an interval
    notes: list[str]  # sentences that a reader of the figures needs
    _rules: Rules = field(repr=False)
    _first_trial: Games = field(repr=False, compare=False)

    @functools.cached_property
    def games(self) -> dict[Code, list[Code]]:
        """The guesses for each secret, in the first trial."""
        rules, games = self._rules, self._first_trial
        return {
            rules.secrets[secret]: games.codes(rules, row)
            for row, secret in enumerate(games.secrets.tolist())
        }


def evaluate(
    bot: Callable[..., Any] | str,
    variant: str | Rules = DEFAULT_VARIANT,
    *,
    params: Mapping[str, Any] | None = None,
    seed: int = Settings.seed,
    trials: int | None = None,
    sample: int | None = None,
) -> Score:
    """Play `bot`, a function or an installed strategy, in this process. Nothing is written.

    `variant` is a name or `Rules`, and `params` sets the bot's keyword-only arguments. `seed`,
    `trials` and `sample` are as in `run`, and give the same games.

    The bot's exception passes through, with the history as a note. An illegal guess raises
    `IllegalGuess`, and a game that is not won within the limit of moves a `RuntimeError`.
    """
    validated(SettingsTable, {"seed": seed, "trials": trials, "sample": sample}, "")
    rules = variant if isinstance(variant, Rules) else find_variant(variant, Path.cwd()).rules
    found, named = _strategy(bot)
    params = naming.checked(found.parameters, named | dict(params or {}))
    if found.supports and not found.supports(rules):
        raise InputError(f"{found.name} does not support {rules.describe()}.")
    settings = Settings(seed, trials, sample)
    trusted = found.home.startswith("arena.")
    match_runner = InProcessMatchRunner(found, params, rules, settings.limits.moves, trusted)
    method = Method.REPLAY if found.takes_ask else Method.WALK
    traits = BotTraits(method, trusted, found.independent, is_model=found.independent)
    with seeded():
        played = Match(match_runner, traits, rules, settings).play()
        if not played.random:
            match_runner.check_copies_are_whole()
    match_runner.remember_changes()
    if match_runner.used_own_generator and not played.random:
        played.notes.append(_OWN_GENERATOR)
    if match_runner.raised.error:
        raise match_runner.raised.error
    if failure := played.failure:
        illegal = failure.outcome == Outcome.ILLEGAL.label
        error = (IllegalGuess if illegal else RuntimeError)(failure.message)
        error.add_note(f"The secret: {failure.secret}. Its guesses: {', '.join(failure.guesses)}")
        raise error
    moves = np.concatenate([games.moves for games in played.trials])
    total, histogram = int(moves.sum()), np.bincount(moves)[1:].tolist()
    secrets = rules.secret_count
    precision = spread(played.trials, secrets, random=played.random, independent=played.independent)
    return Score(
        total,
        total / len(moves),
        len(histogram),
        histogram,
        len(played.trials),
        played.random,
        *precision,
        played.notes,
        rules,
        played.first_tree,
    )


@contextlib.contextmanager
def seeded() -> Iterator[None]:
    """Seed the random modules as a worker does, and afterwards put them back as they were."""
    with _one_at_a_time, contextlib.ExitStack() as undo:
        seeds.generators.is_own = lambda filename: not is_library(filename)
        seeds.install(undo)
        yield


def _strategy(bot: Callable[..., Any] | str) -> tuple[AnyStrategy, dict[str, Any]]:
    if not isinstance(bot, str):
        return as_strategy(bot), {}
    name, params = naming.split_params(bot)
    strategies = installed().strategies
    if not names.match(name, strategies) and (imported := naming.split_import(name)):
        module, function = imported
        return as_strategy(getattr(importlib.import_module(module), function)), params
    return strategies[names.choose(name, strategies, "strategy")].function, params
