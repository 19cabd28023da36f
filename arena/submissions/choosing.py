"""Which of a student's bots enters. Trial games decide, on secrets that no seed has a say in."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.engine.settings import Settings
from arena.entrants.playing import play_games
from arena.game.games import Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot
from arena.runner.local import Executor
from arena.support.text import shorten

MOST_TRIED = 8
_GAMES = 24  # on each variant


class Option(NamedTuple):
    bot: Bot
    label: str  # its file, and its name if the file has several
    sort_key: tuple[int, ...]  # less is likelier
    has_signs: bool  # of being a bot


class _TrialResult(NamedTuple):
    unsolved: int
    games: int
    moves: int


def chosen(
    options: Sequence[Option], variants: Sequence[Rules], settings: Settings, workers: Executor
) -> Bot:
    """Return the likeliest bot that solves every game, or else the one that solves most."""
    if len(options) == 1:
        return options[0].bot
    results: dict[str, _TrialResult] = {}
    for _, equals in itertools.groupby(options[:MOST_TRIED], key=lambda option: option.sort_key):
        results |= {each.label: _try(each.bot, variants, settings, workers) for each in equals}
        if not all(result.unsolved for result in results.values()):
            break

    def weakness(option: Option) -> tuple[object, ...]:
        result = results[option.label]
        return result.unsolved, option.sort_key, 0 if result.unsolved else result.moves

    def account(option: Option) -> str:
        if not (result := results.get(option.label)):
            return option.label
        solved = f"solved {result.games - result.unsolved} of {result.games} trial games"
        moves = "" if result.unsolved else f" in {result.moves} moves"
        return f"{option.label} ({solved}{moves})"

    best = min((option for option in options if option.label in results), key=weakness)
    others = [account(each) for each in options if each is not best and each.has_signs]
    note = f"Chosen: {account(best)}. Could also have played: {shorten(', '.join(others), 600)}."
    return replace(best.bot, notes=(*best.bot.notes, note)) if others else best.bot


def _try(
    bot: Bot, variants: Sequence[Rules], settings: Settings, workers: Executor
) -> _TrialResult:
    limits = settings.limits
    # A file that hangs must not take five whole time-outs to say so.
    seconds = min(filter(None, [limits.match_time, 3 * limits.move_time]), default=0)
    settings = replace(settings, seed=0, limits=replace(limits, match_time=max(seconds, 60)))
    solved = total = moves = 0
    for rules in variants:
        places = (np.arange(_GAMES) + 0.5) / _GAMES * rules.secret_count
        secrets = np.unique(places.astype(np.int32))
        total += len(secrets)
        if games := play_games(bot, rules, settings, workers, secrets).games:
            solved += len(games.rows(Outcome.SOLVED))
            moves += int(games.moves.sum())
    return _TrialResult(total - solved, total, moves)
