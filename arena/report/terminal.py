"""The leaderboard for a terminal, in 80 columns."""

import textwrap
from collections.abc import Sequence

from arena.report import wording
from arena.report.caveats import caveats_of
from arena.report.leaderboard import Leaderboard
from arena.report.printing import WIDTH, print_table, say
from arena.report.sections import tables_of
from arena.store.records import Row
from arena.store.results import Results, log_name

_BARS = " ▁▂▃▄▅▆▇█"
_MOST_BARS = 12
_MOST_TURNS = 8
_BARS_MEAN = "a bar for each number of moves, taller where more games took that many"


def print_results(results: Results) -> None:
    explained: set[str] = set()
    for variant in results.record.variants:
        _print_board(results, variant, explained)
        print_duels_and_makers(results, variant)
    print_remarks(results)
    print_failures(results)


def print_failures(results: Results) -> None:
    reported: set[tuple[str, str]] = set()
    for row in results.rows:
        if wording.is_missing(row):
            continue
        # Show a fault once, even if it recurs on other variants.
        if row.error and (row.strategy, row.error.message) not in reported:
            reported.add((row.strategy, row.error.message))
            print_failure(results, row)
            say()


def print_duels_and_makers(results: Results, variant: str, with_heading: bool = False) -> None:
    if with_heading:
        say(f"{variant}: {wording.setting(results, variant)}", style="bold")
    board = Leaderboard(results, variant)
    for table in (*tables_of(board, leading=True), *tables_of(board, leading=False)):
        say(table.title, style="dim")
        if table.is_long:
            say(f"The report has all {len(table.rows):,} rows.")
        elif table.rows:
            print_table(table.columns, table.left)
        for note in table.notes:
            say(note, style="dim")
        say()


def print_remarks(results: Results) -> None:
    """Print the file that played for each entrant, and its notes."""
    for strategy, (source, notes) in results.remarks.items():
        print_entrant(results.names[strategy], source, notes)
    if results.remarks:
        say()


def print_entrant(name: str, source: str | None, notes: Sequence[str]) -> None:
    say(f"{name}: {source or ''}".rstrip())
    for note in notes:
        for line in textwrap.wrap(note, WIDTH - 2, break_on_hyphens=False):
            say(f"  {line}", style="dim")


def _print_board(results: Results, variant: str, explained: set[str]) -> None:
    """Print one leaderboard. `explained` gathers the columns that have been explained."""
    board = Leaderboard(results, variant)
    published = board.published
    say(f"{variant}: {board.setting}", style="bold")
    ranked = board.ranked
    worst = max((row.worst or 0 for row in ranked), default=0)
    widest = min(worst, _MOST_BARS)
    moves = f"1-{widest}+" if worst > widest else f"1-{widest}"
    columns = {
        "#": [str(row.rank) for row in ranked],
        "strategy": [results.names[row.strategy] for row in ranked],
        "mean": [wording.mean(row) for row in ranked],
        "95%": [wording.interval(row) for row in ranked],
        "worst": [wording.worst(row) for row in ranked],
        "sample total" if board.sampled else "total": [wording.total(row) for row in ranked],
        "published": [
            str(published[r.strategy].total) if r.strategy in published else "" for r in ranked
        ],
        "gap": ["" if published else wording.gap(row) for row in ranked],
        "cpu s": [wording.cpu(row) for row in ranked],
        moves: [_histogram(row.histogram, widest) for row in ranked],
    }
    if ranked:
        print_table(
            {title: cells for title, cells in columns.items() if any(cells)},
            left=["strategy", moves],
        )
    for row in board.unranked:
        say(f"-  {results.names[row.strategy]}: {_standing(row)}", "dim")
    for title, meaning in (("gap", wording.GAP), (moves, _BARS_MEAN)):
        if any(columns[title]) and meaning not in explained:
            explained.add(meaning)
            say(f"{title}: {meaning}.", "dim")
    say(" ".join(caveats_of(board, columns=())), "dim")
    say()


def _standing(row: Row) -> str:
    if wording.is_missing(row):
        return "missing: nothing was handed in"
    return wording.standing(row) + _figures(row)


def _figures(row: Row) -> str:
    """Return an unranked row's figures, unless its failures would make them misleading."""
    if row.status != "ok" and not (row.independent and row.solved):
        return ""
    solved = f"{wording.solved(row)} solved, " if row.independent else ""
    return f" ({solved}mean {wording.mean_and_interval(row)}, worst {wording.worst(row)})"


def _histogram(counts: Sequence[int], bars: int) -> str:
    """Draw the games by their number of moves. The last bar takes all that are longer."""
    counts = [*counts, *[0] * bars]
    counts = [*counts[: bars - 1], sum(counts[bars - 1 :])]
    return "".join(_BARS[-(-8 * count // max(counts))] for count in counts)


def print_failure(results: Results, row: Row) -> None:
    first, *table = wording.failure(row, results.names[row.strategy]).split("\n")
    say(first, style="red")
    for line in table + wording.compiler_lines(results, row):
        say(f"  {line}", wrap=False)
    turns = [wording.turn(turn) for turn in wording.failing_turns(results, row)]
    if turns:
        more = ", ..." if len(turns) > _MOST_TURNS else ""
        say(f"  after {', '.join(turns[:_MOST_TURNS])}{more}")
    if command := wording.failure_replay(results, row):
        say(f"  {command}", wrap=False)
    if results.folder and (row.strategy, row.variant) in results.logs:
        say(f"  its output: {results.folder / log_name(row.strategy, row.variant)}", wrap=False)
