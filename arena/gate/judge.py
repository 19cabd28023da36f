"""Judging fresh results against a baseline."""

import json
import math
import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from arena.analysis.intervals import t_quantile
from arena.gate.baseline import Baseline, RecordedMatch, moves_of
from arena.gate.decisions import ChangedDecision
from arena.gate.evidence import changed_decision, worse_games
from arena.report.wording import listed
from arena.store.records import Row
from arena.store.results import Results
from arena.support.errors import InputError
from arena.support.text import count

FALSE_ALARMS = 0.001  # for each match of a bot whose games can't be reproduced


@dataclass(frozen=True)
class Strictness:
    tolerance: float = 0  # the rise in the mean, in moves, that is allowed
    max_slowdown: float | None = None
    ratchet: bool = False  # a gain fails until it is recorded
    ignore_worst: bool = False

    def __post_init__(self) -> None:
        if not self.tolerance >= 0:
            raise InputError(f"tolerance must be 0 or more, not {self.tolerance}.")
        if self.max_slowdown is not None and not self.max_slowdown >= 1:
            raise InputError(f"max_slowdown must be 1 or more, not {self.max_slowdown}.")


@dataclass
class Finding:
    """What the gate has to say of one match. It passes if there is no problem."""

    strategy: str
    variant: str
    old: RecordedMatch | None  # None if it is not in the baseline
    new: Row | None  # None if it is gone
    problems: list[str] = field(default_factory=list)  # each in a sentence
    notes: list[str] = field(default_factory=list)
    improved: bool = False
    replay: str | None = None  # the command that shows a game that got worse
    changed: ChangedDecision | None = None


def judge(
    baseline: Baseline,
    results: Results,
    strictness: Strictness,
    relative_cpu: Mapping[tuple[str, str], float],
) -> list[Finding]:
    rows = {(row.strategy, row.variant): row for row in results.rows}
    # A file that doesn't load can't say what its bots are called.
    unloaded = {r.strategy for r in results.rows if r.error and r.error.outcome == "load-error"}
    suspects = f", or is in {listed(sorted(unloaded))}, which did not load" if unloaded else ""
    findings = []
    for old in baseline.matches:
        key = old.strategy, old.variant
        findings.append(finding := Finding(*key, old, rows.pop(key, None)))
        if old.strategy not in results.record.bots:
            finding.problems.append(f"The bot is gone{suspects}.")
        elif finding.new is None:
            finding.problems.append("The variant is gone.")
        elif changes := list(_rule_changes(baseline, results, old.variant)):
            finding.problems.append(f"The rules changed: {'; '.join(changes)}.")
        else:
            _compare(finding, old, finding.new, results, strictness)
            if limit := strictness.max_slowdown:
                _compare_speed(finding, old.relative_cpu, relative_cpu[key], limit)
            if baseline.format > 1 and old.dialect != finding.new.dialect:
                was, now = (json.dumps(each.dialect or "standard") for each in (old, finding.new))
                finding.notes.append(f"Its dialect was {was}, and is {now}.")
    for key, row in rows.items():
        findings.append(finding := Finding(*key, None, row, improved=not row.error))
        if row.error:
            finding.problems.append(f"It is new, and fails: {row.error.message}")
            finding.replay = results.replay_command(*key, row.error.secret, row.error.trial)
        else:
            finding.notes.append("It is not in the baseline.")
    for finding in findings:
        if strictness.ratchet and finding.improved:
            finding.problems.append("The baseline does not record this gain yet.")
    return findings


def _rule_changes(baseline: Baseline, results: Results, variant: str) -> Iterator[str]:
    old, new = baseline.rules[variant], results.rules[variant].identity()
    for name in new | old:
        if old.get(name) != new.get(name):
            yield f"{name} was {old.get(name)}, and is {new.get(name)}"


