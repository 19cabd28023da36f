"""A Python bot in the caller's own process, so that its exceptions and breakpoints are seen."""

import functools
import inspect
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from arena.engine.agent import (
    Agent,
    Diverged,
    Forfeit,
    GuessOrForfeit,
    IllegalGuess,
    Positions,
    ShortcutFails,
)
from arena.engine.audit import differences
from arena.engine.calling import OWN_GENERATOR, History, WholeGames, as_guess, games_at
from arena.engine.played import Trial
from arena.engine.seeds import generators
from arena.engine.walk import Walk
from arena.engine.ways import Audit, Audited, GameOver, Method, Observed, PlayMode, Seeds
from arena.game.feedback import Code, Indices, Turn, plain
from arena.game.games import Games, Outcome
from arena.game.referee import objection
from arena.game.rules import Rules
from arena.plugins.decorator import AnyStrategy
from arena.plugins.snapshot import Snapshot
from arena.support.errors import InputError

_BATCH = 1 << 16
_MOST_AUDITED = 3000
_EARLY_LOOKS = 2
_CANNOT_BE_COPIED = (
    "{} does not repeat itself, and holds something that can't be copied, such as a lock or a "
    "connection, so it can't be started afresh here. Put it in a file, and use arena.run."
)
# For a function whose state has mattered: as it was at first, and as `evaluate` left it.
_left: weakref.WeakKeyDictionary[object, tuple[Snapshot, Snapshot | None]] = (
    weakref.WeakKeyDictionary()
)


def _untraced(*_: object) -> None:
    return None


