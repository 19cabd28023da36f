"""Where a tree loses moves against perfect play.

A position loses the least total after the tree's guess, less the least total after the best guess.
Summed over a tree, all terms but two cancel, and leave its total less the optimum.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.coach.shapes import shape_of
from arena.coach.values import OnStatus, values_within
from arena.game.feedback import Code, Turn
from arena.game.games import Games
from arena.game.positions import Decision, decisions, position_of
from arena.game.rules import Rules
from arena.game.state import Game
from arena.game.turns import replayed

# A shape takes about a millisecond, and a bot that ignores its answers has 100,000 losses.
_MOST_GROUPED = 1000


@dataclass(frozen=True)
class Loss:
    """After `history`, `guess` costs `lost` more moves than `best`, summed over the candidates."""

    history: list[Turn]
    candidates: int  # how many the position has
    guess: Code
    best: Code
    lost: int


@dataclass(frozen=True)
class Regret:
    """A tree's losses, the greatest first. Every one listed is exact, and `lost` is their sum.

    If `proven`, the list is complete and `lost` is `total - optimum`. If not, time ran out with
    `unsolved` positions still to judge, and `optimum` is None unless a book has it.
    """

    variant: str
    total: int
    optimum: int | None
    lost: int
    proven: bool
    unsolved: int
    positions: list[Loss]


def regret_of(
    variant: str,
    rules: Rules,
    tree: Games,
    seconds: float,
    jobs: int = 1,
    progress: OnStatus = lambda text: None,
) -> Regret:
    """Return the regret of a certified tree that solves every secret, within `seconds`."""
    return regrets_of(variant, rules, [tree], seconds, jobs, progress)[0]


def regrets_of(
    variant: str,
    rules: Rules,
    trees: Sequence[Games],
    seconds: float,
    jobs: int = 1,
    progress: OnStatus = lambda text: None,
) -> list[Regret]:
    """Return the regret of each of several trees, which share the time fairly."""
    with values_within(rules, seconds, jobs) as values:
        by_tree = [decisions(rules, tree) for tree in trees]
        doubtful = [each for tree in by_tree for each in tree if not _is_plainly_best(each)]
        solved = values.solve([each.position for each in doubtful], progress)
    best = dict(zip(doubtful, solved, strict=True))

    def least(decision: Decision) -> int | None:
        if decision not in best:
            return decision.total
        return found.total if (found := best[decision]) else None

    def regret(tree: list[Decision]) -> Regret:
        losses, unsolved = [], 0
        for decision in filter(best.__contains__, tree):
            found, after = best[decision], [least(child) for child in decision.children]
            if found is None or None in after:
                unsolved += 1
            elif lost := decision.size + sum(filter(None, after)) - found.total:
                assert lost > 0, "no guess beats the best"
                guess, better = (rules.legal_guesses[at] for at in (decision.guess, found.guess))
                history = list(decision.history(rules))
                losses.append(Loss(history, decision.size, guess, better, lost))
        losses.sort(key=lambda loss: -loss.lost)
        lost = sum(loss.lost for loss in losses)
        optimum = least(tree[0])
        if optimum == tree[0].total:  # no position can lose, judged or not
            unsolved = 0
        return Regret(variant, tree[0].total, optimum, lost, not unsolved, unsolved, losses)

    return [regret(tree) for tree in by_tree]


def _is_plainly_best(decision: Decision) -> bool:
    """Return whether it finds one secret at once and the rest next, which nothing can beat."""
    return decision.total == 2 * decision.size - 1


def by_symmetry(rules: Rules, losses: Sequence[Loss]) -> list[list[Loss]]:
    """Group the losses that are one mistake under other names, with the greatest sum first.

    Of a very long list only the start is grouped.
    """
    games = {tuple[Turn, ...](): Game(rules)}

    def shape(loss: Loss) -> bytes:
        game = games[()]
        for turn in loss.history:
            if (history := (*game.history, turn)) not in games:
                games[history] = replayed(game, [turn])
            game = games[history]
        return shape_of(rules, position_of(game), rules.legal_guesses.table.index(loss.guess)).key

    groups: dict[bytes, list[Loss]] = {}
    for loss in losses[:_MOST_GROUPED]:
        groups.setdefault(shape(loss), []).append(loss)
    alone = ([loss] for loss in losses[_MOST_GROUPED:])
    return sorted([*groups.values(), *alone], key=lambda group: -sum(loss.lost for loss in group))
