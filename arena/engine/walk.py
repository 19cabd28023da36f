"""The game loop: put positions to a bot, and split the secrets by the answer that each would give.

It goes depth first, a batch of positions at a time. A function takes thousands at once, so that the
splitting is a few array operations. A bot that plays whole games takes one, and so goes on with its
game until that is won.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from arena.engine.agent import Agent, Forfeit, GuessOrForfeit, Positions
from arena.engine.played import Batch, Failure
from arena.engine.ways import Method, Seeds
from arena.game.certify import forbidden
from arena.game.codes import NOT_FOUND
from arena.game.feedback import KEY_LIMIT, Indices
from arena.game.games import NOT_PLAYED, Games, Outcome, Rows
from arena.game.referee import as_code, objection
from arena.game.rules import Rules
from arena.support.text import count

_NOT_IN_PLAY = -1
_WORTH_AN_ARRAY = 16


class Walk:
    """Plays the pending games, and fills them in. Guesses that they hold are not asked again.

    The games of several trials are played one trial after another.
    """

    def __init__(self, rules: Rules, games: Games, max_moves: int, method: Method) -> None:
        self.games = games
        self.failure: Failure | None = None  # that of the first secret, in the first trial with one
        self.forfeits: list[Forfeit] = []  # those that killed the bot or ended the match
        self.finished = 0
        self._rules = rules
        self._max_moves = max_moves
        self._method = method
        self._first_failed = len(games)
        self._row_of = np.full(rules.secret_count, _NOT_IN_PLAY, np.intp)
        self._trials: list[int] = np.unique(games.trials).tolist()  # those still to begin
        self._stack: list[Positions] = []
        self._asked: list[Batch] = []
        self._given: list[Batch] = []  # positions whose guesses came from another process

    @property
    def between_games(self) -> bool:
        return not self._stack or not self._stack[-1].depth

    @property
    def can_spare(self) -> bool:
        return bool(self._trials) or sum(map(len, self._stack)) > 1

    @property
    def reversed_order(self) -> list[Batch]:
        """The positions that were asked, from the last to the first.

        So for any two, the bot has seen the one before the other exactly once. To keep that true,
        a function is first asked the positions on the way to its own that it has not seen yet.
        """
        backwards = [Batch(depth, secrets[::-1]) for depth, secrets in reversed(self._asked)]
        return [*self._given, *backwards] if backwards else []

    def steps(self, agent: Agent, seeds: Mapping[int, Seeds] | None = None) -> Iterator[Positions]:
        """Yield each batch once it is played. There the caller may stop, or take games away.

        `seeds` are those of each trial. Without them the agent keeps the ones that it has.
        """
        stack = self._stack
        while stack or self._trials:
            if not stack:
                trial = self._trials.pop(0)
                stack.append(self._openings(trial))
                if seeds:
                    agent.reseed(seeds[trial])
            positions = stack.pop()
            if len(positions) > (size := agent.batch_size):
                positions, rest = positions.cut(size)
                stack.append(rest)
            rows = self._row_of[positions.candidates]
            if positions.depth == self._max_moves:
                self._out_of_moves(rows[rows != _NOT_IN_PLAY])
            else:
                self._play(positions, rows, agent)
            yield positions

    def _openings(self, trial: int) -> Positions:
        rows = np.flatnonzero(self.games.trials == trial)
        pool = self.games.secrets[rows]
        self._row_of[:] = _NOT_IN_PLAY
        self._row_of[pool] = rows
        if self._method is Method.EACH:
            # The order is not seeded: a bot that knew it could count its games and know the secret.
            pool = np.random.default_rng().permutation(pool)
            return Positions.openings(pool, np.arange(1, len(pool) + 1))
        if self._method is Method.WALK:
            # Only a function is sent candidates, and those must not give a sample away.
            pool = self._rules.secrets.indices
        return Positions.openings(pool, np.array([len(pool)]))

    def _play(self, positions: Positions, rows: Rows, agent: Agent) -> None:
        guesses, asked = self._guesses(positions, rows, agent)
        if children := self._answer(positions, rows, guesses):
            self._stack.append(children)
        elif guesses[-1] != NOT_PLAYED:
            agent.won()
        # A bot that plays whole games repeats every earlier move on its way to a game's last.
        is_last = not children or children.depth == self._max_moves
        if len(asked) and (is_last or self._method is Method.WALK):
            self._asked.append(Batch(positions.depth, self.games.secrets[asked].tolist()))

    def spare(self) -> Rows:
        """Give up about half of the games that are left, for another core to play."""
        if self._trials:
            half = len(self._trials) // 2
            self._trials, leaving_trials = self._trials[:half], self._trials[half:]
            return np.flatnonzero(np.isin(self.games.trials, leaving_trials))
        sizes = [positions.sizes for positions in reversed(self._stack)]
        # Dealt out by size, there and back, so that each side gets large and small subtrees.
        turn = np.concatenate(sizes).argsort(kind="stable")[::-1].argsort() % 4
        leaving = (turn == 1) | (turn == 2)
        leaving ^= leaving[0]  # the game in progress stays
        given, kept, start = [], [], 0
        for positions in reversed(self._stack):
            leaves = leaving[start : (start := start + len(positions))]
            given.append(self._row_of[positions.where(leaves).candidates])
            kept.append(positions.where(~leaves))
        self._stack[:] = filter(len, reversed(kept))
        rows: Rows = np.concatenate(given)
        return rows.compress(rows != _NOT_IN_PLAY)

    def _guesses(self, positions: Positions, rows: Rows, agent: Agent) -> tuple[Indices, Rows]:
        """Return the bot's guess in each position, or NOT_PLAYED if it forfeits or was not reached.

        With them comes a game through each position that the bot was asked, and survived.
        """
        games, move = self.games, positions.depth
        games.widen(move + 1)
        # A position's leader is any one of its games.
        leaders = (
            rows if len(rows) == len(positions) else np.maximum.reduceat(rows, positions.starts)
        )
        guesses: Indices = games.guesses[leaders, move]
        unasked = guesses == NOT_PLAYED
        if len(asked := unasked.nonzero()[0]) < len(positions):
            if self._method is Method.WALK:
                self._given.append(Batch(move, games.secrets[leaders[~unasked]].tolist()))
            if not len(asked):
                return guesses, asked
            positions, leaders = positions.where(unasked), leaders[unasked]
        replies = agent.guess(positions, frozenset(each.depth - 1 for each in self._stack))
        found = self._plainly_legal(replies, leaders, move)
        for at in (found == NOT_FOUND).nonzero()[0].tolist():
            judged = self._judge(replies[at], int(leaders[at]))
            if isinstance(judged, Forfeit):
                below = self._row_of[positions.candidates_of(at)]
                self._forfeit(below[below != _NOT_IN_PLAY], judged)
            else:
                found[at] = judged
        guesses[asked[: len(found)]] = found
        fatal = isinstance(last := replies[-1], Forfeit) and (last.killed or last.final)
        return guesses, leaders[: len(replies) - fatal]

    def _plainly_legal(self, replies: list[GuessOrForfeit], leaders: Rows, move: int) -> Indices:
        """Return each reply's index among the legal guesses, or NOT_FOUND for a closer look."""
        table = self._rules.legal_guesses.table
        texts = [reply if isinstance(reply, str) else "" for reply in replies]
        many = len(texts) > _WORTH_AN_ARRAY
        found = table.find(texts) if many else np.array([*map(table.index, texts)], np.int32)
        if self._rules.restricts_guesses:
            plain = np.flatnonzero(found != NOT_FOUND)
            trial = self.games.take(leaders[plain])
            trial.guesses[:, move] = found[plain]
            found[plain[forbidden(self._rules, trial, np.arange(len(plain)), move)]] = NOT_FOUND
        return found

    def _judge(self, reply: GuessOrForfeit, row: int) -> int | Forfeit:
        if isinstance(reply, Forfeit):
            return reply
        code = as_code(self._rules, reply)
        if reason := objection(self._rules, self.games.history(self._rules, row), code):
            return Forfeit(Outcome.ILLEGAL, reason)
        return self._rules.legal_guesses.table.index(code)

    def _answer(self, positions: Positions, rows: Rows, guesses: Indices) -> Positions | None:
        """Make the guesses. Returns the positions that they lead to, in which games go on."""
        rules, games, pool = self._rules, self.games, positions.candidates
        # Over half of all positions are a last candidate, which is guessed.
        if len(pool) == 1 and guesses[0] == rules.winning_guesses[pool[0]]:
            games.guesses[rows[0], positions.depth] = guesses[0]
            self._finish(rows, Outcome.SOLVED)
            return None
        parents = np.arange(len(positions)).repeat(positions.sizes)
        guessed = guesses[parents]
        in_play = (rows != _NOT_IN_PLAY) & (guessed != NOT_PLAYED)
        games.guesses[rows[in_play], positions.depth] = guessed[in_play]
        won = guessed == rules.winning_guesses[pool]
        self._finish(rows[in_play & won], Outcome.SOLVED)
        going_on = in_play & ~won
        if not going_on.any():
            return None
        # A win is a part of its own, even where other secrets give the same answer.
        children = parents * KEY_LIMIT + np.where(won, KEY_LIMIT - 1, rules.keys(pool, guessed))
        order = children.argsort(kind="stable")
        children = children[order]
        ends = np.append((children[1:] != children[:-1]).nonzero()[0] + 1, len(children))
        parents, keys = np.divmod(children[ends - 1], KEY_LIMIT)
        depth = positions.depth
        paths = np.empty((2, len(ends), depth + 1), np.int32)
        paths[0, :, :depth], paths[0, :, depth] = positions.guesses[parents], guesses[parents]
        paths[1, :, :depth], paths[1, :, depth] = positions.keys[parents], keys
        found = Positions(paths[0], paths[1], pool[order], ends)
        alive = np.logical_or.reduceat(going_on[order], found.starts)
        return found if alive.all() else found.where(alive)

    def _out_of_moves(self, rows: Rows) -> None:
        guesses = self.games.codes(self._rules, int(rows.min()))
        self._forfeit(rows, out_of_moves(self._max_moves, len(set(guesses)) < len(guesses)))

    def _forfeit(self, rows: Rows, forfeit: Forfeit) -> None:
        games = self.games
        self._finish(rows, forfeit.outcome)
        if forfeit.killed or forfeit.final:
            self.forfeits.append(forfeit)
        # The rows are in the order of their trials, and then of their secrets.
        if (row := int(rows.min())) < self._first_failed:
            self._first_failed = row
            self.failure = Failure(
                forfeit.outcome.label,
                forfeit.message,
                self._rules.secrets[games.secrets.item(row)],
                games.codes(self._rules, row),
                forfeit.traceback,
                games.trials.item(row),
            )

    def _finish(self, rows: Rows, outcome: Outcome) -> None:
        self.games.outcomes[rows] = outcome
        self.finished += len(rows)


def out_of_moves(max_moves: int, repeats_itself: bool = False) -> Forfeit:
    message = f"It had not won after {count(max_moves, 'move')} (max_moves)."
    if repeats_itself:
        message += " It repeats a guess, which can tell it nothing new."
    return Forfeit(Outcome.MOVE_LIMIT, message)