def _unwind_past_bare_except() -> NoReturn:
    """The bot has swallowed the end of its game. Raise it again from within the bot's handler."""

    def raise_again(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise GameOver
        return raise_again

    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code is not GameAgent.game.__code__:
        if generators.is_own(frame.f_code.co_filename):
            frame.f_trace = raise_again
        frame = frame.f_back
    sys.settrace(_untraced)
    raise GameOver


@dataclass
class Raised:
    """The first exception of a bot, kept until it is known to come in ordinary play too."""

    error: Exception | None = None

    def forfeit(self, error: Exception, history: History) -> Forfeit:
        turns = ", ".join(f"{guess} {plain(answer)}" for guess, answer in history)
        error.add_note(f"The history: {turns}" if turns else "It was the first move.")
        self.error = self.error or error
        outcome = Outcome.ILLEGAL if isinstance(error, IllegalGuess) else Outcome.ERROR
        return Forfeit(outcome, str(error), final=True)


class FunctionAgent:
    batch_size = _BATCH

    def __init__(self, function: Callable[..., Any], rules: Rules, raised: Raised) -> None:
        self._function = function
        self._rules = rules
        self._raised = raised

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        replies: list[GuessOrForfeit] = []
        for game in games_at(self._rules, positions):
            try:
                replies.append(as_guess(self._rules, self._function(game)))
            except Exception as error:
                return [*replies, self._raised.forfeit(error, game.history)]
        return replies

    def won(self) -> None:
        pass


@dataclass
class GameAgent:
    """Answers a position by playing one ordinary game through it, and keeps the other moves."""

    load: Callable[[], Callable[..., Any]]
    takes_ask: bool
    rules: Rules
    max_moves: int
    raised: Raised
    independent: bool = False
    batch_size = 1
    wasted: dict[int, int] = field(default_factory=dict)  # by secret
    _ahead: dict[History, Code | Exception] = field(default_factory=dict)

    @functools.cached_property
    def _games(self) -> WholeGames:
        return WholeGames(self.rules)

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        history = positions.history(self.rules, 0)
        if not history or history not in self._ahead:
            self._ahead = self.game(positions.candidates.item(0))
            for move, turn in enumerate(history):
                if (made := self._ahead[history[:move]]) != turn.guess:
                    raise Diverged(history, move, made if isinstance(made, str) else "a failure")
        reply = self._ahead.pop(history)
        return [reply if isinstance(reply, str) else self.raised.forfeit(reply, history)]

    def won(self) -> None:
        self._ahead = {}

    def game(self, secret_index: int) -> dict[History, Code | Exception]:
        """What the bot does after each history of one game."""
        rules, secret = self.rules, self.rules.secrets[secret_index]
        moves: dict[History, Code | Exception] = {}
        history: History = ()
        wasted = 0

        def ask(given: object) -> Turn:
            nonlocal history, wasted
            if history in moves:
                _unwind_past_bare_except()
            try:
                guess = as_guess(rules, given)
                if reason := objection(rules, history, guess):
                    raise IllegalGuess(reason)
            except IllegalGuess as error:
                wasted += self.independent
                if self.independent and len(history) + wasted < self.max_moves:
                    self.wasted[secret_index] = wasted
                    raise
                moves[history] = error
                raise GameOver from None
            moves[history] = guess
            if guess == secret or len(moves) == self.max_moves:
                raise GameOver
            history += (Turn(guess, rules.score(secret, guess)),)
            return history[-1]

        generators.restart(self.independent)
        tracer = sys.gettrace()
        try:
            raise RuntimeError(self._games.play(self.load(), self.takes_ask, ask))
        except GameOver:
            pass
        except Exception as error:
            moves.setdefault(history, error)
        finally:
            if sys.gettrace() in (None, _untraced):
                sys.settrace(tracer)
        generators.look()
        return moves


class InProcessMatchRunner:
    """Plays the caller's own function first. Any later start is a copy of it as it was."""

    def __init__(
        self, bot: AnyStrategy, params: dict[str, Any], rules: Rules, max_moves: int, trusted: bool
    ) -> None:
        self.observed = Observed()
        self.raised = Raised()
        self._bot = bot
        self._params = params
        self._rules = rules
        self._max_moves = max_moves
        self._snapshot = None if trusted else Snapshot.of(bot)
        self._on_copies = bool(self._snapshot and self._snapshot.holds_module_random)
        self.holds_generator = bool(self._snapshot and self._snapshot.holds_generator)
        if inspect.isfunction(bot.declared) and bot.declared in _left:
            at_first, as_left = _left[bot.declared]
            if as_left == self._snapshot:
                self._snapshot, self._on_copies = at_first, True

    def remember_changes(self) -> None:
        """So that evaluating it again starts from what it was, and not from what this left."""
        if self._snapshot and self._on_copies and inspect.isfunction(self._bot.declared):
            _left[self._bot.declared] = self._snapshot, Snapshot.of(self._bot)

    def _has_changed(self) -> bool:
        return self._on_copies or not (self._snapshot and self._snapshot.fits(self._bot))

    def _load(self) -> Callable[..., Any]:
        bot = self._snapshot.restore() if self._snapshot and self._on_copies else self._bot
        return functools.partial(bot.function, **self._params) if self._params else bot.function

    def _agent(self, method: Method, raised: Raised) -> Agent:
        if method is Method.WALK:
            return FunctionAgent(self._load(), self._rules, raised)
        bot = self._bot
        return GameAgent(
            self._load, bot.takes_ask, self._rules, self._max_moves, raised, bot.independent
        )

    def play(self, secrets: Indices, way: PlayMode, seeds: Seeds) -> Trial:
        generators.begin(seeds)
        self.raised = Raised()
        agent = self._agent(way.method, self.raised)
        walk = Walk(self._rules, Games.unplayed(secrets), self._max_moves, way.method)
        changed = False
        try:
            for step, _ in enumerate(walk.steps(agent)):
                # Early too, since what has changed may have changed back by the end.
                changed = changed or (step < _EARLY_LOOKS and self._has_changed())
                if walk.forfeits:
                    break
        except Diverged as diverged:
            if self._snapshot is None:
                raise InputError(_CANNOT_BE_COPIED.format(self._bot.name)) from diverged
            self._on_copies = True
            raise ShortcutFails(f"does not repeat itself ({diverged})") from None
        generators.look()
        self.observed.add(Observed(generators.used_seed, generators.used_entropy))
        unchanged = not changed and not self._has_changed()
        self.observed.changed_itself |= not unchanged
        self._on_copies |= not unchanged and not self._bot.independent
        if way.method is Method.WALK and generators.carried_over:
            raise ShortcutFails(OWN_GENERATOR)
        games = walk.games
        games.outcomes[games.rows(Outcome.PENDING)] = Outcome.SKIPPED
        if isinstance(agent, GameAgent):
            games.wasted[:] = [agent.wasted.get(secret, 0) for secret in secrets.tolist()]
        # A function that has not changed can't have carried anything from one call to another.
        return Trial(games, walk.failure, gave_up=bool(walk.forfeits), is_ordinary=unchanged)

    def audit(self, games: Games, way: PlayMode, seeds: Seeds, audit: Audit) -> Audited:
        generators.begin(seeds)
        some = games.take(np.arange(min(len(games), _MOST_AUDITED)))
        found = differences(self._agent(way.method, Raised()), self._rules, some)
        return Audited(len(some), next(filter(None, found), ""))
