"""The kinds of entrant, each described so that any process can start it.

A script's worker imports this, so it must not load numpy. worker/loading.py loads the functions.
"""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from arena.engine.ways import Method
from arena.plugins.libraries import BUNDLED_PLUGIN
from arena.plugins.naming import Parameter
from arena.runner.dialect import Dialect
from arena.support.digests import digest_of
from arena.support.version import VERSION

# In a command: the folder that a build fills.
BUILT = "{out}"

SomeBot = TypeVar("SomeBot", bound="Bot")


@dataclass(frozen=True)
class Declared:
    """What a function says of itself, in its decorator, signature and docstring."""

    summary: str = ""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    takes_ask: bool = False
    deterministic: bool = False
    independent: bool = False
    watches_rival: bool = False
    is_maker: bool = False
    adapts: bool = False  # it is a codemaker that fixes no secret
    kernels: bool = False  # it is known to use the toolkit's kernels; others ask when they do


@dataclass(frozen=True, kw_only=True)
class Bot:
    """What all entrants have. Each subclass adds what it takes to start one kind."""

    kind: ClassVar[str]  # as run.json records it
    talks: ClassVar[bool] = False  # it prints its guesses and reads the answers

    name: str
    folder: Path | None = None  # where it runs
    files: tuple[Path, ...] = ()  # all that is its own
    data: frozenset[Path] = frozenset()  # those of its files that are not code
    declared: Declared = field(default_factory=Declared)
    params: dict[str, Any] = field(default_factory=dict)
    dialect: Dialect = field(default_factory=Dialect)
    own_maker: "Bot | None" = None  # the codemaker in its file, which hides its secret in a duel
    source: tuple[str, ...] = ()  # the arguments that name it to `arena replay`
    origin: Path | None = None  # the file or folder that named it, to tell it from a namesake
    shown_file: str | None = None  # the file that plays, as its row names it
    notes: tuple[str, ...] = ()  # for its rows
    is_submission: bool = False  # it is somebody else's work, so nothing that it says is trusted
    student: str | None = None  # the name that people see for a submission
    forbidden: tuple[str, ...] = ()  # the modules that a submission may not import

    @property
    def takes_ask(self) -> bool:
        return self.declared.takes_ask

    @property
    def independent(self) -> bool:
        return self.declared.independent

    @property
    def is_model(self) -> bool:
        """Whether it is the user's own independent bot. A submission gains nothing by that word."""
        return self.independent and not self.is_submission

    @property
    def is_trusted(self) -> bool:
        """Whether it may go unaudited: only if all the code that plays is Arena's own."""
        return False

    @property
    def fastest_method(self) -> Method:
        return Method.REPLAY if self.takes_ask else Method.WALK

    def runs_as_program(self, method: Method) -> bool:
        """Whether this method of play starts it as a process of its own, and not in a worker."""
        return False

    @property
    def code(self) -> tuple[Path, ...]:
        """The source files and programs that its author wrote."""
        return tuple(path for path in self.files if path not in self.data)

    @property
    def top(self) -> Path | None:
        """The folder that holds all that it needs."""
        return self.folder

    def as_kind(self, kind: type[SomeBot], **changes: Any) -> SomeBot:
        """Return the same entrant as another kind, with the fields that both kinds have."""
        shared = {each.name for each in fields(self)} & {each.name for each in fields(kind)}
        return kind(**{name: getattr(self, name) for name in shared} | changes)

    def broken(self, problem: str, details: str = "", log: str = "") -> "BrokenBot":
        data = frozenset(self.files).difference(self.code)
        return self.as_kind(BrokenBot, data=data, problem=problem, details=details, log=log)

    def moved(self, old: Path, new: Path) -> Self:
        """Return the same bot in a copy of a folder. What lies outside it stays where it is."""
        return self.with_paths(lambda p: new / p.relative_to(old) if p.is_relative_to(old) else p)

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        return replace(
            self,
            folder=self.folder and move(self.folder),
            files=tuple(map(move, self.files)),
            data=frozenset(map(move, self.data)),
        )

    def name_of(self, path: Path | str) -> str:
        """Return a path as seen from the bot's folder, so that the folder may move."""
        base = self.folder or Path(path).parent
        inside = Path(path).is_relative_to(self.top or base) or Path(path) in self.files
        return Path(os.path.relpath(path, base) if inside else path).as_posix()

    def entry(self) -> tuple[object, ...]:
        """Return what tells it from another bot of its kind that has the same files."""
        raise NotImplementedError

    def fingerprint(self) -> str:
        """Return a digest that changes with its code and settings, but not with its location."""
        portable = self.with_paths(lambda path: Path(self.name_of(path)))
        code = sorted((self.name_of(p), digest_of(p)) for p in self.files if p not in self.data)
        described = [VERSION, self.kind, portable.entry(), self.params, asdict(self.dialect), code]
        text = json.dumps(described, sort_keys=True, default=repr)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class InstalledBot(Bot):
    """A function of an installed plugin."""

    kind = "installed"
    entry_point: str
    position: int  # among the plugin's strategies, or among its codemakers

    @property
    def is_trusted(self) -> bool:
        """Arena's own tests audit the bundled strategies."""
        return self.entry_point == BUNDLED_PLUGIN

    def entry(self) -> tuple[object, ...]:
        return self.entry_point, self.position


