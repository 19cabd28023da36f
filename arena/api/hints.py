"""`arena.hint()`."""

from arena.api.question import check_time
from arena.api.solving import Start, Turns, starting_position
from arena.coach.hint import Hint, hint_for
from arena.game.feedback import Code
from arena.game.state import Game
from arena.game.turns import legal_guess
from arena.report.progress import status_line
from arena.support.cores import job_count
from arena.support.defaults import DEFAULT_VARIANT, HINT_ALTERNATIVES, HINT_SECONDS
from arena.support.errors import InputError


def hint(
    variant_or_game: Start = DEFAULT_VARIANT,
    after: Turns = (),
    *,
    guess: Code | None = None,
    alternatives: int = HINT_ALTERNATIVES,
    time: float = HINT_SECONDS,
    jobs: int | None = None,
) -> Hint:
    """Return the best guess that can be found in `time` seconds, as `arena hint` gives it.

    `guess` is one of your own, whose `loss` is then worked out. `alternatives` is how many of the
    next best guesses to find; 0 is much quicker. `variant_or_game`, `after` and `jobs` are as in
    `solve`.
    """
    _, game = starting_position(variant_or_game, after)
    check_time(time)
    if alternatives < 0:
        raise InputError(f"alternatives must be 0 or more, not {alternatives}.")
    with status_line() as show:
        return hint_for(game, time, job_count(jobs), show, own_guess(game, guess), alternatives)


def own_guess(game: Game, guess: Code | None) -> Code | None:
    """Return the guess that someone asks about, as the rules spell it."""
    try:
        return None if guess is None else legal_guess(game, guess)
    except ValueError as error:
        raise InputError(f"That guess is not legal: {error}") from None
