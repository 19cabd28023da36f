"""Runs a bot's build: once for the same sources, under the limits, and in the sandbox if any."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.engine.agent import Forfeit
from arena.game.games import Outcome
from arena.runner import folders, processes, sandbox
from arena.runner.bot import BUILT, Bot, ProgramBot, digest_of
from arena.runner.log import KEPT_BYTES
from arena.runner.supervisor.watchdog import Watchdog
from arena.runner.tasks import Task
from arena.support.caches import user_cache
from arena.support.file_locks import file_lock
from arena.support.text import shorten

_STAMP = ".built.json"


class NotBuilt(Exception):
    def __init__(self, message: str, output: str = "") -> None:
        self.forfeit = Forfeit(Outcome.LOAD_ERROR, message, output, final=True)


def built(task: Task[Any], watchdog: Watchdog) -> Bot:
    """The bot with its program ready to start. Raises NotBuilt."""
    bot = task.bot
    if not isinstance(bot, ProgramBot):
        return bot
    for program in bot.tools:
        if os.sep not in program and not shutil.which(program):
            raise NotBuilt(f"It needs {program}, which is not installed on this machine.")
    if not bot.build or bot.folder is None:
        return bot
    in_place = bot.builds_in_folder and not task.sandbox
    tool = Path(shutil.which(bot.build[0]) or "")
    # What is built in its own folder is known by that folder, and all else by its content.
    origin = str(bot.folder) if in_place else [bot.fingerprint(), _digests(bot)]
    key = json.dumps([origin, bot.build if in_place else tool.stat().st_mtime, task.sandbox])
    out = user_cache() / "builds" / hashlib.sha256(key.encode()).hexdigest()[:24]
    out.mkdir(parents=True, exist_ok=True)
    with file_lock(out.with_suffix(".lock")):
        if bot.builds_in_folder and task.sandbox:
            bot = _copied(bot, out)
        products = _products_still_there(bot, out, in_place)
        if products is None:
            products = _build(replace(task, bot=bot), out, watchdog)
            (out / _STAMP).write_text(json.dumps([_digests(bot, products), products]))
    return _ready(bot, out, [Path(path) for path in products])


def _digests(bot: ProgramBot, products: dict[str, str] | None = None) -> dict[str, str]:
    sources = (p for p in bot.files if str(p) not in (products or ()))
    # A compiler reads no data, but a command of the user's own may.
    wanted = (p for p in sources if bot.builds_in_folder or p not in bot.data)
    return {bot.name_of(path): digest_of(path) for path in wanted}


def _copied(bot: ProgramBot, out: Path) -> ProgramBot:
    assert bot.folder
    copy = bot.moved(bot.folder, out / "folder")
    (out / "folder").mkdir(exist_ok=True)
    for old, new in zip(bot.files, copy.files, strict=True):
        if old != new and not (out / _STAMP).exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            new.unlink(missing_ok=True)
            shutil.copy2(old, new)  # make goes by the times
    return copy


def _products_still_there(bot: ProgramBot, out: Path, in_place: bool) -> dict[str, str] | None:
    try:
        sources, products = json.loads((out / _STAMP).read_text())
    except (OSError, ValueError):
        return None
    if in_place and sources != _digests(bot, products):
        return None
    return products if all(digest_of(path) == products[path] for path in products) else None


def _build(task: Task[Any], out: Path, watchdog: Watchdog) -> dict[str, str]:
    """Returns a digest of each file that it made."""
    bot = task.bot
    assert isinstance(bot, ProgramBot) and bot.folder
    (made := out / "made").mkdir(exist_ok=True)
    places = [made, *([bot.folder] if bot.builds_in_folder else [])]
    before = folders.listing(bot.folder)
    command = [word.replace(BUILT, str(made)) for word in bot.build]
    if task.sandbox:
        seen = replace(bot, files=()) if bot.builds_in_folder else bot
        command = sandbox.wrap([_real_program(command[0]), *command[1:]], seen, {}, (), places)
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=bot.folder,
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
    return {str(path): digest_of(path) for path in products}


def _real_program(program: str) -> str:
    """rustup's stand-in looks in the user's home, which the sandbox hides."""
    if program != "rustc":
        return program
    asked = subprocess.run([program, "--print", "sysroot"], capture_output=True, text=True)
    return f"{asked.stdout.strip()}/bin/rustc"


def _only_program(products: list[Path], files: tuple[Path, ...]) -> Path:
    """Of a build that was not told where to write. It makes none if the program is up to date."""
    programs = sorted(filter(_is_binary, products)) or sorted(filter(_is_binary, files))
    if len(programs) == 1:
        return programs[0]
    listed = ", ".join(path.name for path in programs[:4])
    made = f"several programs ({listed})" if programs else "no program"
    raise NotBuilt(
        f"Its build made {made}. Have it write one to {BUILT}/bot, or start one with `command`."
    )


def _is_binary(path: Path) -> bool:
    if not path.is_file() or not os.access(path, os.X_OK):
        return False
    with path.open("rb") as file:
        return b"\0" in file.read(64)


def _ready(bot: ProgramBot, out: Path, products: list[Path]) -> Bot:
    made = out / "made"
    command = [word.replace(BUILT, str(made)) for word in bot.command]
    if bot.builds_in_folder and not any(made.iterdir()):
        command = [word.replace(BUILT, str(bot.folder)) for word in bot.command]
        if bot.command[0].startswith(BUILT):
            command[0] = str(_only_program(products, bot.files))
    files = tuple(dict.fromkeys([*bot.files, *products]))
    return replace(bot, command=tuple(command), files=files)
