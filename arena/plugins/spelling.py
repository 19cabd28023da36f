"""A function that spells the symbols its own way: it is shown its spelling, and answers in it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from arena.game.feedback import History, Turn
from arena.game.rules import Rules
from arena.game.state import Game
from arena.plugins.decorator import AnyStrategy


class _Spelling:
    """With one character for each symbol a code is a string, and otherwise a tuple of names."""

    def __init__(self, symbols: tuple[str, ...], rules: Rules) -> None:
        self._theirs = dict(zip(rules.symbols, symbols, strict=True))
        self._ours = dict(zip(symbols, rules.symbols, strict=True))
        self._is_text = all(len(each) == 1 for each in symbols)
        plain = self._is_text and rules.banned_first is None and rules.has_symmetry
        self.rules = replace(rules, symbols="".join(symbols), leading_zero=True) if plain else rules

    def theirs(self, code: str) -> Any:
        names = tuple(map(self._theirs.__getitem__, code))
        return "".join(names) if self._is_text else names

    def ours(self, guess: Any) -> object:
        if isinstance(guess, int) and self._is_text:
            guess = str(guess).zfill(self.rules.length)
        if isinstance(guess, str) and not self._is_text:
            guess = re.split(r"[\s,]+", guess.strip())
        try:
            return "".join(self._ours[str(each)] for each in guess)
        except (KeyError, TypeError):
            known = " ".join(self._ours)
            raise ValueError(f"{guess!r} is not a guess in its own symbols, {known}") from None


class _Respelt:
    def __init__(self, game: Game, spelling: _Spelling) -> None:
        self.rules = spelling.rules
        self._game = game
        self._spelling = spelling

    @property
    def history(self) -> tuple[Turn, ...]:
        return History(Turn(self._spelling.theirs(g), answer) for g, answer in self._game.history)

    @property
    def candidates(self) -> Sequence[Any]:
        return [self._spelling.theirs(code) for code in self._game.candidates]

    @property
    def rival(self) -> object:
        return self._game.rival

    @property
    def rng(self) -> object:
        return self._game.rng


def in_own_symbols(bot: AnyStrategy, symbols: tuple[str, ...], rules: Rules) -> Callable[..., Any]:
    spelling = _Spelling(symbols, rules)

    def answer(game: Game, **params: Any) -> object:
        return spelling.ours(bot.function(_Respelt(game, spelling), **params))

    def play(game: Game, ask: Callable[[object], Any], **params: Any) -> None:
        bot.function(_Respelt(game, spelling), lambda guess: ask(spelling.ours(guess)), **params)

    return play if bot.takes_ask else answer
