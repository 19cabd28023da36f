"""What a bot sees of a game."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from arena.game.codes import CodeList, read_only
from arena.game.feedback import NO_KEY, Answer, History, Turn, plain
from arena.game.referee import as_code, legal_guesses_after, objection
from arena.game.rules import Rules


def narrowed(rules: Rules, codes: CodeList, turn: Turn) -> CodeList:
    """Return those of the secrets that fit a turn.

    Where others give the answer that the guess gives to itself, as anagrams do under `common`, the
    turn is taken for a miss.
    """
    guess = rules.legal_guesses.table.index(turn.guess)
    fitting = codes.indices[rules.keys(codes.indices, guess) == rules.rule.key_of(turn.feedback)]
    if len(fitting) > 1:
        fitting = fitting[fitting != codes.table.index(turn.guess)]
    return CodeList(codes.table, read_only(fitting))


class Rival(NamedTuple):
    """What a bot may know of its rival in a duel, as of the last round."""

    answers: tuple[Answer, ...]
    candidates: int  # how many secrets still fit those


class Game:
    """The rules, the turns so far, and the secrets that still fit them. It holds no secret.

    Arena makes one for each call of a bot. To make one yourself, give a `history` of `(guess,
    answer)` pairs; one that no secret fits raises `ValueError`. `seed` seeds `rng`.
    """

    _rival: Rival | None = None

    def __init__(
        self,
        rules: Rules,
        history: Iterable[tuple[object, Answer]] = (),
        seed: int | str = 0,
        rival: Rival | None = None,
    ) -> None:
        self._rival = rival
        self._rules = rules
        self._history: tuple[Turn, ...] = ()
        self._candidates = rules.secrets
        self._seed = seed
        self._rng: random.Random | None = None
        for guess, answer in history:
            self._add(guess, answer)

    def _add(self, guess: object, answer: Answer) -> None:
        rule = self.rules.rule
        key = rule.key_of(answer.tolist() if hasattr(answer, "tolist") else answer)
        turn = Turn(as_code(self.rules, guess), answer if key == NO_KEY else rule.answer_of(key))
        if reason := objection(self.rules, self.history, turn.guess):
            raise ValueError(f"This history is impossible: {reason}")
        self._history += (turn,)
        self._candidates = narrowed(self.rules, self._candidates, turn)
        if not self._candidates:
            raise ValueError(
                f"This history is impossible: no secret is left after {turn.guess} "
                f"is answered {plain(answer)!r}."
            )

    def after(self, turn: Turn, candidates: CodeList) -> "Game":
        """Return the game one turn on, for callers that have already worked out its candidates."""
        later = Game(self.rules, seed=self._seed)
        later._history, later._candidates = (*self.history, turn), candidates
        return later

    @property
    def rules(self) -> Rules:
        """The rules of the variant."""
        return self._rules

    @property
    def history(self) -> tuple[Turn, ...]:
        """The turns so far. They equal a list of the same pairs: `[("1234", (0, 1))]`."""
        return History(self._turns())

    def _turns(self) -> tuple[Turn, ...]:
        return self._history

    @property
    def candidates(self) -> CodeList:
        """The secrets that fit the history, in order."""
        return self._candidates

    @property
    def legal_guesses(self) -> CodeList:
        """The guesses that are legal now, in order. Only some rules forbid any after an answer."""
        return legal_guesses_after(self.rules, self.history)

    @property
    def rival(self) -> Rival | None:
        """In a duel, for a bot with `watches_rival=True`. Otherwise None."""
        return self._rival

    @property
    def rng(self) -> random.Random:
        """A seeded generator. A bot that reads this is played for several trials."""
        if self._rng is None:
            self._rng = random.Random(self._seed)
        return self._rng

    def __repr__(self) -> str:
        turns = [(turn.guess, plain(turn.feedback)) for turn in self.history]
        return f"<Game: {self.rules.describe()}; {turns}; {len(self.candidates):,} candidates>"
