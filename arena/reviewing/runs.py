"""The games of a stored run."""

from collections.abc import Iterator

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
                _with_illegal_guesses(game["guesses"], game["moves"], game["outcome"]),
                unfinished=game["outcome"] == "unfinished",
                draw=game["secret"] if is_drawn else None,
                trial=game["trial"] if shares_trials else None,
            )


def _with_illegal_guesses(guesses: list[str], moves: int, outcome: str) -> list[str | None]:
    """A run only counts its illegal guesses, so they are put last, or just before the win."""
    illegal = [None] * max(moves - len(guesses), outcome == "illegal")
    return [*guesses[:-1], *illegal, guesses[-1]] if outcome == "solved" else [*guesses, *illegal]
