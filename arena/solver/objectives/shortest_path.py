"""The fewest moves against a codemaker that fixes no secret, and answers alike every time.

It may remember anything, so no two histories are taken for one, and no guess is too useless to try.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.positions import by_answer
from arena.game.state import Game
from arena.solver.objectives.weighted import Found, Search
from arena.toolkit import best_guess, largest_part, partitions, usual_moves

# The game after each of these guesses, or None where the guess wins.
Answerer = Callable[[Game, Sequence[Code]], list[Game | None]]

_BATCH = 64  # guesses that are put to it between two looks at the clock


class _OutOfTime(Exception):
    pass


def shortest_path(search: Search, answer: Answerer) -> Found:
    """Tries the 1, 3, 9... most promising guesses in each position, and at last all of them."""
    best: list[Code] = []
    start, width, proven = search.game, 1, False
    least = min(len(start.candidates), 2)  # it has not lost while two codes are left

    def extend(game: Game, path: list[Code]) -> None:
        nonlocal best
        fixed = () if path else search.openings
        guesses = iter(fixed) if fixed else islice(_guesses(game), width)
        while batch := list(islice(guesses, _BATCH)):
            if best and len(path) + min(len(game.candidates), 2) >= len(best):
                return
            if best and time.monotonic() > search.deadline:
                raise _OutOfTime
            later = list(zip(batch, answer(game, batch), strict=True))
            for guess, after in sorted(later, key=lambda p: len(p[1].candidates) if p[1] else 0):
                if after is None:
                    best = [*path, guess]
                    return
                if not best or len(path) + 1 + min(len(after.candidates), 2) < len(best):
                    extend(after, [*path, guess])

    try:
        while not proven:
            search.show(f"width {width}: best {len(best) or 'none yet'}")
            extend(start, [])
            proven = width >= start.rules.guess_count or len(best) == least
            width *= 3
    except _OutOfTime:
        pass
    except KeyboardInterrupt:
        search.interrupted = True
    if not best:
        return Found(None)
    moves = len(best)
    return Found(_tree_along(start, best), moves, moves if proven else least, moves, proven)


def _guesses(game: Game) -> Iterator[Code]:
    """Return every legal guess: first those that split differently, by their largest part."""
    if len(game.candidates) == 1:  # it has to give in
        return iter(game.candidates)
    guesses, sizes, can_win = partitions(game)
    order = np.lexsort((usual_moves(sizes), ~np.asarray(can_win), largest_part(sizes)))
    first = dict.fromkeys(guesses[at] for at in order.tolist())
    return chain(first, (code for code in game.legal_guesses if code not in first))


def _tree_along(start: Game, path: list[Code]) -> Games:
    """Return a whole strategy that plays this path, and good guesses after any other answers."""
    lines: dict[Code, list[Code]] = {}
    waiting: list[tuple[Game, list[Code]]] = [(start, [])]
    while waiting:
        game, line = waiting.pop()
        on_path = path[-1] in game.candidates
        guess = path[len(line)] if on_path else best_guess(game, usual_moves)
        if guess in game.candidates:
            lines[guess] = [*line, guess]
        waiting += [(after, [*line, guess]) for after in by_answer(game, guess).values()]
    games = [lines[secret] for secret in start.candidates]
    guesses = start.rules.legal_guesses.table.find([*chain(*games)])
    moves = np.array([len(game) for game in games], np.int32)
    return Games.from_moves(start.candidates.indices, moves, guesses)
