"""The figures and phrases that every format shows alike. All are plain text, not yet escaped."""

from collections.abc import Sequence

from arena.game.feedback import Feedback, Turn, answer_text
from arena.game.referee import scored
from arena.store.records import Row
from arena.store.results import Results
from arena.support.text import count, shorten

GAP = "how many more moves a game it takes than perfect play"
RANDOM_ODDS = (
    "With a random bot these chances are estimates. Two random bots drew the same random numbers, "
    "so if they are alike they draw more races than chance would give."
)
NO_OPTIMUM = "No proven optimum comes with Arena for this variant; arena solve looks for one."


def mean(row: Row) -> str:
    return "" if row.mean is None else f"{row.mean:.4f}"


def mean_caveat(row: Row) -> str:
    """Return `75% solved`, for a mean that leaves games out and would else pass for a good one."""
    return f"{solved(row)} solved" if 0 < row.solved < row.finished else ""


def interval(row: Row) -> str:
    """Return `±0.0123`, or `(trials: 4.61 to 4.70)` if those are too few for an interval."""
    if row.trial_range:
        return "(trials: {:.2f} to {:.2f})".format(*row.trial_range)
    return "" if row.ci95 is None else f"±{row.ci95:.4f}"


def mean_and_interval(row: Row) -> str:
    return f"{mean(row)} {interval(row)}".rstrip()


def share(part: int, whole: int) -> str:
    """Return a share such as `97.5%`. Only all is 100%, and only none is 0%."""
    rounded = round(100 * part / whole, 1)
    return f"{min(max(rounded, 0.1), 99.9) if 0 < part < whole else rounded:g}%"


def solved(row: Row) -> str:
    return share(row.solved, row.finished) if row.finished else ""


def gap(row: Row) -> str:
    """Return how far a ranked row's mean is above the proven least. A sample has no gap."""
    if row.mean is None or row.optimal_mean is None or row.rank is None or not row.exhaustive:
        return ""
    return f"{row.mean - row.optimal_mean:+.4f}"


def cpu(row: Row) -> str:
    return f"{row.cpu_seconds:.2f}" if row.games else ""


def standing(row: Row) -> str:
    """Say why a row has no rank, or return an empty string."""
    if row.status == "unsupported":
        return "unsupported"
    if is_missing(row):
        return "missing"
    if row.error:
        apart = f", {row.unfinished:,} unfinished" if row.unfinished else ""
        cause = f"{row.error.outcome}: " if row.status == "failed" else ""
        return f"{cause}solved {row.solved:,} of {row.finished:,}{apart}"
    return "not certified" if row.rank is None else ""


def is_missing(row: Row) -> bool:
    """Whether it is the row of a student who handed in nothing."""
    return row.error is not None and row.error.outcome == "missing"


def coverage(results: Results, variant: str) -> str:
    """Return `all 5,040 secrets`, or `a sample of 100 of 5,040 secrets`."""
    secrets, sample = results.rules[variant].secret_count, results.record.sample
    if sample is not None and sample < secrets:
        return f"a sample of {sample:,} of {secrets:,} secrets"
    return f"all {count(secrets, 'secret')}"


def failure(row: Row, name: str = "") -> str:
    """Return a sentence such as `alice failed on classic at move 3 of secret 1023: ...`."""
    assert row.error, "only a failed row has a failure"
    error, name = row.error, name or row.name
    if is_missing(row):
        return f"{name} handed in nothing."
    if error.outcome == "load-error":
        return f"{name} did not load: {error.message}"
    where = f" of secret {error.secret}" if error.secret else ""
    # An independent bot's illegal guesses are moves too, and are not among `guesses`.
    if where and error.outcome != "move-limit" and not row.independent:
        where = f" at move {len(error.guesses) + 1}{where}"
    elif where:
        where = f" with secret {error.secret}"
    failed = "was cut short" if error.outcome == "unfinished" else "failed"
    return f"{name} {failed} on {row.variant}{where}: {error.message}"


def compiler_lines(results: Results, row: Row, most: int = 8) -> list[str]:
    """Return the start of what a failed build printed."""
    is_program = results.record.bots[row.strategy].kind == "program"
    if not is_program or row.error is None or row.error.outcome != "load-error":
        return []
    return [shorten(line.expandtabs(), 200) for line in row.error.traceback.splitlines()[:most]]


def failing_turns(results: Results, row: Row) -> list[Turn]:
    """Return the moves of a row's first failed game, up to the failure."""
    if row.error is None or row.error.secret is None:
        return []
    rules, secret = results.rules[row.variant], row.error.secret
    return scored(rules, secret, row.error.guesses)


def failure_replay(results: Results, row: Row) -> str | None:
    if row.error is None:
        return None
    return results.replay_command(row.strategy, row.variant, row.error.secret, row.error.trial)


def turn(played: Turn) -> str:
    """Return a turn as `0202 2B 1C`, or as `babes YYGGB`."""
    guess, answer = played
    if isinstance(answer, Feedback):
        return f"{guess} {answer.bulls}B {answer.cows}C"
    return f"{guess} {answer_text(answer, ' ')}"


def worst(row: Row) -> str:
    """Return `7`, or `≥7` if another seed, or a secret not played or not solved, may take more."""
    if row.worst is None:
        return ""
    is_exact = row.exhaustive and row.status == "ok" and not row.random
    return str(row.worst) if is_exact else f"≥{row.worst}"


def total(row: Row) -> str:
    """Return the moves in all games, unless they leave a secret out or are of several trials."""
    return str(row.total) if row.status == "ok" and row.trials == 1 else ""


def moves(number: float) -> str:
    """Return one secret's moves, which may be a mean over trials: `7` or `7.4`."""
    return f"{round(number, 2):g}"


def setting(results: Results, variant: str) -> str:
    """Describe what was played, as in `4 distinct digits; all 5,040 secrets`."""
    return f"{results.rules[variant].describe()}; {coverage(results, variant)}"


def title(results: Results) -> str:
    """Return the tournament's name, or for a run without one, what was played."""
    record, names = results.record, list(results.names.values())
    if record.name != "run":
        return record.name
    # A student's page has this title too, and must name no classmate.
    is_named = len(names) <= 2 and not any(row.student for row in results.rows)
    entrants = listed(names) if is_named else count(len(names), "strategy", "strategies")
    return f"{'Duels of ' * bool(results.duels)}{entrants} on {listed(list(record.variants))}"


def about(results: Results) -> str:
    """Describe the run: its size, its date, and what is needed to play it again."""
    record, games = results.record, sum(row.games for row in results.rows)
    return (
        f"{count(len(record.bots), 'strategy', 'strategies')} on "
        f"{count(len(record.variants), 'variant')}, {count(games, 'game')}. "
        f"Played on {record.started[:10]} with Arena {record.versions.get('arena', '')} "
        f"and seed {record.seed}{', in a sandbox' if record.sandbox else ''}."
    )


def listed(names: Sequence[str], most: int = 3) -> str:
    """Return a list in words: `a`, `a and b`, or `a, b and 5 others`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
