"""The back end for any feedback rule, which looks its answers up."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import read_only
from arena.game.feedback import Answer, Indices
from arena.game.rules import Rules
from arena.game.table_rule import TableRule
from arena.kernels import scoring, tables
from arena.kernels.arrays import Sizes
from arena.kernels.board import CHUNK, Batch, Board, new_seen
from arena.kernels.lanes import LANES

_COMPILED = {
    "positions": tables.POSITIONS,
    "common": tables.COMMON,
    "cows-anywhere": tables.COWS_ANYWHERE,
}
_NO_SLABS = np.empty(0, np.uint8)


class TableBoard(Board):
    """`tables` draws the table. It has a row for each hidden code of the rules."""

    kind = scoring.FROM_TABLE

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._answers = _numbered_answers(rules)
        self.answer_count = len(self._answers) + 1
        hidden = rules.legal_guesses.indices if rules.scores_every_guess else rules.winning_guesses
        row_of = np.zeros(rules.guess_count, np.int32)
        row_of[hidden] = np.arange(len(hidden))
        self.row_of: Indices = read_only(row_of)  # for a legal guess that can be hidden
        self._secret_rows = row_of[rules.winning_guesses]
        padded = -(-rules.guess_count // LANES) * LANES
        self.high = padded if self.answer_count > 256 else 0
        # An odd number of cache lines a row spreads a column over the whole cache.
        self.table = np.empty((len(hidden), padded + self.high + 64), np.uint8)
        self._fill(hidden, padded)
        # The last guess also fills the lanes left over, as it does in a block.
        for plane, shift in ((0, 0), (self.high, 8))[: 2 if self.high else 1]:
            self.table[row_of[hidden], plane + hidden] = len(self._answers) >> shift & 255
            last = plane + rules.guess_count - 1
            self.table[:, last + 1 : plane + padded] = self.table[:, last, None]

    def _fill(self, hidden: Indices, padded: int) -> None:
        rules, rule, table = self.rules, self.rules.rule, self.table
        if isinstance(rule, TableRule):
            keys = rule.table.keys
            table[:, : keys.shape[1]] = keys  # the low bytes
            if self.high:
                table[:, padded : padded + keys.shape[1]] = keys.astype(np.uint16, copy=False) >> 8
        else:
            blocks = scoring.blocks_of(self.codes, rules.legal_guesses.indices, len(rules.symbols))
            secrets = scoring.secret_rows(self.codes[hidden])
            tables.fill(secrets, blocks, _COMPILED[rule.kind], table, self.high)

    def answer_list(self) -> list[Answer]:
        return self._answers

    def answer_table(self) -> NDArray[Any]:
        rules, width = self.rules, self.rules.guess_count
        table: NDArray[Any] = self.table[self._secret_rows, :width].T.copy()
        if len(self._answers) > 256:
            high = self.table[self._secret_rows, self.high : self.high + width].T
            table = table | high.astype(np.uint16) << 8
        numbers = {answer: number for number, answer in enumerate(self._answers)}
        to_itself = [numbers[rules.score(secret, secret)] for secret in rules.secrets]
        table[rules.winning_guesses, rules.secrets.indices] = to_itself
        return table

    def batch(self, guesses: Indices) -> Batch:
        return Batch(read_only(guesses), _NO_SLABS)

    def answers(self, candidates: Indices, guess: int) -> NDArray[np.uint16]:
        answers = np.empty(len(candidates), np.uint16)
        tables.answers_to(self.table, self.high, self._secret_rows[candidates], guess, answers)
        return answers

    def separating_candidate(self, candidates: Indices) -> int:
        winning = self.rules.winning_guesses[candidates]
        for guesses, sizes in self.partitions(candidates, [self.batch(winning)], True, True):
            if sizes[-1].max() == 1:
                return int(winning.searchsorted(guesses[-1]))
        return -1

    def partitions(
        self, candidates: Indices, batches: Sequence[Batch], distinct: bool, stop_at_complete: bool
    ) -> Iterator[tuple[Indices, Sizes]]:
        count, rows = len(candidates), self._secret_rows[candidates]
        most, seen = new_seen(count, batches, distinct)
        shape = min(count, self.answer_count), min(most + tables.AT_A_TIME, CHUNK)
        sizes = np.zeros(shape, np.int64)
        together = tables.AT_A_TIME if 2 * count > self.answer_count else 1
        scratch = np.zeros((together, self.answer_count), np.uint16), np.empty(count + 1, np.uint32)
        enough = count if stop_at_complete else count + 1
        for guesses, _ in batches:
            at = 0
            while at < len(guesses):
                kept = np.empty(sizes.shape[1], np.int32)
                found, at = tables.new_partitions(
                    self.table, self.high, rows, guesses, at, enough, *scratch, seen, kept, sizes
                )
                if found:
                    yield kept[:found], sizes[:, :found].T
                    sizes[:, :found] = 0
                if at < 0:
                    return


def _numbered_answers(rules: Rules) -> list[Answer]:
    rule = rules.rule
    if isinstance(rule, TableRule):
        return rule.table.answers
    if rule.kind == "cows-anywhere":
        return scoring.answer_list(rules.length, scoring.BULLS_COWS)
    count = 3**rules.length if rule.kind == "positions" else rules.length + 1
    return [rule.answer_of(key) for key in range(count)]
