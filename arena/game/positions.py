"""Positions: what is left of a game after some turns, and the decisions of a tree in each."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena.game.codes import CodeList, read_only
from arena.game.feedback import Answer, Code, Indices, Turn
from arena.game.games import Games
from arena.game.rules import Rules
from arena.game.state import Game


class Position(NamedTuple):
    """The candidates, and guesses whose answers leave just those."""

    played: tuple[int, ...]  # into the rules' legal guesses
    secrets: Indices  # into the rules' secrets, in order

    def after(self, guess: int, secrets: Indices) -> "Position":
        """Return the position one move on. A repeated guess tells nothing, and is left out."""
        return Position(self.played if guess in self.played else (*self.played, guess), secrets)


def position_of(game: Game) -> Position:
    index = game.rules.legal_guesses.table.index
    played = dict.fromkeys(index(turn.guess) for turn in game.history)
    return Position(tuple(played), game.candidates.indices)


def by_answer(game: Game, guess: Code) -> dict[Answer, Game]:
    """Return the game after each answer that a legal guess can get, the win aside.

    It needs no kernel.
    """
    rules, table, secrets = game.rules, game.candidates.table, game.candidates.indices
    secrets = secrets[secrets != table.index(guess)]
    keys = rules.keys(secrets, rules.legal_guesses.table.index(guess))
    games = {}
    for key in sorted(set(keys.tolist())):
        part = CodeList(table, read_only(secrets[keys == key]))
        answer = rules.rule.answer_of(key)
        games[answer] = game.after(Turn(guess, answer), part)
    return games


def whole_games(game: Game, tree: Games) -> Games:
    """Return a tree that starts in a game's position, with the moves before it in front."""
    played = game.rules.legal_guesses.table.find([turn.guess for turn in game.history])
    guesses = np.hstack([np.tile(played, (len(tree), 1)), tree.guesses])
    return Games(tree.secrets, guesses, tree.outcomes)


@dataclass(eq=False, slots=True)
class Decision:
    """A node of a tree: what it guesses in one position."""

    position: Position
    guess: int
    total: int  # the tree's moves from here on, over the candidates
    parent: "Decision | None" = field(repr=False)
    children: list["Decision"] = field(default_factory=list, repr=False)
    _history: tuple[Turn, ...] = field(default=(), repr=False)

    @property
    def size(self) -> int:
        return len(self.position.secrets)

    @property
    def can_win(self) -> bool:
        return self.size > sum(child.size for child in self.children)

    def answer(self, rules: Rules) -> Answer:
        """Return the answer to its parent's guess that leads here."""
        assert self.parent, "nothing leads to the root"
        secret = rules.secrets[self.position.secrets.item(0)]
        return rules.score(secret, rules.legal_guesses[self.parent.guess])

    def history(self, rules: Rules) -> tuple[Turn, ...]:
        """Return the turns that lead here from the tree's root.

        Those above are kept for its siblings.
        """
        unknown, above = [], self
        while above.parent and not above._history:
            unknown.append((above, above.parent))
            above = above.parent
        for decision, parent in reversed(unknown):
            turn = Turn(rules.legal_guesses[parent.guess], decision.answer(rules))
            decision._history = (*parent._history, turn)
        return self._history


def decisions(rules: Rules, tree: Games, least: int = 1) -> list[Decision]:
    """Return the decisions of a certified tree whose games are in order, move by move.

    After the second move, those among fewer than `least` candidates are left out.
    """
    found: list[Decision] = []
    moves = tree.moves
    latest = np.zeros(len(tree), np.intp)  # for each game, its last decision's place in `found`
    for move, rows, nodes in tree.positions(rules):
        if move > 1:
            is_large = np.bincount(nodes)[nodes] >= least
            rows, nodes = rows[is_large], nodes[is_large]
        if not len(rows):
            break
        order = np.argsort(nodes, kind="stable")
        rows = rows[order]
        _, starts, sizes = np.unique(nodes[order], return_index=True, return_counts=True)
        secrets, leaders = tree.secrets[rows], rows[starts]
        totals = np.add.reduceat(moves[rows] - move, starts)
        columns = (starts, sizes, tree.guesses[leaders, move], totals, latest[leaders])
        latest[rows] = len(found) + np.repeat(np.arange(len(starts)), sizes)
        for start, size, guess, total, above in zip(*(c.tolist() for c in columns), strict=True):
            part = secrets[start : start + size]
            if move:
                parent = found[above]
                found.append(
                    Decision(parent.position.after(parent.guess, part), guess, total, parent)
                )
                parent.children.append(found[-1])
            else:
                found.append(Decision(Position((), part), guess, total, None))
    return found
