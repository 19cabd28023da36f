"""`arena.check()`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Unpack

from arena.api.arguments import SettingArguments, takes_settings
from arena.game.rules import Rules
from arena.gate import check as gate
from arena.gate.judge import Finding, Strictness
from arena.gate.recording import record
from arena.plugins.naming import BotSpec
from arena.support.errors import InputError
from arena.tournament.project import find_project
from arena.tournament.request import Request, VariantSpec


@dataclass(frozen=True)
class Check:
    """What the gate found, with a finding for each match. It is true if the gate passed."""

    passed: bool
    findings: list[Finding]
    notes: list[str] = field(default_factory=list)  # on a baseline that was just recorded

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """Return what a failed `assert` shows."""
        problems = [f"{f.strategy} on {f.variant}: {p}" for f in self.findings for p in f.problems]
        return f"<Check: {' '.join(problems) or 'passed'}>"


@takes_settings()
def check(
    baseline: str | PathLike[str] | None = None,
    tournament: str | PathLike[str] | None = None,
    *,
    strategies: Iterable[BotSpec] | BotSpec = (),
    variants: Iterable[VariantSpec] | Mapping[str, Rules] | VariantSpec = (),
    update: bool = False,
    replace: bool = False,
    allow_failures: bool = False,
    tolerance: float = 0,
    max_slowdown: float | None = None,
    ratchet: bool = False,
    ignore_worst: bool = False,
    jobs: int | None = None,
    **settings: Unpack[SettingArguments],
) -> Check:
    """Play afresh and judge against the file `baseline`, as `arena check` does.

    A bot that got worse is a result, and not an exception. Bad input raises `InputError`. `update`
    records the baseline instead, and `allow_failures` lets it record a bot that fails. `baseline`
    is by default the project's. `strategies` and `variants` choose a part of it, and an update
    keeps the rest unless `replace` is true.

    The mean may rise by `tolerance` moves. A bot fails if it takes `max_slowdown` times the CPU
    time, if its worst case rises unless `ignore_worst`, and with `ratchet` if it has gained. The
    other arguments are those of `run`, and what they leave open is as in the baseline.
    """
    strictness = Strictness(tolerance, max_slowdown, ratchet, ignore_worst)
    request = Request.of(tournament, strategies, variants, **settings)
    path = find_project().baseline if baseline is None else Path(baseline)
    if update:
        return Check(True, *record(path, request, jobs, allow_failures, keep_rest=not replace))
    if replace:
        raise InputError("--replace goes with --update.")
    findings = gate.check(path, request, jobs, strictness)
    return Check(not any(finding.problems for finding in findings), findings)
