"""Calling a Python bot: the games that it is shown, and the one driver of a whole game."""

import functools
import random
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from arena.engine.agent import IllegalGuess, Positions
from arena.engine.seeds import generators
from arena.game.codes import CodeList, read_only
from arena.game.feedback import Answer, Code, Turn
from arena.game.referee import as_code, objection
from arena.game.rules import Rules
from arena.game.state import Game, Rival, narrowed
from arena.support import names
from arena.support.text import shorten

History = tuple[Turn, ...]

RETURNED = "It returned before it had found the secret: ask until the game is won."
OWN_GENERATOR = "draws from a generator of its own, whose state carries over between calls"
_QUICKER_ONE_BY_ONE = 16
_REMEMBERED_POSITIONS = 4096


class _SeededGame(Game):
    """A game that notes when its generator is used."""

    @property
    def rng(self) -> random.Random:
        generators.used_seed = True
        if self._rng is None:
            self._rng = random.Random(f"rng {self.seed_text()}")
        return self._rng

    def seed_text(self) -> str:
        return str(self._seed)

    def __getattr__(self, name: str) -> Any:
        """Name the class that a bot's author knows, and suggest what they meant."""
        public = [each for each in dir(Game) if not each.startswith("_")]
        raise AttributeError(f"A Game has no attribute {name!r}. {names.suggest(name, public)}")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain game, for a bot that hands it to a pool of processes."""
        return Game, (self._rules, self.history, f"rng {self.seed_text()}", self._rival)


class _LazyGame(_SeededGame):
    """One of a batch. Most bots never read the history, so it is made on demand."""

    def __init__(self, rules: Rules, candidates: CodeList, batch: Positions, at: int) -> None:
        self._rules = rules
        self._seed = generators.seeds.trial
        self._candidates = candidates
        self._batch = batch
        self._at = at
        self._history = ()
        self._rng = None

    def _turns(self) -> History:
        self._history = self._history or self._batch.history(self._rules, self._at)
        return self._history

    def seed_text(self) -> str:
        batch, at = self._batch, self._at
        return f"{self._seed} {batch.guesses[at].tolist()} {batch.keys[at].tolist()}"


def games_at(rules: Rules, positions: Positions) -> Iterator[Game]:
    """Yield the game that a function is shown in each position, seeded from its history."""
    table, candidates, start = rules.secrets.table, read_only(positions.candidates), 0
    for at, end in enumerate(positions.ends.tolist()):
        game = _LazyGame(rules, CodeList(table, candidates[start:end]), positions, at)
        start = end
        generators.offer(game.seed_text)
        yield game


class _LiveGame(_SeededGame):
    """Stays current as its game goes on. The candidates catch up when they are read."""

    def __init__(
        self,
        rules: Rules,
        fitting: Callable[[History], CodeList],
        history: History,
        rival: Rival | None,
    ) -> None:
        self._rival = rival
        self._rules = rules
        self._seed = generators.seeds.trial
        self._fitting = fitting
        self._history = history
        self._rng = None

    def add(self, turn: Turn, rival: Rival | None) -> None:
        self._rival = rival
        self._history += (turn,)

    @property
    def candidates(self) -> CodeList:
        return self._fitting(self._history)


class _Moment(_LiveGame):
    """What a function is shown at one move of a game: the same as in a batch."""

    def seed_text(self) -> str:
        index = self._rules.legal_guesses.table.index
        guesses = [index(turn.guess) for turn in self._history]
        keys = [self._rules.rule.key_of(turn.feedback) for turn in self._history]
        return f"{self._seed} {guesses} {keys}"


def as_guess(rules: Rules, given: object) -> Code:
    """Return what a bot gave, as text. Whether that is legal is for the game loop to say."""
    if type(given) is str and len(given) == rules.length and given.isdigit():
        return given
    try:
        return shorten(as_code(rules, given.strip() if isinstance(given, str) else given), 200)
    except Exception as error:
        raise IllegalGuess(shorten(f"{error}.", 4000)) from None


class Umpire(Protocol):
    """The other side of a whole game. Its methods don't return once the game is over."""

    def answer(self, guess: Code) -> Answer:
        """Return the answer to a legal guess."""

    def refuse(self, given: str, error: IllegalGuess) -> None:
        """Deal with an illegal guess. If this returns, the bot's `ask` raises the error."""

    def rival(self) -> Rival | None:
        """Return what the bot may know of its rival in a duel."""


class WholeGames:
    """Plays a bot of either form from the start of a game. Replays share their candidates."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._remembered = functools.lru_cache(_REMEMBERED_POSITIONS)(self._fitting)

    def _fitting(self, history: History) -> CodeList:
        rules = self._rules
        # Every hundredth move afresh, to keep a very long game within Python's stack.
        if len(history) % 100 == 0:
            return functools.reduce(functools.partial(narrowed, rules), history, rules.secrets)
        codes, (guess, answer) = self._remembered(history[:-1]), history[-1]
        if len(codes) > _QUICKER_ONE_BY_ONE:
            return narrowed(rules, codes, history[-1])
        fits = [code != guess and rules.score(code, guess) == answer for code in codes]
        return CodeList(codes.table, read_only(codes.indices[fits]))

    def moment(self, history: History, rival: Rival | None = None) -> Game:
        """Return the game that a function is shown for its next call."""
        moment = _Moment(self._rules, self._remembered, history, rival)
        generators.offer(moment.seed_text)
        return moment

    def play(self, bot: Callable[..., Any], takes_ask: bool, umpire: Umpire) -> str:
        """Play one game. This returns only if the bot does, with what to tell its author."""
        rules, live = self._rules, _LiveGame(self._rules, self._remembered, (), umpire.rival())

        def ask(given: object) -> Answer:
            try:
                guess = as_guess(rules, given)
                if reason := objection(rules, live.history, guess):
                    raise IllegalGuess(reason)
            except IllegalGuess as error:
                umpire.refuse(shorten(given if isinstance(given, str) else repr(given), 200), error)
                raise
            live.add(Turn(guess, answer := umpire.answer(guess)), umpire.rival())
            return answer

        if takes_ask:
            bot(live, ask)
            return RETURNED
        while True:
            ask(bot(self.moment(live.history, umpire.rival())))
