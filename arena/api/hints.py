"""`arena.hint()`."""

from arena.api.question import check_time
from arena.api.solving import Start, Turns, starting_position
from arena.coach.hint import Hint, hint_for
from arena.report.progress import status_line
from arena.support.cores import job_count
from arena.support.defaults import DEFAULT_VARIANT, HINT_SECONDS


def hint(
    variant_or_game: Start = DEFAULT_VARIANT,
    after: Turns = (),
    *,
    time: float = HINT_SECONDS,
    jobs: int | None = None,
) -> Hint:
    """The best guess that can be found in `time` seconds, as `arena hint` gives it.

    `variant_or_game`, `after` and `jobs` are as in `solve`.
    """
    _, game = starting_position(variant_or_game, after)
    check_time(time)
    with status_line() as show:
        return hint_for(game, time, job_count(jobs), show)
