"""The games that the page holds, packed small.

The page knows no rule: it holds every answer, and the candidates left after it. Each strategy's
games are a tree of turns, as `game/turn_tree.py` draws it. `turn_tree.js` reads the two parts,
which are deflated and written in base 64:

    words     JSON: the secrets, the guesses and answers that the trees refer to, and the outcomes
    numbers   for each strategy, a node's parent less the last node's, its guess, its answer and the
              candidates left; a game's last node plus one, its outcome and its illegal guesses; and
              for each position, plus one, the three figures of `analysis/losses.py`

The numbers have 32 bits. All their first bytes come first, and so on, which deflates far better.
"""

import base64
import json
import zlib
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from arena.analysis.anonymous import hides_secrets, is_anonymous
from arena.analysis.losses import UNKNOWN, Losses, losses_of
from arena.analysis.trees import why_no_tree
from arena.game.builtin_rules import PegRule
from arena.game.codes import CodeList
from arena.game.feedback import answer_text
from arena.game.games import Games, Outcome
from arena.game.turn_tree import ROOT, TurnTree, turn_tree
from arena.game.turns import answer_spellings
from arena.report.leaderboard import Leaderboard
from arena.store.frames import games_from
from arena.store.records import Row

MOST_SECRETS = 40_000  # in one variant
MOST_GAMES = 600_000  # in the page


class Held(NamedTuple):
    """What the page holds of one strategy. Only a whole decision tree has losses."""

    games: Games
    tree: TurnTree
    losses: Losses | None


def explorable(board: Leaderboard) -> list[Row]:
    """Return the rows whose games the page's reader may see."""
    if hides_secrets(board.results, board.variant):
        return []
    return [row for row in board.contenders if not is_anonymous(board.results, row.strategy)]


def allowances(boards: list[Leaderboard]) -> list[int]:
    """Return for each board the number of secrets whose games the page may hold."""
    sizes = [(min(_played(board), MOST_SECRETS), len(explorable(board))) for board in boards]
    games = max(sum(secrets * bots for secrets, bots in sizes), MOST_GAMES)
    return [secrets * MOST_GAMES // games for secrets, _ in sizes]


def _played(board: Leaderboard) -> int:
    return board.move_counts["secret"].n_unique()


def hold(board: Leaderboard, allowance: int, wanted: list[str], seconds: float) -> dict[str, Held]:
    """Return each strategy's first trial, for evenly spaced secrets and the `wanted` ones.

    The search for losses may take `seconds`.
    """
    if not (rows := explorable(board)):
        return {}
    played = board.move_counts["secret"].unique(maintain_order=True)
    spaced = played.gather(np.arange(allowance) * len(played) // max(allowance, 1))
    held = {*spaced, *wanted}
    rules = board.results.rules[board.variant]
    frame = board.results.trees.filter(pl.col("secret").is_in(held), variant=board.variant)
    games = {
        r.strategy: games_from(rules, frame.filter(strategy=r.strategy).collect()) for r in rows
    }
    trees = {name: turn_tree(rules, each) for name, each in games.items()}
    whole = [row.strategy for row in rows if why_no_tree(row) is None and len(held) == len(played)]
    found = losses_of(rules, [(games[name], trees[name]) for name in whole], seconds)
    losses = dict(zip(whole, found, strict=True))
    return {name: Held(games[name], trees[name], losses.get(name)) for name in games}


def pack(board: Leaderboard, held: dict[str, Held]) -> dict[str, Any] | None:
    if not held:
        return None
    rules = board.results.rules[board.variant]
    trees = [each.tree for each in held.values()]
    better = [each.losses.best for each in held.values() if each.losses]
    guesses = np.concatenate([*(tree.guesses for tree in trees), *better])
    guesses = np.unique(guesses[guesses != UNKNOWN])
    keys = np.unique(np.concatenate([tree.keys for tree in trees]))
    columns = []
    for games, tree, losses in held.values():
        excess, own, best = losses[:3] if losses else np.full((3, len(tree.parents) + 1), UNKNOWN)
        columns += [
            np.diff(tree.parents, prepend=ROOT),
            guesses.searchsorted(tree.guesses),
            keys.searchsorted(tree.keys),
            tree.left,
            tree.last + 1,
            games.outcomes,
            games.wasted,
            excess + 1,
            own + 1,
            guesses.searchsorted(best, side="right"),
        ]
    secrets = next(iter(held.values())).games.secrets
    has_pegs = isinstance(rules.rule, PegRule)
    answers = map(rules.rule.answer_of, keys.tolist())
    words = {
        "secrets": list(CodeList(rules.secrets.table, secrets)),
        "guesses": list(CodeList(rules.legal_guesses.table, guesses.astype(np.int32))),
        "answers": [answer if has_pegs else answer_text(answer, " ") for answer in answers],
        "outcomes": [outcome.label for outcome in Outcome],
        "nodes": [len(tree.parents) for tree in trees],
    }
    numbers = np.concatenate(columns).astype("<u4").view(np.uint8).reshape(-1, 4).T
    return {
        "rules": {
            "length": rules.length,
            "symbols": rules.symbols,
            "secrets": rules.secret_count,
            "spellings": answer_spellings(rules),
            "marks": "pegs" if has_pegs else "tiles" if rules.rule.kind == "positions" else "text",
        },
        "played": _played(board),
        "held": len(secrets),
        "words": _deflated(json.dumps(words, ensure_ascii=False).encode()),
        "numbers": _deflated(numbers.tobytes()),
    }


def _deflated(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, level=1)).decode()
