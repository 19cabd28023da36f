"""The rules of a variant."""

import hashlib
import json
import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self, get_args

from arena.game.builtin_rules import BullsCows
from arena.game.codes import CodeList, CodeTable, all_digits, digits_of
from arena.game.feedback import Answer, Code, FeedbackFunction, Indices
from arena.game.feedback_rule import FeedbackRule, Space
from arena.game.named_rules import rule_for
from arena.game.table_rule import TableRule
from arena.game.tabulation import MAX_PAIRS
from arena.game.words import WordList, Words, WordShape, read_vocabulary
from arena.support.errors import InputError
from arena.support.names import choose
from arena.support.text import quoted

DIGITS = "0123456789"
MAX_CODES = 5_000_000
# Both let the kernels hold a symbol, and a feedback, in one byte.
MAX_SYMBOLS = 255
MAX_LENGTH = 21
# For the built-in rules that the kernels read from a table.
MAX_TABLE = 500_000_000

Guesses = Literal["secrets", "any"]
_SWITCHES = ("repeats", "leading_zero", "consistent_only")
_DEFINING = ("length", "symbols", "feedback", "guesses", *_SWITCHES)


@dataclass(frozen=True)
class Rules:
    """What a secret is, which guesses are legal, and what a guess is told.

    Two rules are equal if they describe the same game: a word list counts by its content, and a
    feedback function by its answers.
    """

    length: int = 4  # places in a code
    symbols: str = DIGITS  # one character each, in the order in which codes sort
    repeats: bool = False  # a secret may hold a symbol twice
    leading_zero: bool = True  # a secret may start with "0"
    words: Words | None = field(default=None, compare=False)  # the secrets: a file, or a list
    # A rule's name, or a function of the secret and the guess.
    feedback: str | FeedbackFunction = field(default="bulls-cows", compare=False)
    guesses: Guesses = "secrets"  # "any" allows every string of the symbols
    consistent_only: bool = False  # a guess must fit every answer so far
    # Of the word files, in place of the one detected.
    encoding: str | None = field(default=None, compare=False)
    fold_yo: bool = field(default=False, compare=False)  # read ё as е in words
    # More legal guesses, which are never the secret.
    guess_words: Words | None = field(default=None, compare=False)
    hard_mode: bool = False  # as in Wordle: a guess must use every G and Y so far
    word_list: WordList | None = field(default=None, init=False, repr=False)
    # The words of guess_words that are not secrets.
    guess_list: WordList | None = field(default=None, init=False, repr=False)
    rule: FeedbackRule = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if type(self).score is not Rules.score:
            raise InputError(
                f"{type(self).__name__} overrides score, which the referee and the solver don't "
                "call. Give Rules(feedback=function) instead, with function(secret, guess)."
            )
        if type(self.length) is not int or not 1 <= self.length <= MAX_LENGTH:
            raise InputError(f"length must be from 1 to {MAX_LENGTH}, not {self.length!r}.")
        for name in (*_SWITCHES, "fold_yo", "hard_mode"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}.")
        self._set("rule", rule_for(self.feedback, self.length))
        if not callable(self.feedback):
            self._set("feedback", self.rule.name)
        if self.hard_mode and self.rule.kind != "positions":
            raise InputError(
                'hard_mode is Wordle\'s rule, and needs feedback = "positions". To make every '
                "guess fit the answers so far, set consistent_only instead."
            )
        self._set("guesses", choose(str(self.guesses), get_args(Guesses), "value of guesses"))
        self._set("symbols", _alphabet(self.symbols))
        if self.words is not None:
            self._load_words(self.words)
        elif self.guess_words is not None:
            raise InputError("guess_words adds guesses to a list of secrets. Give words too.")
        self._check_size()
        if isinstance(self.rule, TableRule):
            self._set("rule", self.rule.over(self.space))

    def __hash__(self) -> int:
        # Not the word list: caches look rules up at every move.
        return hash((self.length, self.symbols))

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _load_words(self, source: Words) -> None:
        letters = "" if self.symbols == DIGITS else self.symbols
        shape = WordShape(self.length, self.repeats, letters, self.fold_yo)
        secrets, others, letters = read_vocabulary(source, self.guess_words, self.encoding, shape)
        self._set("word_list", secrets)
        self._set("guess_list", others)
        self._set("symbols", _alphabet(letters))

    @property
    def _other_guesses(self) -> tuple[str, ...]:
        return self.guess_list.words if self.guess_list else ()

    def _check_size(self) -> None:
        if self.secret_count == 0 and self.length > len(self.symbols) and not self.repeats:
            raise InputError(
                f"No code has {self.length} distinct symbols out of {len(self.symbols)}. "
                "Allow repeats, or add symbols."
            )
        if self.secret_count == 0:
            raise InputError("Every code starts with 0, which leading_zero = false forbids.")
        for number, kind in ((self.secret_count, "secrets"), (self.guess_count, "legal guesses")):
            if number > MAX_CODES:
                raise InputError(f"These rules have {number:,} {kind}; the limit is {MAX_CODES:,}.")
        hidden = self.guess_count if self.scores_every_guess else self.secret_count
        limit = MAX_PAIRS if isinstance(self.rule, TableRule) else MAX_TABLE
        if (size := hidden * self.guess_count) > limit and not isinstance(self.rule, BullsCows):
            raise InputError(
                f"The rule {self.rule.name} needs a table of {hidden:,} by {self.guess_count:,} "
                f"codes, which is {size:,} answers; the limit is {limit:,}."
            )

    @property
    def restricts_guesses(self) -> bool:
        """Whether an answer can make a guess illegal: under `consistent_only` or `hard_mode`."""
        return self.consistent_only or self.hard_mode

    @property
    def history_matters(self) -> bool:
        """Whether the history, and not the candidates alone, says which guesses are legal."""
        return self.scores_every_guess if self.consistent_only else self.hard_mode

    @property
    def scores_every_guess(self) -> bool:
        """Whether guesses that are no secret must be scored as one, to see if they fit."""
        return self.consistent_only and self.guess_count > self.secret_count

    @property
    def has_symmetry(self) -> bool:
        """Whether places and symbols can be renamed, a leading zero aside, to no effect."""
        return self.rule.ignores_names and not self.word_list

    @property
    def banned_first(self) -> int | None:
        """The position in the alphabet of the symbol that may not start a secret, if any."""
        return None if self.leading_zero or "0" not in self.symbols else self.symbols.index("0")

    @property
    def secret_count(self) -> int:
        """How many secrets there are, without listing them."""
        if self.word_list:
            return len(self.word_list.words)
        size = len(self.symbols)
        codes: int = size**self.length if self.repeats else math.perm(size, self.length)
        return codes if self.banned_first is None else codes - codes // size

    @property
    def guess_count(self) -> int:
        """How many guesses are legal as a first move."""
        anything: int = len(self.symbols) ** self.length
        return anything if self.guesses == "any" else self.secret_count + len(self._other_guesses)

    @cached_property
    def secrets(self) -> CodeList:
        """Every secret, in order."""
        if self.word_list:
            digits = digits_of(self.word_list.words, self.symbols, self.length)
        else:
            digits = all_digits(self.length, len(self.symbols), self.repeats)
            if self.banned_first is not None:
                digits = digits[digits[:, 0] != self.banned_first]
        return CodeList.whole(CodeTable(digits, self.symbols))

    @cached_property
    def legal_guesses(self) -> CodeList:
        """Every guess that is legal as a first move, in order."""
        if self.guess_count == self.secret_count:
            return self.secrets
        if self.guesses == "any":
            digits = all_digits(self.length, len(self.symbols), repeats=True)
        else:
            words = sorted([*self.secrets, *self._other_guesses])
            digits = digits_of(words, self.symbols, self.length)
        return CodeList.whole(CodeTable(digits, self.symbols))

    @cached_property
    def winning_guesses(self) -> Indices:
        """For each secret, its index among the legal guesses."""
        if self.legal_guesses is self.secrets:
            return self.secrets.indices
        return self.legal_guesses.table.find_digits(self.secrets.table.digits)

    @cached_property
    def space(self) -> Space:
        hidden = self.legal_guesses if self.scores_every_guess else self.secrets
        return Space(hidden.table, self.legal_guesses.table)

    def keys(self, secrets: Indices, guesses: Indices | int) -> Indices:
        """Return the key of each secret's answer to the legal guess in its row, or to just one."""
        hidden = self.winning_guesses[secrets] if self.scores_every_guess else secrets
        return self.rule.keys(self.space, hidden, guesses)

    def supposed_keys(self, codes: Indices, guesses: Indices | int) -> Indices:
        """Under `consistent_only`: the same, if these legal guesses were the secret."""
        assert self.space.hidden is self.space.guesses
        return self.rule.keys(self.space, codes, guesses)

    def score(self, secret: Code, guess: Code) -> Answer:
        """Return the answer to a guess."""
        if not len(secret) == len(guess) == self.length:
            raise ValueError(f"{secret!r} and {guess!r} must both have {self.length} symbols")
        return self.rule.score(secret, guess)

    def describe(self) -> str:
        """Return the rules in a line of English."""
        distinct = "" if self.repeats else " distinct"
        if self.word_list:
            parts = [f"words of {self.length}{distinct} letters"]
        elif self.symbols == DIGITS:
            parts = [f"{self.length}{distinct} digits"]
        else:
            parts = [f"{self.length}{distinct} of {self.symbols}"]
        options = {
            "repeats allowed": self.repeats,
            "no leading zero": self.banned_first is not None,
            self.rule.summary: bool(self.rule.summary),
            "more words to guess": bool(self.guess_list),
            "any guess": self.guesses == "any",
            "consistent guesses only": self.consistent_only,
            "hard mode": self.hard_mode,
        }
        return ", ".join(parts + [text for text, applies in options.items() if applies])

    def settings(self) -> dict[str, Any]:
        """Return the rules as plain data, with the words themselves and the feedback's name."""
        words = list(self.word_list.words) if self.word_list else None
        data = {name: getattr(self, name) for name in _DEFINING}
        data |= {"feedback": self.rule.name, "words": words}
        # These two are left out unless set, so that stored rules without them keep their identity.
        if self.guess_list:
            data["guess_words"] = list(self._other_guesses)
        if self.hard_mode:
            data["hard_mode"] = True
        return data

    def to_json(self) -> dict[str, Any]:
        """Return all that defines the game: the settings, and a feedback function's answers."""
        if isinstance(self.rule, TableRule):
            return self.settings() | {"answer_table": self.rule.to_json()}
        return self.settings()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Return the rules that `to_json` gave this data for."""
        fields = dict(data)
        if table := fields.pop("answer_table", None):
            fields["feedback"] = TableRule.from_json(fields.get("feedback"), table)
        return cls(**fields)

    def identity(self) -> dict[str, Any]:
        """Return what `to_json` does, with digests in place of the words and the answers."""
        data = self.settings()
        for name in ("words", "guess_words"):
            if words := data.get(name):
                digest = hashlib.sha256(json.dumps(words).encode()).hexdigest()
                data[name] = f"{len(words)} words, sha256 {digest[:16]}"
        if isinstance(self.rule, TableRule):
            data["feedback"] = f"{self.rule.name}, sha256 {self.rule.digest}"
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        # Leaves out a feedback function, and the codes, which are many and quick to list again.
        return type(self).from_json, (self.to_json(),)


def _alphabet(symbols: object) -> str:
    if type(symbols) is int:
        symbols = str(symbols)
    if isinstance(symbols, list | tuple) and all(len(str(each)) == 1 for each in symbols):
        symbols = "".join(map(str, symbols))
    if not isinstance(symbols, str) or not symbols:
        raise InputError(f'symbols must be text such as "123456", not {symbols!r}.')
    symbols = unicodedata.normalize("NFC", symbols)
    if len(symbols) > MAX_SYMBOLS:
        raise InputError(f"These rules have {len(symbols):,} symbols; the limit is {MAX_SYMBOLS}.")
    for symbol in symbols:
        if symbol in ",#" or unicodedata.category(symbol)[0] in "CMZ":
            raise InputError(
                f"symbols may not hold {quoted(symbol)}: each is one visible character, "
                'and none is a comma, "#" or a space.'
            )
        if symbols.count(symbol) > 1:
            raise InputError(f"symbols holds {quoted(symbol)} twice.")
    return symbols
