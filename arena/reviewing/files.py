"""Games that were played elsewhere, from a file with one in each row."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from arena.game.feedback import Code, Turn, answer_text
from arena.game.referee import as_code, as_secret, flaw, forbidding_turn
from arena.game.rules import Rules
from arena.game.turns import read_answer
from arena.reviewing.games import PlayedGame
from arena.reviewing.records import Record, records_in
from arena.support import files
from arena.support.errors import InputError
from arena.support.text import count, quoted, shorten
from arena.tournament.variants import Variant, find_variant

MAX_FILE_MB = 200
# A spreadsheet or a data frame may write the code 0123 as 123, 123.0, '0123 or ="0123".
_NUMBER_CELL = re.compile(r"""(?:'|=")?([0-9]+)(?:\.0|")?""")
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0", "", "none")


def games_in_file(path: Path, variant: str) -> Iterator[PlayedGame]:
    """Yield the file's games. `variant` is for those that name none."""
    variant_named = cache(lambda name: find_variant(name, Path.cwd()))
    variant_named(variant)  # so that a mistake in it is not blamed on a line
    for place, record in records_in(files.read_text(path, MAX_FILE_MB), path):
        try:
            named = str(record.get("variant") or "").strip()
            yield _game(record, variant_named(named or variant), f"{path} {place}")
        except (InputError, ValueError, TypeError) as error:
            raise InputError(f"{path}: {place}: {str(error).rstrip('.')}.") from None


def _game(record: Record, variant: Variant, draw: str) -> PlayedGame:
    rules = variant.rules
    if not (player := " ".join(str(record["player"]).split())):
        raise ValueError("the player has no name")
    secret = _secret(variant, record["secret"])
    guesses = _guesses(rules, record["guesses"], secret)
    if secret in guesses[:-1]:
        raise ValueError(f"guess {guesses.index(secret) + 1} is the secret, but the game goes on")
    answers = _items(record.get("answers") or [], str.split)
    if (unfinished := str(record.get("unfinished")).strip().lower()) not in _YES + _NO:
        raise ValueError(f"unfinished is true or false, not {quoted(unfinished)}")
    answered_illegal = _check_answers(rules, secret, guesses, answers) if answers else 0
    is_unfinished = unfinished in _YES or not guesses
    return PlayedGame(
        player, variant.name, rules, secret, guesses, is_unfinished, answered_illegal, draw
    )


def _restored(rules: Rules, cell: str) -> str:
    """Return a cell that holds one code, with the zeros that it lost by being read as a number."""
    found = _NUMBER_CELL.fullmatch(cell.strip())
    if not found or not rules.symbols.isdigit():
        return cell
    return found[1].zfill(rules.length) if "0" in rules.symbols else found[1]


def _secret(variant: Variant, given: object) -> Code:
    rules = variant.rules
    text = str(given) if isinstance(given, str | int | float) else as_code(rules, given)
    try:
        return as_secret(rules, _restored(rules, text))
    except InputError as error:
        reason = str(error).removeprefix("That is not a secret: ")
        raise ValueError(
            f"{variant.name} has no secret {quoted(text)}: {reason} -v names the variant"
        ) from None


def _items(given: object, split: Callable[[str], list[str]]) -> list[object]:
    return list(given if isinstance(given, list) else split(str(given)))


def _guesses(rules: Rules, given: object, secret: Code) -> list[str | None]:
    if isinstance(given, dict | bool):
        raise ValueError("guesses is a list, or a text with spaces between the guesses")
    return [
        None if each is None else shorten(as_code(rules, _stripped(each)))
        for each in _items(given, lambda cell: _split_guesses(rules, cell, secret))
    ]


def _stripped(guess: object) -> object:
    return guess.strip() if isinstance(guess, str) else guess


def _split_guesses(rules: Rules, cell: str, secret: Code) -> list[str]:
    """Split a cell, and refuse what would otherwise pass in silence for an illegal guess."""
    if re.fullmatch(r"\s*\[.*\]\s*", cell, re.S) and "[" not in rules.symbols:  # a printed list
        cell = re.sub(r"""[][]|['"]""", " ", cell)
    words = cell.replace(",", " ").split()
    if len(words) == 1 and (whole := _restored(rules, words[0])) != words[0]:
        if whole != secret and whole.strip("0") and len(words[0]) < rules.length:
            raise ValueError(f"the guess {words[0]} may be {whole}, and have lost a leading zero")
        return [whole]
    for word in (word for word in words if len(word) > rules.length):
        pieces = re.split(f"[^{re.escape(rules.symbols)}]+", as_code(rules, word))
        if any(flaw(rules, piece) is None for piece in pieces):
            raise ValueError(f"{quoted(word)} is not one guess. Put only spaces between guesses")
    return words


def _check_answers(
    rules: Rules, secret: Code, guesses: list[str | None], answers: list[object]
) -> int:
    """Refuse an answer that the secret would not give. Return how many illegal guesses have one."""
    if len(answers) != len(guesses):
        found = f"{count(len(guesses), 'guess', 'guesses')} and {count(len(answers), 'answer')}"
        raise ValueError(f"it has {found}. Where a guess got no answer, put - or null")
    answered_illegal, history = 0, list[Turn]()
    for move, (guess, given) in enumerate(zip(guesses, answers, strict=True), start=1):
        is_given = given not in (None, "-")
        if guess is None or flaw(rules, guess):
            answered_illegal += is_given
            continue
        true = rules.score(secret, guess)
        if forbidding_turn(rules, history, guess):
            answered_illegal += is_given
        else:
            history.append(Turn(guess, true))
        if is_given and (answer := read_answer(rules, given)) != true:
            raise ValueError(
                f"guess {move}, {guess}, is answered {answer_text(answer)}, "
                f"but the secret {secret} answers it {answer_text(true)}"
            )
    return answered_illegal
