"""One position to solve, perhaps with a choice of next guesses: its bounds, and its best tree."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from arena.game.certify import certified
from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.positions import Position, position_of, whole_games
from arena.game.state import Game
from arena.game.turns import turn_text
from arena.solver.bounds import IMPOSSIBLE
from arena.solver.engine import Engine
from arena.solver.pieces import Alternatives, Pieces
from arena.solver.table import NO_GUESS

_MOST_OPENINGS_TO_ADD_UP = 64


class Goal:
    """Totals and depths count the moves from the game's position on."""

    def __init__(self, engine: Engine, game: Game, openings: Sequence[Code] = ()) -> None:
        self.engine = engine
        self.game = game
        self._fixed = openings
        self._start = position_of(game)
        secrets = self._start.secrets
        self._first_move = engine.cost(secrets, np.ones_like(secrets))
        self._pieces: dict[int, Alternatives] = {}
        board = engine.board
        if not openings:
            played = (turn.guess for turn in game.history)
            symmetries = board.symmetries(game.candidates.indices, played)
            self._openings: list[int] = board.classes(symmetries).guesses.tolist()
        else:
            self._openings = [*map(game.rules.legal_guesses.table.index, openings)]

    def describe(self) -> str:
        """Return the flags that ask for this goal. The whole game needs none."""
        flags = [f"--after {turn_text(turn)}" for turn in self.game.history]
        return " ".join([*flags, *(f"--opening {opening}" for opening in self._fixed)])

    def pieces(self, depth: int) -> Alternatives:
        """Return what there is to search: the parts of each fixed guess, or else the position."""
        if depth not in self._pieces:
            self._pieces[depth] = Alternatives(
                [self._after(guess, depth) for guess in self._openings]
                if self._fixed
                else [Pieces(self.engine, [self._start], depth)]
            )
        return self._pieces[depth]

    def _after(self, guess: int, depth: int) -> Pieces:
        return Pieces(self.engine, self.engine.parts(self._start, guess), depth - 1)

    def lower_bound(self, depth: int) -> int:
        """Return what is proven so far. Every strategy starts with one of the openings."""
        bound, first_move = self.pieces(depth).lower, self._first_move
        if self._fixed:
            bound += first_move
        elif len(self._openings) <= _MOST_OPENINGS_TO_ADD_UP:
            by_opening = min(self._after(guess, depth).lower for guess in self._openings)
            bound = max(bound, first_move + by_opening)
        return min(bound, IMPOSSIBLE)

    def upper_bound(self, depth: int) -> int:
        """Return the total of the best tree that has been searched."""
        first_move = self._first_move if self._fixed else 0
        return min(self.pieces(depth).upper + first_move, IMPOSSIBLE)

    def tree(self, depth: int, width: int = 0) -> Games:
        """Return the best tree in the table. What the table forgot is searched again at `width`.

        With no width, a position that the table doesn't know plays its first candidate.
        """
        engine, winning = self.engine, self.engine.rules.winning_guesses
        cutoff = IMPOSSIBLE if width else 0
        games = {}
        waiting: list[tuple[Position, list[int]]] = [(self._start, [])]
        while waiting:
            position, line = waiting.pop()
            candidates = winning[position.secrets].tolist()
            guess = NO_GUESS
            if self._fixed and not line:
                uppers = [choice.upper for choice in self.pieces(depth).choices]
                guess = self._openings[uppers.index(min(uppers))]
            elif len(candidates) > 1:
                guess = engine.search(position, depth - len(line), cutoff, width).guess
            if guess == NO_GUESS:
                guess = candidates[0]
            line = [*line, guess]
            if guess in candidates:
                games[guess] = line
            for part in engine.parts(position, guess) if candidates != [guess] else ():
                if len(part.secrets) > (1 if engine.costs else 2):
                    waiting.append((part, line))
                    continue
                rest = winning[part.secrets].tolist()
                games[rest[0]] = [*line, rest[0]]
                games[rest[-1]] = [*line, *rest]
        lines = [games[secret] for secret in winning[self._start.secrets].tolist()]
        moves = np.array([len(line) for line in lines], np.int32)
        return Games.from_moves(self._start.secrets, moves, np.array([*chain(*lines)]))

    def is_met_by(self, tree: Games) -> bool:
        """Return whether the referee accepts a tree as a strategy from here."""
        if self._fixed and not np.isin(tree.guesses[:, :1], self._openings).all():
            return False
        return certified(self.game.rules, whole_games(self.game, tree))
