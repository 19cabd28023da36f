"""What shows a reader where a match changed: the secrets that got worse, and the first decision."""

from typing import NamedTuple

import numpy as np

from arena.gate.baseline import RecordedMatch, first_tree, moves_of, unpack
from arena.gate.decisions import ChangedDecision, first_change
from arena.store.records import Row
from arena.store.results import Results
from arena.support.text import count

_SECRETS_NAMED = 8


class WorseGames(NamedTuple):
    sentence: str
    replay: str | None  # the command that shows the worst of them
    newly_failed: bool  # whether any that was solved is now failed


def worse_games(
    old: RecordedMatch, new: Row, results: Results, past_worst: bool = False
) -> WorseGames | None:
    """Return the games that got worse: with `past_worst`, those beyond the old worst case."""
    packed, now = unpack(old), moves_of(results, new)
    if packed is None or not now.size or len(packed) % now.shape[1]:
        return None
    before = packed.reshape(-1, now.shape[1])[: len(now)].astype(int)
    now = now[: len(before)]
    failed = (before > 0) & (now == 0)
    rise = np.where(failed, 1 << 16, np.where(before > 0, now - before, 0))
    if past_worst:
        rise = np.where(now > (old.worst or 0), now, 0)
    worse = np.argwhere(rise > 0)
    if not len(worse):
        return None
    secrets = results.games_of(new.strategy, new.variant)["secret"]
    order = np.lexsort((-now[rise > 0].astype(int), -rise[rise > 0]))
    named = worse[order[:_SECRETS_NAMED]].tolist()
    listed = ", ".join(
        f"{secrets[at]} ({before[trial, at]} to {now[trial, at] or 'failed'})"
        for trial, at in named
    )
    more = ", ..." if len(worse) > len(named) else ""
    trial, at = named[0]
    what = f"Over {old.worst} moves" if past_worst else "Worse"
    return WorseGames(
        f"{what} in {count(len(worse), 'game')}: {listed}{more}",
        results.replay_command(new.strategy, new.variant, secrets[at], trial),
        bool(failed.any()),
    )


def changed_decision(old: RecordedMatch, new: Row, results: Results) -> ChangedDecision | None:
    """Return the first change in the first trial, if that was one tree and still is."""
    if not old.decisions or (tree := first_tree(results, new)) is None:
        return None
    return first_change(results.rules[new.variant], old.decisions, tree)
