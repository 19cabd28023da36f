"""Choosing a guess by how it splits the candidates."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import CodeList, read_only
from arena.game.feedback import Answer, Code, Turn
from arena.game.positions import position_of
from arena.game.referee import as_code, objection
from arena.game.state import Game
from arena.kernels.arrays import ROUNDING, Scores, Sizes
from arena.toolkit import loader
from arena.toolkit.costs import Cost, convex_table

if TYPE_CHECKING:
    from arena.kernels.board import Batch

# The guesses to weigh: every legal one, or only those that can be the secret.
Pool = Literal["all", "candidates"]

_MOST_TO_ENUMERATE = 16
_MOST_FOR_REPEATED_SPLITS = 40


class Partitions(NamedTuple):
    """Each different set of part sizes that a guess can make, with the guess that wins its ties.

    Guesses that can be the secret come first, and then the others, each in order.
    """

    guesses: CodeList
    sizes: Sizes  # a row for each guess
    can_win: NDArray[np.bool_]  # for each guess, whether it is a candidate


def best_guess(game: Game, cost: Cost, pool: Pool = "all") -> Code:
    """Return the guess in `pool` whose part sizes have the least `cost`.

    Ties go to a candidate, and then to the first in order.
    """
    _check(pool)
    codes = game.candidates
    candidates = codes.indices
    if (count := len(candidates)) == 1:
        return codes.table.code(candidates.item())
    board = loader.board(game.rules)
    complete_is_best = _prefers_complete(cost, count, min(board.answer_count, 256))
    if complete_is_best and (count == 2 or (at := board.separating_candidate(candidates)) >= 0):
        return codes[0 if count == 2 else at]
    if (
        count <= board.most_for_cheapest
        and (by_size := convex_table(cost, count.bit_length())) is not None
    ):
        best = board.cheapest(candidates, _worth_weighing(game, pool, few=True), by_size)
        return game.rules.legal_guesses.table.code(best)
    # A few candidates split in few ways, and it pays to cost each way only once.
    distinct = count <= _MOST_FOR_REPEATED_SPLITS
    chunks = board.partitions(candidates, _worth_weighing(game, pool), distinct, complete_is_best)
    guesses, scores = zip(*((each, _scores(cost, sizes)) for each, sizes in chunks), strict=True)
    best = np.concatenate(guesses).item(_least(np.concatenate(scores)).argmax())
    return game.rules.legal_guesses.table.code(best)


def partitions(game: Game, pool: Pool = "all") -> Partitions:
    """Return what the guesses in `pool` would do, for a bot that wants more than the best."""
    _check(pool)
    batches = _worth_weighing(game, pool)
    chunks = loader.board(game.rules).partitions(game.candidates.indices, batches, True, False)
    found, sizes = zip(*((each, sizes.copy("K")) for each, sizes in chunks), strict=True)
    guesses = read_only(np.concatenate(found))
    winning = batches[0].guesses
    nearest = winning.searchsorted(guesses).clip(max=len(winning) - 1)
    codes = CodeList(game.rules.legal_guesses.table, guesses)
    return Partitions(codes, np.concatenate(sizes), winning[nearest] == guesses)


def split(game: Game, guess: Code, least: int = 1) -> dict[Answer, Game]:
    """Return the game as it would stand after each answer to `guess`, a win aside.

    Answers that leave fewer than `least` candidates are left out.
    """
    rules, candidates = game.rules, game.candidates
    guess = as_code(rules, guess)
    if reason := objection(rules, game.history, guess):
        raise ValueError(reason)
    index = rules.legal_guesses.table.index(guess)
    board = loader.board(rules)
    answers = board.answers(candidates.indices, index)
    games = {}
    sizes = np.bincount(answers)[: board.answer_count - 1]
    for answer in np.flatnonzero(sizes >= max(least, 1)).tolist():
        part = CodeList(candidates.table, read_only(candidates.indices[answers == answer]))
        feedback = rules.score(part[0], guess)
        games[feedback] = game.after(Turn(guess, feedback), part)
    return games


def _check(pool: str) -> None:
    if pool not in ("all", "candidates"):
        raise ValueError(f"pool must be one of {get_args(Pool)}, not {pool!r}")


def _worth_weighing(game: Game, pool: Pool, few: bool = False) -> list["Batch"]:
    """Return one guess of each class, in the order that breaks ties: the candidates, and then all.

    Against `few` candidates it is quicker to weigh a guess than to test it for symmetry, so only
    the classes that the board remembers are used.
    """
    rules, candidates = game.rules, game.candidates.indices
    board = loader.board(rules)
    symmetries = board.symmetries(candidates, [turn.guess for turn in game.history], few)
    if few:
        winning = board.batch(rules.winning_guesses[candidates])
    else:
        winning = board.classes(symmetries, rules.winning_guesses[candidates])
    if pool == "candidates" or (rules.consistent_only and not rules.history_matters):
        return [winning]
    if not rules.restricts_guesses:
        return [winning, board.classes(symmetries)]
    legal = game.legal_guesses.indices
    if rules.consistent_only:  # under some rules a guess fits its own answer, though it missed
        legal = np.setdiff1d(legal, np.array(position_of(game).played, np.int32))
    return [winning, board.classes(symmetries, legal)]


def _scores(cost: Cost, sizes: Sizes) -> Scores:
    scores = np.asarray(cost(sizes))
    if scores.shape != (len(sizes),):
        raise ValueError(
            "A cost gets a row of part sizes for each guess and must return a number for each: "
            "sum with axis=1, as in (sizes**2).sum(axis=1)."
        )
    if scores.dtype.kind == "f" and np.isnan(scores).any():
        raise ValueError("The cost returned NaN. Rows of sizes are padded with zeros.")
    return scores


def _least(scores: Scores) -> NDArray[np.bool_]:
    """Return which scores tie for the least."""
    least = scores.min()
    slack = abs(least) * ROUNDING if scores.dtype.kind == "f" and np.isfinite(least) else 0
    return np.asarray(scores <= least + slack)


@lru_cache(maxsize=1024)
def _prefers_complete(cost: Cost, count: int, width: int) -> bool:
    """Return whether this cost prefers parts of one to every other split."""
    if count > min(width, _MOST_TO_ENUMERATE):
        return False
    least = _least(_scores(cost, _all_splits(count, width).copy()))
    return bool(least[0] and not least[1:].any())


@cache
def _all_splits(count: int, width: int) -> Sizes:
    """Return every way to split `count` candidates, starting with parts of one."""

    def splits(left: int, largest: int) -> Iterator[list[int]]:
        if not left:
            yield []
        for size in range(1, min(left, largest) + 1):
            yield from ([size, *rest] for rest in splits(left - size, size))

    return np.array([row + [0] * (width - len(row)) for row in splits(count, count)], np.int64)
