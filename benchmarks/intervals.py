"""How often a random bot's 95% interval holds its true mean, under the default settings.

Each bot is a pool of trees that it really plays on `mastermind`. A simulated run takes Arena's own
short trials, draws a tree for each, and asks Arena for the interval.
"""

import itertools
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import arena
from arena import Game
from arena.analysis.intervals import spread
from arena.engine import short_trials
from arena.game.games import Games
from benchmarks.timing import report

RULES = arena.variant("mastermind")
Pool = NDArray[np.int32]  # the moves of equally likely trees: a row a tree, a column a secret


def moves_of(score: arena.Score) -> list[int]:
    return [len(guesses) for guesses in score.games.values()]


def trees_of(bot: Callable[[Game], str] | str, number: int) -> Pool:
    scores = (arena.evaluate(bot, RULES, seed=seed, trials=1) for seed in range(number))
    return np.array([moves_of(score) for score in scores])


def opens_at_random(game: Game) -> str:
    return game.candidates[0] if game.history else game.rng.choice(game.candidates)


def trees_by_pattern() -> Pool:
    """Return a tree for each opening: that of `minimax` for its pattern, with secrets shuffled."""
    patterns = ("1111", "1112", "1122", "1123", "1234")
    played = {
        _repeats(code): moves_of(arena.evaluate("minimax", RULES, params={"opening": code}))
        for code in patterns
    }
    trees = np.array([played[_repeats(opening)] for opening in RULES.secrets])
    return np.random.default_rng(0).permuted(trees, axis=1)


def _repeats(code: str) -> int:
    return sum(a == b for a, b in itertools.combinations(code, 2))


def held_in_100(pool: Pool, runs: int) -> float:
    held, rng = 0, np.random.default_rng(0)
    for seed in range(runs):
        trials = []
        for planned in short_trials.planned(RULES.secrets.indices, seed):
            moves = pool[rng.integers(len(pool)), planned.secrets]
            trials.append(Games.from_moves(planned.secrets, moves, np.zeros(moves.sum(), np.int32)))
        mean = np.concatenate([games.moves for games in trials]).mean()
        width = spread(trials, RULES.secret_count, random=True, independent=False).ci95
        held += width is not None and abs(mean - pool.mean()) <= width
    return 100 * held / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2000
    for name, pool in {
        "a random opening, and then the first candidate": trees_of(opens_at_random, runs // 10),
        "a random candidate at every move": trees_of("random-fit", runs // 10),
        "a random opening whose pattern of repeats alone decides the mean": trees_by_pattern(),
    }.items():
        report(f"Intervals in 100 that hold, for {name}", held_in_100(pool, runs), at_least=92)
