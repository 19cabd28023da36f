"""An entrant, described so that any process can start it."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from arena.plugins.libraries import BUNDLED_PLUGIN
from arena.runner.dialect import Dialect
from arena.support.version import VERSION

# In a command: the folder that a build fills.
BUILT = "{out}"
ABSENT = "absent"


class Kind(StrEnum):
    INSTALLED = "installed"  # `target` is a plugin's entry point
    FILE = "file"  # `target` is a Python file or a notebook, with a function that is the bot
    PICKLED = "pickled"  # `pickled` is a function from the caller's own process
    TREE = "tree"  # `target` is a tree file
    SCRIPT = "script"  # `target` is a Python file or a notebook that plays like a program
    PROGRAM = "program"  # `command` starts it
    BROKEN = "broken"  # `problem` says why it can't play


@dataclass(frozen=True)
class Bot:
    name: str
    kind: Kind
    target: str = ""
    position: int = 0  # among the strategies of its plugin or file
    function: str = ""  # in place of `position`: a function of the file, by its own name
    package: str = ""  # that the file is in, if it imports from there
    root: Path | None = None  # the folder that holds that package
    adapter: str = ""  # a file whose strategy is handed the target as a module
    command: tuple[str, ...] = ()
    build: tuple[str, ...] = ()  # a command to run first
    builds_in_folder: bool = False  # it is the user's own, and need not write to BUILT
    pickled: bytes = field(default=b"", repr=False)
    folder: Path | None = None  # where it runs
    files: tuple[Path, ...] = ()  # all that is its own
    data: frozenset[Path] = frozenset()  # those of them that matter only if it reads them
    params: dict[str, Any] = field(default_factory=dict)
    dialect: Dialect = field(default_factory=Dialect)
    otherwise: "Bot | None" = None  # another way to take the same file, if this one solves nothing
    takes_ask: bool = False
    deterministic: bool = False
    independent: bool = False
    watches_rival: bool = False
    own_maker: "Bot | None" = None  # the codemaker in its file, which hides its secret in a duel
    is_maker: bool = False  # then `position` is among the codemakers
    adapts: bool = False  # a codemaker that fixes no secret
    kernels: bool = False  # it is known to use the toolkit's kernels; others ask when they do
    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)  # what `params` may set
    summary: str = ""
    source: tuple[str, ...] = ()  # the arguments that name it to `arena replay`
    shown_file: str | None = None  # the file that plays, as its row names it
    student: str | None = None  # for a submission, the name that people see
    notes: tuple[str, ...] = ()  # for its rows
    forbidden: tuple[str, ...] | None = None  # for a submission: what it may not import
    problem: str = ""
    details: str = ""  # for a broken bot, the traceback
    log: str = ""  # for a broken bot, what it printed

    @classmethod
    def broken(cls, name: str, problem: str) -> Self:
        return cls(name, Kind.BROKEN, problem=problem)

    @property
    def talks(self) -> bool:
        """Whether it prints its guesses and reads the answers."""
        return self.kind in (Kind.SCRIPT, Kind.PROGRAM)

    @property
    def is_submission(self) -> bool:
        return self.forbidden is not None or self.student is not None

    @property
    def is_trusted(self) -> bool:
        """Whether it may go unaudited. The bundled strategies are audited by Arena's tests."""
        return self.deterministic or (self.kind, self.target) == (Kind.INSTALLED, BUNDLED_PLUGIN)

    @property
    def top(self) -> Path | None:
        """Its folder, or the one above that holds its package."""
        inside = self.root and self.folder and self.folder.is_relative_to(self.root)
        return self.root if inside else self.folder

    def moved(self, old: Path, new: Path) -> Self:
        """The same bot, in a copy of a folder. What lies outside that folder stays where it is."""

        def path(each: Path) -> Path:
            return new / each.relative_to(old) if each.is_relative_to(old) else each

        own = {str(each): str(path(each)) for each in self.files}
        return replace(
            self,
            target=own.get(self.target, self.target),
            adapter=own.get(self.adapter, self.adapter),
            command=tuple(own.get(word, word) for word in self.command),
            build=tuple(own.get(word, word) for word in self.build),
            root=self.root and path(self.root),
            folder=self.folder and path(self.folder),
            files=tuple(map(path, self.files)),
        )

    def name_of(self, path: Path | str) -> str:
        """A path as seen from the bot's folder, so that the folder may move."""
        base = self.folder or Path(path).parent
        inside = Path(path).is_relative_to(self.top or base) or Path(path) in self.files
        return Path(os.path.relpath(path, base) if inside else path).as_posix()

    def fingerprint(self) -> str:
        """Changes with the bot's code and settings, and not when its folder moves."""
        names = {str(path): self.name_of(path) for path in self.files}
        described = [
            VERSION,
            self.kind,
            [names.get(word, word) for word in (self.target, self.adapter, *self.command)],
            [names.get(word, word) for word in self.build],
            [self.position, self.function, self.problem],
            self.params,
            asdict(self.dialect),
            sorted((names[str(p)], digest_of(p)) for p in self.files if p not in self.data),
        ]
        text = json.dumps(described, sort_keys=True, default=repr)
        return hashlib.sha256(self.pickled + text.encode()).hexdigest()[:16]

    def still_reads(self, read: dict[str, str]) -> bool:
        """Whether the files on which a match rested are as they were."""
        folder = self.folder or Path.cwd()
        return all(digest_of(folder / name) == digest for name, digest in read.items())


def digest_of(path: Path | str) -> str:
    """Of a file's content, or of the names in a folder."""
    try:
        if os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
            names = sorted(each.name for each in Path(path).iterdir() if not _is_arenas(each))
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        if not os.path.isfile(path):  # noqa: PTH113
            return ABSENT
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _is_arenas(path: Path) -> bool:
    """A run that is stored beside a bot is no change to the bot's folder."""
    return path.name in ("results", "__pycache__") or os.path.isfile(path / "run.json")  # noqa: PTH113
