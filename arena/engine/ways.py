"""The ways to play a bot, from the fastest shortcut to ordinary play, and what playing shows.

A script's worker imports this, so it must not load numpy.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple


class Method(IntEnum):
    """Each is slower than the one before, and takes less for granted."""

    WALK = 0  # a function is asked each history once, in any order
    REPLAY = 1  # a game to each leaf of the tree, with the bot loaded afresh in one process
    FRESH = 2  # the same, in a new process each time
    ALONE = 3  # the same, with no other game of this bot at the same time
    EACH = 4  # a new process for every secret: the games need not form a tree


# Files by their absolute path, each with whether it was there before the bot wrote it.
Written = dict[str, bool]


# What a bot has said at each step, and what it was then told, in Python's own types.
Exchange = tuple[tuple[str, Any], ...]


class PlayMode(NamedTuple):
    method: Method
    # If there are any, each game gets a folder of its own, in which these files are new.
    private: tuple[tuple[str, bool], ...] = ()


class GameOver(BaseException):
    """Unwinds a bot that plays whole games, once its game has ended."""


class Seeds(NamedTuple):
    trial: int  # follows from the run's seed
    entropy: int  # stands in for the system's randomness during one trial, and follows from nothing


@dataclass
class Observed:
    """What a bot was seen to do."""

    used_seed: bool = False  # from a generator that the trial seeds
    used_entropy: bool = False  # from one that the system seeds
    used_network: bool = False
    read_time: bool = False  # from any clock, which may stand for randomness
    unwatched_entropy: bool = False  # a library, such as uuid, drew from the system for it
    shared_process: bool = False  # one process played more than one whole game
    unwatched_files: bool = False  # it may have read files that are not in `read`
    keeps_state_in_files: bool = False  # it reads what it writes
    state_elsewhere: bool = False  # and outside its folder, where no copy can keep games apart
    # Of a submission only: see runner/worker/imports.py.
    used_books: bool = False
    used_solver: bool = False
    used_bundled: bool = False
    imported_forbidden: bool = False
    read: dict[str, str] = field(default_factory=dict)  # a digest of each, as it was
    written: Written = field(default_factory=dict)
    # Sets, as JSON can hold them: what it looked up, and the files that its build made.
    variables: dict[str, bool] = field(default_factory=dict)  # of the environment
    packages: dict[str, bool] = field(default_factory=dict)  # that it imported, or tried to
    built: dict[str, bool] = field(default_factory=dict)

    @property
    def may_read_what_it_wrote(self) -> bool:
        """Whether it has written a file other than a log."""
        return any(self.unwatched_files or path in self.read for path in self.written)

    @property
    def games_were_apart(self) -> bool:
        """Whether each game had a process to itself, and nothing outside it was seen to matter."""
        by_chance = self.read_time or self.unwatched_entropy
        reached_out = self.unwatched_files or self.written or self.used_network
        return not (self.shared_process or by_chance or reached_out)

    def add(self, other: "Observed") -> None:
        for name, value in vars(other).items():
            if value is True:
                setattr(self, name, True)
        self.read = other.read | self.read
        self.variables |= other.variables
        self.packages |= other.packages
        self.built |= other.built
        for path, existed in other.written.items():
            self.written[path] = existed and self.written.get(path, True)

    def move(self, old: str, new: str) -> None:
        """Name the files of a copied folder as those of the original."""

        def moved(path: str) -> str:
            return new + path.removeprefix(old) if path.startswith(old) else path

        self.read = {moved(path): digest for path, digest in self.read.items()}
        self.written = {moved(path): existed for path, existed in self.written.items()}


def slower(way: PlayMode, observed: Observed) -> PlayMode:
    """Return the way to try after one that has failed."""
    method = way.method
    # A function that only writes a log has no need of a folder of its own.
    files_may_matter = method is not Method.WALK or observed.keeps_state_in_files
    written = tuple(observed.written.items()) if files_may_matter else ()
    if observed.state_elsewhere and method < Method.ALONE:
        method = Method.ALONE
    elif method is Method.WALK or way.private or not written:
        method = Method(method + 1)
    return PlayMode(method, written)
