"""What is known of a tree's losses against perfect play, position by position.

`coach/regret.py` lists the losses that a search finds. This gives a figure, or none, for every
position, and by default searches nothing: it has arithmetic for the small positions, and the books
for the start and the positions after the opening.

Position 0 is the start, and position `n + 1` follows node `n` of the tree of turns.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.coach.library import Best
from arena.coach.regret import Loss
from arena.coach.values import values_within
from arena.game.books import has_book
from arena.game.feedback import NO_KEY, Turn
from arena.game.games import Games, Rows
from arena.game.positions import Position
from arena.game.rules import Rules
from arena.game.turn_tree import ROOT, TurnTree
from arena.support.cores import job_count

UNKNOWN = -1
_SMALL = 10  # candidates; among more, one that tells nearly all the others apart is rare
_BOOK_SECONDS = 0.5  # for looking positions up, in each variant


class Losses(NamedTuple):
    """In moves, summed over a position's candidates."""

    excess: Rows  # the tree's total from here on, less the least possible
    own: Rows  # the part of that which this position's guess loses
    best: Rows  # a best guess, wherever the tree's own is known to lose
    most_unknown: int  # no guess whose own loss is unknown loses more than this

    @property
    def is_complete(self) -> bool:
        return self.most_unknown == 0


class _PositionTotals:
    """One tree's positions, and the least total of each as it becomes known."""

    def __init__(self, rules: Rules, games: Games, tree: TurnTree) -> None:
        self.rules, self.tree = rules, tree
        # For each game and move, from the last: its position, its secret and its moves to go.
        steps: list[Rows] = []
        node, secrets = tree.parents[tree.last], games.secrets
        while len(node):
            steps.append(np.stack([node + 1, secrets, np.full(len(node), len(steps) + 1)]))
            node, secrets = tree.parents[node[node != ROOT]], secrets[node != ROOT]
        places, members, to_go = np.hstack(steps)
        self.sizes = np.bincount(places, minlength=len(tree.parents) + 1)
        self.totals = np.bincount(places, to_go, len(self.sizes)).astype(np.intp)
        self._members = members[np.lexsort([members, places])].astype(np.int32)
        self._starts = np.cumsum(self.sizes) - self.sizes
        # Nothing beats finding one secret at once, and every other with the next move.
        self.least = np.where(self.totals < np.maximum(2 * self.sizes, 1), self.totals, UNKNOWN)
        self.best = np.full(len(self.sizes), UNKNOWN)
        for size in range(1, _SMALL + 1):
            self._settle_small(size)

    def _settle_small(self, size: int) -> None:
        """A candidate that tells all the others apart gives 2n - 1. Without one, 2n is the least
        conceivable, which a candidate reaches if it leaves one pair."""
        places = np.flatnonzero((self.sizes == size) & (self.least == UNKNOWN))
        if not len(places):
            return
        secrets = self._members[self._starts[places, None] + np.arange(size)]
        guesses = self.rules.winning_guesses[secrets]
        keys = self.rules.keys(np.tile(secrets, size).ravel(), guesses.repeat(size))
        keys = np.where(np.eye(size, dtype=bool), NO_KEY, keys.reshape(-1, size, size))
        clashes = (np.diff(np.sort(keys)) == 0).sum(axis=2)  # by position and guess
        fewest = clashes.min(axis=1)
        known = (fewest <= 1) | (self.totals[places] == 2 * size)
        self.least[places[known]] = 2 * size - (fewest[known] == 0)
        self.best[places] = guesses[np.arange(len(places)), clashes.argmin(axis=1)]

    def unknown(self, opening_only: bool) -> list[int]:
        early = np.append(True, self.tree.parents == ROOT) if opening_only else True
        return [int(place) for place in np.flatnonzero((self.least == UNKNOWN) & early)]

    def position(self, place: int) -> Position:
        played = (self.tree.guesses.item(node) for node in _path(self.tree, place))
        secrets = self._members[self._starts[place] :][: self.sizes[place]]
        return Position(tuple(dict.fromkeys(played)), secrets)

    def losses(self) -> Losses:
        above = self.tree.parents + 1
        excess = np.where(self.least == UNKNOWN, UNKNOWN, self.totals - self.least)
        # All that lies below perfect play is perfect.
        while len(implied := np.flatnonzero((excess[above] == 0) & (excess[1:] == UNKNOWN))):
            excess[implied + 1] = 0
        below = np.bincount(above, excess[1:], len(excess)).astype(np.intp)
        gaps = np.bincount(above, excess[1:] == UNKNOWN, len(excess))
        own = np.where((excess == UNKNOWN) | (gaps > 0), UNKNOWN, excess - below)
        # An unknown least total is at least 2n - 1, and a guess loses nothing that later ones do.
        most = np.where(excess == UNKNOWN, self.totals - (2 * self.sizes - 1), excess)
        most -= np.bincount(above, np.maximum(excess[1:], 0), len(excess)).astype(np.intp)
        most_unknown = int(most[own == UNKNOWN].max(initial=0))
        return Losses(excess, own, np.where(own > 0, self.best, UNKNOWN), most_unknown)


def losses_of(
    rules: Rules, trees: Sequence[tuple[Games, TurnTree]], seconds: float = 0
) -> list[Losses]:
    """Return the losses of certified trees that solve every secret, searching for `seconds`."""
    totals = [_PositionTotals(rules, *each) for each in trees]
    if totals and (seconds or has_book(rules)):
        asked = [(each, place) for each in totals for place in each.unknown(not seconds)]
        found = _solved(rules, [each.position(place) for each, place in asked], seconds)
        for (tree_totals, place), best in zip(asked, found, strict=True):
            if best:
                tree_totals.least[place], tree_totals.best[place] = best
    return [tree_totals.losses() for tree_totals in totals]


def _solved(rules: Rules, positions: list[Position], seconds: float) -> list[Best | None]:
    with values_within(rules, seconds, job_count(None)) as values:
        if seconds:
            return values.solve(positions)
        found = list(map(values.known, positions[:1]))  # which opens the books
        deadline = time.process_time() + _BOOK_SECONDS
        return found + [
            values.known(position) if time.process_time() < deadline else None
            for position in positions[1:]
        ]


def costliest(rules: Rules, tree: TurnTree, losses: Losses, most: int) -> list[Loss]:
    """Return the guesses that lose most, stopping where one that is not judged may lose more."""
    code, found = rules.legal_guesses.table.code, []
    for place in np.argsort(-losses.own, kind="stable")[:most].tolist():
        if losses.own[place] >= max(losses.most_unknown, 1):
            history = [
                Turn(code(tree.guesses.item(node)), rules.rule.answer_of(tree.keys.item(node)))
                for node in _path(tree, place)
            ]
            size = tree.left.item(place - 1) if place else rules.secret_count
            guess = tree.guesses[tree.parents == place - 1].item(0)
            best, lost = losses.best.item(place), losses.own.item(place)
            found.append(Loss(history, size, code(guess), code(best), lost))
    return found


def _path(tree: TurnTree, place: int) -> list[int]:
    """Return the nodes that lead to a position, from the first."""
    nodes = [place - 1]
    while nodes[-1] != ROOT:
        nodes.append(tree.parents.item(nodes[-1]))
    return nodes[-2::-1]
