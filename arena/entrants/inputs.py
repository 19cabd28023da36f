"""What a match rested on besides its bot's code, so that it is reused only while all that holds.

A Python bot is watched as it plays, so its files, variables and packages are known. For a bot that
can't be watched, everything that it is likely to reach counts: its folder, the paths and variables
that its code mentions, and its tools.
"""

import contextlib
import functools
import hashlib
import importlib.util
import itertools
import os
import re
import shutil
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.engine.ways import Observed
from arena.plugins import sources
from arena.runner.bot import Bot, ProgramBot
from arena.support.digests import ABSENT, digest_of
from arena.support.litter import is_litter

# The state of each input, by its kind and name: "read book.txt", "variable HOME", "package scipy".
Inputs = dict[str, str]

UNWATCHED = "unwatched"  # a key: the bot may have read files that nobody saw
_OUTPUT = "output"  # the state of a file that a bot made, which is no input
_UNKNOWN = "unknown"  # a state that equals no later one
_MOST_FILES = 20_000
_LARGE_BYTES = 5_000_000
# A new key changes no guess, and a run folder should hold nothing that comes from one.
_CREDENTIAL = re.compile(r"API_?KEY|ACCESS_KEY|SECRET_KEY|TOKEN$|PASSW", re.IGNORECASE)
_NOT_INSTALLED = {"arena", *sys.stdlib_module_names}
_TOOL_OPTIONS = ("FLAGS", "_OPTIONS", "_OPTS")
_SEARCH_PATHS = (
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"),
    *("CLASSPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB"),
)


@dataclass(frozen=True)
class BotInputs:
    """The files, environment variables and installed packages that one bot can reach."""

    bot: Bot
    isolated: bool  # it has only its own files, as in the sandbox or on a cluster

    def record(self, observed: Observed, since: float) -> Inputs:
        """Return the inputs of a match that has just ended, in a run that began at `since`."""
        keys = self._likely(observed.unwatched_files)
        if not self.bot.is_model:  # paid games outlast a new shell and a new client library
            keys |= {f"variable {name}" for name in observed.variables}
            keys |= {f"package {name}" for name in observed.packages}
        inputs = {key: self._state(key, since) for key in keys if not _is_credential(key)}
        if observed.used_network and not self.bot.is_model:
            inputs["a server"] = _UNKNOWN
        outputs = self._outputs(observed)
        inputs |= {key: _OUTPUT for path in outputs for key in self._file_keys(path)}
        for path, digest in observed.read.items():
            if self._counts(Path(path), digest, is_output=path in outputs):
                inputs[f"read {self._name(path)}"] = digest
        return inputs | ({UNWATCHED: ""} if observed.unwatched_files else {})

    def changed(self, inputs: Inputs, others: Collection[Path]) -> bool:
        """Whether any input is new or different. `others` are files that belong to other bots."""
        theirs = set(others).difference(self.bot.files) if UNWATCHED in inputs else ()
        ignored = {key for path in theirs for key in self._file_keys(path)} | {UNWATCHED}
        keys = (self._likely(UNWATCHED in inputs) | inputs.keys()) - ignored
        before = {key: inputs.get(key, ABSENT) for key in keys if not _is_credential(key)}
        return any(
            state == _UNKNOWN or state not in (_OUTPUT, self._state(key))
            for key, state in before.items()
        )

    def outputs(self, inputs: Inputs) -> list[Path]:
        """Return the files that the bot or its build made in a match with these inputs."""
        made = (key for key, state in inputs.items() if state == _OUTPUT)
        return [self._path(key.partition(" ")[2]) for key in made]

    def _counts(self, read: Path, digest: str, is_output: bool) -> bool:
        """Whether a file that it was seen to read, or to look for, is an input."""
        if not self.bot.is_model:
            return not (is_output and digest == ABSENT)
        # A model's client keeps logins and caches in hidden folders, such as ~/.config.
        folders = Path(self._name(read)).parent.parts
        return not is_output and not any(re.match(r"\.\w", name) for name in folders)

    def _outputs(self, observed: Observed) -> set[str]:
        """Return what it made. An old file that changed beside a program may be someone's edit."""
        is_seen = self.isolated or self.bot.is_model or not self.bot.talks
        written = {path for path, existed in observed.written.items() if is_seen or not existed}
        return written | observed.built.keys()

    def _likely(self, unwatched: bool) -> set[str]:
        """Return the inputs that can be told without watching it play."""
        bot = self.bot
        text = b"\n".join(_head(path) for path in bot.code) + ascii(bot.entry()).encode()
        mentioned = [name for name in os.environ if len(name) > 1 and os.fsencode(name) in text]
        variables = [] if self.isolated else mentioned
        if not unwatched:
            return {f"variable {name}" for name in variables}
        keys, places = set(), list(bot.files)
        if not bot.is_model:
            python = filter(sources.is_python, bot.code)
            keys |= {f"package {name}" for path in python for name in sources.imports(path)}
            tools = bot.tools if isinstance(bot, ProgramBot) else ()
            keys |= {f"tool {name}" for name in tools if name == Path(name).name}
        if not bot.is_model and not self.isolated:
            variables += [n for n in os.environ if n.endswith(_TOOL_OPTIONS) or n in _SEARCH_PATHS]
            places += self._folders()
            words = {os.fsdecode(word) for word in re.findall(rb"[\w.~-]*/[\w./-]+", text)}
            paths = map(self._path, words.union(os.environ[name] for name in mentioned))
            keys |= {f"mentioned {self._name(path)}" for path in paths if _is_plain_file(path)}
        found = list(itertools.islice(_files_in(places), _MOST_FILES + 1))
        if len(found) > _MOST_FILES:
            return {"too many files"}
        keys |= {f"variable {name}" for name in variables}
        # A large file that only lies near the bot is known by its size and time alone.
        large = set(filter(_is_large, found)).difference(bot.files)
        return keys | {f"{'large' if p in large else 'file'} {self._name(p)}" for p in found}

    def _folders(self) -> Iterator[Path]:
        """Yield its own folder, those that its commands name, and those that its tools search."""
        if (top := self.bot.top) is None:
            return
        yield top
        if isinstance(self.bot, ProgramBot):
            words = " ".join([*self.bot.build, *self.bot.command]).split()
            words += [os.environ[name] for name in _SEARCH_PATHS if name in os.environ]
            places = (re.sub(r"^-([IL]|[\w.-]+=)", "", word).split(os.pathsep) for word in words)
            yield from map(self._path, filter(None, itertools.chain(*places)))
            if "node" in self.bot.tools:
                yield from (parent / "node_modules" for parent in top.parents)

    def _state(self, key: str, since: float | None = None) -> str:
        """Return an input's state. It is unknown if it has changed since that time."""
        kind, _, name = key.partition(" ")
        match kind:
            case "variable":
                return _digest(os.environ[name]) if name in os.environ else ABSENT
            case "read" | "file" | "large" | "mentioned":
                paths = [self._path(name)]
            case "tool":
                paths = [Path(found)] if (found := shutil.which(name)) else []
            case "package":
                paths = list(_files_in(_places_of(name)))
            case _:
                return _UNKNOWN
        stamps = [(str(path), *stamp) for path in paths if (stamp := _stamp(path))]
        if since and any(since < changed / 1e9 < time.time() for _, _, changed in stamps):
            # A path outside its folder that changes as it plays is its log.
            return _OUTPUT if kind == "mentioned" else _UNKNOWN
        if kind in ("read", "file", "mentioned"):
            return digest_of(paths[0])
        return _digest(ascii(stamps)) if stamps else ABSENT

    def _file_keys(self, path: Path | str) -> list[str]:
        """Return the keys that a file may have if the bot was not seen to read it."""
        return [f"{kind} {self._name(path)}" for kind in ("file", "large", "mentioned")]

    def _name(self, path: Path | str) -> str:
        return self.bot.name_of(path) if self.bot.folder else str(path)

    def _path(self, name: str) -> Path:
        expanded = os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
        return Path(os.path.normpath(Path(self.bot.folder or Path.cwd(), expanded)))


