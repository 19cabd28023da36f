"""From played matches to a run's results. The query itself is in `store/summary.py`."""

from dataclasses import asdict
from typing import Any

import polars as pl

from arena.analysis.intervals import spread
from arena.engine.played import Matches, Played
from arena.engine.settings import ENOUGH_TRIALS
from arena.engine.ways import Method
from arena.game.books import optimal_mean
from arena.runner.bot import Bot
from arena.store.frames import games_frame
from arena.store.records import FirstFailure, Row, RunRecord, encodable
from arena.store.results import Results
from arena.store.summary import summarize
from arena.support.text import printable
from arena.tournament.plan import Plan

PERFECT_NOTE = "It plays perfectly, as a copy of Arena's book would."
RANGE_NOTE = (
    "It has a range and no interval, since so few trials may all miss a rare bad opening. "
    f"An interval takes --trials {ENOUGH_TRIALS}."
)


def results_of(plan: Plan, matches: Matches, record: RunRecord) -> Results:
    """Gather the matches' games into one frame, and summarize it."""
    bots = {encodable(bot.name): bot for bot in plan.bots}
    rules = {encodable(name): rules for name, rules, _ in plan.variants}
    played = {(encodable(bot), encodable(variant)): it for (bot, variant), it in matches.items()}
    trials = {key: match.trials for key, match in played.items()}
    games = games_frame(rules, trials, {key: it.illegal for key, it in played.items()}).lazy()
    trees = games_frame(rules, {key: [it.tree] for key, it in played.items() if it.tree}, {})
    entries = pl.DataFrame(
        {
            "strategy": strategy,
            "variant": variant,
            "secrets": rules[variant].secret_count,
            "trusted": record.may_rank(
                strategy, played[strategy, variant].certified, played[strategy, variant].independent
            ),
        }
        for variant in rules
        for strategy in bots
    )
    optima = {variant: optimal_mean(each) for variant, each in rules.items()}
    rows = []
    for figures in summarize(games, entries).iter_rows(named=True):
        strategy, variant = figures["strategy"], figures["variant"]
        rows.append(_row(figures, bots[strategy], played[strategy, variant], optima[variant]))
    logs = {key: printable(match.log, keep="\n\t") for key, match in played.items() if match.log}
    return Results(record, rows, games, logs, extra_trees=trees.lazy())


def _row(figures: dict[str, Any], bot: Bot, played: Played, optimum: float | None) -> Row:
    """Add to a match's figures what its games don't tell."""
    secrets = figures["secrets"]
    precision = spread(played.trials, secrets, random=played.random, independent=played.independent)
    row = Row(
        **figures,
        **precision._asdict(),
        random=played.random,
        certified=played.certified,
        optimal_mean=optimum,
        cpu_seconds=round(played.cpu_seconds, 4),
        error=FirstFailure(**asdict(played.failure)) if played.failure else None,
        source=bot.shown_file,
        params=bot.params,
        student=bot.student,
        notes=list(dict.fromkeys([*bot.notes, *played.notes])),
        independent=played.independent,
        repeatable=played.repeatable,
        dialect=played.dialect,
    )
    row.way = Method(played.method).name.lower() if row.solved else None
    if (
        bot.student
        and row.exhaustive
        and row.status == "ok"
        and row.mean == optimum
        and not row.random
    ):
        row.notes.append(PERFECT_NOTE)
    if row.trial_range:
        row.notes.append(RANGE_NOTE)
    return row
