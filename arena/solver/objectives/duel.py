"""Trees for duels. The two games are independent, so a rival is just its chance of each length."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from arena.game.games import Games
from arena.solver.objectives.weighted import Found, Search
from arena.solver.objectives.whole_numbers import Reals

Histogram = tuple[int, ...]  # how many secrets take 1, 2, 3... moves

_EVEN = Fraction(1, 2)


def losses(rival: Reals) -> Reals:
    """Return the points that a game of 1, 2... moves gives away; the last holds from there on.

    `rival` is its chance of finishing in 1, 2... moves, which is under 1 in all if it can fail.
    """
    finished = np.append(0, rival).cumsum()
    return np.append((finished[:-1] + finished[1:]) / 2, finished[-1])


def best_reply(
    search: Search,
    chances: Reals,
    rival: Reals,
    good_enough: Callable[[Games], bool] = lambda tree: False,
    heading: str = "",
) -> Found:
    """Return the tree that scores most, when its secret is hidden with these chances."""
    lost = search.least(chances, losses(rival), good_enough, heading)
    return lost._replace(figure=1 - lost.figure, lower=1 - lost.upper, upper=1 - lost.lower)


def along_path(path: Found, rival: Reals) -> Found:
    """Return the score of a shortest path. No game scores more by being longer."""
    if path.tree is None:
        return path
    lost = losses(rival).take([int(path.figure) - 1, int(path.lower) - 1], mode="clip")
    reached, most = (1 - lost).tolist()
    return Found(path.tree, reached, reached, most, reached == most)


def score(own: Histogram, rival: Histogram) -> Fraction:
    halves = sum(
        count * (2 * sum(rival[at + 1 :]) + sum(rival[at : at + 1])) for at, count in enumerate(own)
    )
    return Fraction(halves, 2 * sum(own) * sum(rival))


def unbeatable(search: Search) -> Found:
    """Return a tree, and the most that any scores against it. It is proven if that is a half.

    Each tree gives way to one that beats it, until none does. Should that go round in a circle,
    all that were met are judged exactly, and so are their best replies.
    """
    tree = search.least(search.evenly(), good_enough=lambda tree: True).tree
    met: dict[Histogram, Games] = {}
    judged: dict[Histogram, Found] = {}
    while tree and _histogram(tree) not in met:
        met[_histogram(tree)] = tree
        verdict, reply = _judge(search, tree, len(met), in_full=False)
        if verdict.proven or search.is_over or reply is None:
            return verdict
        tree = reply
    while waiting := [each for each in met if each not in judged]:
        judged[waiting[-1]], reply = _judge(search, met[waiting[-1]], len(met), in_full=True)
        if judged[waiting[-1]].proven or search.is_over:
            break
        if reply:
            met.setdefault(_histogram(reply), reply)
    return min(judged.values(), key=lambda verdict: verdict.upper)


def _histogram(tree: Games) -> Histogram:
    return tuple(tree.histogram())


def _judge(search: Search, tree: Games, number: int, in_full: bool) -> tuple[Found, Games | None]:
    """Return what the best reply scores, and a tree that beats this one if any was found."""
    own, last = _histogram(tree), None

    def spares_the_proof(reply: Games) -> bool:
        """Return whether this tree wins, and a wider search did no better."""
        nonlocal last
        has_settled, last = reply is last, reply
        return not in_full and has_settled and score(_histogram(reply), own) > _EVEN

    rival = np.array(own) / sum(own)
    found = best_reply(search, search.evenly(), rival, spares_the_proof, f"tree {number}, ")
    assert found.tree
    most = max(score(_histogram(found.tree), own), _EVEN)  # the tree itself scores a half
    upper = float(most) if found.proven else max(found.upper, float(most))
    verdict = Found(tree, float(most), float(most), upper, found.proven and most == _EVEN)
    return verdict, found.tree if most > _EVEN else None
