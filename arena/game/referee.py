"""Whether a guess is legal, and if not, why."""

import numbers
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from arena.game import variants
from arena.game.codes import NOT_FOUND, CodeList, read_only
from arena.game.feedback import Code, Feedback, Indices, Turn, answer_text
from arena.game.hard_mode import ignored_hint, uses_hints
from arena.game.letters import in_case_of
from arena.game.rules import Rules
from arena.game.table_rule import TableRule
from arena.support.errors import InputError
from arena.support.text import count, quoted, shorten


def as_code(rules: Rules, guess: object) -> Code:
    """Return the text that a bot or a person meant, legal or not, or raise TypeError."""
    if isinstance(guess, str):
        return _in_the_alphabets_case(rules, guess)
    numeric = rules.symbols.isascii() and rules.symbols.isdigit()
    if numeric and _is_integer(guess):
        return str(guess).zfill(rules.length)
    if isinstance(guess, Sequence | np.ndarray) and not isinstance(guess, bytes | bytearray):
        items = list(guess[:100])
        if all(len(str(item)) == 1 for item in items) and all(
            isinstance(item, str) or (numeric and _is_integer(item)) for item in items
        ):
            return as_code(rules, "".join(map(str, items)))
    example = rules.secrets[0]
    raise TypeError(f'{shorten(repr(guess))} is not a guess: give a string such as "{example}"')


def _is_integer(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _in_the_alphabets_case(rules: Rules, text: str) -> str:
    if not text.strip(rules.symbols):
        return str(text)
    text = in_case_of(rules.symbols, text)
    # Stored rules don't say whether their list was read with fold_yo.
    has_no_yo = rules.word_list and "ё" not in rules.symbols
    return text.replace("ё", "е").replace("Ё", "е") if has_no_yo else text


def flaw(rules: Rules, code: Code, as_secret: bool = False) -> str | None:
    """Return the rule that a code breaks: `length`, `symbol`, `word`, `repeat` or `zero`."""
    if len(code) != rules.length:
        return "length"
    if any(symbol not in rules.symbols for symbol in code):
        return "symbol"
    if rules.guesses == "any" and not as_secret:
        return None
    if not rules.repeats and len(set(code)) < len(code):
        return "repeat"
    if not rules.leading_zero and code.startswith("0"):
        return "zero"
    if not rules.word_list:
        return None
    listed = rules.secrets if as_secret else rules.legal_guesses
    return "word" if listed.table.index(code) == NOT_FOUND else None


def scored(rules: Rules, secret: Code, guesses: Iterable[Code]) -> list[Turn]:
    return [Turn(guess, rules.score(secret, guess)) for guess in guesses]


def contradicted(rules: Rules, history: Iterable[Turn], guess: Code) -> Turn | None:
    """Return the first turn whose answer shows that the guess is not the secret."""
    if isinstance(rules.rule, TableRule) and not rules.rule.covers(guess):
        return None  # it is no secret, and the rule has no answers for it
    return next((t for t in history if rules.score(guess, t.guess) != t.feedback), None)


def forbidding_turn(rules: Rules, history: Iterable[Turn], guess: Code) -> Turn | None:
    """Return the first turn whose answer has made this guess illegal, if one has."""
    if rules.consistent_only:
        return contradicted(rules, history, guess)
    if rules.hard_mode:
        return next((turn for turn in history if ignored_hint(turn, guess)), None)
    return None


def stays_legal(
    rules: Rules, guesses: Indices, earlier: Indices, keys: Indices
) -> NDArray[np.bool_]:
    """Return whether each guess is legal after the earlier guess and the answer in its row.

    One earlier guess with one answer stands for all rows.
    """
    if rules.consistent_only:
        return np.asarray(rules.supposed_keys(guesses, earlier) == keys)
    if rules.hard_mode:
        return uses_hints(rules, guesses, earlier, keys)
    return np.ones(len(guesses), bool)


def legal_guesses_after(rules: Rules, history: Iterable[Turn]) -> CodeList:
    """Return the guesses that are legal after a history, in order."""
    if not rules.restricts_guesses:
        return rules.legal_guesses
    table, legal = rules.legal_guesses.table, rules.legal_guesses.indices
    for guess, answer in history:
        earlier, key = np.array([[table.index(guess)], [rules.rule.key_of(answer)]], np.int32)
        legal = legal[stays_legal(rules, legal, earlier, key)]
    return CodeList(table, read_only(legal))


def objection(rules: Rules, history: Iterable[Turn], guess: Code) -> str | None:
    """Why a guess is illegal after a history, or None if it is legal."""
    if kind := flaw(rules, guess):
        reason = _explain(rules, guess, kind)
        elsewhere = _legal_elsewhere(rules, guess)
        return f"{reason} It is legal in {elsewhere}." if elsewhere else reason
    turn = forbidding_turn(rules, history, guess)
    if turn is None:
        return None
    answer = answer_text(turn.feedback)
    if not rules.consistent_only:
        return (
            f"{quoted(guess)} breaks hard mode: after {turn.guess} ({answer}), "
            f"a guess must {ignored_hint(turn, guess)}."
        )
    if isinstance(turn.feedback, Feedback):
        answer = f"{count(turn.feedback.bulls, 'bull')}, {count(turn.feedback.cows, 'cow')}"
    return (
        f"{quoted(guess)} contradicts the answer to {turn.guess} "
        f"({answer}), which consistent_only forbids."
    )


def as_secret(rules: Rules, text: str) -> Code:
    """Return a secret that a person typed."""
    code = as_code(rules, text.strip())
    if kind := flaw(rules, code, as_secret=True):
        if kind == "word" and rules.guess_list and code in rules.guess_list.words:
            raise InputError(f"That is not a secret: {quoted(code)} may only be guessed.")
        raise InputError(f"That is not a secret: {_explain(rules, code, kind)}")
    return code


def _explain(rules: Rules, code: Code, kind: str) -> str:
    noun = "letter" if rules.word_list else "digit" if rules.symbols.isdigit() else "symbol"
    foreign = next((symbol for symbol in code if symbol not in rules.symbols), "")
    size = count(len(code), "character" if foreign else noun)
    reasons = {
        "length": f"has {size}, and these rules ask for {count(rules.length, noun)}",
        "symbol": f"holds {quoted(foreign)}, which is not among {rules.symbols}",
        "repeat": f"repeats a {noun}, which these rules forbid",
        "zero": "starts with 0, which these rules forbid",
        "word": "is not in the word list",
    }
    return f"{quoted(code)} {reasons[kind]}."


def _legal_elsewhere(rules: Rules, guess: Code) -> str | None:
    """Return a bundled variant that allows the guess, for which the bot may be meant."""
    as_long = (
        name
        for name, its in variants.BUNDLED_VARIANTS.items()
        if its.get("length", 4) == len(guess)
    )
    names = [name for name in as_long if flaw(variants.bundled(name), guess) is None]
    alike = [name for name in names if variants.bundled(name).symbols == rules.symbols]
    return next(iter(alike or names), None)
