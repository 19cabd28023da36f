"""A Python bot in the caller's own process, so that its exceptions and breakpoints are seen."""

import contextlib
import functools
import inspect
import sys
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn

from arena.engine.agent import (
    Agent,
    Diverged,
    Forfeit,
    GuessOrForfeit,
    IllegalGuess,
    Positions,
    ShortcutFails,
)
from arena.engine.audit import Audit, first_difference
from arena.engine.calling import OWN_GENERATOR, History, WholeGames, as_guess, games_at
from arena.engine.played import IllegalGuesses, Trial
from arena.engine.seeds import generators, unrepeatable_seeds
from arena.engine.walk import Walk
from arena.engine.ways import GameOver, Method, Observed, PlayMode, Seeds
from arena.game.feedback import Answer, Code, Turn, plain
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.plugins.decorator import AnyStrategy
from arena.plugins.snapshot import Snapshot
from arena.support.errors import InputError

_BATCH = 1 << 16
_CANNOT_BE_COPIED = (
    "{} does not repeat itself, and holds something that can't be copied, such as a lock, a "
    "connection or the state of a library, so it can't be started afresh here. Put it in a file, "
    "and use arena.run."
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


@dataclass
class FunctionAgent:
    """Calls a function of `game` once for each position."""

    function: Callable[..., Any]
    reload: Callable[[], Callable[..., Any]]
    rules: Rules
    raised: Raised
    batch_size = _BATCH

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        replies: list[GuessOrForfeit] = []
        for game in games_at(self.rules, positions):
            try:
                replies.append(as_guess(self.rules, self.function(game)))
            except Exception as error:
                return [*replies, self.raised.forfeit(error, game.history)]
        return replies

    def won(self) -> None:
        pass

    def reseed(self, seeds: Seeds) -> None:
        if seeds != generators.seeds:
            generators.restart(seeds)
            self.function = self.reload()


@dataclass
class OneGame:
    """The umpire of a game with a known secret. It records what the bot does."""

    rules: Rules
    secret: Code
    max_moves: int
    may_go_on: bool  # after an illegal guess, which then costs a move
    history: History = ()
    moves: dict[History, Code | Exception] = field(default_factory=dict)
    illegal: list[tuple[int, str]] = field(default_factory=list)

    def answer(self, guess: Code) -> Answer:
        self._stop_if_over()
        self.moves[self.history] = guess
        if guess == self.secret or len(self.moves) + len(self.illegal) >= self.max_moves:
            raise GameOver
        self.history += (Turn(guess, self.rules.score(self.secret, guess)),)
        return self.history[-1].feedback

    def refuse(self, given: str, error: IllegalGuess) -> None:
        self._stop_if_over()
        move = len(self.history) + len(self.illegal) + 1
        if self.may_go_on:
            self.illegal.append((move, given))
        if not self.may_go_on or move >= self.max_moves:
            self.moves[self.history] = error
            raise GameOver from None

    def rival(self) -> None:
        return None

    def _stop_if_over(self) -> None:
        if self.history in self.moves:
            _unwind_past_bare_except()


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
    illegal: IllegalGuesses = field(default_factory=dict)
    _ahead: dict[History, Code | Exception] = field(default_factory=dict)

    @functools.cached_property
    def _games(self) -> WholeGames:
        return WholeGames(self.rules)

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        history = positions.history(self.rules, 0)
        if not history or history not in self._ahead:
            self._ahead = self.game(self.rules.secrets[positions.candidates.item(0)]).moves
            for move, turn in enumerate(history):
                if (made := self._ahead[history[:move]]) != turn.guess:
                    raise Diverged(history, move, made if isinstance(made, str) else "a failure")
        reply = self._ahead.pop(history)
        return [reply if isinstance(reply, str) else self.raised.forfeit(reply, history)]

    def won(self) -> None:
        self._ahead = {}

    def reseed(self, seeds: Seeds) -> None:
        generators.restart(seeds)
        self._ahead = {}

    def game(self, secret: Code) -> OneGame:
        """Play one game from a fresh start."""
        game = OneGame(self.rules, secret, self.max_moves, self.independent and self.takes_ask)
        generators.restart(unrepeatable_seeds() if self.independent else None)
        tracer = sys.gettrace()
        try:
            raise RuntimeError(self._games.play(self.load(), self.takes_ask, game))
        except GameOver:
            pass
        except Exception as error:
            game.moves.setdefault(game.history, error)
        finally:
            if sys.gettrace() in (None, _untraced):
                sys.settrace(tracer)
        generators.look()
        if game.illegal:
            self.illegal[secret] = game.illegal
        return game


def _play_out(walk: Walk, agent: Agent, seeds: Mapping[int, Seeds] | None) -> None:
    """Play until the games are over, or the bot has raised an exception."""
    for _ in walk.steps(agent, seeds):
        if walk.forfeits:
            break


class InProcessMatchRunner:
    """Plays the caller's own function first. Any later start is a copy of it as it was."""

    starts_processes = False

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
        self._method: Method | None = None
        self._first_play: tuple[Games, Method, Seeds, bool] | None = None
        if inspect.isfunction(bot.declared) and bot.declared in _left:
            at_first, as_left = _left[bot.declared]
            if as_left == self._snapshot:
                self._snapshot, self._on_copies = at_first, True

    @property
    def used_own_generator(self) -> bool:
        """Whether the bot holds a generator that may have had no seed, and has changed."""
        return bool(self._snapshot and self._snapshot.holds_generator and self._on_copies)

    def remember_changes(self) -> None:
        """Let a later evaluation start from what the bot was, and not from what this one left."""
        if self._snapshot and self._on_copies and inspect.isfunction(self._bot.declared):
            _left[self._bot.declared] = self._snapshot, Snapshot.of(self._bot)

    def check_copies_are_whole(self) -> None:
        """Raise InputError if the bot's state has mattered, and a copy does not reset it.

        A copy that has all of the state goes wrong in just the way that the original did.
        """
        if self._first_play is None or self._first_play[1] is self._method:
            return
        games, method, seeds, self._on_copies = self._first_play
        generators.begin(seeds)
        walk = Walk(self._rules, Games.unplayed(games.secrets), self._max_moves, method)
        with contextlib.suppress(Diverged):
            _play_out(walk, self._agent(method, Raised(), copied=True), None)
        self._on_copies = True
        if not walk.games.same_as(games):
            raise InputError(_CANNOT_BE_COPIED.format(self._bot.name))

    def _function(self, copied: bool) -> Callable[..., Any]:
        bot = self._snapshot.restore() if self._snapshot and copied else self._bot
        return functools.partial(bot.function, **self._params) if self._params else bot.function

    def _agent(self, method: Method, raised: Raised, copied: bool) -> Agent:
        function, new_copy = self._function(copied), functools.partial(self._function, True)
        if method is Method.WALK:
            return FunctionAgent(function, new_copy, self._rules, raised)
        bot = self._bot
        shares_one_copy = bot.takes_ask and not self._on_copies
        load = (lambda: function) if shares_one_copy or bot.independent else new_copy
        return GameAgent(load, bot.takes_ask, self._rules, self._max_moves, raised, bot.independent)

    def play(self, games: Games, way: PlayMode, seeds: Mapping[int, Seeds]) -> Trial:
        if self._method not in (None, way.method):
            if self._snapshot is None:
                raise InputError(_CANNOT_BE_COPIED.format(self._bot.name))
            self.raised, self._on_copies = Raised(), True
        copied = self._on_copies or self._method is not None
        self._method, first = way.method, seeds[min(seeds)]
        self._first_play = self._first_play or (games, way.method, first, self._on_copies)
        generators.begin(first)
        agent = self._agent(way.method, self.raised, copied)
        walk = Walk(self._rules, games, self._max_moves, way.method)
        started, cpu_started = time.monotonic(), time.process_time()
        try:
            _play_out(walk, agent, seeds)
        except Diverged as diverged:
            raise ShortcutFails(f"does not repeat itself ({diverged})") from None
        trial = Trial(games, walk.failure, bool(walk.forfeits), [walk.reversed_order])
        trial.seconds = time.monotonic() - started
        trial.cpu_seconds = time.process_time() - cpu_started
        generators.look()
        self.observed.add(Observed(generators.used_seed, generators.used_entropy))
        if self._snapshot and not copied and not self._bot.independent:
            self._on_copies = not self._snapshot.fits(self._bot)
        if way.method is Method.WALK and generators.carried_over:
            raise ShortcutFails(OWN_GENERATOR)
        games.outcomes[games.rows(Outcome.PENDING)] = Outcome.SKIPPED
        if isinstance(agent, GameAgent) and agent.illegal:
            trial.illegal = agent.illegal
            secrets = map(self._rules.secrets.table.code, games.secrets.tolist())
            games.wasted[:] = [len(agent.illegal.get(secret, ())) for secret in secrets]
        return trial

    def audit(self, games: Games, way: PlayMode, seeds: Seeds, audits: Sequence[Audit]) -> str:
        for audit in audits:
            generators.begin(seeds)
            agent = self._agent(way.method, Raised(), copied=True)
            if difference := first_difference(agent, way.method, self._rules, games, audit):
                return difference
        return ""
