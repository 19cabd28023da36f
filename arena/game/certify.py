"""The referee's audit of finished games. It trusts nothing that the player reported."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.games import NOT_PLAYED, Games, Outcome, Rows
from arena.game.referee import stays_legal
from arena.game.rules import Rules


class Fork(NamedTuple):
    """Two games that met one history with different guesses."""

    row: int
    other_row: int
    move: int  # counted from 0


def contradictory(rules: Rules, games: Games, rows: Rows, move: int) -> NDArray[np.bool_]:
    """Return, for each of these games, whether earlier answers had ruled out that guess."""
    guesses = games.guesses[rows, move]
    found = np.zeros(len(rows), bool)
    for earlier in range(move):
        supposed = rules.supposed_keys(guesses, games.guesses[rows, earlier])
        found |= supposed != games.keys(rules, rows, earlier)
    return found


def forbidden(rules: Rules, games: Games, rows: Rows, move: int) -> NDArray[np.bool_]:
    """Return, for each of these games, whether an earlier answer had made that move illegal."""
    guesses = games.guesses[rows, move]
    found = np.zeros(len(rows), bool)
    for earlier in range(move):
        keys = games.keys(rules, rows, earlier)
        found |= ~stays_legal(rules, guesses, games.guesses[rows, earlier], keys)
    return found


def misreported(rules: Rules, games: Games) -> Rows:
    """Return the games that hold an illegal move, or whose guesses don't bear out their outcome."""
    made = games.guesses != NOT_PLAYED
    wrong = ((games.guesses < NOT_PLAYED) | (games.guesses >= rules.guess_count)).any(axis=1)
    wrong |= (made[:, 1:] & ~made[:, :-1]).any(axis=1)
    if rules.restricts_guesses:
        for move in range(1, games.width):
            rows = np.flatnonzero(made[:, move] & ~wrong)
            wrong[rows] |= forbidden(rules, games, rows, move)
    wins = games.guesses == rules.winning_guesses[games.secrets][:, None]
    solved = games.outcomes == Outcome.SOLVED
    wrong |= wins.sum(axis=1) != solved
    wrong |= (wins[:, :-1] & made[:, 1:]).any(axis=1)
    return np.flatnonzero(wrong)


def first_fork(rules: Rules, games: Games) -> Fork | None:
    """Return where the games stop being one decision tree, if they do."""
    leaders = np.empty(len(games), np.intp)
    for move, rows, nodes in games.positions(rules):
        leaders[nodes[::-1]] = rows[::-1]
        others = leaders[nodes]
        differ = np.flatnonzero(games.guesses[rows, move] != games.guesses[others, move])
        if len(differ):
            return Fork(int(rows[differ[0]]), int(others[differ[0]]), move)
    return None


def certified(rules: Rules, games: Games) -> bool:
    """Return whether the games are legal and form one tree, in which no secret can leak."""
    return not len(misreported(rules, games)) and first_fork(rules, games) is None
