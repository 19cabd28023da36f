"""Builds a program once for each run, under the limits, and in the sandbox if there is one."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from arena.engine.agent import Forfeit
from arena.engine.ways import Observed
from arena.game.games import Outcome
from arena.runner import folders, processes, sandbox
from arena.runner.bot import BUILT, Bot, ProgramBot
from arena.runner.log import KEPT_BYTES
from arena.runner.supervisor.watchdog import Watchdog
from arena.runner.tasks import Task
from arena.support.text import shorten

# A Makefile that leaves out a header would keep the program from before that header's edit.
_ALWAYS_MAKE = "-B"


class NotBuilt(Exception):
    def __init__(self, message: str, output: str = "") -> None:
        self.forfeit = Forfeit(Outcome.LOAD_ERROR, message, output, final=True)


def built(task: Task[Any], watchdog: Watchdog, observed: Observed) -> Bot:
    """Return the bot with its program ready to start, building it if no other task has.

    Raises NotBuilt.
    """
    bot = task.bot
    if not isinstance(bot, ProgramBot):
        return bot
    for tool in bot.tools:
        if tool == Path(tool).name and not shutil.which(tool):
            raise NotBuilt(f"It needs {tool}, which is not installed on this machine.")
    if not bot.build or bot.folder is None:
        return bot
    # Bots that are built in one folder take turns, and share a build that they have in common.
    in_place = bot.builds_in_folder and not task.sandbox
    place = task.run_scratch / _name(bot.folder if in_place else bot.build_id)
    out = place / _name(bot.build) if in_place else place
    (out / "made").mkdir(parents=True, exist_ok=True)
    with FileLock(place / "lock"):
        if bot.builds_in_folder and task.sandbox:
            bot = _copied(bot, out / "folder")
        products = _built_once(bot, task, out, watchdog)
    observed.built |= dict.fromkeys(products if in_place else (), True)
    return _ready(bot, out / "made", [Path(path) for path in products])


def _name(key: object) -> str:
    return hashlib.sha256(ascii(key).encode()).hexdigest()[:16]


def _copied(bot: ProgramBot, folder: Path) -> ProgramBot:
    assert bot.folder
    copy = bot.moved(bot.folder, folder)
    if not folder.exists():
        folder.mkdir()
        for old, new in zip(bot.files, copy.files, strict=True):
            if old != new and old.is_file():
                new.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(old, new)
    return copy


def _built_once(bot: ProgramBot, task: Task[Any], out: Path, watchdog: Watchdog) -> list[str]:
    """Return the files that the build made. Its failure is remembered too."""
    result = out / "result.json"
    if not result.exists():
        try:
            outcome = {"products": _build(bot, task, out / "made", watchdog)}
        except NotBuilt as error:
            outcome = {"failure": [error.forfeit.message, error.forfeit.traceback]}
        result.write_text(json.dumps(outcome))
    outcome = json.loads(result.read_text())
    if "failure" in outcome:
        raise NotBuilt(*outcome["failure"])
    return list(outcome["products"])


def _build(bot: ProgramBot, task: Task[Any], made: Path, watchdog: Watchdog) -> list[str]:
    assert bot.folder
    places = [made, *([bot.folder] if bot.builds_in_folder else [])]
    before = folders.listing(bot.folder)
    command = [word.replace(BUILT, str(made)) for word in bot.build]
    settings = {"MAKEFLAGS": f"{os.environ.get('MAKEFLAGS', '')} {_ALWAYS_MAKE}"}
    if task.sandbox:
        command[0] = _real_program(command[0])
        seen = replace(bot, files=()) if bot.builds_in_folder else bot
        command = sandbox.wrap(
            command, seen, settings, (), places, hidden=task.hidden, scratch=made.parent
        )
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=bot.folder,
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise NotBuilt(f"Its build can't be started: {error.strerror}.") from None
        watchdog.pid, watchdog.if_late = process.pid, "No program came"
        watchdog.arm()
        code = process.wait()
        broken = watchdog.disarm()
        watchdog.reset()
        processes.end_descendants()
        output.seek(0)
        said = output.read(KEPT_BYTES).decode("utf-8", "replace").replace(f"{bot.folder}/", "")
    if broken:
        raise NotBuilt(f"Its build broke a limit: {broken.message}")
    if code:
        lines = [line.strip() for line in said.splitlines() if line.strip()]
        first = next((line for line in lines if "error" in line.lower()), "".join(lines[-1:]))
        words = shorten(first, 300) or f"it {processes.describe_exit(code)}"
        raise NotBuilt(f"{Path(bot.build[0]).name} failed: {words}", said[:4000])
    # A link could lead out of the sandbox.
    products = [path for path in made.rglob("*") if path.is_file() and not path.is_symlink()]
    if bot.builds_in_folder:
        changed = map(Path, folders.changes(before, folders.listing(bot.folder)))
        products += [path for path in changed if not path.is_symlink()]
    return [str(path) for path in products]


def _real_program(program: str) -> str:
    """Return rustc itself, since rustup's stand-in looks in the home that the sandbox hides."""
    if program != "rustc":
        return program
    asked = subprocess.run([program, "--print", "sysroot"], capture_output=True, text=True)
    return f"{asked.stdout.strip()}/bin/rustc"


def _only_program(products: list[Path], files: tuple[Path, ...]) -> Path:
    """Return the program of a build that was not told where to write, new or up to date."""
    programs = sorted(filter(_is_binary, products)) or sorted(filter(_is_binary, files))
    if len(programs) == 1:
        return programs[0]
    listed = ", ".join(path.name for path in programs[:4])
    made = f"several programs ({listed})" if programs else "no program"
    raise NotBuilt(
        f"Its build made {made}. Have it write one to {BUILT}/bot, or start one with `command`."
    )


def _is_binary(path: Path) -> bool:
    may_run = path.suffix == ".exe" if os.name == "nt" else os.access(path, os.X_OK)
    if not path.is_file() or not may_run:
        return False
    with path.open("rb") as file:
        return b"\0" in file.read(64)


def _ready(bot: ProgramBot, made: Path, products: list[Path]) -> Bot:
    command = [word.replace(BUILT, str(made)) for word in bot.command]
    if bot.builds_in_folder and not any(made.iterdir()):
        command = [word.replace(BUILT, str(bot.folder)) for word in bot.command]
        if bot.command[0].startswith(BUILT):
            command[0] = str(_only_program(products, bot.files))
    if bot.folder and command[0].startswith("./"):  # Windows would look in Arena's own folder
        command[0] = str(bot.folder / command[0])
    files = tuple(dict.fromkeys([*bot.files, *products]))
    return replace(bot, command=tuple(command), files=files)
