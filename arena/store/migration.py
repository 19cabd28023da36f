"""Brings a run of an older format up to date, in memory. Its files stay as they are."""

import polars as pl

from arena.engine.settings import ENOUGH_TRIALS
from arena.store.frames import NO_ILLEGAL_GUESSES
from arena.store.results import Results

_NOTE_ON_FEW_TRIALS = "Its interval is rough"


def migrate_format_1(results: Results) -> None:
    """Add the column of illegal guesses, and replace intervals that rest on too few trials."""
    results.scan = results.scan.with_columns(NO_ILLEGAL_GUESSES)
    _mark_the_missing(results)
    if (results.record.trials or 0) >= ENOUGH_TRIALS:
        return
    random = [row for row in results.rows if row.random and not row.independent]
    for row in random:
        row.notes = [note for note in row.notes if not note.startswith(_NOTE_ON_FEW_TRIALS)]
        if row.ci95 is not None:
            games = results.games_of(row.strategy, row.variant)
            means = games.group_by("trial").agg(pl.mean("moves"))["moves"].to_list()
            row.ci95, row.trial_range = None, [min(means), max(means)]
    for against_maker in results.makers:
        against_maker.ci95 = None
    for duel in results.duels:
        if any(row.variant == duel.variant and row.strategy in (duel.a, duel.b) for row in random):
            duel.ci95 = None


def _mark_the_missing(results: Results) -> None:
    """Give a student who handed in nothing the outcome `missing`, and not `load-error`."""
    bots = results.record.bots
    missing = [name for name, bot in bots.items() if bot.student and not bot.student.handed_in]
    outcome = pl.when(pl.col("strategy").is_in(missing)).then(pl.lit("missing"))
    results.scan = results.scan.with_columns(outcome=outcome.otherwise("outcome"))
    for row in results.rows:
        if row.error and row.strategy in missing:
            row.error.outcome = "missing"
