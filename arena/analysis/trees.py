"""A stored match as a decision tree, if it is one."""

from arena.game.games import Games
from arena.store.records import Row
from arena.store.results import Results
from arena.support.errors import InputError


def why_no_tree(row: Row, trial: int = 0) -> str | None:
    """Say why a trial's games are not one whole tree, or return None if they are."""
    failure = f" ({row.error.outcome}: {row.error.message})" if row.error else ""
    for fits, fault in (
        (row.status != "unsupported", "played nothing, since it declines these rules"),
        (row.status == "ok", f"did not solve every game{failure}"),
        (row.exhaustive, "played only a sample"),
        (row.certified, "is not certified, so its games are not one tree"),
        (0 <= trial < row.trials, f"has no trial {trial}"),
        (
            not trial or row.games == row.trials * row.secrets,
            f"played only a few secrets in trial {trial}. Take trial 0, or run with --trials",
        ),
    ):
        if not fits:
            return f"{row.name} on {row.variant} {fault}."
    return None


def tree_of_match(results: Results, row: Row, trial: int = 0) -> Games:
    if reason := why_no_tree(row, trial):
        raise InputError(reason)
    return results.trial(row.strategy, row.variant, trial)