def _compare(
    finding: Finding, old: RecordedMatch, new: Row, results: Results, strictness: Strictness
) -> None:
    problems = finding.problems
    if new.status == "unsupported" or old.status == "unsupported":
        finding.improved = new.status == "ok"
        if new.status == "unsupported" and old.status != "unsupported":
            problems.append("It now declines these rules.")
        if new.error:
            problems.append(f"It now takes on these rules, and fails: {new.error.message}")
        return
    worse = worse_games(old, new, results)
    more_solved = new.solved * old.games - old.solved * new.games  # in share, not in number
    if new.error and (more_solved < 0 or (worse and worse.newly_failed)):
        problems.append(
            f"It fails {count(new.games - new.solved, 'game')} ({new.error.outcome}), "
            f"where it failed {old.games - old.solved:,}: {new.error.message}"
        )
        if old.status == "ok" or not worse:
            finding.replay = results.replay_command(
                new.strategy, new.variant, new.error.secret, new.error.trial
            )
    else:
        if old.certified and not new.certified:
            problems.append("It lost its certification: its games are not one decision tree.")
        if more_solved > 0:
            finding.improved = not problems  # and a mean over other games can't be compared
        elif old.reproducible and old.solved:
            _compare_mean(finding, old, new, strictness.tolerance)
            only_the_worst_case = not problems
            _compare_worst(finding, old, new, strictness.ignore_worst)
            if problems and only_the_worst_case:
                worse = worse_games(old, new, results, past_worst=True)
        elif old.status == "ok":
            means = list(moves_of(results, new).mean(axis=1))
            _compare_statistically(finding, old, means, strictness.tolerance)
    finding.changed = changed_decision(old, new, results)
    if finding.changed:
        finding.notes.append(str(finding.changed))
    if problems and worse:
        finding.notes.append(worse.sentence)
        finding.replay = finding.replay or worse.replay


def _compare_mean(finding: Finding, old: RecordedMatch, new: Row, tolerance: float) -> None:
    before, now = old.total / old.solved, new.total / new.solved
    if now > before + tolerance + 1e-12:
        allowed = f", more than the tolerance of {tolerance:g}" if tolerance else ""
        finding.problems.append(
            f"The total rose from {old.total} to {new.total}: "
            f"the mean by {now - before:.4f}, to {now:.4f}{allowed}."
            if old.solved == new.solved
            else f"The mean rose from {before:.4f} to {now:.4f}{allowed}."
        )
    elif now > before:
        finding.notes.append(f"The mean rose by {now - before:.4f}, within the tolerance.")
    finding.improved = now < before and not finding.problems


def _compare_worst(finding: Finding, old: RecordedMatch, new: Row, ignored: bool) -> None:
    before, now = old.total / old.solved, new.total / new.solved
    longer = (new.worst or 0) - (old.worst or 0)
    if longer > 0:
        remarks = finding.notes if ignored else finding.problems
        remarks.append(f"The worst case rose from {old.worst} to {new.worst}.")
        if now < before:
            advice = "" if ignored else " To gate the mean alone, give --ignore-worst."
            finding.notes.append(f"The mean fell from {before:.4f} to {now:.4f}.{advice}")
    shorter = now == before and longer < 0 and not ignored
    finding.improved = (finding.improved or shorter) and not finding.problems


def _compare_statistically(
    finding: Finding, old: RecordedMatch, means: list[float], tolerance: float
) -> None:
    """Judge the trials' means by a one-sided t-test. The worst case is luck, and isn't gated."""
    sides = (old.trial_means, means)
    freedom = len(old.trial_means) + len(means) - 2
    squares = sum(statistics.pvariance(side) * len(side) for side in sides)
    error = math.sqrt(squares / max(freedom, 1) * sum(1 / len(side) for side in sides))
    margin = t_quantile(1 - 2 * FALSE_ALARMS, max(freedom, 1)) * error + 1e-6
    before, now = map(statistics.fmean, sides)
    if now - before > margin + tolerance:
        finding.problems.append(
            f"The mean rose from {before:.4f} to {now:.4f}; chance explains {margin:.4f} of that."
        )
    finding.improved = not finding.problems and before - now > margin
    finding.notes.append(
        f"Its games can't be reproduced, so a t-test judged its mean "
        f"(false alarms: {FALSE_ALARMS:.1%})."
    )


def _compare_speed(finding: Finding, before: float, now: float, limit: float) -> None:
    if (factor := now / before) > limit:
        finding.problems.append(
            f"It takes {factor:.1f} times the CPU time, and the limit is {limit:g} "
            f"({before:g} to {now:g} calibration units)."
        )
        finding.improved = False
