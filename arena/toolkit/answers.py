"""Every answer of a variant at once, for code that works in numpy."""

from typing import Any

from numpy.typing import NDArray

from arena.game.feedback import Answer
from arena.game.rules import Rules
from arena.support.errors import InputError
from arena.toolkit import loader

MAX_TABLE_CELLS = 2_000_000_000


def answer_table(rules: Rules) -> NDArray[Any]:
    """Return a table in which `[guess, secret]` is their answer's place in `answer_list`.

    Rows are in the order of `rules.legal_guesses`, and columns in that of `rules.secrets`. It
    holds bytes, unless there are more than 256 answers.
    """
    if (size := rules.guess_count * rules.secret_count) > MAX_TABLE_CELLS:
        raise InputError(
            f"That table would hold {size:,} answers; the limit is {MAX_TABLE_CELLS:,}."
        )
    return loader.board(rules).answer_table()


def answer_list(rules: Rules) -> list[Answer]:
    """Return the answers that the numbers in `answer_table` stand for. Some may never occur."""
    return list(loader.board(rules).answer_list())
