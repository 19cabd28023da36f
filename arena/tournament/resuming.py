"""`--resume`: a request that adds to an earlier one, and loses nothing of it unsaid."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from arena.runner.bot import PickledBot
from arena.store.records import RunRecord
from arena.support.errors import InputError
from arena.tournament.plan import Plan
from arena.tournament.request import FROM_PYTHON, Request


def added_to(earlier: Request, request: Request) -> Request:
    """Return both requests as one. Entrants, variants and exports add up; the rest is replaced."""
    old = earlier.rebased(request.base)
    new = replace(request, tournament=request.tournament or old.tournament).rebased(request.base)
    # A tournament file that is new to the run adds the bots and variants that it names. If it
    # names none, it must not add the default ones.
    file = new.read_file() if old.tournament is None else None
    gains_bots = bool(file and (file.strategies or file.bots) and not new.strategies)
    gains_variants = bool(file and (file.variants or file.rules) and not new.variants)
    exports = dict.fromkeys([*old.more_submissions, new.submissions])
    return replace(
        old,
        tournament=new.tournament,
        strategies=_joined(old.strategies, new.strategies),
        makers=_joined(old.makers, new.makers),
        variants=_joined(old.variants, new.variants),
        adds_strategies=old.adds_strategies or not old.strategies or gains_bots,
        adds_variants=old.adds_variants or not old.variants or gains_variants,
        more_submissions=tuple(each for each in exports if each and each != old.submissions),
        flags={**old.flags, **new.flags},
        sandbox=old.sandbox if new.sandbox is None else new.sandbox,
        sample_secret=new.sample_secret,
        hidden=new.hidden,
    )


def _joined(old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return both lists as one. What came from Python, or has its name, is replaced."""
    replaced = [spec[0] for spec in new if isinstance(spec, tuple)]
    if new:
        replaced.append(FROM_PYTHON)
    kept = [spec for spec in old if spec not in replaced]
    return (*kept, *(spec for spec in new if spec not in kept))


def hand_in_times(earlier: RunRecord) -> dict[str, float]:
    """Return when the run's students handed in, which a new download must not change."""
    students = (bot.student for bot in earlier.bots.values() if bot.student)
    return {digest: time for student in students for digest, time in student.hand_ins.items()}


def dropped_notes(earlier: RunRecord, plan: Plan) -> Iterator[str]:
    """Yield a sentence on what the run had and the plan lacks. A forgotten argument raises."""
    bots = earlier.bots.keys() - {bot.name for bot in plan.bots}
    variants = earlier.variants.keys() - {variant.name for variant in plan.variants}
    forgotten = [name for name in bots if earlier.bots[name].kind == PickledBot.kind]
    forgotten += [name for name in variants if not earlier.variants[name].source]
    if forgotten:
        listed = ", ".join(sorted(forgotten))
        raise InputError(f"The run has {listed} from Python. Pass it again, or it would be lost.")
    # Late work takes the place of a student's empty entry.
    bots -= {
        name for name, bot in earlier.bots.items() if bot.student and not bot.student.handed_in
    }
    if bots or variants:
        yield f"No longer in the run: {', '.join(sorted(bots | variants))}."
