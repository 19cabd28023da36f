"""A submission's use of Arena's books, solver and bundled bots, and of forbidden modules."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arena.engine.ways import Observed
from arena.plugins import sources
from arena.runner.bot import Bot
from arena.runner.worker.imports import HELPS, first_inside

_WORDS = {
    "used_books": "Arena's books of perfect play",
    "used_solver": "Arena's solver",
    "used_bundled": "Arena's bundled strategies",
}


def _note(flag: str) -> str:
    return f"It uses {_WORDS[flag]}."


BORROWING_NOTES = frozenset(map(_note, _WORDS))


def as_submission(bot: Bot, forbid: Sequence[str]) -> Bot:
    """Return the bot as a submission, with notes on what it borrows, or broken by a ban.

    This reads its syntax. Its worker watches for the rest as it plays.
    """
    # To forbid the toolkit and allow what is built on it would forbid nothing.
    closed = [n for n in HELPS.values() if first_inside([n[0], "arena.toolkit"], forbid)]
    forbidden = tuple(dict.fromkeys([*forbid, *(name for names in closed for name in names)]))
    bot = replace(bot, is_submission=True, forbidden=forbidden)
    for path in filter(sources.is_python, bot.code):
        used = sorted(set(_names_in(path)), key=lambda name: (len(name), name))
        if sources.own_arena(path, bot.code[0].parent):
            used = [name for name in used if name.partition(".")[0] != "arena"]
        notes = [_note(flag) for flag, modules in HELPS.items() if first_inside(used, modules)]
        bot = replace(bot, notes=tuple(dict.fromkeys([*bot.notes, *notes])))
        if name := first_inside(used, forbidden):
            return bot.broken(f"{path.name} imports {name}, which is forbidden in this class.")
    return bot


def notes_on(observed: Observed) -> list[str]:
    return [_note(flag) for flag in HELPS if getattr(observed, flag)]


def breach(bot: Bot, observed: Observed) -> str:
    """Return what it was seen to do that is forbidden, if anything."""
    for flag, modules in HELPS.items():
        if getattr(observed, flag) and modules[0] in bot.forbidden:
            return f"It uses {_WORDS[flag]}, which is forbidden in this class."
    if observed.imported_forbidden:
        return "It imports a module that is forbidden in this class."
    return ""


def _names_in(path: Path) -> Iterator[str]:
    """Yield what a file imports, and what it reaches so: `arena.toolkit` after `import arena`."""
    nodes = sources.nodes_of(path)
    bound = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bound[alias.asname or top] = alias.name if alias.asname else top
                yield alias.name
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                bound[alias.asname or alias.name] = f"{node.module}.{alias.name}"
                yield from (node.module, f"{node.module}.{alias.name}")

    for node in nodes:
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if attributes and isinstance(node, ast.Name) and node.id in bound:
            yield ".".join([bound[node.id], *attributes])
