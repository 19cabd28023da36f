"""Advice for a bot that wanted a file which the sandbox, or a cluster's worker, did not show it."""

import re
from pathlib import Path

from arena.engine.played import Played
from arena.runner.bot import Bot
from arena.support.digests import ABSENT, digest_of
from arena.support.litter import files_under

_LACKS_SOMETHING = re.compile("No module named|Cannot find module|No such file")


def advise(played: Played, bot: Bot, confinement: str) -> None:
    """Add to the match's failure, or else to its notes. `confinement` is "sandbox" or "cluster"."""
    missed = _missed(played, bot, confinement)
    if played.failure:
        said = f"{played.failure.message} {played.failure.traceback} {played.log[-4000:]}"
        if hidden := missed or _spoken_of(said, bot):
            name = bot.name_of(hidden[0])
            played.failure.message += f" The {confinement} hid {name}: show it with {_key(name)}."
        elif bot.folder and _LACKS_SOMETHING.search(said):
            played.failure.message += (
                f" The {confinement} shows only its own files: add others with files."
            )
    elif missed:
        name = bot.name_of(missed[0])
        played.notes.append(
            f"It looked for {name}, which the {confinement} hid, so it may play otherwise with it. "
            f"Show it with {_key(name)}."
        )


def _key(name: str) -> str:
    return f'files = ["{name}"] in a [bots] table'


def _missed(played: Played, bot: Bot, confinement: str) -> list[Path]:
    """Return the files that it looked for in vain, and that are here."""
    observed = played.observed
    absent = {path for path, digest in observed.read.items() if digest == ABSENT}
    paths = sorted(map(Path, absent - observed.written.keys()))
    if confinement == "sandbox":  # which must not tell a bot what lies outside it
        paths = [path for path in paths if bot.folder and path.is_relative_to(bot.folder)]
    return [path for path in paths if digest_of(path) != ABSENT]


def _spoken_of(said: str, bot: Bot) -> list[Path]:
    """Return the files in its folder that are not its own, and that its error messages name."""
    words = set(re.findall(r"[\w-]+(?:\.\w+)?", said))
    modules = set(re.findall(r"(?:[Mm]odule(?: named)?|Error:) '?[./]*([\w-]+)", said))
    beside = files_under(bot.folder) if bot.folder else []
    return [p for p in beside if (p.name in words or p.stem in modules) and p not in bot.files]
