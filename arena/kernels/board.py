"""What both back ends offer for one set of rules, and the symmetry that they share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import read_only
from arena.game.feedback import Answer, Code, Indices
from arena.game.rules import Rules
from arena.kernels import partitions, scoring, symmetry
from arena.kernels.arrays import Scores, Sizes
from arena.kernels.lanes import LANES

Symmetries = tuple[symmetry.Group, symmetry.Swaps]

_REMEMBERED_BYTES = 200_000_000
# Rows of part sizes that are handed over at a time: few enough to stay in the processor's cache.
CHUNK = 16 * LANES + 8


class Batch(NamedTuple):
    """Guesses, laid out for scoring."""

    guesses: Indices
    slabs: scoring.Bytes  # as in `bit_planes`; the table back end needs none


class Board(ABC):
    """Rules as the kernels take them. Secrets and guesses are indices into the rules' lists.

    Every array of indices is passed read-only, so that each kernel compiles for one signature.
    An answer is a number, and the last is the win, which no other guess shares.
    """

    kind: int
    answer_count: int
    most_for_cheapest = 0  # candidates

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.codes = rules.legal_guesses.table.digits
        self.group = symmetry.opening_group(rules)
        self.policy = symmetry.swap_policy(rules)
        self.pinned = -1 if rules.banned_first is None else rules.banned_first
        self._swap_classes: dict[bytes, Batch] = {}
        self._remembered_bytes = 0

    @abstractmethod
    def answer_list(self) -> Sequence[Answer]:
        """Return the answer that each number of `answer_table` stands for."""

    @abstractmethod
    def answer_table(self) -> NDArray[Any]:
        """Return the number of the answer to every legal guess, in rows, from every secret."""

    @abstractmethod
    def batch(self, guesses: Indices) -> Batch: ...

    @abstractmethod
    def answers(self, candidates: Indices, guess: int) -> NDArray[Any]:
        """Return each candidate's answer to one guess."""

    @abstractmethod
    def separating_candidate(self, candidates: Indices) -> int:
        """Return the position of the first candidate to which all answer differently, or -1."""

    @abstractmethod
    def partitions(
        self, candidates: Indices, batches: Sequence[Batch], distinct: bool, stop_at_complete: bool
    ) -> Iterator[tuple[Indices, Sizes]]:
        """Yield guesses and their part sizes, in chunks. Each chunk overwrites the one before.

        If `distinct`, only the first guess to give each different set of sizes is among them.
        """

    def cheapest(self, candidates: Indices, batches: Sequence[Batch], by_size: Scores) -> int:
        """Return the first guess of least cost, as `cheapest.weigh` defines it."""
        raise NotImplementedError

    def symmetries(
        self, candidates: Indices, played: Iterable[Code], swaps_only: bool = False
    ) -> Symmetries:
        rules = self.rules
        digits = self.codes.take([*map(rules.legal_guesses.table.index, played)], axis=0)
        group = self.group[: 1 if swaps_only else None].copy()
        swaps = np.empty((len(rules.symbols), 2), np.uint8)
        count = partitions.symmetries_after(
            group,
            digits,
            rules.secrets.table.digits,
            read_only(candidates),
            self.policy,
            self.pinned,
            swaps,
        )
        return group[:count], swaps

    def classes(self, symmetries: Symmetries, among: Indices | None = None) -> Batch:
        """Return the first guess of each symmetry class, out of `among` or of all legal guesses."""
        group, swaps = symmetries
        if among is None:
            shared = self._under_swaps(swaps)
            if len(group) == 1:
                return shared
            among = shared.guesses
        kept = np.empty(len(among), np.int32)
        count = partitions.first_of_each_class(self.codes, read_only(among), group, swaps, kept)
        return self.batch(kept[:count])

    def _under_swaps(self, swaps: symmetry.Swaps) -> Batch:
        """Return the classes under swaps of symbols alone, which many positions share."""
        known = self._swap_classes
        if (batch := known.get(swaps.tobytes())) is None:
            if self._remembered_bytes > _REMEMBERED_BYTES:
                known.clear()
                self._remembered_bytes = 0
            everything = self.rules.legal_guesses.indices
            batch = known[swaps.tobytes()] = self.classes((self.group[:1], swaps), everything)
            self._remembered_bytes += everything.nbytes + batch.slabs.nbytes
        return batch


def new_seen(count: int, batches: Sequence[Batch], distinct: bool) -> tuple[int, partitions.Hashes]:
    """Return the most guesses that will be kept, and an empty set with room for their hashes."""
    most = sum(len(batch.guesses) for batch in batches)
    most = min(most, _most_splits(count)) if distinct else most
    return most, np.zeros(2 << most.bit_length() if distinct else 0, np.uint64)


def _most_splits(count: int) -> int:
    """Return Hardy and Ramanujan's estimate of the partitions of a number, which is never low."""
    count = min(count, 200)
    return math.ceil(math.exp(math.pi * math.sqrt(2 * count / 3)) / (4 * count * math.sqrt(3)))
