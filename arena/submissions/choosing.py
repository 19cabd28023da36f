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
    doubt: tuple[int, ...]  # less is likelier
    has_signs: bool  # of being a bot


class _Showing(NamedTuple):
    unsolved: int
    games: int
    moves: int


def chosen(
    options: Sequence[Option], variants: Sequence[Rules], settings: Settings, workers: Executor
) -> Bot:
    """The likeliest that solves every game, or else the one that solves most, with a note."""
    if len(options) == 1:
        return options[0].bot
    showings: dict[str, _Showing] = {}
    for _, equals in itertools.groupby(options[:MOST_TRIED], key=lambda option: option.doubt):
        showings |= {each.label: _try(each.bot, variants, settings, workers) for each in equals}
        if not all(showing.unsolved for showing in showings.values()):
            break

    def weakness(option: Option) -> tuple[object, ...]:
        showing = showings[option.label]
        return showing.unsolved, option.doubt, 0 if showing.unsolved else showing.moves

    def account(option: Option) -> str:
        if not (showing := showings.get(option.label)):
            return option.label
        solved = f"solved {showing.games - showing.unsolved} of {showing.games} trial games"
        moves = "" if showing.unsolved else f" in {showing.moves} moves"
        return f"{option.label} ({solved}{moves})"

    best = min((option for option in options if option.label in showings), key=weakness)
    others = [account(each) for each in options if each is not best and each.has_signs]
    note = f"Chosen: {account(best)}. Could also have played: {shorten(', '.join(others), 600)}."
    return replace(best.bot, notes=(*best.bot.notes, note)) if others else best.bot


def _try(bot: Bot, variants: Sequence[Rules], settings: Settings, workers: Executor) -> _Showing:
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
    return _Showing(total - solved, total, moves)
