"""What a run folder records of its plan."""

import platform
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from arena.entrants.outline import code_of, language_of
from arena.runner.bot import InstalledBot
from arena.store import records
from arena.store.records import RunRecord, Scheme, SourceFile, Sources, StudentRecord
from arena.support.version import VERSION
from arena.tournament.plan import Plan

_MOST_CODE = 200_000  # characters for one entrant


def record_of(plan: Plan, folder: Path) -> RunRecord:
    libraries = {name: version(name) for name in ("numpy", "numba", "polars")}
    students = {
        name: StudentRecord(
            id=each.id,
            late=each.late,
            handed_in=each.export is not None,
            doubt=each.doubt,
            hand_ins=each.hand_ins,
        )
        for name, each in plan.students.items()
    }
    scheme = plan.tournament.scheme(folder) if plan.tournament else Scheme()
    return RunRecord.model_validate(
        asdict(plan.settings)
        | {
            "format": records.FORMAT,
            "name": plan.name,
            "sandbox": bool(plan.settings.sandbox),
            "started": datetime.now().astimezone().isoformat(timespec="seconds"),
            "versions": {"arena": VERSION, "python": platform.python_version(), **libraries},
            "request": plan.request.to_json(folder),
            "variants": {
                name: {
                    "rules": rules.to_json(),
                    "source": source,
                    "published": plan.published.get(name, {}),
                }
                for name, rules, source in plan.variants
            },
            "bots": {
                bot.name: {
                    "kind": bot.kind,
                    "summary": bot.declared.summary,
                    "params": bot.params,
                    "source": bot.source,
                    "fingerprint": bot.fingerprint(),
                    "student": students.get(bot.name),
                    "sandboxed": plan.settings.confines(bot.is_submission),
                }
                for bot in plan.bots
            },
            "makers": [maker.name for maker in plan.makers],
            "games_sha256": None,
            "grading": scheme if plan.is_class else None,
        }
    )


def sources_of(plan: Plan) -> Sources:
    """Return the code of a class's bots, which is gone once the plan's scratch folder is."""

    def read(paths: Iterable[Path]) -> list[SourceFile]:
        found, left = [], _MOST_CODE
        for path in filter(language_of, paths):
            found.append(SourceFile(language=language_of(path), code=code_of(path)[:left]))
            if not (left := left - len(found[-1].code)):
                break
        return found

    entrants = {bot.name: read(bot.code) for bot in plan.bots if not isinstance(bot, InstalledBot)}
    return Sources(starter=read(plan.starter), entrants=entrants)
