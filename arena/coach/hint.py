"""The best guess that can be found in a position within a time."""

import time
from dataclasses import dataclass, field

import numpy as np

from arena.coach.alternatives import Alternative, next_best
from arena.coach.library import Best
from arena.coach.moves import judge_moves, new_move
from arena.coach.values import OnStatus, Values, values_within
from arena.game.feedback import KEY_LIMIT, Code
from arena.game.positions import position_of
from arena.game.state import Game
from arena.toolkit import loader
from arena.toolkit.costs import usual_total

MOST_FITTING = 50
_SAMPLE = 2000
_GUESSES_WEIGHED = 300
_MOST_TO_PLAY_OUT = 100_000


@dataclass(frozen=True)
class Hint:
    """The best guess found. `total` and `mean` count the moves from here on, its own included.

    If `proven`, nothing does better. If not, they are those of a real strategy that starts with
    `guess`, or None where there are too many candidates to play one out.
    """

    candidates: int  # how many the position has
    guess: Code
    total: int | None
    mean: float | None
    proven: bool
    fitting: list[Code] = field(default_factory=list)  # the candidates, or the first 50
    alternatives: list[Alternative] = field(default_factory=list)  # the next best, best first
    ranked: bool = True  # if not, time ran out, and better alternatives may be missing
    # What the guess that was asked about adds to the mean. None if that took too long to find.
    loss: float | None = None


def hint_for(
    game: Game,
    seconds: float,
    jobs: int = 1,
    progress: OnStatus = lambda text: None,
    own_guess: Code | None = None,
    alternatives: int = 0,
) -> Hint:
    """Spend the time on the best guess first, then on `own_guess`, and then on the alternatives."""
    rules, size = game.rules, len(game.candidates)
    loss, others, ranked = None, list[Alternative](), not alternatives or size == 1
    with values_within(rules, seconds, jobs) as values:
        best, proven = _best_found(values, game, progress)
        if own_guess:
            move = new_move(rules, position_of(game), own_guess)
            judge_moves(values, [move], progress)
            loss = move.loss
        if proven and not ranked and time.monotonic() < values.deadline:
            progress("ranking the other guesses")
            others, ranked = next_best(values, game, best, alternatives)
    total = best.total or None
    return Hint(
        candidates=size,
        guess=rules.legal_guesses[best.guess],
        total=total,
        mean=total / size if total else None,
        proven=proven,
        fitting=list(game.candidates[:MOST_FITTING]),
        alternatives=others,
        ranked=ranked,
        loss=loss,
    )


def _best_found(values: Values, game: Game, progress: OnStatus) -> tuple[Best, bool]:
    """Return a guess with its total, which is 0 if unknown, and whether it is proven best."""
    position = position_of(game)
    if best := values.known(position):
        return best, True
    pieces = values.pieces(position)
    # This comes first, so that there is an answer however soon the time runs out.
    guess = _promising_guess(game)
    total = _played_out(game, guess) if len(game.candidates) <= _MOST_TO_PLAY_OUT else 0
    if best := values.search(position, lambda: progress("searching")):
        return best, True
    [known] = pieces.each()
    if known.has_tree and (not total or known.upper <= total):
        guess, total = known.guess, known.upper
    return Best(total, guess), 0 < total == known.lower


def _promising_guess(game: Game) -> int:
    """Return the candidate that splits the others best, judged on a sample if they are many."""
    board, secrets = loader.board(game.rules), game.candidates.indices
    sample = np.random.default_rng(0).choice(secrets, min(len(secrets), _SAMPLE), replace=False)
    guesses: list[int] = sorted(game.rules.winning_guesses[sample[:_GUESSES_WEIGHED]].tolist())
    return min(guesses, key=lambda at: usual_total(np.bincount(board.answers(sample, at))).sum())


def _played_out(game: Game, guess: int) -> int:
    """Return the total when a candidate follows this guess at every move."""
    rules = game.rules
    secrets = np.random.default_rng(0).permutation(game.candidates.indices)
    codes = rules.winning_guesses[secrets]
    guesses = np.full(len(codes), guess, np.int32)
    positions, total = np.zeros(len(codes), np.intp), 0
    while len(codes):
        total += len(codes)
        positions = positions * KEY_LIMIT + rules.keys(secrets, guesses)
        unsolved = codes != guesses
        secrets, codes = secrets[unsolved], codes[unsolved]
        _, first, positions = np.unique(positions[unsolved], return_index=True, return_inverse=True)
        guesses = codes[first[positions]]
    return total
