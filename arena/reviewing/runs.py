"""The games of a stored run."""

from collections.abc import Iterator
from typing import Any

from arena.reviewing.games import PlayedGame
from arena.store.results import Results


def games_of_run(results: Results, variant: str) -> Iterator[PlayedGame]:
    """Yield every strategy's games on one of the run's variants."""
    for row in results.board(variant):
        # An independent bot's games differ by chance even where it has played every secret.
        is_drawn = row.independent or not row.exhaustive
        shares_trials = row.random and not row.independent
        for game in results.games_of(row.strategy, variant).iter_rows(named=True):
            yield PlayedGame(
                results.names[row.strategy],
                variant,
                results.rules[variant],
                game["secret"],
                _with_illegal_guesses(game),
                unfinished=game["outcome"] == "unfinished",
                draw=game["secret"] if is_drawn else None,
                trial=game["trial"] if shares_trials else None,
            )


def _with_illegal_guesses(game: dict[str, Any]) -> list[str | None]:
    """Return a stored game's guesses with the illegal ones in their places.

    Those that the run only counted, or that forfeited the game, go last or just before the win.
    """
    guesses: list[str | None] = game["guesses"]
    for illegal in game["illegal"]:
        guesses.insert(illegal["move"] - 1, illegal["guess"])
    forfeit = game["outcome"] == "illegal" and not game["illegal"]
    end = len(guesses) - (game["outcome"] == "solved")
    guesses[end:end] = [None] * max(game["moves"] - len(guesses), forfeit)
    return guesses
