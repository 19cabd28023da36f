"""The solver's progress and verdict, in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.report.printing import say
from arena.support.text import count

if TYPE_CHECKING:
    from arena.solver.schedule import SearchResult


def _best(result: "SearchResult", objective: str) -> int | None:
    return result.tree.width if result.tree and objective == "worst" else result.total


def progress_text(result: "SearchResult", objective: str) -> str:
    best = _best(result, objective) or "none yet"
    return f"{result.stage}: best {best}, lower bound {result.lower_bound or 'none'}"


def limits_text(depth: int | None, after: str, openings: Sequence[str]) -> tuple[str, str]:
    """Say where the strategy starts, and how long it may take, as words that follow a noun."""
    start = f" after {after}" if after else ""
    if openings:
        start += f" with {'the opening' if len(openings) == 1 else 'one of'} {', '.join(openings)}"
    within = f" within {count(depth, 'more move' if after else 'move')}" if depth else ""
    return start, within


def verdict(result: "SearchResult", objective: str, start: str, within: str) -> str:
    if result.tree is None:
        if result.proven:
            return f"Proven: no strategy{start} finds every secret{within}."
        return f"No strategy{start} that finds every secret{within} was found yet; one may exist."
    figure = f"worst case{start}" if objective == "worst" else f"total{start}{within}"
    if result.proven:
        return f"Proven: the least {figure} is {_best(result, objective)}."
    best = _best(result, objective)
    return f"Not proven: the least {figure} is from {result.lower_bound} to {best}."


def print_figures(histogram: list[int]) -> None:
    """Print a tree's figures, from how many secrets it finds in 1, 2, 3... moves."""
    total = sum(moves * secrets for moves, secrets in enumerate(histogram, start=1))
    say(f"Total {total}, mean {total / sum(histogram):.4f}, worst {len(histogram)}.")
    say(f"Secrets found in 1, 2, 3... moves: {' '.join(map(str, histogram))}")
