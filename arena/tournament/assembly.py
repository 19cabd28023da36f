"""Turning entries into bots: one for each strategy and value of a sweep, with distinct names."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.engine.settings import Settings
from arena.entrants.contents import Contents, bots_in, look_into
from arena.entrants.kinds import Missing
from arena.game.rules import Rules
from arena.plugins import naming
from arena.runner.bot import Bot, BrokenBot, FileBot
from arena.runner.local import Executor
from arena.store.records import encodable
from arena.support import files, names
from arena.support.errors import InputError
from arena.tournament.file import Tournament
from arena.tournament.lineup import Entry


@dataclass
class Field:
    """The bots that enter, and what else was learnt in finding them."""

    bots: list[Bot] = field(default_factory=list)
    variants: dict[str, Rules] = field(default_factory=dict)  # that their files define
    missing: list[str] = field(default_factory=list)  # why a named strategy is not there


def assemble(entries: Sequence[Entry], settings: Settings, workers: Executor) -> Field:
    """Look into the Python files, and turn each entry into its bots."""
    contents = look_into((bot for entry in entries for bot in entry.bots), settings, workers)
    found = Field()
    for each in contents.values():
        found.variants |= each.variants
    for entry in entries:
        try:
            found.bots += _expanded(entry, contents)
        except Missing as missing:
            found.missing.append(str(missing))
    return found


def bots_in_files(bots: Sequence[Bot], settings: Settings, workers: Executor) -> list[list[Bot]]:
    """Return for each submission the bots that its file holds, which are at least one."""
    contents = look_into(bots, settings, workers)
    return [_expanded(Entry([bot]), contents) for bot in bots]


def _expanded(entry: Entry, contents: dict[object, Contents]) -> list[Bot]:
    bots = []
    for bot in entry.bots:
        bots += _held_by(bot, contents[bot.entry()], entry) if isinstance(bot, FileBot) else [bot]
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


def _checked(bot: Bot, params: dict[str, Any], place: str) -> dict[str, Any]:
    """Return the values as the bot's parameters take them. An error begins with `place`."""
    try:
        return {} if isinstance(bot, BrokenBot) else naming.checked(bot.declared.parameters, params)
    except InputError as error:
        raise InputError(f"{place} {error}") from None


def with_params(bot: Bot, typed: dict[str, Any]) -> Bot:
    """Return the bot with the parameters that were typed after its name."""
    name = naming.with_params(bot.name, typed)
    params = _checked(bot, typed, f"{name}:")
    source = [naming.with_params(each, typed) for each in bot.source[:1]]
    return replace(bot, name=name, params=bot.params | params, source=(*source, *bot.source[1:]))


_FOR_A_CODEMAKER = (
    " Enter its codemaker with arena run -m. For a duel, put it in its strategy's file."
)


def _held_by(file: FileBot, contents: Contents, entry: Entry) -> list[Bot]:
    def broken(why: str, details: str = "") -> list[Bot]:
        name = entry.only or file.name or file.function
        return [replace(file, name=name).broken(why, details, contents.log)]

    if contents.failure:
        return broken(contents.failure.message, contents.failure.traceback)
    file = replace(file, own_maker=next(iter(bots_in(file, contents.makers)), None))
    held = bots_in(file, contents.strategies)
    if not held:
        is_helper = any(file.path in bot.code[1:] for bot in entry.bots)
        if contents.variants or (entry.in_folder and (is_helper or file.own_maker)):
            return []
        advice = _FOR_A_CODEMAKER if file.own_maker else ""
        return broken(f"{file.path.name} has no function marked @strategy.{advice}")
    # A file with a plain function goes by its own name, unless the function was asked for.
    if file.name and (file.function or file.adapter):
        return [replace(held[0], name=file.name)]
    if len(held) == 1:
        return held
    return [replace(bot, source=(f"{file.source[0]}:{bot.name}",)) for bot in held]


def _swept(bot: Bot, tournament: Tournament, name: str, alone: bool) -> Iterator[Bot]:
    """Yield the bot under a [bots] table's name and parameters, once for each value of a sweep."""
    table = tournament.bots[name]
    title = name if alone else f"{name}:{bot.name}"
    for values in itertools.product(*table.sweep.values()):
        swept = dict(zip(table.sweep, values, strict=True))
        suffix = naming.with_params("", swept)
        given = bot.params | table.params | swept
        params = _checked(bot, given, f"{tournament.label}: [bots.{name}]")
        source = f"{files.relative(tournament.path, Path.cwd())}:{name}{suffix}"
        configured = replace(bot, name=title + suffix, params=params)
        yield replace(configured, source=(source,), origin=tournament.path) if alone else configured


def with_distinct_names(bots: Sequence[Bot]) -> list[Bot]:
    """Drop what was named twice, and tell apart different bots of one name."""
    unique = {(bot.name, bot.kind, bot.entry(), bot.source): bot for bot in bots}
    bots = [replace(bot, name=encodable(bot.name)) for bot in unique.values()]

    plain = [bot.name for bot in bots]
    for parts in (1, 2):
        uses = Counter(bot.name for bot in bots)
        for at, bot in enumerate(bots):
            if uses[bot.name] > 1 and bot.origin and not bot.student:
                prefix = "/".join(bot.origin.with_suffix("").parts[-parts:])
                bots[at] = replace(bot, name=f"{prefix}:{plain[at]}")
    taken: set[str] = set()
    for at, bot in enumerate(bots):
        options = itertools.chain([bot.name], (f"{bot.name}-{n}" for n in itertools.count(2)))
        bots[at] = replace(bot, name=next(name for name in options if name not in taken))
        taken.add(bots[at].name)
    return bots