@dataclass(frozen=True, kw_only=True)
class PickledBot(Bot):
    """A function from the caller's own process, such as a notebook."""

    kind = "pickled"
    pickled: bytes = field(repr=False)

    def entry(self) -> tuple[object, ...]:
        return (self.pickled,)


@dataclass(frozen=True, kw_only=True)
class TreeBot(Bot):
    """A decision tree in a file. Arena's own code follows it, so there is nothing to audit."""

    kind = "tree"

    @property
    def path(self) -> Path:
        return self.files[0]

    @property
    def is_trusted(self) -> bool:
        return True

    def entry(self) -> tuple[object, ...]:
        return (self.path,)


@dataclass(frozen=True, kw_only=True)
class PythonBot(Bot):
    """What the two kinds of Python file or notebook have in common."""

    path: Path
    package: str = ""  # that the file is in, if it imports from there
    root: Path | None = None  # the folder that holds that package

    @property
    def top(self) -> Path | None:
        inside = self.root and self.folder and self.folder.is_relative_to(self.root)
        return self.root if inside else self.folder

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        moved = super().with_paths(move)
        return replace(moved, path=move(self.path), root=self.root and move(self.root))


@dataclass(frozen=True, kw_only=True)
class FileBot(PythonBot):
    """A function in a Python file. Its name and `declared` come from a worker that loads it."""

    kind = "file"
    position: int = 0  # among the file's strategies, or among its codemakers
    function: str = ""  # in place of `position`: any function of the file, by its own name
    adapter: Path | None = None  # a file whose strategy is handed this one as a module

    @property
    def code(self) -> tuple[Path, ...]:
        return tuple(path for path in super().code if path != self.adapter)

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        return replace(super().with_paths(move), adapter=self.adapter and move(self.adapter))

    def entry(self) -> tuple[object, ...]:
        return self.path, self.position, self.function, self.adapter


@dataclass(frozen=True, kw_only=True)
class ScriptBot(PythonBot):
    """A Python file that plays by `print` and `input`."""

    kind = "script"
    talks = True
    function: str = ""  # one in it that looks like a bot, and plays if the script fails

    @property
    def otherwise(self) -> FileBot | None:
        return self.as_kind(FileBot) if self.function else None

    @property
    def fastest_method(self) -> Method:
        return Method.REPLAY

    def runs_as_program(self, method: Method) -> bool:
        return method > Method.REPLAY

    def entry(self) -> tuple[object, ...]:
        return (self.path,)


@dataclass(frozen=True, kw_only=True)
class ProgramBot(Bot):
    """A program in any language, which a command starts."""

    kind = "program"
    talks = True
    command: tuple[str, ...]
    build: tuple[str, ...] = ()  # a command to run first
    builds_in_folder: bool = False  # the build is the user's own, and need not write to BUILT
    build_id: str = field(default_factory=lambda: os.urandom(8).hex(), compare=False)

    @property
    def fastest_method(self) -> Method:
        return Method.FRESH

    def runs_as_program(self, method: Method) -> bool:
        return True

    @property
    def tools(self) -> tuple[str, ...]:
        """The programs that build it and start it."""
        return *self.build[:1], *self.command[:1]

    def with_paths(self, move: Callable[[Path], Path]) -> Self:
        own = {str(path): str(move(path)) for path in self.files}
        return replace(
            super().with_paths(move),
            command=tuple(own.get(word, word) for word in self.command),
            build=tuple(own.get(word, word) for word in self.build),
        )

    def entry(self) -> tuple[object, ...]:
        return self.command, self.build


@dataclass(frozen=True, kw_only=True)
class BrokenBot(Bot):
    """An entrant that can't play. It still gets a row, which says why."""

    kind = "broken"
    problem: str
    details: str = ""  # the traceback
    log: str = ""  # what it printed
    is_missing: bool = False  # it stands for a student who handed in nothing

    def entry(self) -> tuple[object, ...]:
        return (self.problem,)
