"""A review's table of players, which the terminal and the page share."""

from collections.abc import Sequence

from arena.report.printing import print_table, say
from arena.report.tables import Table
from arena.reviewing.review import Review
from arena.reviewing.summary import PlayerReview
from arena.support.text import count


def best_first(review: Review, variant: str) -> list[PlayerReview]:
    """Return one variant's rows by the share solved, and then by the adjusted or the plain mean.

    The adjusted mean does not lead, since cutting games off can only lower it.
    """
    rows = [row for row in review.rows if row.variant == variant]
    if all(row.adjusted_mean for row in rows):
        return sorted(rows, key=lambda row: (-(row.solved_share or 0), row.adjusted_mean))
    return sorted(rows, key=lambda row: (-(row.solved_share or 0), row.mean or 0))


def players_table(rows: Sequence[PlayerReview]) -> Table:
    columns = {
        "Player": [row.player for row in rows],
        "Adjusted mean": [_adjusted(row) for row in rows],
        "Games": [f"{row.games:,}" for row in rows],
        "Unfinished": [f"{row.unfinished:,}" for row in rows],
        "Solved": [_solved(row) for row in rows],
        "Mean": [_figure(row.mean, 2) for row in rows],
        "Illegal": [f"{row.illegal:,}" for row in rows],
        "Impossible": [f"{row.impossible:,}" for row in rows],
        "Loss a move": [_figure(row.loss_per_move, 3) for row in rows],
    }
    if not any(row.unfinished for row in rows):
        del columns["Unfinished"]
    return Table("Players", columns, left=("Player",), notes=_notes(rows))


def _figure(value: float | None, decimals: int) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"


def _percent(share: float) -> str:
    """Only all games are 100, and only none are 0."""
    return str(round(100 * share) if share in (0, 1) else min(max(round(100 * share), 1), 99))


def _solved(row: PlayerReview) -> str:
    if row.solved_share is None or row.solved_ci95 is None:
        return "-"
    low, high = row.solved_ci95
    interval = f" ({_percent(low)}-{_percent(high)})" if low < high else ""
    return f"{_percent(row.solved_share)}%{interval}"


def _adjusted(row: PlayerReview) -> str:
    if row.adjusted_mean is None:
        return "-" if row.proven else "?"
    decimals = 2 if (row.adjusted_ci95 or 0) >= 0.1 else 3
    width = f" ±{row.adjusted_ci95:.{decimals}f}" if row.adjusted_ci95 else ""
    at_least = "≥" if row.cut_off else ""
    has_no_interval = "*" if row.adjusted_ci95 is None else ""
    return f"{at_least}{row.adjusted_mean:.{decimals}f}{width}{has_no_interval}"


def _notes(rows: Sequence[PlayerReview]) -> list[str]:
    unjudged = count(sum(row.unjudged for row in rows), "move")
    answered = count(sum(row.answered_illegal for row in rows), "illegal guess", "illegal guesses")
    applies = {
        "The mean is over the solved games. The adjusted mean is the optimal mean plus the mean "
        "loss in a game, which takes out the luck of the secrets. Intervals are 95%.": True,
        "An impossible guess is legal, but could not be the secret. A move's loss is what it adds "
        "to the mean, against perfect play.": True,
        "≥ marks a lower bound: a game that was cut off counts as if perfect play had finished "
        "it.": any(row.cut_off and row.proven for row in rows),
        "* marks an estimate from too few games or trials to have an interval.": any(
            row.adjusted_mean and row.adjusted_ci95 is None for row in rows
        ),
        "An unfinished game ended through no move of the player's, and is in no other figure.": any(
            row.unfinished for row in rows
        ),
        f"The players were told an answer to {answered}. The review takes an illegal guess to "
        "tell nothing, so it may overstate the losses of those games.": any(
            row.answered_illegal for row in rows
        ),
        f"? means that time ran out, with the optimum or {unjudged} still to judge. --time gives "
        "the search longer, and a second review goes on from the first.": not all(
            row.proven for row in rows
        ),
    }
    return [note for note, is_true in applies.items() if is_true]


def setting(review: Review, variant: str) -> str:
    """Return the rules in a sentence, and the optimal mean if it is known."""
    optimum = next(row.optimal_mean for row in review.rows if row.variant == variant)
    perfect = f" Perfect play takes {optimum:.4f} moves a game." if optimum else ""
    return f"{review.rules[variant].describe()}.{perfect}"


def print_review(review: Review) -> None:
    for variant in review.rules:
        say(f"{variant}: {setting(review, variant)}", "bold")
        table = players_table(best_first(review, variant))
        short = {"Loss a move": "Loss", "Adjusted mean": "Adjusted"}
        columns = {short.get(title, title).lower(): cells for title, cells in table.columns.items()}
        print_table(columns, left=["player"])
        for note in table.notes:
            say(note, "dim")
        say()
