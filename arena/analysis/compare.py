"""Two strategies of one run, or two runs, set against each other. Fields are the JSON's keys."""

from dataclasses import dataclass

import polars as pl

from arena.analysis.head_to_head import Odds, duel, race
from arena.analysis.scores import mean_moves, move_counts
from arena.analysis.trees import why_no_tree
from arena.coach.regret import Loss, regrets_of
from arena.game.feedback import Turn
from arena.game.games import NOT_PLAYED, Games
from arena.game.positions import decisions
from arena.game.rules import Rules
from arena.store.records import Row
from arena.store.results import Results
from arena.support.defaults import COMPARE_SECONDS
from arena.support.errors import InputError
from arena.support.names import choose

_SECRETS_SHOWN = 5
_UNSOLVED = 2**31  # stands for the moves of an unsolved game, which so loses to every solved one


@dataclass(frozen=True)
class Difference:
    """The moves for one secret: a mean over whole trials, or None if any left it unsolved."""

    secret: str
    a: float | None
    b: float | None


@dataclass(frozen=True)
class Parting:
    """The earliest move at which two strategies answer one history differently."""

    move: int
    history: list[Turn]
    a: str
    b: str


@dataclass(frozen=True)
class OwnLoss(Loss):
    """A loss against perfect play that one strategy has, and the other has not."""

    strategy: str


@dataclass(frozen=True)
class Comparison:
    """Differences are A less B, and the odds are A's.

    If `proven`, A's `positions` less B's add up to A's total less B's, in the first trial. It is
    False if time ran out, and None if either has no whole tree to judge.
    """

    variant: str
    mean_diff: float | None
    worst_diff: int | None
    race: Odds  # when both attack the same secret
    duel: Odds  # when each attacks a secret of its own
    exhaustive: bool  # every secret was played
    a_better: list[Difference]  # the secrets on which A leads most
    b_better: list[Difference]  # and those on which B does
    parting: Parting | None  # None if they never differ
    a: Row
    b: Row
    positions: list[OwnLoss]  # where one loses moves and the other does not
    proven: bool | None


@dataclass(frozen=True)
class Change:
    """One strategy on one variant, in two runs. Differences are the new less the old."""

    variant: str
    strategy: str
    mean_diff: float | None
    worst_diff: int | None
    notes: list[str]
    old: Row | None
    new: Row | None


def compare_strategies(
    results: Results,
    a: str,
    b: str,
    variants: list[str],
    seconds: float = COMPARE_SECONDS,
    jobs: int = 1,
) -> list[Comparison]:
    """Compare two strategies on each of these variants that both played, or on all the run's.

    `seconds` bounds each variant's search for the positions that make the difference.
    """
    a, b = results.find(a), results.find(b)
    chosen = _chosen(variants, list(results.record.variants))
    rows = {(row.strategy, row.variant): row for row in results.rows}
    found = [
        _comparison(results, rows[a, name], rows[b, name], seconds, jobs)
        for name in results.record.variants
        if name in chosen and rows[a, name].finished and rows[b, name].finished
    ]
    if not found:
        raise InputError(
            f"{a} and {b} have no games to compare: "
            f"one or both did not support {', '.join(chosen)}, or finished no game."
        )
    return found


def _chosen(asked: list[str], known: list[str]) -> list[str]:
    return [choose(name, known, "variant") for name in asked] or known


def _differences(a: Row | None, b: Row | None) -> tuple[float | None, int | None]:
    """Return A less B, in the mean and in the worst case."""
    if not a or not b or a.mean is None or b.mean is None or not a.worst or not b.worst:
        return None, None
    return a.mean - b.mean, a.worst - b.worst


def _comparison(results: Results, a: Row, b: Row, seconds: float, jobs: int) -> Comparison:
    variant, names = a.variant, list(dict.fromkeys([a.strategy, b.strategy]))
    counts = move_counts(results, variant, names)
    trees = [results.trial(row.strategy, variant) for row in (a, b)]
    positions, proven = _own_losses(results, (a, b), trees, seconds, jobs)
    a_better, b_better = _widest_leads(mean_moves(results, a), mean_moves(results, b))
    return Comparison(
        variant,
        *_differences(a, b),
        race=race(counts, names).odds(0, -1),
        duel=duel(counts, names).odds(0, -1),
        exhaustive=a.exhaustive,
        a_better=a_better,
        b_better=b_better,
        parting=_parting(results.rules[variant], *trees),
        a=a,
        b=b,
        positions=positions,
        proven=proven,
    )


