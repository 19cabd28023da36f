"""Looking up the names of codemakers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.engine.settings import Settings
from arena.entrants import kinds
from arena.entrants.contents import bots_in, look_into
from arena.entrants.forbidden_imports import watched
from arena.entrants.kinds import Missing
from arena.plugins import naming, sources
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.runner.bot import Bot, FileBot
from arena.runner.local import Executor
from arena.support import files, names
from arena.tournament import assembly
from arena.tournament.request import local_file, split_spec


def makers_named(
    specs: Sequence[tuple[BotSpec, Path]],
    settings: Settings,
    workers: Executor,
    handed_in: Sequence[tuple[BotSpec, Path]] = (),
    forbid: Sequence[str] = (),
) -> list[Bot]:
    """Return the codemakers. Each spec comes with its paths' folder, and may be a student's."""
    found = [
        maker
        for spec in specs
        for maker in _named(*spec, settings, workers, forbid if spec in handed_in else None)
    ]
    return assembly.with_distinct_names(found)


def _named(
    spec: BotSpec, base: Path, settings: Settings, workers: Executor, forbid: Sequence[str] | None
) -> list[Bot]:
    if callable(spec):
        return [kinds.maker_from_function(spec)]
    text, params = naming.split_params(str(spec))
    if name := names.match(text, installed().makers):
        makers = [kinds.maker_from_plugin(name)]
    else:
        makers = _in_file(text, base, settings, workers, forbid)
    return [assembly.with_params(each, params) for each in makers] if params else makers


def _in_file(
    text: str, base: Path, settings: Settings, workers: Executor, forbid: Sequence[str] | None
) -> list[Bot]:
    path, only = split_spec(text, base)
    path = path if files.is_file(path) else local_file(text, base) or path
    if not files.is_file(path):
        if path.suffix:
            raise Missing(f"{text}: there is no such file.")
        raise Missing(f'There is no codemaker "{text}". {names.suggest(text, installed().makers)}')
    none = Missing(f"{text} has no function marked @codemaker.")
    if not sources.is_python(path) or not sources.declares_strategies(path):
        raise none
    file = kinds.from_path(path)
    if forbid is not None:
        file = watched(file, forbid)
    if not isinstance(file, FileBot):
        return [file]  # it imports what is forbidden
    [contents] = look_into([file], settings, workers).values()
    if failure := contents.failure:
        return [replace(file, name=only or file.name).broken(failure.message)]
    if not (held := {maker.name: maker for maker in bots_in(file, contents.makers)}):
        raise none
    return [held[names.choose(only, held, "codemaker")]] if only else list(held.values())
