"""From entries to bots with distinct names. Each file is loaded in a worker, to list its bots."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from arena.engine.settings import Settings
from arena.entrants.kinds import Missing
from arena.game.rules import Rules
from arena.plugins import naming
from arena.runner.bot import Bot, BrokenBot, Declared, FileBot
from arena.runner.local import Executor
from arena.runner.tasks import ListReport, ListTask
from arena.store.records import encodable
from arena.support import files, names
from arena.support.errors import InputError
from arena.support.waiting import first_done
from arena.tournament.file import Tournament
from arena.tournament.lineup import Entry
from arena.tournament.request import split_spec


@dataclass
class Field:
    """All who enter."""

    bots: list[Bot] = field(default_factory=list)
    variants: dict[str, Rules] = field(default_factory=dict)  # that their files define
    missing: list[str] = field(default_factory=list)  # why a named strategy is not there


def assemble(entries: Sequence[Entry], settings: Settings, workers: Executor) -> Field:
    """Look into the plugin files, all at once, and expand the entries."""
    reports = look_into([bot for entry in entries for bot in entry.bots], settings, workers)
    found = Field()
    for report in reports.values():
        for name, rules in (report.provided or {}).get("variants", {}).items():
            found.variants[name] = Rules.from_json(rules)
    for entry in entries:
        try:
            found.bots += _expanded(entry, reports)
        except Missing as missing:
            found.missing.append(str(missing))
    return found


def opened(bots: Sequence[Bot], settings: Settings, workers: Executor) -> list[list[Bot]]:
    """For each, the bots that its file holds: at least one. Any variants in it are ignored."""
    reports = look_into(bots, settings, workers)
    none = "It defines variants, and has no function marked @strategy."
    return [_expanded(Entry([bot]), reports) or [bot.broken(none)] for bot in bots]


def look_into(
    bots: Sequence[Bot], settings: Settings, workers: Executor
) -> dict[object, ListReport]:
    unopened = {bot.entry(): bot for bot in bots if isinstance(bot, FileBot)}
    looks = {
        key: workers.submit(ListTask(bot, settings.limits, settings.confines(bot.is_submission)))
        for key, bot in unopened.items()
    }
    return {key: first_done([look]).result() for key, look in looks.items()}


def _expanded(entry: Entry, reports: dict[object, ListReport]) -> list[Bot]:
    bots = []
    for bot in entry.bots:
        bots += _held_by(bot, reports[bot.entry()], entry) if isinstance(bot, FileBot) else [bot]
    if entry.only is not None and not any(isinstance(bot, BrokenBot) for bot in bots):
        held = {bot.name: bot for bot in bots}
        if (name := names.match(entry.only, held)) is None:
            advice = names.suggest(entry.only, held)
            raise Missing(f'{entry.bots[0].source[0]} has no strategy "{entry.only}". {advice}')
        bots = [held[name]]
    if entry.params:
        bots = [with_params(bot, entry.params) for bot in bots]
    if entry.table:
        bots = [each for bot in bots for each in _swept(bot, *entry.table, alone=len(bots) == 1)]
    if entry.swept and len(bots) == 1 and "[" not in bots[0].name:
        bots = [with_params(bots[0], naming.split_params(entry.swept)[1])]
    elif entry.swept:
        chosen = names.choose(entry.swept, [bot.name for bot in bots], "bot")
        bots = [bot for bot in bots if bot.name == chosen]
    return bots


def with_params(bot: Bot, typed: dict[str, Any]) -> Bot:
    try:
        params = (
            {} if isinstance(bot, BrokenBot) else naming.checked(bot.declared.parameters, typed)
        )
    except InputError as error:
        raise InputError(f"{naming.with_params(bot.name, typed)}: {error}") from None
    source = [naming.with_params(each, typed) for each in bot.source[:1]]
    name = naming.with_params(bot.name, typed)
    return replace(bot, name=name, params=bot.params | params, source=(*source, *bot.source[1:]))


_FOR_A_CODEMAKER = (
    " Enter its codemaker with arena run -m. For a duel, put it in its strategy's file."
)


def _held_by(file: FileBot, report: ListReport, entry: Entry) -> list[Bot]:
    def broken(why: str, details: str = "") -> list[Bot]:
        name = entry.only or file.name or file.function
        return [replace(file, name=name).broken(why, details, report.log)]

    if report.failure or report.provided is None:
        failure = report.failure
        return broken(failure.message, failure.traceback) if failure else broken("It did not load.")
    file = replace(file, own_maker=next(iter(listed(file, report, "makers")), None))
    held = listed(file, report, "strategies")
    if not held:
        is_helper = any(file.path in bot.code[1:] for bot in entry.bots)
        if report.provided["variants"] or (entry.in_folder and (is_helper or file.own_maker)):
            return []
        advice = _FOR_A_CODEMAKER if file.own_maker else ""
        return broken(f"{file.path.name} has no function marked @strategy.{advice}")
    # A file with a plain function goes by its own name, unless the function was asked for.
    if file.name and (file.function or file.adapter):
        return [replace(held[0], name=file.name)]
    if len(held) == 1:
        return held
    return [replace(bot, source=(f"{file.source[0]}:{bot.name}",)) for bot in held]


def listed(file: FileBot, report: ListReport, key: Literal["strategies", "makers"]) -> list[Bot]:
    """Return a bot for each function of one sort that a worker found in the file."""
    return [
        replace(file, name=name, position=position, declared=Declared(**declared))
        for position, (name, declared) in enumerate((report.provided or {}).get(key, ()))
    ]


def _swept(bot: Bot, tournament: Tournament, name: str, alone: bool) -> Iterator[Bot]:
    table = tournament.bots[name]
    title = name if alone else f"{name}:{bot.name}"
    for values in itertools.product(*table.sweep.values()):
        swept = dict(zip(table.sweep, values, strict=True))
        suffix = naming.with_params("", swept)
        given = bot.params | table.params | swept
        try:
            params = (
                {} if isinstance(bot, BrokenBot) else naming.checked(bot.declared.parameters, given)
            )
        except InputError as error:
            raise InputError(f"{tournament.label}: [bots.{name}] {error}") from None
        source = f"{files.relative(tournament.path, Path.cwd())}:{name}{suffix}"
        yield replace(
            bot, name=title + suffix, params=params, source=(source,) if alone else bot.source
        )


def with_distinct_names(bots: Sequence[Bot]) -> list[Bot]:
    """Drop what was named twice, and tell apart different bots of one name."""
    unique = {(bot.name, bot.kind, bot.entry(), bot.source): bot for bot in bots}
    bots = [replace(bot, name=encodable(bot.name)) for bot in unique.values()]

    def origin(bot: Bot) -> Path | None:
        from_file = bot.folder and bot.source
        return split_spec(bot.source[0], Path.cwd())[0] if from_file and not bot.student else None

    plain = [bot.name for bot in bots]
    for parts in (1, 2):
        uses = Counter(bot.name for bot in bots)
        for at, bot in enumerate(bots):
            if uses[bot.name] > 1 and (path := origin(bot)):
                prefix = "/".join(path.with_suffix("").parts[-parts:])
                bots[at] = replace(bot, name=f"{prefix}:{plain[at]}")
    taken: set[str] = set()
    for at, bot in enumerate(bots):
        options = itertools.chain([bot.name], (f"{bot.name}-{n}" for n in itertools.count(2)))
        bots[at] = replace(bot, name=next(name for name in options if name not in taken))
        taken.add(bots[at].name)
    return bots