@functools.cache
def arena_digest() -> str:
    """Return a digest of Arena's own code, since all commits between releases share a version."""
    package = Path(__file__).parents[1]
    code = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".tree"))
    return _digest("".join(map(digest_of, code)))


def _is_credential(key: str) -> bool:
    return key.startswith("variable ") and bool(_CREDENTIAL.search(key))


def _files_in(places: Iterable[Path]) -> Iterator[Path]:
    """Yield the files at or below these places, without environments, hidden folders or runs."""
    seen = set()
    for place in dict.fromkeys(places):
        if _is_plain_file(place):
            yield place
        for parent, folders, names in os.walk(place, followlinks=True):
            is_a_run = "run.json" in names and parent != str(place)
            is_a_run |= Path(parent).match("results/matches")  # which `arena compare` keeps
            if (real := os.path.realpath(parent)) in seen or is_a_run:
                folders.clear()
                continue
            seen.add(real)
            inner = (Path(parent, name) for name in sorted(folders))
            folders[:] = [p.name for p in inner if not is_litter(p)]
            yield from filter(_is_plain_file, (Path(parent, name) for name in sorted(names)))


def _places_of(package: str) -> list[Path]:
    """Return where this Python would find a package, without importing it."""
    with contextlib.suppress(ImportError, ValueError):
        is_installed = package.isidentifier() and package not in _NOT_INSTALLED
        if is_installed and (spec := importlib.util.find_spec(package)):
            places = spec.submodule_search_locations or filter(None, [spec.origin])
            return [Path(place) for place in places]
    return []


def _is_plain_file(path: Path) -> bool:
    is_system = path.parts[1:2] in (("proc",), ("sys",))
    return not is_system and os.path.isfile(path)  # noqa: PTH113 (Path's raises for a long name)


def _is_large(path: Path) -> bool:
    return (_stamp(path) or (0,))[0] > _LARGE_BYTES


def _stamp(path: Path) -> tuple[int, int] | None:
    """Return a file's size and time of change."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def _head(path: Path) -> bytes:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(sources.MAX_SOURCE_BYTES)
    return b""


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()
