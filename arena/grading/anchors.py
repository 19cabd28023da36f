"""The two means on each variant between which the points for quality run."""

from dataclasses import dataclass
from pathlib import Path

from arena.api.runs import play_unstored
from arena.plugins import naming
from arena.plugins.registry import installed
from arena.store.records import Row, Scheme
from arena.store.results import Results
from arena.support import files, names
from arena.support.errors import InputError
from arena.tournament.plan import planned
from arena.tournament.request import Request


@dataclass(frozen=True)
class Anchors:
    zero: float
    full: float

    def share(self, mean: float) -> float:
        """Return the share of the quality points that a mean earns. The anchors may be equal."""
        if mean <= self.full or mean >= self.zero:
            return float(mean <= self.full)
        return (self.zero - mean) / (self.zero - self.full)


def entrant_named(results: Results, anchor: str | float) -> str | None:
    """Return the run's strategy that an anchor names. A student who takes its name is not it."""
    teachers = {row.strategy for row in results.rows if row.student is None}
    return names.match(anchor, teachers) if isinstance(anchor, str) else None


def is_anchor(results: Results, strategy: str, scheme: Scheme) -> bool:
    """Return whether `zero_at` or `full_at` names one of the run's bots, or its file."""
    bot = results.record.bots[strategy]
    file = Path(*bot.source[:1]).parts if bot.student is None else ()
    return any(
        entrant_named(results, anchor) == strategy or (parts and file[-len(parts) :] == parts)
        for anchor in (scheme.zero_at, scheme.full_at)
        for parts in [Path(str(anchor)).parts]
    )


def anchors_of(
    results: Results, scheme: Scheme, jobs: int | None = None, sandbox: bool | None = None
) -> dict[str, Anchors]:
    """Return the anchors by variant. With no points for quality there are none."""
    if not scheme.quality:
        return {}
    zero, full = (_means(results, scheme, key, jobs, sandbox) for key in ("zero_at", "full_at"))
    return {variant: Anchors(zero[variant], full[variant]) for variant in results.rules}


def _means(
    results: Results, scheme: Scheme, key: str, jobs: int | None, sandbox: bool | None
) -> dict[str, float]:
    anchor = getattr(scheme, key)
    if not isinstance(anchor, str):
        return dict.fromkeys(results.rules, anchor)
    try:
        if entrant := entrant_named(results, anchor):
            rows = [row for row in results.rows if row.strategy == entrant]
        else:
            rows = _play(results, anchor, Path(scheme.folder), jobs, sandbox)
        if failed := next((row for row in rows if row.status != "ok"), None):
            raise InputError(f"{anchor} has no mean on {failed.variant}: {failed.status}.")
    except InputError as error:
        raise InputError(f"[grading] {key}: {error} Name another strategy, or a mean.") from None
    return {row.variant: row.total / row.solved for row in rows}


def _play(
    results: Results, strategy: str, base: Path, jobs: int | None, sandbox: bool | None
) -> list[Row]:
    """Play an anchor on the secrets that the class played."""
    if sandbox is None:  # a file may be a student's, such as the best of the class
        sandbox = not names.match(naming.split_params(strategy)[0], installed().strategies)
    flags = results.record.model_dump(include={"seed", "trials", "sample"})
    request = Request(
        strategies=(strategy,),
        variants=tuple(results.rules.items()),
        flags=flags,
        sandbox=sandbox,
        sample_secret=results.record.sample_secret,
        base=files.absolute((results.folder or Path()) / base),
    )
    with planned(request, jobs) as plan:
        if len(plan.bots) != 1:
            raise InputError(f"{strategy} names {len(plan.bots)} bots.")
        return play_unstored(plan).rows
