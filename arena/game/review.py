"""What each turn of a game achieved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.game.feedback import Code, Turn
from arena.game.referee import contradicted
from arena.game.rules import Rules
from arena.game.state import narrowed


class Step(NamedTuple):
    turn: Turn
    left: int
    eliminated: int
    contradicts: int | None  # the first move whose answer had ruled this guess out


def review(rules: Rules, turns: Sequence[Turn], secret: Code | None = None) -> Iterator[Step]:
    """Yield what each turn achieved. Under some rules only the secret can tell the win."""
    candidates = rules.secrets
    for move, turn in enumerate(turns):
        before, candidates = len(candidates), narrowed(rules, candidates, turn)
        ignored = contradicted(rules, turns[:move], turn.guess)
        contradicts = turns.index(ignored) + 1 if ignored else None
        left = 1 if turn.guess == secret else len(candidates)
        yield Step(turn, left, before - left, contradicts)
