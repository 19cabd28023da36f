"""A tree's decisions as a baseline keeps them, and the first that a later tree makes otherwise.

The decisions are listed move by move, and within a move by their first secret. Each is 0 if the
guess is that secret, as most are, and else the guess's index plus one. Up to the first change, two
trees have the same positions in the same order, so the lists can be compared item by item.
"""

import base64
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Code, Turn
from arena.game.games import Games, Rows
from arena.game.rules import Rules
from arena.report.coaching import where
from arena.support.text import count

_MOST_BYTES = 100_000_000


@dataclass(frozen=True)
class ChangedDecision:
    """The first decision that changed: after `history` the bot guessed `old`, and now `new`.

    `others` is how many more changed at the same move.
    """

    history: list[Turn]
    old: Code
    new: Code
    others: int

    def __str__(self) -> str:
        others = count(self.others, "other decision")
        more = f" {others} changed at that move too." if self.others else ""
        return (
            f"The first decision that changed is move {len(self.history) + 1}, "
            f"{where(self.history)}: it guessed {self.old}, and now guesses {self.new}.{more}"
        )


def _by_move(rules: Rules, tree: Games) -> Iterator[tuple[Rows, Rows, NDArray[np.int64]]]:
    """Yield for each move's decisions the first game of each, its number of games, and its item."""
    for move, rows, nodes in tree.positions(rules):
        _, first, sizes = np.unique(nodes, return_index=True, return_counts=True)
        order = first.argsort()
        leaders = rows[first[order]]
        guesses = tree.guesses[leaders, move].astype(np.int64)
        own = guesses == rules.winning_guesses[tree.secrets[leaders]]
        yield leaders, sizes[order], np.where(own, 0, guesses + 1)


def pack_decisions(rules: Rules, tree: Games) -> str:
    """Return the decisions as little-endian 32-bit numbers, deflated, in base 64."""
    items = np.concatenate([items for _, _, items in _by_move(rules, tree)])
    return base64.b64encode(zlib.compress(items.astype("<u4").tobytes(), 9)).decode()


def unpack_decisions(packed: str) -> NDArray[np.uint32]:
    """Return the decisions. If they are damaged, this raises ValueError or zlib.error."""
    inflater = zlib.decompressobj()
    data = inflater.decompress(base64.b64decode(packed), _MOST_BYTES)
    if not inflater.eof:
        raise ValueError("the decisions are cut short")
    return np.frombuffer(data, "<u4")


def first_change(rules: Rules, packed: str, tree: Games) -> ChangedDecision | None:
    """Return, of the earliest decisions that changed, the one that most games pass through."""
    recorded = unpack_decisions(packed)
    for move, (leaders, sizes, items) in enumerate(_by_move(rules, tree)):
        old, recorded = recorded[: len(items)], recorded[len(items) :]
        if len(old) < len(items) or (old > rules.guess_count).any():
            return None  # they are of other secrets or rules
        if len(changed := np.flatnonzero(old != items)):
            at = changed[sizes[changed].argmax()]
            row, item = leaders.item(at), old.item(at)
            was = rules.legal_guesses[item - 1] if item else rules.secrets[tree.secrets.item(row)]
            turns = tree.history(rules, row)
            return ChangedDecision(turns[:move], was, turns[move].guess, len(changed) - 1)
    return None
