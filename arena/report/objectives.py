"""The verdicts of the objectives for two players. Bounds are rounded away from each other."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from arena.report.printing import say
from arena.support.text import count

if TYPE_CHECKING:
    from arena.solver.objectives.weighted import Found

_DIGITS = 6
_MOST_GROUPS = 8


def _number(value: float) -> str:
    return f"{value:.{_DIGITS}f}".rstrip("0").rstrip(".")


def _range(found: "Found") -> str:
    lower, upper = (round(bound * 10**_DIGITS, 6) for bound in (found.lower, found.upper))
    ends = (math.floor(lower), math.ceil(upper))
    return "from {} to {}".format(*(_number(end / 10**_DIGITS) for end in ends))


def _verdict(found: "Found", figure: str, limits: str) -> str:
    if found.tree is None:
        if found.proven:
            return f"Proven: no strategy{limits} finds every secret."
        return f"No strategy{limits} that finds every secret was found yet; one may exist."
    if not found.proven:
        return f"Not proven: the {figure}{limits} is {_range(found)}."
    fraction = f" ({found.fraction})" if found.fraction and found.fraction.denominator > 1 else ""
    return f"Proven: the {figure}{limits} is {_number(found.figure)}{fraction}."


def least_mean(found: "Found", maker: str, adapts: bool, limits: str) -> str:
    figure = "least number of moves" if adapts else "least mean"
    return _verdict(found, f"{figure} against {maker}", limits)


def game(found: "Found", limits: str) -> str:
    return _verdict(found, "mean against a perfect codemaker", limits)


def best_reply(found: "Found", rival: str, maker: str | None, limits: str) -> str:
    hiding = f", which hides with {maker}," if maker else ""
    return _verdict(found, f"best score in duels with {rival}{hiding}", limits)


def unbeatable(found: "Found") -> str:
    if found.proven:
        return "Proven: no tree scores over a half in duels with this one."
    if found.lower == found.upper:
        return (
            f"Not proven: the best reply to this tree scores {_number(found.figure)}, "
            "and a tree that is harder to beat may exist."
        )
    return f"Not proven: the best reply to this tree scores {_range(found)}."


def for_its_trials(verdict: str, name: str) -> str:
    claim = verdict.removeprefix("Proven: ").removeprefix("Not proven: ")
    return f"Not proven, since {name} is random. For the trials that it played, {claim}"


def print_weights(weights: Mapping[str, float]) -> None:
    """The codemaker's chances, with the secrets that share one on a line."""
    rounded = {code: float(f"{chance:.9g}") for code, chance in weights.items()}
    sizes = Counter(rounded.values())
    examples = {chance: code for code, chance in reversed(rounded.items())}
    say("The codemaker picks:")
    for chance in sorted(sizes, reverse=True)[:_MOST_GROUPS]:
        often = f"each 1 time in {1 / chance:,.6g}" if chance else "never"
        say(f"  {count(sizes[chance], 'secret')}, such as {examples[chance]}: {often}")
    if len(sizes) > _MOST_GROUPS:
        say("  and others, which --json lists.")
