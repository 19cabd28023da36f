"""A game to review, wherever it was played."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.game.feedback import Code
from arena.game.rules import Rules


@dataclass(frozen=True, slots=True)
class PlayedGame:
    """One player's guesses at one secret. The last of them is the secret, unless it was cut off."""

    player: str
    variant: str
    rules: Rules
    secret: Code
    guesses: Sequence[str | None]  # illegal ones too; None is a reply that held no guess
    unfinished: bool = False  # it ended through no move of the player's, as by a network's fault
    answered_illegal: int = 0  # illegal guesses to which the player was nevertheless told an answer
    # An interval must know which games share their luck. Games with the same `draw` have one draw
    # of a secret between them, and those with the same `trial` the player's random choices. None
    # means that this was not left to chance: every secret was played, or the player is not random.
    draw: str | None = None
    trial: int | None = None

    @property
    def outcome(self) -> str:
        """`solved`, `cut-off` or `unfinished`."""
        if self.guesses and self.guesses[-1] == self.secret:
            return "solved"
        return "unfinished" if self.unfinished else "cut-off"