def _own_losses(
    results: Results, rows: tuple[Row, Row], trees: list[Games], seconds: float, jobs: int
) -> tuple[list[OwnLoss], bool | None]:
    """Return both strategies' losses, less those that they share, and whether that is all."""
    if any(map(why_no_tree, rows)):
        return [], None
    variant = rows[0].variant
    if trees[0].same_as(trees[1]):
        return [], True
    regrets = regrets_of(variant, results.rules[variant], trees, seconds, jobs)
    alike = _played_alike(results.rules[variant], *trees)
    own = [
        OwnLoss(**vars(loss), strategy=row.strategy)
        for row, regret in zip(rows, regrets, strict=True)
        for loss in regret.positions
        if tuple(loss.history) not in alike
    ]
    return sorted(own, key=lambda loss: -loss.lost), all(each.proven for each in regrets)


def _played_alike(rules: Rules, a: Games, b: Games) -> set[tuple[Turn, ...]]:
    """Return the histories that both trees reach, and answer with the same guess."""
    alike, waiting = set(), [(decisions(rules, a)[0], decisions(rules, b)[0])]
    while waiting:
        one, other = waiting.pop()
        if one.guess == other.guess:
            alike.add(one.history(rules))
            waiting += zip(one.children, other.children, strict=True)
    return alike


def _widest_leads(means_a: pl.DataFrame, means_b: pl.DataFrame) -> tuple[list[Difference], ...]:
    """Return the secrets on which A leads most, and those on which B does."""
    both = means_a.join(means_b, on="secret", suffix="_b", maintain_order="left")
    lead = pl.col("moves_b").fill_null(_UNSOLVED) - pl.col("moves").fill_null(_UNSOLVED)
    widest = (
        both.filter(side > 0).sort(side, descending=True, maintain_order=True).head(_SECRETS_SHOWN)
        for side in (lead, -lead)
    )
    return tuple([Difference(*row) for row in some.iter_rows()] for some in widest)


def _parting(rules: Rules, a: Games, b: Games) -> Parting | None:
    for move in range(min(a.width, b.width)):
        one, other = a.guesses[:, move], b.guesses[:, move]
        # A game that has ended is no difference.
        differs = (one != other) & (one != NOT_PLAYED) & (other != NOT_PLAYED)
        if differs.any():
            at = int(differs.argmax())
            guesses = a.codes(rules, at)[move], b.codes(rules, at)[move]
            return Parting(move + 1, a.history(rules, at)[:move], *guesses)
    return None


def compare_runs(old: Results, new: Results, variants: list[str]) -> list[Change]:
    """Return the change of every strategy and variant of either run, in the new one's order."""
    chosen = _chosen(variants, list(new.record.variants | old.record.variants))
    changes = []
    for variant in dict.fromkeys(chosen):
        before, after = ({row.strategy: row for row in run.board(variant)} for run in (old, new))
        for strategy in after | before:
            was, now = before.get(strategy), after.get(strategy)
            if was and now:
                obstacle = _obstacle(old, new, was, now)
                notes = [obstacle] if obstacle else []
                if old.record.bots[strategy].fingerprint != new.record.bots[strategy].fingerprint:
                    notes.append("bot changed")
                figures = (None, None) if obstacle else _differences(now, was)
            else:
                notes, figures = ["removed" if was else "added"], (None, None)
            changes.append(Change(variant, strategy, *figures, notes, was, now))
    return changes


def _obstacle(old: Results, new: Results, was: Row, now: Row) -> str:
    """Say why two rows' figures don't measure the same thing, or return an empty string."""

    def sample(run: Results, row: Row) -> tuple[int, int | str] | None:
        size = run.record.sample
        return (
            (size, run.record.sample_secret or run.record.seed)
            if size and size < row.secrets
            else None
        )

    if old.rules[was.variant] != new.rules[now.variant]:
        return "rules differ"
    if sample(old, was) != sample(new, now):
        return "samples differ"
    if was.status != now.status:
        return f"{was.status}, now {now.status}"
    return f"{now.status} in both" if now.status in ("failed", "unfinished") else ""
