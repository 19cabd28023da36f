"""What each move of some games lost against perfect play.

A move's loss is the least mean number of moves with its guess, less the least with the best guess.
That needs the value of every position that the guess could have led to, and not only of the one
that it did lead to.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.coach.values import OnStatus, Values, values_within
from arena.game.codes import NOT_FOUND
from arena.game.feedback import Answer, Code, Turn
from arena.game.positions import Position
from arena.game.referee import forbidding_turn
from arena.game.rules import Rules


@dataclass(eq=False, slots=True)
class Move:
    """A guess in a position. Games that began alike share their moves."""

    position: Position
    guess: str | None  # None stands for a reply that held no guess
    legal: bool
    possible: bool = False  # whether the guess could be the secret
    parts: dict[Answer, Position] = field(default_factory=dict)  # by answer, the win aside
    loss: float | None = None  # None until it is judged
    best: Code | None = None  # a best guess: this one, if it loses nothing

    @property
    def candidates(self) -> int:
        return len(self.position.secrets)


class MoveLog:
    """Collects the different moves of many games under one set of rules, and then judges them."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._start = Position((), rules.secrets.indices)
        # By the position's id, which is safe since each move keeps its position alive.
        self._moves: dict[tuple[int, str | None, bool], Move] = {}

    def add_game(self, secret: Code, guesses: Iterable[str | None]) -> list[Move]:
        """Return a game's moves. An illegal guess gets no answer, and changes nothing."""
        rules, position = self._rules, self._start
        history: list[Turn] = []
        moves = []
        for guess in guesses:
            legal = guess is not None and self._is_legal(history, guess)
            if (move := self._moves.get(key := (id(position), guess, legal))) is None:
                move = self._moves[key] = new_move(rules, position, guess, legal)
            moves.append(move)
            if guess and legal and guess != secret:
                history.append(Turn(guess, rules.score(secret, guess)))
                position = move.parts[history[-1].feedback]
        return moves

    def _is_legal(self, history: list[Turn], guess: str) -> bool:
        is_listed = self._rules.legal_guesses.table.index(guess) != NOT_FOUND
        return is_listed and not forbidding_turn(self._rules, history, guess)

    def judge(
        self, seconds: float, jobs: int = 1, progress: OnStatus = lambda text: None
    ) -> float | None:
        """Fill in each loss that can be found in time. Return the optimal mean, if that can."""
        with values_within(self._rules, seconds, jobs) as values:
            judge_moves(values, list(self._moves.values()), progress)
            optimum = values.known(self._start)
        return optimum.total / self._rules.secret_count if optimum else None


def new_move(rules: Rules, position: Position, guess: str | None, legal: bool = True) -> Move:
    """Return a move that is yet to be judged."""
    if guess is None or not legal:
        return Move(position, guess, legal=False)
    index = rules.legal_guesses.table.index(guess)
    others = position.secrets[rules.winning_guesses[position.secrets] != index]
    possible = len(others) < len(position.secrets)
    keys = rules.keys(others, index) if len(others) else others
    parts = {
        rules.rule.answer_of(key): position.after(index, others[keys == key])
        for key in np.unique(keys).tolist()
    }
    # Under hard mode, a guess that rules out no secret can still rule out later guesses.
    if len(parts) == 1 and not possible and not rules.history_matters:
        parts = dict.fromkeys(parts, position)
    return Move(position, guess, True, possible, parts)


def judge_moves(
    values: Values, moves: Sequence[Move], progress: OnStatus = lambda text: None
) -> None:
    """Set each move's `loss` and `best`, as far as the time allows."""
    positions = [each for move in moves for each in (move.position, *move.parts.values())]
    solved = iter(values.solve(positions, progress))
    for move in moves:
        best, after = next(solved), [next(solved) for _ in move.parts]
        if not move.legal or any(part is move.position for part in move.parts.values()):
            move.loss = 1.0  # it leaves the position as it was, whatever that is worth
        elif best and None not in after:
            total = move.candidates + sum(part.total for part in after if part)
            move.loss = (total - best.total) / move.candidates
        if best:
            move.best = move.guess if move.loss == 0 else values.rules.legal_guesses[best.guess]


def judged_game(rules: Rules, turns: Sequence[Turn], seconds: float, jobs: int = 1) -> list[Move]:
    """Return the judged moves of one game whose secret need not be known."""
    position, moves = Position((), rules.secrets.indices), []
    for guess, answer in turns:
        moves.append(new_move(rules, position, guess))
        position = moves[-1].parts.get(answer, position)  # nothing follows a win
    with values_within(rules, seconds, jobs) as values:
        judge_moves(values, moves)
    for at, move in enumerate(moves):
        if forbidding_turn(rules, turns[:at], turns[at].guess):  # as after an answer was mended
            move.loss = None
    return moves
