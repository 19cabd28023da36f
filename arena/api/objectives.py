"""`arena solve` against somebody: a codemaker, a rival, or a perfect player of either side."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena.duels.agent import Unsupported
from arena.duels.chances import longest_game, moves_by_chance
from arena.duels.codemaker import Codemaker, the_only_maker
from arena.plugins.naming import BotSpec
from arena.report import objectives as wording
from arena.runner.bot import Bot, BrokenBot
from arena.solver.objectives import duel
from arena.solver.objectives.shortest_path import shortest_path
from arena.solver.objectives.weighted import Found, Search
from arena.solver.objectives.whole_numbers import Reals
from arena.support.errors import InputError
from arena.tournament.plan import Plan, planned
from arena.tournament.request import Request
from arena.tournament.schedule import MatchSchedule
from arena.tournament.single import the_only_bot

# Only tiny rules let every path be tried, so this search never runs without a limit.
PATH_SECONDS = 20


class Solved(NamedTuple):
    found: Found
    verdict: str
    keys: dict[str, Any]  # of the solution, that this objective adds or sets


@dataclass
class TwoPlayerSolve:
    variant: str
    search: Search
    seconds: float | None
    limits: str  # the position, opening and depth, as words that follow a noun
    sandbox: bool

    def solve(self, objective: str, maker: BotSpec | None, against: BotSpec | None) -> Solved:
        if objective == "game":
            return self._game()
        if maker is None and against is None:
            return self._unbeatable()
        with self._plan(maker, against) as plan:
            codemaker = (
                None if maker is None else Codemaker(the_only_maker(plan), plan, plan.variants[0])
            )
            if against is not None:
                return self._reply(plan, codemaker)
            assert codemaker
            return self._least_mean(codemaker)

    def _start_clock(self, unless_asked: float = np.inf) -> None:
        """Only now, so that the time is the search's and not the other side's."""
        self.search.deadline = time.monotonic() + (
            unless_asked if self.seconds is None else self.seconds
        )

    @contextlib.contextmanager
    def _plan(self, maker: BotSpec | None, against: BotSpec | None) -> Iterator[Plan]:
        variants = {self.variant: self.search.game.rules}
        # A plan needs a strategy, though none plays against a codemaker here.
        bot = "first-fit" if against is None else against
        request = Request.of(None, bot, variants, makers=maker, sandbox=self.sandbox)
        with planned(request, self.search.jobs) as plan:
            yield plan

    def _game(self) -> Solved:
        from arena.solver.objectives.perfect_maker import (
            game_value,  # only now, since it loads HiGHS
        )

        self._start_clock()
        found, chances = game_value(self.search)
        weights = dict(zip(self.search.game.candidates, chances.tolist(), strict=True))
        keys = {"value": found.figure, "weights": weights}
        return Solved(found, wording.game(found, self.limits), keys)

    def _unbeatable(self) -> Solved:
        self._start_clock()
        found = duel.unbeatable(self.search)
        return Solved(found, wording.unbeatable(found), {"best_reply": found.figure})

    def _least_mean(self, codemaker: Codemaker) -> Solved:
        if codemaker.adapts:
            found = self._path(codemaker)
        else:
            chances = self._chances(codemaker)
            self._start_clock()
            found = self.search.least(chances)
        verdict = wording.least_mean(found, codemaker.name, codemaker.adapts, self.limits)
        solved = Solved(found, verdict, {"mean": found.figure})
        return _in_doubt(solved, codemaker.name) if codemaker.is_random else solved

    def _chances(self, codemaker: Codemaker) -> Reals:
        chances = codemaker.chances()[self.search.game.candidates.indices]
        if not chances.any():
            raise InputError(f"{codemaker.name} picks no secret that fits these turns.")
        return np.asarray(chances / chances.sum())

    def _path(self, codemaker: Codemaker) -> Found:
        search = self.search
        if search.game.history or search.depth or search.resume:
            raise InputError(
                f"{codemaker.name} fixes no secret, so --after, --depth and --resume don't apply."
            )
        self._start_clock(PATH_SECONDS)
        found = shortest_path(search, codemaker.answer)
        if codemaker.is_random:
            raise InputError(f"{codemaker.name} answers at random, so no one path is the shortest.")
        return found

    def _reply(self, plan: Plan, codemaker: Codemaker | None) -> Solved:
        name, bot = the_only_bot(plan), plan.bots[0]
        rival, is_random = self._lengths(plan, bot)
        if codemaker is None and bot.own_maker:
            with contextlib.suppress(Unsupported):  # then it hides evenly, as in a duel
                codemaker = Codemaker(bot.own_maker, plan, plan.variants[0], name).tried()
        if codemaker and codemaker.adapts:
            found = duel.along_path(self._path(codemaker), rival)
        else:
            chances = self._chances(codemaker) if codemaker else self.search.evenly()
            self._start_clock()
            found = duel.best_reply(self.search, chances, rival)
        verdict = wording.best_reply(
            found, name, codemaker.name if codemaker else None, self.limits
        )
        solved = Solved(found, verdict, {"score": found.figure})
        if codemaker and codemaker.is_random:
            return _in_doubt(solved, codemaker.name)
        return _in_doubt(solved, name) if is_random else solved

    def _lengths(self, plan: Plan, bot: Bot) -> tuple[Reals, bool]:
        """Its chance of finding an evenly hidden secret in 1, 2... moves, and if it is random."""
        if isinstance(bot, BrokenBot):
            raise InputError(f"{bot.name} can't play: {bot.problem}")
        if bot.declared.watches_rival:
            raise InputError(
                f"{bot.name} watches its rival, so its games alone don't tell how it duels. "
                "Use arena duel."
            )
        self.search.show(f"{bot.name} is playing")
        [played] = MatchSchedule(plan).play(lambda done: None).values()
        if not played.trials:
            raise InputError(f"{bot.name} does not support {self.variant}.")
        chances = moves_by_chance(played, self.search.evenly()[None], longest_game([played]))
        if not chances[:, :-1].any() and played.failure:
            raise InputError(f"{bot.name} solves no game: {played.failure.message}")
        return chances.mean(axis=0)[1:-1], played.random or not played.repeatable


def _in_doubt(solved: Solved, name: str) -> Solved:
    found = solved.found._replace(proven=False) if solved.found.tree else solved.found
    return Solved(found, wording.for_its_trials(solved.verdict, name), solved.keys)
