"""Whether the workers of a Dask cluster would play a bot as this one does."""

import functools
import importlib.util
import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from arena.runner import sandbox
from arena.runner.bot import Bot, InstalledBot, ProgramBot
from arena.support.errors import InputError


class Needs(NamedTuple):
    """What a worker must have."""

    arena: str
    python: str
    plugins: frozenset[str]  # their top packages
    programs: frozenset[str]  # compilers and interpreters
    sandbox: bool


def needs_of(bots: Iterable[Bot], sandboxed: bool) -> Needs:
    plugins, programs = set(), set()
    for bot in bots:
        if isinstance(bot, InstalledBot):
            plugins.add(bot.entry_point.partition(":")[0].partition(".")[0])
        for program in bot.tools if isinstance(bot, ProgramBot) else ():
            is_installed = os.sep not in program or os.path.isabs(program)  # noqa: PTH117
            # One that is missing here too is the bot's failure, as it is without a cluster.
            if is_installed and program not in map(str, bot.files) and shutil.which(program):
                programs.add(program)
    python = platform.python_version()
    return Needs(_own_arena(), python, frozenset(plugins), frozenset(programs), sandboxed)


def check_versions(client: Any) -> None:
    """Refuse a worker that has another Python or another Arena."""
    # Bytecode can crash another Python, so Dask's own report on that comes first.
    reported = client.get_versions()["workers"]
    for worker, theirs in reported.items():
        _refuse(worker, _other_python(theirs["host"]["python"], platform.python_version()))
    for worker, theirs in client.run(_arena_probe(), workers=list(reported)).items():
        _refuse(worker, _other_arena(theirs, _own_arena()))


def check_workers(client: Any, needs: Needs) -> None:
    for worker, problem in client.run(unfit, needs).items():
        _refuse(worker, problem)


def unfit(needs: Needs) -> str | None:
    """Runs on a worker: why it can't take a task, if it can't."""
    if problem := _other_python(platform.python_version(), needs.python):
        return problem
    if problem := _other_arena(_own_arena(), needs.arena):
        return problem
    for package in sorted(needs.plugins):
        if package not in sys.modules and importlib.util.find_spec(package) is None:
            return f"lacks the plugin {package}. Install it there."
    for program in sorted(needs.programs):
        if not shutil.which(program):
            return f"lacks the program {program}. Install it there."
    try:
        if needs.sandbox:
            _check_sandbox()
    except InputError as error:
        return f"can't sandbox: {error}"
    return None


_check_sandbox = functools.cache(sandbox.check)


def _arena_probe() -> Callable[[], str | None]:
    """An inner function travels as bytecode, so a worker with any Arena, or none, can run it."""

    def identify_arena() -> str | None:
        """With a digest of its source, since every commit between two releases has one version."""
        import hashlib
        import importlib.util
        from pathlib import Path

        if not importlib.util.find_spec("arena"):
            return None
        # A wheel has the last two inside the first, and a checkout has them beside it.
        packages = ("arena", "arena.strategies", "arena.tournaments")
        specs = filter(None, map(importlib.util.find_spec, packages))
        folders = [Path(each) for spec in specs for each in spec.submodule_search_locations or ()]
        paths = {path for folder in folders for path in folder.rglob("*.py")}
        source = "".join(sorted(path.read_text("utf-8") for path in paths))
        version = getattr(importlib.import_module("arena"), "__version__", "?")
        return f"{version} (source {hashlib.sha256(source.encode()).hexdigest()[:8]})"

    return identify_arena


@functools.cache
def _own_arena() -> str:
    return str(_arena_probe()())


def _other_python(theirs: str, ours: str) -> str | None:
    """Bytecode stays the same within a series, such as 3.12."""
    theirs, ours = (".".join(version.split(".")[:2]) for version in (theirs, ours))
    if theirs == ours:
        return None
    return f"has Python {theirs}, and this is Python {ours}. Start it with Python {ours}."


def _other_arena(theirs: str | None, ours: str) -> str | None:
    if theirs == ours:
        return None
    has = f"Arena {theirs}" if theirs else "no Arena"
    return f"has {has}, and this is Arena {ours}. Install the same there."


def _refuse(worker: str, problem: str | None) -> None:
    if problem:
        raise InputError(f"The worker {worker} {problem}")
