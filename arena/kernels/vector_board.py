"""The back end for bulls and cows, which scores codes as it goes."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from arena.game.codes import read_only
from arena.game.feedback import Feedback, Indices
from arena.game.rules import Rules
from arena.kernels import bit_planes, cheapest, partitions, scoring
from arena.kernels.arrays import Scores, Sizes
from arena.kernels.board import CHUNK, Batch, Board, new_seen
from arena.kernels.lanes import LANES


class _Workspace(threading.local):
    """What the kernels write as they work. Each thread has its own."""

    def __init__(self, length: int, kind: int, guess_count: int) -> None:
        self.counter = bit_planes.new_counter(length, kind)
        answers = len(self.counter.sizes)
        self.sizes = np.empty((bit_planes.SLAB // LANES, answers, LANES), np.uint32)
        self.sums = np.empty((2, LANES), np.uint32)
        self.last_given_by = np.empty(answers, np.int32)
        # Pages are only paid for as they are written, and leaders are few.
        self.leaders = cheapest.Leaders(np.empty(guess_count, np.int32), np.empty(guess_count))


class VectorBoard(Board):
    most_for_cheapest = bit_planes.MOST_COUNTED

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.secrets = scoring.secret_rows(rules.secrets.table.digits)
        self.kind = scoring.KINDS[rules.rule.kind]
        self.answer_count = scoring.answer_count(rules.length, self.kind)
        self._work = _Workspace(rules.length, self.kind, rules.guess_count)

    def answer_list(self) -> list[Feedback]:
        return scoring.answer_list(self.rules.length, self.kind)

    def answer_table(self) -> scoring.Bytes:
        """Return the number of the answer to every legal guess, in rows, from every secret."""
        secrets = self.rules.secrets
        blocks = scoring.blocks_of(secrets.table.digits, secrets.indices, len(self.rules.symbols))
        table = np.empty((len(self.codes), len(secrets)), np.uint8)
        # Scoring is symmetric, so the guesses can take the place of the secrets.
        partitions.fill_answers(scoring.secret_rows(self.codes), blocks, self.kind, table)
        return table

    def batch(self, guesses: Indices) -> Batch:
        slabs = bit_planes.slabs_of(self.codes, read_only(guesses), len(self.rules.symbols))
        return Batch(guesses, slabs)

    def answers(self, candidates: Indices, guess: int) -> scoring.Bytes:
        answers = np.empty(len(candidates), np.uint8)
        partitions.answers_to(
            self.secrets, read_only(candidates), self.codes[guess], self.kind, answers
        )
        return answers

    def separating_candidate(self, candidates: Indices) -> int:
        return partitions.separating_candidate(
            self.secrets, read_only(candidates), self.kind, self._work.last_given_by
        )

    def cheapest(self, candidates: Indices, batches: Sequence[Batch], by_size: Scores) -> int:
        work, count, candidates = self._work, 0, read_only(candidates)
        for guesses, slabs in batches:
            count, best = cheapest.weigh(
                self.secrets, candidates, guesses, slabs, work.counter, by_size, work.leaders, count
            )
        return best

    def partitions(
        self, candidates: Indices, batches: Sequence[Batch], distinct: bool, stop_at_complete: bool
    ) -> Iterator[tuple[Indices, Sizes]]:
        count, work = len(candidates), self._work
        most, seen = new_seen(count, batches, distinct)
        sizes = np.empty((self.answer_count, min(most + bit_planes.SLAB, CHUNK)), np.int64)
        enough_parts = count if stop_at_complete else count + 1
        for guesses, slabs in batches:
            at = 0
            while at < len(guesses):
                kept = np.empty(sizes.shape[1], np.int32)
                found, at = partitions.new_partitions(
                    self.secrets,
                    read_only(candidates),
                    guesses,
                    slabs,
                    at,
                    enough_parts,
                    work.counter,
                    work.sizes,
                    work.sums,
                    seen,
                    kept,
                    sizes,
                )
                if found:
                    yield kept[:found], sizes[:, :found].T
                if at < 0:
                    return
