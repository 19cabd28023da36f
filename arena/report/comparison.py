"""`arena compare`, for a terminal."""

import itertools

from arena.analysis.compare import Change, Comparison, Difference
from arena.report import wording
from arena.report.coaching import loss_columns
from arena.report.printing import print_table, say
from arena.store.records import Row
from arena.store.results import Results
from arena.support.text import count

_POSITIONS_SHOWN = 5


def print_comparisons(results: Results, comparisons: list[Comparison]) -> None:
    for comparison in comparisons:
        variant, a, b = comparison.variant, comparison.a, comparison.b
        say(f"{variant}: {wording.setting(results, variant)}", style="bold")
        _print_filled(
            {
                "strategy": [a.name, b.name, "difference"],
                "mean": [wording.mean(a), wording.mean(b), _signed(comparison.mean_diff)],
                "95%": [wording.interval(a), wording.interval(b), ""],
                "worst": [wording.worst(a), wording.worst(b), _worst(comparison.worst_diff, a, b)],
                "note": [wording.standing(a), wording.standing(b), ""],
            }
        )
        if {a.status, b.status} != {"ok"}:
            say("A mean or a worst case counts only the solved games.", style="dim")
        say()
        for name, odds in (("race", comparison.race), ("duel", comparison.duel)):
            say(
                f"In a {name}, {a.name} wins {odds.win:.2%}, draws {odds.draw:.2%} "
                f"and loses {odds.loss:.2%}."
            )
        if a.random or b.random:
            say(wording.RANDOM_ODDS, style="dim")
        for row, secrets in ((a, comparison.a_better), (b, comparison.b_better)):
            if secrets:
                say(f"{row.name} gains most on {', '.join(map(_difference, secrets))}.")
        say(_parting(comparison))
        _print_positions(comparison)
        say()


def _print_positions(comparison: Comparison) -> None:
    a, b, positions = comparison.a, comparison.b, comparison.positions
    if positions:
        own = [[loss for loss in positions if loss.strategy == row.strategy] for row in (a, b)]
        lost_a, lost_b = (sum(loss.lost for loss in losses) for losses in own)
        at_least = "" if comparison.proven else "at least "
        trial = " in the first trial" if a.random or b.random else ""
        say(
            f"Against perfect play{trial}, and leaving out what both lose alike, {a.name} loses "
            f"{at_least}{count(lost_a, 'move')} and {b.name} {at_least}{lost_b:,}. Most of all:"
        )
        shown = [losses[:_POSITIONS_SHOWN] for losses in own]
        names = [a.name] * len(shown[0]) + [b.name] * len(shown[1])
        columns = {"strategy": names, **loss_columns(shown[0] + shown[1])}
        print_table(columns, left=["strategy", "guess", "best", "game.history"])
    if comparison.proven is False:
        say(
            "Not proven: time ran out before the largest positions were judged, so greater "
            "losses may be missing. --time gives the search longer.",
            "yellow",
        )


def _print_filled(columns: dict[str, list[str]]) -> None:
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    print_table(filled, left=["strategy", "note"])


def _signed(difference: float | None) -> str:
    if difference is None:
        return ""
    if isinstance(difference, int):
        return f"{difference:+}" if difference else "0"
    return f"{difference:+.4f}"


def _worst(difference: int | None, *rows: Row | None) -> str:
    """Return a difference of worst cases, unless luck may have made it."""
    return "" if any(row and row.random for row in rows) else _signed(difference)


def _difference(each: Difference) -> str:
    a, b = ("unsolved" if moves is None else wording.moves(moves) for moves in (each.a, each.b))
    return f"{each.secret} ({a} to {b})"


def _parting(comparison: Comparison) -> str:
    parting, a, b = comparison.parting, comparison.a, comparison.b
    they = "In the first trial they" if a.random or b.random else "They"
    if parting is None:
        return f"{they} never answer the same history with different guesses."
    after = f", after {', '.join(map(wording.turn, parting.history))}" if parting.history else ""
    return (
        f"{they} part at move {parting.move}{after}: "
        f"{a.name} guesses {parting.a}, and {b.name} guesses {parting.b}."
    )


def print_changes(old: Results, new: Results, changes: list[Change]) -> None:
    for variant, group in itertools.groupby(changes, key=lambda change: change.variant):
        settings = [wording.setting(run, variant) for run in (old, new) if variant in run.rules]
        say(f"{variant}: {'; now '.join(dict.fromkeys(settings))}", style="bold")
        some = list(group)
        _print_filled(
            {
                "strategy": [_name(change) for change in some],
                "old mean": [_mean(change.old) for change in some],
                "new mean": [_mean(change.new) for change in some],
                "change": [_signed(change.mean_diff) for change in some],
                "worst": [_worst(change.worst_diff, change.old, change.new) for change in some],
                "note": [_note(change) for change in some],
            }
        )
        say()


def _name(change: Change) -> str:
    row = change.new or change.old
    return row.name if row else change.strategy


def _mean(row: Row | None) -> str:
    if row is None:
        return ""
    return wording.mean_and_interval(row) if row.status == "ok" else row.status


def _note(change: Change) -> str:
    unranked = change.new and change.new.status == "ok" and wording.standing(change.new)
    return ", ".join([*change.notes, unranked] if unranked else change.notes)
