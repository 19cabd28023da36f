"""Any variant as a Gymnasium environment, and a trained policy as a bot. It needs the extra `gym`.

An observation has a 1 for each secret that still fits, in the order of `rules.secrets`. An action
is an index into `rules.legal_guesses`, and the action mask has a 1 for each that is legal now.
"""

import operator
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arena.game.codes import CodeList
from arena.game.feedback import NO_KEY, Code, Indices
from arena.game.positions import position_of
from arena.game.referee import as_secret, scored
from arena.game.rules import Rules
from arena.game.state import Game
from arena.game.turns import history_text
from arena.plugins.decorator import AnyStrategy, Strategy
from arena.support.defaults import DEFAULT_VARIANT, REGRET_SECONDS
from arena.support.names import choose
from arena.tournament.variants import variant as rules_of

Flags = NDArray[np.int8]  # the type that Gymnasium's spaces take as a mask
Policy = Callable[[Flags, Flags], SupportsIndex]

_MOST_MOVES = 50
_MOST_ANSWERS_KEPT = 30_000_000


class BullsAndCows(gymnasium.Env[Flags, np.int64]):
    """One game is one episode. An illegal action costs a move, and tells nothing.

    `reward` is `"moves"`, which gives -1 a move, or `"loss"`, which gives minus the move's exact
    loss. A loss that takes over `judge_time` seconds to find raises `TimeoutError`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium's own form)

    def __init__(
        self,
        variant: str | Rules = DEFAULT_VARIANT,
        reward: str = "moves",
        judge_time: float = REGRET_SECONDS,
        render_mode: str | None = None,
    ) -> None:
        self.rules = rules = variant if isinstance(variant, Rules) else rules_of(variant)
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.MultiBinary(rules.secret_count)
        self.action_space = gymnasium.spaces.Discrete(rules.guess_count)
        self._rewards_loss = choose(reward, ["moves", "loss"], "reward") == "loss"
        self._judge_time = judge_time
        self._begin(0)

    def _begin(self, secret: int) -> None:
        self._secret = secret
        self._guesses: list[int] = []
        self._fitting = np.ones(self.rules.secret_count, np.int8)
        self._legal = np.ones(self.rules.guess_count, np.int8)

    @property
    def game(self) -> Game:
        """The game so far, as a bot would see it: for observations of your own design."""
        guesses = [self.rules.legal_guesses[guess] for guess in self._guesses]
        return Game(self.rules, scored(self.rules, self.rules.secrets[self._secret], guesses))

    def action_masks(self) -> Flags:
        """Return the action mask, under the name that sb3-contrib's MaskablePPO looks for."""
        return self._legal.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Flags, dict[str, Any]]:
        """Draw a secret evenly, or take `options["secret"]`."""
        super().reset(seed=seed)
        if options and "secret" in options:
            self._begin(self.rules.secrets.table.index(as_secret(self.rules, options["secret"])))
        else:
            self._begin(int(self.np_random.integers(len(self._fitting))))
        return self._fitting.copy(), {"action_mask": self._legal.copy()}

    def step(self, action: SupportsIndex) -> tuple[Flags, float, bool, bool, dict[str, Any]]:
        guess = _checked(action, len(self._legal))
        reward, is_won = -1.0, False
        if self._legal[guess]:
            if self._rewards_loss:
                reward = 0 - self._loss(guess)
            answers = _answers_to(self.rules)(guess)
            answer = answers.item(self._secret)
            is_won = answer == NO_KEY
            self._fitting &= answers == answer
            self._guesses.append(guess)
            if self.rules.restricts_guesses:
                self._legal = _flags(self.game.legal_guesses)
        return self._fitting.copy(), reward, is_won, False, {"action_mask": self._legal.copy()}

    def _loss(self, guess: int) -> float:
        # Imported here, since a class may forbid the solver to a bot that uses `as_strategy`.
        from arena.coach.moves import judge_moves, new_move
        from arena.coach.values import values_within

        game = self.game
        move = new_move(self.rules, position_of(game), self.rules.legal_guesses[guess])
        with values_within(self.rules, self._judge_time, jobs=1) as values:
            judge_moves(values, [move])
        if move.loss is None:
            raise TimeoutError(
                f"The loss of {move.guess} among {move.candidates:,} secrets was not found in "
                f'{self._judge_time} seconds. Raise judge_time, or use reward="moves".'
            )
        return move.loss

    def render(self) -> Any:
        """Return the turns so far, as `arena hint` takes them."""
        return history_text(self.game.history) if self.render_mode == "ansi" else None


def as_strategy(policy: Policy, name: str | None = None) -> AnyStrategy:
    """Return a bot that plays `policy(observation, action_mask)`, by default under its name."""

    def bot(game: Game) -> Code:
        action = policy(_flags(game.candidates), _flags(game.legal_guesses))
        return game.rules.legal_guesses[_checked(action, game.rules.guess_count)]

    own_name = getattr(policy, "__name__", "")
    bot.__name__ = own_name if own_name.isidentifier() else "policy"
    # A file's bots are those that it declares itself, so this one's home is the caller's module.
    bot.__module__ = sys._getframe(1).f_globals.get("__name__", "")
    return Strategy(bot, name, None, False, home=bot.__module__)


def _checked(action: SupportsIndex, actions: int) -> int:
    if not 0 <= (index := operator.index(action)) < actions:
        raise ValueError(f"An action is from 0 to {actions - 1}, not {index}.")
    return index


def _flags(codes: CodeList) -> Flags:
    flags = np.zeros(len(codes.table), np.int8)
    flags[codes.indices] = 1
    return flags


@lru_cache(maxsize=2)
def _answers_to(rules: Rules) -> Callable[[int], Indices]:
    """Return a remembering function from a guess to each secret's answer, shared by all copies."""
    return lru_cache(_MOST_ANSWERS_KEPT // rules.secret_count)(partial(_answers, rules))


def _answers(rules: Rules, guess: int) -> Indices:
    """Return each secret's answer, as a key. The win has none: a miss may get the same answer."""
    return np.where(
        rules.winning_guesses == guess, NO_KEY, rules.keys(rules.secrets.indices, guess)
    )


gymnasium.register("BullsAndCows-v0", "arena.gym:BullsAndCows", max_episode_steps=_MOST_MOVES)
