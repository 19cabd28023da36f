"""The computer's side of a game in the terminal: its bot, its secret and its codemaker."""

import contextlib
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.duels.codemaker import Codemaker, the_only_maker
from arena.game.feedback import Code
from arena.game.referee import as_secret
from arena.game.state import Game
from arena.play import bots
from arena.play.contest import BotGame
from arena.play.language import Language
from arena.play.reminders import print_rules
from arena.report.printing import say
from arena.report.progress import busy
from arena.runner.bot import BrokenBot
from arena.support.errors import InputError
from arena.tournament.plan import Plan, planned
from arena.tournament.request import Request
from arena.tournament.single import the_only_bot
from arena.tournament.variants import find_variant


@dataclass(frozen=True)
class Choices:
    """The flags of `arena play`."""

    mode: str
    variant: str
    level: str
    bot: str | None  # in place of the level
    secret: str | None
    tries: int | None
    seed: int | None
    review: bool
    move_time: float | None
    sandbox: bool
    maker: str | None = None


class Opposition:
    def __init__(self, choices: Choices, words: Language, plan: Plan) -> None:
        self._words = words
        self._plan = plan
        self.bot = plan.bots[0].name
        self.variant = plan.variants[0]
        rules = self.variant.rules
        self.rng = random.Random(choices.seed)
        self.trial = self.rng.getrandbits(31)
        self.secret = self.rng.choice(rules.secrets)
        if choices.secret is not None:
            self.secret = as_secret(rules, choices.secret)
        self._maker = None if choices.maker is None else self._ready_maker(choices.mode)

    def _ready_maker(self, mode: str) -> Codemaker:
        maker = Codemaker(the_only_maker(self._plan), self._plan, self.variant)
        if maker.adapts and mode in ("race", "demo"):
            raise InputError(
                f"{maker.name} fixes no secret, and --mode {mode} needs one. "
                "Face it in solo or versus."
            )
        with busy(self._words("terminal.thinking", bot=maker.name)):
            maker.tried()
        if not maker.adapts:
            [self.secret] = self.rng.choices(self.variant.rules.secrets, maker.chances().tolist())
        return maker

    @property
    def dodges(self) -> bool:
        """Whether its codemaker fixes no secret."""
        return self._maker is not None and self._maker.adapts

    def dodge(self, game: Game, guess: Code) -> Game | None:
        """Return the game after that codemaker's answer, or None for a win."""
        assert self._maker
        with busy(self._words("terminal.thinking", bot=self._maker.name)):
            [after] = self._maker.answer(game, [guess], self.trial)
        self.secret = after.candidates[0] if after else guess
        return after

    def own_up(self) -> None:
        """Say so, if the secret that was shown was never fixed."""
        if self._maker and self._maker.adapts:
            say(self._words("game.unfixed", maker=self._maker.name), "dim")

    def print_rules(self) -> None:
        print_rules(self._words, self.variant)
        if maker := self._maker:
            say(self._words("game.dodges" if maker.adapts else "game.picks", maker=maker.name))

    def bot_game(self, secret: Code) -> BotGame:
        return self._play(self._plan, secret)

    def try_one_move(self) -> None:
        settings = self._plan.settings
        settings = replace(settings, limits=replace(settings.limits, max_moves=1))
        self._play(replace(self._plan, settings=settings), self.secret)

    def _play(self, plan: Plan, secret: Code) -> BotGame:
        with busy(self._words("terminal.thinking", bot=self.bot)):
            return bots.Bench(plan).play(self.bot, self.variant, secret, self.trial)


@contextlib.contextmanager
def opposition_for(choices: Choices, words: Language) -> Iterator[Opposition]:
    """Yield the computer's side. The bot's own file may define the variant."""
    name = choices.bot
    if name is None:
        name = bots.bot_of_level(choices.level, find_variant(choices.variant, Path.cwd()).rules)
    request = Request.of(
        None,
        bots.spec_of(name),
        choices.variant,
        makers=choices.maker,
        sandbox=choices.sandbox,
        move_time=choices.move_time,
    )
    with planned(request, jobs=1) as plan:
        name = the_only_bot(plan)
        if isinstance(plan.bots[0], BrokenBot):
            raise InputError(f"{name} can't play: {plan.bots[0].problem}")
        yield Opposition(choices, words, plan)
