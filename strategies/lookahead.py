import numpy as np

from arena import Code, Game, strategy
from arena.toolkit import best_guess, partitions, split, usual_moves

_FEW = 5  # with no more candidates than this, the first choice is seldom bettered
_MOST_REMEMBERED = 200_000
# Playouts by position. It only saves time: every entry could be worked out again.
_playouts: dict[object, int] = {}


@strategy(deterministic=True)
def lookahead(game: Game, *, width: int = 4) -> Code:
    """Play the most promising guesses out to the end, and make the one that does best."""
    if len(game.candidates) <= _FEW:
        return best_guess(game, usual_moves)
    choices = _promising(game, width)
    if len(choices) == 1:
        return choices[0][0]
    return min(choices, key=lambda choice: _total_after(game, *choice))[0]


def _promising(game: Game, count: int) -> list[tuple[Code, int]]:
    """The guesses with the best estimates, each with its total if the next move sorted out all."""
    guesses, sizes, can_win = partitions(game)
    # Rounded, so that the last bit of a logarithm, which differs between machines, breaks no tie.
    best = np.argsort((usual_moves(sizes) - can_win).round(6), kind="stable")[:count]
    # A part of n takes 2n - 1 moves at best, and the winning part takes none.
    ideal = 3 * len(game.candidates) - np.count_nonzero(sizes[best], axis=1) - can_win[best]
    return [(guesses[at], total) for at, total in zip(best.tolist(), ideal.tolist(), strict=True)]


def _total_after(game: Game, guess: Code, ideal: int) -> int:
    """Moves over all candidates, if the best estimate chooses every later guess."""
    parts = split(game, guess, least=3).values()  # a smaller part always takes the ideal
    return ideal + sum(_playout(part) - (2 * len(part.candidates) - 1) for part in parts)


def _playout(game: Game) -> int:
    position = game.rules, game.candidates, game.history if game.rules.restricts_guesses else ()
    if (total := _playouts.get(position)) is None:
        if len(_playouts) > _MOST_REMEMBERED:
            _playouts.clear()
        total = _playouts[position] = _total_after(game, *_promising(game, 1)[0])
    return total
