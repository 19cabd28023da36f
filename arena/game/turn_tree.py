"""Games merged where they start alike, with each turn's answer and the candidates that it leaves.

    node   parent   guess   key   left        game   last
      0      -1     1234    0,1   1440          0      1
      1       0     5673    4,0      1          1     -1     no guess was made

The games need not form a decision tree, nor cover every secret.
"""

from typing import NamedTuple

import numpy as np

from arena.game.feedback import KEY_LIMIT, Indices
from arena.game.games import NOT_PLAYED, Games, Rows
from arena.game.rules import Rules

ROOT = -1
_WIN = KEY_LIMIT - 1  # in place of a key, since a rule may answer a miss like a win


class TurnTree(NamedTuple):
    """A parent comes before its children, which stand together in the order of their guesses."""

    parents: Rows
    guesses: Rows  # into the legal guesses
    keys: Rows  # of the answers
    left: Rows
    last: Rows  # for each game


def turn_tree(rules: Rules, games: Games) -> TurnTree:
    levels = [np.empty((4, 0), np.intp)]
    last = np.full(len(games), ROOT)
    # Every secret that fits some node of the level above, and that node.
    pool, owners = rules.secrets.indices, np.full(rules.secret_count, ROOT)
    first = 0
    for move in range(games.width):
        if not len(rows := np.flatnonzero(games.guesses[:, move] != NOT_PLAYED)):
            break
        guesses, secrets = games.guesses[rows, move], games.secrets[rows]
        asked, question = np.unique(last[rows] * rules.guess_count + guesses, return_inverse=True)
        turns = question * KEY_LIMIT + _keys(rules, secrets, guesses)
        turns, leaders, node = np.unique(turns, return_index=True, return_inverse=True)
        pool, owners = _answered(rules, pool, owners, asked, turns)
        keys = rules.keys(secrets[leaders], guesses[leaders])
        left = np.bincount(owners, minlength=len(turns))
        levels.append(np.stack([last[rows[leaders]], guesses[leaders], keys, left]))
        last[rows] = first + node
        owners += first
        first += len(turns)
    parents, guessed, answers, sizes = np.hstack(levels)
    return TurnTree(parents, guessed, answers, sizes, last)


def _keys(rules: Rules, secrets: Indices, guesses: Indices) -> Indices:
    return np.where(rules.winning_guesses[secrets] == guesses, _WIN, rules.keys(secrets, guesses))


def _answered(
    rules: Rules, pool: Indices, owners: Rows, asked: Rows, turns: Rows
) -> tuple[Indices, Rows]:
    """Return the pool one move on, with each secret's place among `turns`.

    Each round puts one more of a node's guesses to its secrets. A decision tree needs one round.
    """
    nodes, guesses = np.divmod(np.append(asked, -2 * rules.guess_count), rules.guess_count)
    question = nodes[:-1].searchsorted(owners)
    secrets, places = [], []
    while (has_one := nodes[question] == owners).any():
        pool, owners, question = pool[has_one], owners[has_one], question[has_one]
        turn = question * KEY_LIMIT + _keys(rules, pool, guesses[question].astype(np.int32))
        place = turns.searchsorted(turn).clip(max=len(turns) - 1)
        occurred = turns[place] == turn
        secrets.append(pool[occurred])
        places.append(place[occurred])
        question = question + 1
    return np.concatenate(secrets), np.concatenate(places)
