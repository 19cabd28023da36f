"""Watches what a Python bot does with files, clocks and randomness, and tells the supervisor."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arena.engine.seeds import generators
from arena.engine.ways import Method, Observed
from arena.plugins.libraries import is_library
from arena.runner.protocol import Assignment, Objection, Saw
from arena.runner.worker import lookups
from arena.runner.worker.clock import Clock
from arena.runner.worker.link import Link
from arena.support.digests import digest_of

_NOT_FILES = ("/dev/", "/proc/", "/sys/")
_LARGEST_RESTORED = 8_000_000
_MOST_FILES = 10_000
_STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "ctypes.dlopen")
# Other compiled packages may read files without Python's knowing.
_READ_THROUGH_PYTHON = ("numpy", "numba", "llvmlite")
_stat = os.stat


class Observer:
    def __init__(self, link: Link, job: Assignment) -> None:
        self.clock = Clock(self._read_time)
        self._link = link
        self._job = job
        self._own = {str(path) for path in job.bot.files}
        self._folder = f"{job.bot.folder}{os.sep}"
        # Behind a link, as in the temporary folder of macOS, its files have two paths.
        self._top = f"{job.bot.top}{os.sep}"
        self._real_top = f"{job.bot.top and job.bot.top.resolve()}{os.sep}"
        self._all = Observed()
        self._news = Observed()
        self._has_news = self._busy = False
        self._contents_read: set[str] = set()
        self._originals: dict[str, bytes | None] = {}  # of files about to be written; None if new
        self._temporary: tuple[str, ...] = ()
        self._databases: dict[str, tuple[int, int] | None] = {}
        self.restart()
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._open,
            "import": self._import,
            "sqlite3.connect": self._connect,
            "socket.connect": lambda *_: self.flag("used_network"),
            "os.rename": lambda old, new, *_: self._open(new, "w", os.O_WRONLY),
            "os.mkdir": lambda path, *_: self._made_folder(self._path(path)),
            "os.listdir": self._list,
            "os.scandir": self._list,
            "tempfile.mkstemp": self._make_temporary,
            "tempfile.mkdtemp": self._make_temporary,
            **dict.fromkeys(_STARTS_A_PROGRAM, lambda *_: self.flag("unwatched_files")),
        }
        # Forget datetime, so that the audit hook sees it if the bot imports it.
        sys.modules.pop("datetime", None)
        sys.addaudithook(self._hook)
        setattr(os, "stat", self._stat)  # noqa: B010
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if _stat in supported:
                supported.add(os.stat)
        lookups.watch(self._looked_up)

    def is_own(self, filename: str) -> bool:
        return filename in self._own or not is_library(filename)

    def restart(self) -> None:
        """Begin a new game."""
        self.clock.restart()
        self.opened_files = False
        self.shares_files = False  # with any fork that it makes

    def flag(self, name: str) -> None:
        if not getattr(self._all, name):
            setattr(self._all, name, True)
            setattr(self._news, name, True)
            self._has_news = True

    def _looked_up(self, kind: str, name: str) -> None:
        if name == "ARENA_SEED" and generators.called_by_bot(sys._getframe(2)):
            self.flag("used_seed")
        if name not in (known := getattr(self._all, kind)):
            known[name] = getattr(self._news, kind)[name] = self._has_news = True

    def report(self) -> None:
        """Send what is new."""
        generators.look()
        for name in ("used_seed", "used_entropy", "unwatched_entropy"):
            if getattr(generators, name):
                self.flag(name)
        for path, before in self._databases.items():
            if _signature(path) != before:
                self._databases[path] = _signature(path)
                with self.paused():
                    self._wrote(path, existed=before is not None)
                # A database that is written once may be a cache. Marking it as read makes a second
                # write count as state that one game leaves for the next.
                self._contents_read.add(path)
        self._send()

    def _send(self) -> None:
        if self._has_news:
            self._link.say(Saw(vars(self._news)))
            self._news, self._has_news = Observed(), False

    def _hook(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self._handlers and not self._busy:
            # A file that can't be looked at is for the bot's own call to fail on.
            with self.paused(), contextlib.suppress(OSError):
                self._handlers[event](*arguments)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stop watching while Arena itself works with files."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def _path(self, given: object) -> str:
        """Return the absolute path of a file that is the bot's concern, or else an empty string."""
        if not isinstance(given, str | bytes | os.PathLike):
            return ""
        path = os.path.abspath(os.fsdecode(given))  # noqa: PTH100
        elsewhere = path.startswith(_NOT_FILES) or "__pycache__" in path or "\0" in path
        if path.startswith(self._temporary):
            self.shares_files = True
            return ""
        if f"{path}{os.sep}".startswith(self._real_top):
            path = (self._top + path[len(self._real_top) :]).removesuffix(os.sep)
        return path if not elsewhere and self.is_own(path) else ""

    def _open(self, given: object, mode: object, flags: int) -> None:
        self.opened_files = True
        if not (path := self._path(given)) or os.path.isdir(path):  # noqa: PTH112
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC):
            self._read(path)
        if flags & os.O_RDWR:
            self._contents_read.add(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._keep_original(path)
            self._wrote(path)

    def _note_input(self, path: str) -> None:
        known = self._all.read
        if len(known) >= _MOST_FILES:
            self.flag("unwatched_files")
        elif path not in known and path not in self._all.written:
            known[path] = self._news.read[path] = digest_of(path)
            self._has_news = True

    def _read(self, path: str) -> None:
        self._note_input(path)
        if os.path.isfile(path):  # noqa: PTH113
            self._contents_read.add(path)

    def _wrote(self, path: str, existed: bool | None = None) -> None:
        if not path:
            return
        if path not in self._all.written and len(self._all.written) < _MOST_FILES:
            existed = bool(_signature(path)) if existed is None else existed
            self._all.written[path] = self._news.written[path] = existed
            self._has_news = True
        if path in self._contents_read:
            self._found_state(path)

    def _keep_original(self, path: str) -> None:
        if path not in self._originals and not self._job.way.private:
            if (signature := _signature(path)) is None:
                self._originals[path] = None
            elif signature[0] < _LARGEST_RESTORED:
                self._originals[path] = Path(path).read_bytes()

    def _restore_state_files(self) -> None:
        """This attempt is given up, and the next must find them as this one did."""
        for path in self._originals.keys() & {*self._contents_read, *self._databases}:
            if (content := self._originals[path]) is None:
                Path(path).unlink(missing_ok=True)
            elif _signature(path) and Path(path).read_bytes() != content:
                Path(path).write_bytes(content)

    def _made_folder(self, path: str) -> None:
        if not _signature(path):
            self._wrote(path)

    def _found_state(self, path: str) -> None:
        """Deal with a bot that writes a file it has read, through which its games could meet."""
        self.shares_files = True
        self.flag("keeps_state_in_files")
        way = self._job.way
        in_reach = self._job.sandboxed or path.startswith(self._folder)
        only_listing = self._job.rules is None and self._job.alphabet is None
        if only_listing or way.method >= Method.ALONE or (in_reach and way.private):
            return
        if not in_reach:
            self.flag("state_elsewhere")
        self._send()
        with contextlib.suppress(OSError):
            self._restore_state_files()
        self._link.say_and_exit(Objection(f"keeps state in a file ({Path(path).name})"))

    def _list(self, given: object) -> None:
        caller = sys._getframe(2).f_globals.get("__name__", "")
        if "importlib" not in caller and (path := self._path(given or ".")):
            self._note_input(path)

    def _stat(self, path: Any, **options: Any) -> os.stat_result:
        """Replace `os.stat`, since whether a file is there may matter as much as what it holds."""
        if not self._busy and options.get("dir_fd") is None:
            with self.paused():
                if (found := self._path(path)) and not os.path.isdir(found):  # noqa: PTH112
                    self._note_input(found)
        return _stat(path, **options)

    def _connect(self, given: object, *_: object) -> None:
        self.shares_files = self.opened_files = True
        name = os.fsdecode(given) if isinstance(given, str | bytes | os.PathLike) else ""
        name = name.removeprefix("file:").partition("?")[0]
        if name not in ("", ":memory:") and (path := self._path(name)):
            self._databases.setdefault(path, _signature(path))
            self._keep_original(path)
            was_read = path in self._contents_read
            self._read(path)
            if not was_read:
                self._contents_read.discard(path)

    def _make_temporary(self, path: str) -> None:
        self._temporary = (*self._temporary[-100:], os.fsdecode(path))

    def _import(self, name: str, filename: str | None, *_: object) -> None:
        if name == "datetime":
            self.flag("read_time")
        compiled_package = filename and ("-packages" in filename or self.is_own(filename))
        if compiled_package and name.partition(".")[0] not in _READ_THROUGH_PYTHON:
            self.flag("unwatched_files")

    def _read_time(self, filename: str) -> None:
        if not self._all.read_time and self.is_own(filename):
            self.flag("read_time")


def _signature(path: str) -> tuple[int, int] | None:
    """Return a file's size and time of change, or None if there is no such file."""
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns
