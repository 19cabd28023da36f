"""Replay commands for an entrant's own machine, which has their work but not the organiser's."""

import re
from pathlib import PurePosixPath

from arena.store.folder import read_sources
from arena.store.records import Row, RunRecord, Sources
from arena.store.results import Results

# The folders before a tournament file's name, in `class/hw3.toml` or `class/hw3.toml:small`.
_TOURNAMENT = re.compile(r"(?:.*/)?([^/]+\.toml)(:.*)?", re.I | re.S)


def record_at_home(results: Results) -> RunRecord:
    """Return the run's record, with each bot and variant named from its entrant's own folder."""
    record = results.record.model_copy(deep=True)
    sources = (results.folder and read_sources(results.folder)) or Sources()
    for row in results.board(next(iter(record.variants))):
        bot = record.bots[row.strategy]
        bot.source = _own_source(bot.source, row, len(sources.entrants.get(row.strategy, [])))
    for variant in record.variants.values():
        variant.source = _near(variant.source)
    return record


def own_replay(at_home: Results, row: Row, secret: str | None, trial: int = 0) -> str | None:
    """Return a replay command that needs neither the run's folder nor a sandbox."""
    bot = at_home.record.bots[row.strategy].model_copy(update={"sandboxed": False})
    record = at_home.record.model_copy(update={"sandbox": False, "bots": {row.strategy: bot}})
    plain = Results(record, [row], at_home.scan)
    return plain.replay_command(row.strategy, row.variant, secret, trial)


def files_needed(results: Results, row: Row) -> list[str]:
    """Return the organiser's tournament files that `own_replay` names."""
    named = [*results.record.bots[row.strategy].source, results.record.variants[row.variant].source]
    return sorted({found[1] for each in named if (found := _TOURNAMENT.fullmatch(each))})


def _own_source(source: list[str], row: Row, files: int) -> list[str]:
    if "--submissions" in source:
        # A file that is handed in plays alone, so one with helpers is named by its folder.
        work = row.source if row.source and files <= 1 else "."
        source = [work, "--handed-in", *source[source.index("--submissions") + 2 :]]
    elif source and row.source and source[0].startswith(row.source):
        source = [PurePosixPath(row.source).name + source[0][len(row.source) :], *source[1:]]
    return list(map(_near, source))


def _near(argument: str) -> str:
    found = _TOURNAMENT.fullmatch(argument)
    return found[1] + (found[2] or "") if found else argument
