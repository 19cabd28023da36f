"""A game whose secret stays in a person's head. It knows nothing of languages or screens."""

from collections.abc import Callable
from dataclasses import dataclass, field

from arena.game.feedback import Answer, Code, Turn
from arena.game.referee import as_code, scored
from arena.game.rules import Rules
from arena.game.state import Game
from arena.game.turns import is_won, parse_answer, replayed, suspects
from arena.play.contest import BotGame


@dataclass
class Answers:
    """The turns as a person answered them, which may contradict each other."""

    rules: Rules
    turns: list[Turn] = field(default_factory=list)

    @property
    def game(self) -> Game:
        """It has no candidates if the answers contradict each other."""
        return replayed(Game(self.rules), self.turns)

    def suspects(self) -> list[int]:
        """Return the moves, from 0, whose answer alone could have caused a contradiction."""
        return suspects(Game(self.rules), self.turns)

    def move_named_in(self, line: str) -> tuple[int | None, str]:
        """Return the move that a person means to mend, and its new answer if they typed that too.

        A move is named by its number or else its guess, before any `=`. An answer alone is for the
        last move.
        """
        guesses = {turn.guess: move for move, turn in enumerate(self.turns)}
        numbers = {str(move + 1): move for move in range(len(self.turns))}
        name, _, typed = (part.strip() for part in line.partition("="))
        if (move := numbers.get(name, guesses.get(as_code(self.rules, name)))) is not None:
            return move, typed
        if parse_answer(self.rules, line) is not None:
            return len(self.turns) - 1, line
        return None, ""

    def mend(self, move: int, answer: Answer) -> None:
        """Change one answer. If it turns out to have been the win, the later moves go."""
        self.turns[move] = Turn(self.turns[move].guess, answer)
        if is_won(replayed(Game(self.rules), self.turns[: move + 1])):
            del self.turns[move + 1 :]


class BlindBot:
    """A bot's next guess after given answers, with no secret to play against.

    A bot sees only answers, so its game against any secret that fits them starts with the same
    turns. It plays such a game, and another whenever an answer rules that secret out.
    """

    def __init__(self, play: Callable[[Code], BotGame], first: BotGame) -> None:
        self._play = play
        self.latest = first

    def next_guess(self, game: Game) -> Code | None:
        """Return its next guess, or None if it has failed or would not have made these guesses."""
        if self.latest.secret not in game.candidates:
            self.latest = self._play(game.candidates[0])
        guesses, made = self.latest.guesses, len(game.history)
        same = scored(game.rules, self.latest.secret, guesses[:made]) == list(game.history)
        return guesses[made] if same and len(guesses) > made else None
