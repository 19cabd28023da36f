"""The codemaker and the rival that `arena solve` faces, and what they are seen to do."""

import contextlib
from collections.abc import Iterator

import numpy as np

from arena.api.question import Question
from arena.duels.agent import Unsupported
from arena.duels.chances import longest_game, moves_by_chance
from arena.duels.codemaker import Codemaker, the_only_maker
from arena.runner.bot import BrokenBot
from arena.solver.objectives.whole_numbers import Reals
from arena.support.cores import job_count
from arena.support.errors import InputError
from arena.tournament.plan import Plan, planned
from arena.tournament.request import Request
from arena.tournament.schedule import MatchSchedule
from arena.tournament.single import the_only_bot


@contextlib.contextmanager
def opponents(asked: Question) -> Iterator[Plan]:
    """Load the question's codemaker and rival, as a tournament would."""
    # A plan needs a strategy, though none plays against a codemaker here.
    bot = "first-fit" if asked.against is None else asked.against
    variants = {asked.variant: asked.game.rules}
    request = Request.of(None, bot, variants, makers=asked.maker, sandbox=asked.sandbox)
    with planned(request, job_count(asked.jobs)) as plan:
        yield plan


def codemaker_of(asked: Question, plan: Plan) -> Codemaker | None:
    """Return the codemaker that was named, or else the rival's own. None hides evenly."""
    if asked.maker is not None:
        return Codemaker(the_only_maker(plan), plan, plan.variants[0])
    if own := plan.bots[0].own_maker:
        with contextlib.suppress(Unsupported):  # then it hides evenly, as in a duel
            return Codemaker(own, plan, plan.variants[0], the_only_bot(plan)).tried()
    return None


def chances_of(asked: Question, codemaker: Codemaker | None) -> Reals:
    """Return the chance that each candidate is the secret."""
    candidates = asked.game.candidates.indices
    if codemaker is None:
        return np.full(len(candidates), 1 / len(candidates))
    chances = codemaker.chances()[candidates]
    if not chances.any():
        raise InputError(f"{codemaker.name} picks no secret that fits these turns.")
    return np.asarray(chances / chances.sum())


def rivals_lengths(asked: Question, plan: Plan) -> tuple[Reals, bool]:
    """Return its chance of finding an evenly hidden secret in 1, 2... moves, and if it's random."""
    bot = plan.bots[0]
    if isinstance(bot, BrokenBot):
        raise InputError(f"{bot.name} can't play: {bot.problem}")
    if bot.declared.watches_rival:
        raise InputError(
            f"{bot.name} watches its rival, so its games alone don't tell how it duels. "
            "Use arena duel."
        )
    asked.show(f"{bot.name} is playing")
    plan.keep_trials_whole()
    [played] = MatchSchedule(plan).play(lambda done: None).values()
    if not played.trials:
        raise InputError(f"{bot.name} does not support {asked.variant}.")
    chances = moves_by_chance(played, chances_of(asked, None)[None], longest_game([played]))
    if not chances[:, :-1].any() and played.failure:
        raise InputError(f"{bot.name} solves no game: {played.failure.message}")
    return chances.mean(axis=0)[1:-1], played.random or not played.repeatable
