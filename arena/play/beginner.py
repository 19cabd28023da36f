"""The lowest level. Even `random-fit` never forgets an answer, which few people can match."""

from arena.game.feedback import Code
from arena.game.state import Game
from arena.plugins.decorator import strategy


@strategy
def beginner(game: Game) -> Code:
    """Guess a new code that fits the latest third of the answers, and forget the others."""
    history = game.history
    if game.rules.restricts_guesses:
        return game.rng.choice(game.candidates)
    plausible = Game(game.rules, history[len(history) * 2 // 3 :]).candidates
    tried = {turn.guess for turn in history}
    while (guess := game.rng.choice(plausible)) in tried:
        pass
    return guess
