"""The audit: ask a new copy of a bot every position again, in the opposite order.

Whatever a bot carries from one position to another, and wherever it keeps it, then reaches other
positions than before. So state that changes its play shows as a different guess.
"""

import copy
import math
import sys
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.engine.agent import Agent, Diverged, Forfeit, GuessOrForfeit, Positions, branch_points
from arena.engine.played import Batch
from arena.engine.seeds import derived_seed
from arena.engine.walk import Walk
from arena.engine.ways import Method, Seeds
from arena.game.games import Games, Outcome
from arena.game.referee import as_code, objection
from arena.game.rules import Rules

_LEAST_GAMES_AGAIN = 64
_SECRETS_PER_GAME_AGAIN = 32
_LEAST_SEEDS = 8
_GOLDEN_RATIO = 0.6180339887
_ENDS_ON_A_GUESS = (Outcome.SOLVED, Outcome.MOVE_LIMIT)


class Audit(NamedTuple):
    """What one new process of the bot is asked."""

    positions: Sequence[Batch] = ()  # all of these, in this order
    secrets: Sequence[int] = ()  # then the games for these, each from its first move to its last
    seconds: float = 0  # for those games; the first is played whatever it takes
    varies_seed: bool = False  # each of the positions gets another, to see whether that matters


def under_many_seeds(positions: Sequence[Batch]) -> Audit:
    """Return an audit that varies the seed. A small tree repeats, as two seeds may play alike."""
    return Audit([*positions] * math.ceil(_LEAST_SEEDS / len(positions)), varies_seed=True)


def spread_games(rules: Rules, games: Games) -> list[int]:
    """Return the secrets of some solved games, spread over the tree, with long games first."""
    rows = games.rows(Outcome.SOLVED)
    if not len(rows):
        return []
    # Steps of the golden ratio make an order whose every beginning is spread evenly.
    rows = rows[np.lexsort((np.arange(len(rows)) * _GOLDEN_RATIO % 1, -games.made[rows]))]
    # The answers to the opening then take turns.
    rows = rows[np.argsort(_places_in_group(games.keys(rules, rows, 0)), kind="stable")]
    wanted = max(_LEAST_GAMES_AGAIN, len(games) // _SECRETS_PER_GAME_AGAIN)
    return list(games.secrets[rows[:wanted]].tolist())


def _places_in_group(groups: np.ndarray) -> np.ndarray:
    """Return 0 for the first of each group, 1 for the second, and so on."""
    order = groups.argsort(kind="stable")
    places = np.empty(len(groups), np.intp)
    places[order] = np.arange(len(groups)) - groups[order].searchsorted(groups[order])
    return places


def first_difference(agent: Agent, method: Method, rules: Rules, games: Games, audit: Audit) -> str:
    """Say where the bot first plays otherwise than in `games`, or return "" if it never does."""
    tree, positions = _Tree(rules, games, method), audit.positions
    last_moves = [Batch(tree.last_depth(secret), [secret]) for secret in audit.secrets]
    branches = iter(tree.branch_points([*positions, *last_moves]))
    try:
        for number, batch in enumerate(positions):
            revisited = next(branches)
            if audit.varies_seed:
                agent.reseed(Seeds(derived_seed("audit", batch.secrets, number), number))
            for part in _in_parts(batch, agent):
                if difference := tree.ask(agent, part, revisited):
                    return difference
                if tree.killed:
                    return "its process ended in a position that it had survived before"
        # The quickest game gives the time of a move, since a busy machine affects that one least.
        per_move, moves = math.inf, 0
        for last, revisited in zip(last_moves, branches, strict=True):
            started, length = time.monotonic(), last.depth + 1
            # Any other bot than a function is led through the earlier moves, and checked there.
            for depth in range(0 if method is Method.WALK else last.depth, length):
                if difference := tree.ask(agent, Batch(depth, last.secrets), revisited):
                    return difference
            per_move, moves = min(per_move, (time.monotonic() - started) / length), moves + length
            if tree.killed or (moves + length) * per_move > audit.seconds:
                break
    except Diverged as diverged:
        return str(diverged)
    return ""


def _in_parts(batch: Batch, agent: Agent) -> Iterator[Batch]:
    start = 0
    while part := batch.secrets[start : start + agent.batch_size]:
        start += len(part)
        yield Batch(batch.depth, part)


class _Silent:
    """An agent for a walk over finished games, which is asked only where they hold no guess."""

    batch_size = sys.maxsize

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        return [Forfeit(Outcome.ERROR, "")] * len(positions)

    def won(self) -> None:
        pass

    def reseed(self, seeds: Seeds) -> None:
        pass


class _Tree:
    """The positions of one trial's games, each found by its depth and a secret that reaches it."""

    def __init__(self, rules: Rules, games: Games, method: Method) -> None:
        self.killed = False  # the bot's process has ended
        self._rules = rules
        self._games = games
        self._made = games.made
        self._row_of = np.zeros(rules.secret_count, np.intp)
        self._row_of[games.secrets] = np.arange(len(games))
        walk = Walk(rules, copy.deepcopy(games), games.width + 1, min(method, Method.REPLAY))
        self._levels = list(walk.steps(_Silent()))
        self._place = np.full((len(self._levels), rules.secret_count), -1, np.int32)
        for place, level in zip(self._place, self._levels, strict=True):
            place[level.candidates] = np.arange(len(level)).repeat(level.sizes)

    def last_depth(self, secret: int) -> int:
        row = self._row_of[secret]
        return int(self._made[row]) - (self._games.outcomes.item(row) in _ENDS_ON_A_GUESS)

    def branch_points(self, batches: Sequence[Batch]) -> list[frozenset[int]]:
        """Return, for each batch, the moves at which the games of later ones leave its own."""
        places = self._place[1:, [batch.secrets[0] for batch in batches]]
        shared = ((places[:, 1:] == places[:, :-1]) & (places[:, 1:] >= 0)).sum(axis=0)
        return branch_points(shared.tolist())

    def ask(self, agent: Agent, batch: Batch, revisited: frozenset[int]) -> str:
        """Put these positions to the bot, and say how its replies differ from the record."""
        rules, games, depth = self._rules, self._games, batch.depth
        positions = self._levels[depth].take(self._place[depth, batch.secrets])
        rows, code = self._row_of[batch.secrets], rules.legal_guesses.table.code
        replies = agent.guess(positions, revisited)
        for at, (row, reply) in enumerate(zip(rows.tolist(), replies, strict=False)):
            guessed = depth < self._made.item(row)
            before = (
                code(games.guesses.item(row, depth))
                if guessed
                else _failure(Outcome(games.outcomes.item(row)))
            )
            if reply == before:
                continue
            if (now := _described(rules, positions, at, reply)) != before:
                return (
                    f"after the same answers, its move {depth + 1} was once {before} and once {now}"
                )
            self.killed |= isinstance(reply, Forfeit) and reply.killed
        if games.outcomes[rows[-1]] == Outcome.SOLVED and self._made[rows[-1]] == depth + 1:
            agent.won()
        return ""


def _failure(outcome: Outcome) -> str:
    # A script's process can't tell an error in loading from any other.
    return f"a failure ({Outcome.ERROR.label if outcome is Outcome.LOAD_ERROR else outcome.label})"


def _described(rules: Rules, positions: Positions, at: int, reply: GuessOrForfeit) -> str:
    if isinstance(reply, Forfeit):
        return _failure(reply.outcome)
    code = as_code(rules, reply)
    illegal = objection(rules, positions.history(rules, at), code)
    return _failure(Outcome.ILLEGAL) if illegal else code
