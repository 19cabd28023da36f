"""Looking up the names of codemakers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.engine.settings import Settings
from arena.entrants import kinds
from arena.entrants.contents import bots_in, look_into
from arena.entrants.forbidden_imports import as_submission
from arena.entrants.kinds import Missing
from arena.plugins import sources
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.runner.bot import Bot, FileBot
from arena.runner.local import Executor
from arena.support import files, names
from arena.tournament import assembly
from arena.tournament.specs import Target, resolve


def makers_named(
    spec: BotSpec, base: Path, settings: Settings, workers: Executor, forbid: Sequence[str] | None
) -> list[Bot]:
    """Return the codemakers that a name stands for. `forbid` is None unless it is a student's."""
    if callable(spec):
        return [kinds.maker_from_function(spec)]
    target = resolve(spec, base, installed().makers)
    if target.known:
        makers = [kinds.maker_from_plugin(target.known)]
    else:
        makers = _in_file(target, settings, workers, forbid)
    return [assembly.with_params(each, target.params) if target.params else each for each in makers]


def _in_file(
    target: Target, settings: Settings, workers: Executor, forbid: Sequence[str] | None
) -> list[Bot]:
    text, path, only = target.text, target.path, target.member
    if not path or not files.is_file(path):
        if Path(text).suffix:
            raise Missing(f"{text}: there is no such file.")
        raise Missing(f'There is no codemaker "{text}". {names.suggest(text, installed().makers)}')
    none = Missing(f"{text} has no function marked @codemaker.")
    if not sources.is_python(path) or not sources.declares_strategies(path):
        raise none
    file = kinds.from_path(path)
    if forbid is not None:
        file = as_submission(file, forbid)
    if not isinstance(file, FileBot):
        return [file]  # it imports what is forbidden
    [contents] = look_into([file], settings, workers).values()
    if failure := contents.failure:
        return [replace(file, name=only or file.name).broken(failure.message)]
    if not (held := {maker.name: maker for maker in bots_in(file, contents.makers)}):
        raise none
    return [held[names.choose(only, held, "codemaker")]] if only else list(held.values())
