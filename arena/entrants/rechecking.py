"""Playing a few of a stored match's games again, to see that the bot still plays them so."""

from dataclasses import replace

import numpy as np

from arena.engine.match import BotTraits, Match, sample_of
from arena.engine.played import Played
from arena.engine.settings import Settings
from arena.engine.ways import Method
from arena.entrants.playing import problem_with
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot, ScriptBot
from arena.runner.dialect import Dialect
from arena.runner.local import Executor
from arena.runner.match_runner import ExecutorMatchRunner

_LEAST_GAMES, _MOST_GAMES, _SHARE = 4, 32, 1 / 16
# These depend on the machine, and each would cost its limit again.
_CUT_SHORT = (Outcome.TIMEOUT, Outcome.MEMORY, Outcome.SKIPPED)


def plays_the_same(
    bot: Bot, played: Played, rules: Rules, settings: Settings, workers: Executor
) -> bool:
    """Whether a spread of the games of the first trial comes out as it is stored."""
    if problem_with(bot, rules):
        return True  # it can't play, for a reason that its fingerprint holds
    stored = _spread(played.first_tree) if played.trials else None
    secrets = sample_of(rules, settings)[:1] if stored is None else stored.secrets

    def agrees(entrant: Bot, method: Method) -> bool:
        runner = ExecutorMatchRunner(entrant, rules, settings, workers)
        games = Match(runner, BotTraits(method), rules, settings).play_once(secrets, 0).games
        if games is None or stored is None:
            return games is stored  # it declined the rules then, and does now
        return games.same_as(stored) and np.array_equal(games.outcomes, stored.outcomes)

    forms = [replace(bot, dialect=Dialect.from_keys(played.dialect)) if played.dialect else bot]
    forms += [bot.otherwise] if isinstance(bot, ScriptBot) and bot.otherwise else []
    return any(agrees(each, max(Method(played.method), each.fastest_method)) for each in forms)


def _spread(games: Games) -> Games:
    """Return games from all over the secrets, and the first that failed."""
    solved = games.rows(Outcome.SOLVED)
    count = min(len(solved), int(np.clip(len(solved) * _SHARE, _LEAST_GAMES, _MOST_GAMES)))
    spread = solved[np.linspace(0, len(solved) - 1, count).astype(int)]
    failed = np.flatnonzero(~np.isin(games.outcomes, (Outcome.SOLVED, *_CUT_SHORT)))
    rows = np.union1d(spread, failed[:1])
    return games.take(rows if len(rows) else np.zeros(1, int))
