"""A person's game, alone or against a bot. It knows nothing of clocks, languages or screens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from arena.game.feedback import Code, Turn
from arena.game.referee import as_code, flaw, forbidding_turn, scored
from arena.game.rules import Rules
from arena.game.state import Game
from arena.toolkit import best_guess, lost_information

# Weighing more candidates than this against each other would keep a person waiting.
MOST_TO_WEIGH = 50_000


class Result(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


class Mistake(NamedTuple):
    """Why some text is no move: one of the referee's flaws, or `hard` with the turn it ignores."""

    kind: str
    code: Code
    turn: Turn | None = None


@dataclass(frozen=True)
class BotGame:
    """A bot's whole game. It doesn't depend on the person's, so it is played in advance."""

    name: str
    secret: Code
    guesses: Sequence[Code]
    failure: str | None = None  # why it stopped short of the secret

    def solved_within(self, moves: int) -> bool:
        return self.secret in self.guesses[:moves]


@dataclass
class Contest:
    """In each turn the person guesses and then the rival does, so both have as many moves."""

    rules: Rules
    secret: Code
    rival: BotGame | None = None
    tries: int | None = None
    guesses: list[Code] = field(default_factory=list)
    hints: list[int] = field(default_factory=list)  # how many moves came before each
    gave_up: bool = False
    # A codemaker that fixes no secret: the game after a guess, or None for a win. `secret` is
    # then one that fits all its answers, and would have won no sooner.
    dodge: Callable[[Game, Code], Game | None] | None = None

    @property
    def moves(self) -> int:
        return len(self.guesses)

    @property
    def turns(self) -> list[Turn]:
        return scored(self.rules, self.secret, self.guesses)

    @property
    def rival_turns(self) -> list[Turn]:
        """As many of them as the person has had."""
        rival = self.rival
        return scored(self.rules, rival.secret, rival.guesses[: self.moves]) if rival else []

    @property
    def solved(self) -> bool:
        return self.secret in self.guesses[-1:]

    @property
    def rival_solved(self) -> bool:
        return self.rival is not None and self.rival.solved_within(self.moves)

    @property
    def result(self) -> Result | None:
        """For the person; None while the game goes on."""
        if self.solved:
            return Result.DRAW if self.rival_solved else Result.WIN
        if self.rival_solved or self.gave_up:
            return Result.LOSS
        if self.moves == self.tries:
            return Result.DRAW if self.rival else Result.LOSS
        return None

    def guess(self, text: str) -> Turn | Mistake:
        """Make a move, unless the text is a mistake, which costs nothing."""
        code = typed_code(self.rules, text)
        if kind := flaw(self.rules, code):
            return Mistake(kind, code)
        if turn := forbidding_turn(self.rules, self.turns, code):
            return Mistake("consistent" if self.rules.consistent_only else "hard", code, turn)
        if self.dodge:
            after = self.dodge(Game(self.rules, self.turns), code)
            self.secret = after.candidates[0] if after else code
        self.guesses.append(code)
        return Turn(code, self.rules.score(self.secret, code))

    def hint(self) -> int | Code:
        """Return the number of codes left, or a good guess if asked again. That may be slow."""
        again = self.moves in self.hints
        self.hints.append(self.moves)
        game = Game(self.rules, self.turns)
        return good_guess(game) if again else len(game.candidates)


def typed_code(rules: Rules, text: str) -> Code:
    """Return the code that a person meant. A space or a comma only separates symbols."""
    return as_code(rules, "".join(text.replace(",", " ").split()))


def good_guess(game: Game) -> Code:
    """Return the candidate that tells most. A `Game` holds no secret to give away."""
    if len(game.candidates) > MOST_TO_WEIGH:
        return max(game.candidates[:: len(game.candidates) // 1000], key=lambda c: len(set(c)))
    return best_guess(game, lost_information, "candidates")
