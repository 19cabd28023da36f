"""Whether the workers of a Dask cluster would play a bot as this one does."""

import functools
import importlib.util
import os
import platform
import shutil
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from arena.runner import sandbox
from arena.runner.bot import Bot, InstalledBot, ProgramBot
from arena.support.errors import InputError
from arena.support.version import VERSION


class Needs(NamedTuple):
    """What a worker must have."""

    arena: str | None  # a digest, since all commits between two releases have one version
    python: str
    plugins: dict[str, str | None]  # the digest of each one's top package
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
    digests = {package: _digest(package) for package in sorted(plugins - {"arena"})}
    return Needs(_own_arena(), python, digests, frozenset(programs), sandboxed)


def check_versions(client: Any) -> None:
    """Refuse a worker that has another Python or another Arena."""
    # Bytecode can crash another Python, so Dask's own report on that comes first.
    reported = client.get_versions()["workers"]
    for worker, theirs in reported.items():
        _refuse(worker, _other_python(theirs["host"]["python"], platform.python_version()))
    for worker, theirs in client.run(_digest, "arena", workers=list(reported)).items():
        _refuse(worker, _other_arena(theirs, _own_arena()))


def check_workers(client: Any, needs: Needs) -> None:
    for worker, problem in client.run(unfit, needs).items():
        _refuse(worker, problem)


def unfit(needs: Needs) -> str | None:
    """Return why the Dask worker that runs this can't take a task, or None if it can."""
    if problem := _other_python(platform.python_version(), needs.python):
        return problem
    if problem := _other_arena(_own_arena(), needs.arena):
        return problem
    for package, digest in needs.plugins.items():
        if (here := _digest(package)) is None:
            return f"lacks the plugin {package}. Install it there."
        if here != digest:
            return f"has another version of the plugin {package}. Install the same there."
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


def _source_probe() -> Callable[[str], str | None]:
    """Return an inner function, which travels as bytecode, so that a worker needs no Arena."""

    def digest(package: str) -> str | None:
        """Return a digest of a package's source, or None if it is not installed."""
        import hashlib
        from pathlib import Path

        if not (top := importlib.util.find_spec(package)):
            return None
        # A wheel has these two inside Arena's folder, and a checkout has them beside it.
        parts = ("arena.strategies", "arena.tournaments") if package == "arena" else ()
        specs = filter(None, [top, *map(importlib.util.find_spec, parts)])
        folders = [Path(each) for spec in specs for each in spec.submodule_search_locations or ()]
        paths = {path for folder in folders for path in folder.rglob("*.py")}
        paths |= {Path(top.origin)} if top.origin else set()
        source = b"".join(sorted(path.read_bytes().replace(b"\r", b"") for path in paths))
        return hashlib.sha256(source).hexdigest()[:8]

    return digest


_digest = _source_probe()
# Arena can't change under a process that is running it. A plugin is loaded afresh for each task.
_own_arena = functools.cache(functools.partial(_digest, "arena"))


def _other_python(theirs: str, ours: str) -> str | None:
    """Bytecode stays the same within a series, such as 3.12."""
    theirs, ours = (".".join(version.split(".")[:2]) for version in (theirs, ours))
    if theirs == ours:
        return None
    return f"has Python {theirs}, and this is Python {ours}. Start it with Python {ours}."


def _other_arena(theirs: str | None, ours: str | None) -> str | None:
    if theirs == ours:
        return None
    has = "another commit of Arena" if theirs else "no Arena"
    return f"has {has}. Install the one that is here: {VERSION}, source {ours}."


def _refuse(worker: str, problem: str | None) -> None:
    if problem:
        raise InputError(f"The worker {worker} {problem}")
