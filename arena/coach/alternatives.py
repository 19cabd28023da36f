"""The guesses that come next after the best one, each with its exact total.

Guesses are tried in the order of a lower bound on their total. One is dropped as soon as it is
known to do no better than the last that would be listed.
"""

import math
import time
from dataclasses import dataclass

import numpy as np

from arena.coach.library import Best
from arena.coach.shapes import shape_of
from arena.coach.values import Values
from arena.game.feedback import Code
from arena.game.positions import Position, position_of
from arena.game.state import Game
from arena.solver.bounds import IMPOSSIBLE, NO_LIMIT
from arena.solver.table import EXACT, Known

# A smaller position is searched in this thread, where no deadline can stop it, but none is needed.
_WORTH_THREADS = 100


@dataclass(frozen=True)
class Alternative:
    """A guess, and the least total over the candidates if it is played next."""

    guess: Code
    total: int


def next_best(values: Values, game: Game, best: Best, most: int) -> tuple[list[Alternative], bool]:
    """Return up to `most` guesses, best first, and whether there was time to try all.

    Of guesses that are the same but for the names of places and symbols, only one is listed.
    """
    rules, position = game.rules, position_of(game)
    ranked: list[tuple[int, int]] = []  # one more than asked for, since the best is among them
    is_complete = True
    for bound, guess in _by_lower_bound(values, game):
        limit = ranked[most][0] if len(ranked) > most else IMPOSSIBLE
        if max(bound, best.total) >= limit:
            break
        if (total := _total_under(values, position, guess, limit)) is None:
            is_complete = False
            break
        if total < limit:
            ranked = sorted([*ranked, (total, guess)], key=lambda each: each[0])
    given = shape_of(rules, position, best.guess).key
    others = [each for each in ranked if shape_of(rules, position, each[1]).key != given]
    listed = [Alternative(rules.legal_guesses[guess], total) for total, guess in others[:most]]
    return listed, is_complete


def _by_lower_bound(values: Values, game: Game) -> list[tuple[int, int]]:
    """Return one guess of each symmetry class that tells anything, after a bound on its total."""
    board, secrets = values.engine.board, game.candidates.indices
    symmetries = board.symmetries(secrets, [turn.guess for turn in game.history])
    guesses = board.classes(symmetries, game.legal_guesses.indices).guesses.tolist()
    win = board.answer_count - 1
    sizes = np.array([np.bincount(board.answers(secrets, g), minlength=win + 1) for g in guesses])
    can_win, sizes = sizes[:, win], sizes[:, :win]
    # No later guess has more parts than the most here, so the next move finds at most one secret
    # of a part, the move after it that many, and so on.
    branching = int(np.count_nonzero(sizes, axis=1).max())
    moves_to_find, width, move = [0], 1, 1
    while len(moves_to_find) <= len(secrets):
        moves_to_find += [move] * min(width, len(secrets))
        width, move = width * branching, move + 1
    bounds = len(secrets) + np.cumsum(moves_to_find)[sizes].sum(axis=1)
    order = np.lexsort([-can_win, bounds]).tolist()
    return [(bounds.item(at), guesses[at]) for at in order if sizes[at].max() < len(secrets)]


def _total_under(values: Values, position: Position, guess: int, limit: int) -> int | None:
    """Return the guess's least total, or `limit` if that is less. None means that time ran out."""
    engine = values.engine
    parts = sorted(engine.parts(position, guess), key=lambda part: -len(part.secrets))
    floors = {at: engine.search(part, NO_LIMIT).lower for at, part in enumerate(parts)}
    total = len(position.secrets) + sum(floors.values())
    # Each part that is still open is asked to prove its share of what is missing. That drops a
    # poor guess much sooner than solving its parts one by one.
    while floors and total < limit:
        for at, floor in list(floors.items()):
            cutoff = floor + math.ceil((limit - total) * floor / sum(floors.values()))
            if (least := _least_under(values, parts[at], min(cutoff, IMPOSSIBLE))) is None:
                return None
            total, floors[at] = total + least - floor, least
            if least < cutoff:
                del floors[at]
            if total >= limit:
                break
    return min(total, limit)


def _least_under(values: Values, position: Position, cutoff: int) -> int | None:
    """Return the least total if it is under `cutoff`, and else a lower bound that is not."""
    # The books have the positions after an opening. Any other is searched sooner than looked up.
    if len(position.played) == 1 and (best := values.known(position)):
        return best.total
    if time.monotonic() >= values.deadline:
        return None
    engine, asked = values.engine, (position, NO_LIMIT, cutoff, EXACT)
    if len(position.secrets) < _WORTH_THREADS:
        known: Known | None = engine.search(*asked)
    else:
        known = engine.search_together(*asked, values.deadline, lambda: None)
    return known.lower if known and known.lower >= min(cutoff, known.upper) else None
