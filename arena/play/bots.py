"""The bots that people meet. Each plays in the tournament's runner, so it never has the secret."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from arena.entrants.playing import play_games
from arena.game.books import has_book
from arena.game.feedback import Code
from arena.game.rules import Rules
from arena.play.beginner import beginner
from arena.play.contest import MOST_TO_WEIGH, BotGame
from arena.plugins.naming import BotSpec
from arena.support.defaults import DEFAULT_VARIANT
from arena.tournament.plan import Plan, planned
from arena.tournament.request import Request
from arena.tournament.single import play_single
from arena.tournament.variants import Variant

LEVELS = ("beginner", "medium", "hard", "best")

_QUICK = ("beginner", "first-fit", "random-fit")
_WEIGHING = ("minimax", "expected-size", "entropy", "most-parts")
# It thinks for seconds where the others take a moment, and for minutes on larger variants.
SLOW_BOT = "lookahead"
_MOST_FOR_SLOW_BOT = 10_000


def bot_of_level(level: str, rules: Rules) -> str:
    affordable = SLOW_BOT if rules.guess_count <= _MOST_FOR_SLOW_BOT else "entropy"
    best = "optimal" if has_book(rules) else affordable
    return dict(zip(LEVELS, ("beginner", "random-fit", "entropy", best), strict=True))[level]


def spec_of(name: str) -> BotSpec:
    """Return the bot of a name. The beginner is not installed, or it would enter tournaments."""
    return beginner if name == "beginner" else name


def lineup(rules: Rules) -> list[str]:
    """Return the bundled bots that can play these rules while a person waits."""
    if rules.secret_count * rules.guess_count > MOST_TO_WEIGH**2:
        return list(_QUICK)
    return list(dict.fromkeys([*_QUICK, *_WEIGHING, bot_of_level("best", rules)]))


class Bench:
    """Bots that are ready to play any variant, from any thread."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._bots = {bot.name: bot for bot in plan.bots}

    def play(self, name: str, variant: Variant, secret: Code, trial: int) -> BotGame:
        plan = replace(self._plan, bots=[self._bots[name]], variants=[variant])
        turns, failure, *_ = play_single(plan, secret, trial)
        guesses = [turn.guess for turn in turns]
        return BotGame(name, secret, guesses, failure.message if failure else None)

    def mean(self, name: str, rules: Rules) -> float | None:
        """Return a bot's mean over every secret, in one trial, or None if it missed any."""
        plan = self._plan
        played = play_games(
            self._bots[name], rules, plan.settings, plan.workers, rules.secrets.indices
        )
        return float(played.games.moves.mean()) if played.games and not played.failure else None


@contextlib.contextmanager
def bundled_bench(jobs: int = 1, match_time: float | None = None) -> Iterator[Bench]:
    specs = [spec_of(name) for name in (*_QUICK, *_WEIGHING, SLOW_BOT, "optimal")]
    with planned(Request.of(None, specs, DEFAULT_VARIANT, match_time=match_time), jobs) as plan:
        yield Bench(plan)
