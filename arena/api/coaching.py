"""`arena.regret()`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from arena.analysis.trees import tree_of_match, why_no_tree
from arena.api.arguments import SettingArguments, takes_settings
from arena.api.question import check_time
from arena.api.runs import Run, one_variant, play_unstored, stored
from arena.coach.regret import Regret, regret_of
from arena.game.games import Games
from arena.game.rules import Rules
from arena.game.trees import is_tree_file, read_tree
from arena.plugins.naming import BotSpec
from arena.report.progress import status_line
from arena.store.results import Results
from arena.support.cores import job_count
from arena.support.defaults import DEFAULT_VARIANT, REGRET_SECONDS
from arena.support.errors import InputError
from arena.support.names import choose
from arena.tournament.plan import planned
from arena.tournament.request import Request, VariantSpec
from arena.tournament.single import the_only_bot
from arena.tournament.variants import find_variant, unnamed


@dataclass(frozen=True)
class BotTree:
    """One bot's whole strategy for one variant."""

    bot: str
    variant: str
    source: str  # what `-v` takes for the variant; empty for rules given from Python
    rules: Rules
    games: Games
    trial: int | None = None  # of a bot that uses randomness

    def regret(self, seconds: float, jobs: int | None) -> Regret:
        with status_line() as show:
            return regret_of(self.variant, self.rules, self.games, seconds, job_count(jobs), show)


@takes_settings(but=["trials", "sample"])
def regret(
    bot: BotSpec,
    variant: VariantSpec | None = None,
    *,
    run: Run | None = None,
    time: float = REGRET_SECONDS,
    trial: int = 0,
    jobs: int | None = None,
    **settings: Unpack[SettingArguments],
) -> Regret:
    """Find where a bot loses moves against perfect play, as `arena regret` shows it.

    `bot` is a name, a file, a function or a tree file, and `variant` is by default `classic`. With
    `run`, a folder or its `Results`, nothing is played: both are that run's. `time` is the longest
    search in seconds, and `trial` picks the tree of a bot that uses randomness. The other arguments
    are those of `run`.
    """
    check_time(time)
    if run is None:
        request = Request.of(None, [bot], [variant or DEFAULT_VARIANT], **settings)
        [tree], _ = played_trees(request, trial, jobs)
    else:
        results = stored(run)
        [tree], _ = stored_trees(results, str(bot), [one_variant(results, variant)], trial)
    return tree.regret(time, jobs)


def played_trees(request: Request, trial: int, jobs: int | None) -> tuple[list[BotTree], list[str]]:
    """Play the request's only bot, or read its tree file. Return what `stored_trees` does."""
    [bot] = request.strategies
    if isinstance(bot, str | PathLike) and is_tree_file(path := Path(bot)):
        variants = (
            unnamed(spec, []) if isinstance(spec, Rules) else find_variant(str(spec), request.base)
            for spec in request.variants
        )
        return [
            BotTree(path.name, name, source, rules, read_tree(path, rules))
            for name, rules, source in variants
        ], []
    request = replace(request, flags={**request.flags, "trials": max(trial, 0) + 1})
    with planned(request, jobs) as plan:
        the_only_bot(plan)
        results = play_unstored(plan)
    return stored_trees(results, results.rows[0].strategy, list(results.rules), trial)


def stored_trees(
    results: Results, bot: str, variants: Sequence[str], trial: int
) -> tuple[list[BotTree], list[str]]:
    """Return a bot's tree for each of these variants, and the reasons for any that it lacks.

    With no variant named, all of the run's are tried. A named one without a tree is an error.
    """
    strategy, played = results.find(bot), results.record.variants
    names = dict.fromkeys(choose(name, played, "variant in the run named") for name in variants)
    rows = [
        row for name in names or played for row in results.board(name) if row.strategy == strategy
    ]
    left_out = [reason for row in rows if (reason := why_no_tree(row, trial))]
    if left_out and (variants or len(left_out) == len(rows)):
        raise InputError(f"{left_out[0]} Regret needs one whole tree.")
    trees = [
        BotTree(
            row.name,
            row.variant,
            played[row.variant].source,
            results.rules[row.variant],
            tree_of_match(results, row, trial),
            trial if row.random else None,
        )
        for row in rows
        if not why_no_tree(row, trial)
    ]
    return trees, left_out
