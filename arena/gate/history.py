"""Each bot's score over the commits of a baseline file."""

import itertools
import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.gate import baseline as baselines
from arena.gate.baseline import Baseline
from arena.report.printing import print_table, say
from arena.support import files
from arena.support.errors import InputError
from arena.support.names import choose
from arena.support.text import shorten


class _Version(NamedTuple):
    commit: str | None  # None for changes that are not committed
    date: str | None
    subject: str
    baseline: Baseline


@dataclass(frozen=True)
class PastScore:
    """A match as one commit recorded it. `change` is in the mean, where that can be compared."""

    strategy: str
    variant: str
    commit: str | None
    date: str | None
    subject: str
    total: int
    mean: float | None
    worst: int | None
    failed: int
    change: float | None
    note: str


def history(
    path: Path, strategies: Sequence[str], variants: Sequence[str]
) -> tuple[list[PastScore], list[str]]:
    """Return every change of score, oldest first, and the commits that could not be read."""
    versions, unreadable = _versions(path)
    keys = {(each.strategy, each.variant) for v in versions for each in v.baseline.matches}
    for column, (asked, kind) in enumerate(((strategies, "strategy"), (variants, "variant"))):
        known = sorted({key[column] for key in keys})
        chosen = [choose(name, known, f"{kind} in the baseline named") for name in asked] or known
        keys = {key for key in keys if key[column] in chosen}
    return [score for key in sorted(keys) for score in _changes(versions, *key)], unreadable


def _changes(versions: list[_Version], strategy: str, variant: str) -> Iterator[PastScore]:
    last, last_setting = None, None
    for commit, date, subject, baseline in versions:
        for entry in baseline.matches:
            if (entry.strategy, entry.variant) != (strategy, variant) or not entry.games:
                continue
            flags = baseline.request.flags
            sample = flags.get("sample") and (flags["sample"], flags.get("seed"))
            setting = baseline.rules.get(variant), sample
            failed = entry.games - entry.solved
            mean = entry.total / entry.solved if entry.solved else None
            change, note = None, f"{failed:,} failed" if failed else ""
            if last and setting != last_setting:
                note = ", ".join(filter(None, [note, "other rules or sample"]))
            elif last and (mean, entry.worst, failed) == (last.mean, last.worst, last.failed):
                continue
            elif last and mean and last.mean and not (failed or last.failed):
                change = mean - last.mean
            figures = entry.total, mean, entry.worst, failed, change
            last = PastScore(strategy, variant, commit, date, subject, *figures, note)
            last_setting = setting
            yield last


def _versions(path: Path) -> tuple[list[_Version], list[str]]:
    """Return the versions along the branch's first parents, so that each follows the last."""
    if not files.is_file(path):
        raise InputError(f"{path}: there is no such baseline. Record one with --update.")
    flags = ["--first-parent", "--follow", "--diff-filter=d", "--no-show-signature", "--name-only"]
    log = _git(path, "log", *flags, "-z", "--format=%h %as %s", "--", path.resolve().name)
    fields = log.split(b"\0")
    versions, unreadable = [], []
    for header, name in reversed(list(zip(fields[::2], fields[1::2], strict=False))):
        commit, date, subject = header.decode(errors="replace").split(" ", 2)
        data = _git(path, "cat-file", "blob", f"{commit}:{os.fsdecode(name[1:])}")
        try:
            baseline = Baseline.model_validate_json(data.decode(files.encoding_of(data)))
        except ValueError:
            baseline = None
        if baseline and baseline.format <= baselines.FORMAT:
            versions.append(_Version(commit, date, subject, baseline))
        else:
            unreadable.append(commit)
    if not versions and not unreadable:
        raise InputError(f"{path} has no history, since it has not been committed.")
    return [*versions, _Version(None, None, "(not committed)", baselines.read(path))], unreadable


def _git(path: Path, *arguments: str) -> bytes:
    command = ["git", "--literal-pathspecs", *arguments]
    try:
        done = subprocess.run(command, cwd=path.resolve().parent, capture_output=True, check=False)
    except FileNotFoundError:
        raise InputError("A baseline's history needs git, which is not installed.") from None
    if done.returncode:
        why = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"{path} has no history that git can read: {why}")
    return done.stdout


def print_history(scores: Sequence[PastScore]) -> None:
    for key, group in itertools.groupby(scores, lambda score: (score.strategy, score.variant)):
        rows = list(group)
        say(" on ".join(key), "bold")
        subjects = [shorten(row.subject) for row in rows]
        columns = {
            "commit": [row.commit or "" for row in rows],
            "date": [row.date or "" for row in rows],
            "total": [str(row.total) for row in rows],
            "mean": ["" if row.mean is None else f"{row.mean:.4f}" for row in rows],
            "change": ["" if row.change is None else f"{row.change:+.4f}" for row in rows],
            "worst": [str(row.worst or "") for row in rows],
            "subject": [
                f"{subject} [{row.note}]" if row.note else subject
                for row, subject in zip(rows, subjects, strict=True)
            ],
        }
        print_table(columns, left=["commit", "date", "subject"])
        say()
