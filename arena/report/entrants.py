"""`arena run --dry-run`: who would enter, and with which file."""

import sys
from typing import Any

from arena.report.printing import say
from arena.report.terminal import print_entrant
from arena.runner.bot import Bot, BrokenBot
from arena.store.records import as_json
from arena.support.people import display_names
from arena.support.text import count
from arena.tournament.plan import Plan


def print_entrants(plan: Plan, json: bool) -> None:
    entrants = [_entrant(plan, bot) for bot in plan.bots]
    if json:
        sys.stdout.write(as_json(entrants))
        return
    people = {e["strategy"]: (e["student"] or e["strategy"], e["id"] or "") for e in entrants}
    for name, entrant in zip(display_names(people).values(), entrants, strict=True):
        problem = entrant["problem"]
        notes = ([f"Can't play: {problem}"] if problem else []) + entrant["notes"]
        source = entrant["source"] or ("no file" if problem else "no file of its own")
        print_entrant(name + (" (late)" if entrant["late"] else ""), source, notes)
    broken = sum(bool(entrant["problem"]) for entrant in entrants)
    variants = ", ".join(variant.name for variant in plan.variants)
    say()
    of_whom = f", of whom {broken:,} can't play" if broken else ""
    say(f"{count(len(entrants), 'entrant')}{of_whom}, on {variants}.")


def _entrant(plan: Plan, bot: Bot) -> dict[str, Any]:
    student = plan.students.get(bot.name)
    return {
        "strategy": bot.name,
        "student": bot.student,
        "id": student.id if student else None,
        "late": student.late if student else False,
        "source": bot.shown_file,
        "notes": list(bot.notes),
        "problem": bot.problem if isinstance(bot, BrokenBot) else None,
    }
