"""Answers and turns as people type them: the one place that reads them, and that prints them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from arena.game.builtin_rules import PegRule
from arena.game.feedback import NO_KEY, Answer, Code, Feedback, Turn, answer_text
from arena.game.referee import as_code, objection
from arena.game.rules import Rules
from arena.game.state import Game, narrowed
from arena.game.table_rule import TableRule
from arena.support.errors import InputError
from arena.support.text import quoted

_NUMBER = "([0-9]{1,2})"
_GAP = r"[\s,;:/]"
_BULLS_FIRST = (
    rf"{_NUMBER}{_GAP}+{_NUMBER}",
    "([0-9])([0-9])",
    rf"{_NUMBER}\s*[bб]{_GAP}*{_NUMBER}\+?\s*[cк]",
    rf"{_NUMBER}\s*a{_GAP}*{_NUMBER}\s*b",
)
_BULLS_ALONE = rf"{_NUMBER}\s*[abб]?"
# As people write tiles: Wordle's shared squares in both palettes, digits, and marks for a miss.
_TILES = str.maketrans("🟩🟧2🟨🟦1⬛⬜0-._X", "GGGYYYBBBBBBB", " ,\ufe0f")
_MOST_LISTED = 8


def turn_text(turn: Turn) -> str:
    """`1234=0,1`, as the command line takes it."""
    return f"{turn.guess}={answer_text(turn.feedback)}"


def history_text(history: Iterable[Turn]) -> str:
    return " ".join(map(turn_text, history))


def in_python(value: object) -> str:
    """Return a code, a turn or a list of turns as a bot's author would type it."""
    if isinstance(value, list):
        return f"[{', '.join(map(in_python, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(in_python, value))}{',' * (len(value) == 1)})"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def parse_answer(rules: Rules, text: str) -> Answer | None:
    """What a person means by an answer, or None if it is not one of this rule's."""
    rule, text = rules.rule, text.strip()
    if isinstance(rule, PegRule):
        return _pegs(rules, text.lower())
    if rule.kind == "positions":
        tiles = text.upper().translate(_TILES)
        return tiles if re.fullmatch(f"[GYB]{{{rules.length}}}", tiles) else None
    if isinstance(rule, TableRule):
        return _listed(rule.table.answers, text)
    return int(text) if re.fullmatch(_NUMBER, text) and rule.key_of(int(text)) != NO_KEY else None


def answer_spellings(rules: Rules) -> dict[str, object]:
    """Return the forms that `parse_answer` reads, for the report page, which reads them too."""
    alone = [_BULLS_ALONE] if rules.rule.kind == "bulls-only" else []
    tiles = {chr(typed): chr(tile) if tile else "" for typed, tile in _TILES.items()}
    return {"pegs": [*alone, *_BULLS_FIRST], "tiles": tiles}


def _listed(answers: list[Answer], text: str) -> Answer | None:
    """The answer that is spelt so, or else the only one that is but for case and separators."""

    def loosely(spelt: str) -> str:
        return re.sub(rf"{_GAP}+", ",", spelt.strip("()").casefold())

    exact = [answer for answer in answers if answer_text(answer) == text]
    found = exact or [each for each in answers if loosely(answer_text(each)) == loosely(text)]
    return found[0] if len(found) == 1 else None


def example_answers(rules: Rules) -> tuple[Code, dict[Answer, Code]]:
    """A guess, and a few of its different answers, each with a secret that gives it."""
    # The first and last secrets tend to be extremes, which get few answers.
    middle = rules.secret_count // 2
    secrets = rules.secrets.indices[:: rules.secret_count // 1000 + 1]
    keys = rules.keys(secrets, rules.winning_guesses.item(middle))
    secret_by_key = dict(zip(keys.tolist(), secrets.tolist(), strict=True))
    return rules.secrets[middle], {
        rules.rule.answer_of(key): rules.secrets[secret]
        for key, secret in sorted(secret_by_key.items())[:_MOST_LISTED]
    }


def some_answers(rules: Rules) -> str:
    """Examples of a rule's answers, to show how they are typed."""
    return " ".join(quoted(answer_text(answer)) for answer in example_answers(rules)[1])


def _how_to_answer(rules: Rules) -> str:
    if isinstance(rules.rule, PegRule):
        return (
            f"Give bulls and then cows, each from 0 to {rules.length}, as in 0,1 or 0B1C or 0A1B."
        )
    if rules.rule.kind == "positions":
        return f"Give G (green), Y (yellow) or B (neither) for each of the {rules.length} places."
    return f"The answers of {rules.rule.name} are such as {some_answers(rules)}."


def _pegs(rules: Rules, text: str) -> Feedback | None:
    """`0,1`, `0 1`, `01`, `0B1C`, `0A1B` or `0Б1К`; where cows aren't told, bulls alone too."""
    if rules.rule.kind == "bulls-only" and (alone := re.fullmatch(_BULLS_ALONE, text)):
        return Feedback(int(alone[1]), 0)
    for pattern in _BULLS_FIRST:
        if (found := re.fullmatch(pattern, text)) and max(map(int, found.groups())) <= rules.length:
            return Feedback(int(found[1]), int(found[2]))
    return None


def can_be_answered(rules: Rules, turn: Turn) -> bool:
    """Whether any secret at all gives this answer to this guess."""
    return len(narrowed(rules, rules.secrets, turn)) > 0


def is_won(game: Game) -> bool:
    """Whether the only candidate has been guessed."""
    return len(game.candidates) == 1 and any(t.guess == game.candidates[0] for t in game.history)


def legal_guess(game: Game, guess: object) -> Code:
    """A guess that a person gave for this position. ValueError if it is not legal there."""
    try:
        code = as_code(game.rules, guess.strip() if isinstance(guess, str) else guess)
    except TypeError as error:
        raise ValueError(f"{error}.") from None
    if reason := objection(game.rules, game.history, code):
        raise ValueError(reason)
    return code


def replayed(game: Game, turns: Iterable[Turn]) -> Game:
    """Return the game after more turns. It has no candidates if they contradict each other."""
    for turn in turns:
        game = game.after(turn, narrowed(game.rules, game.candidates, turn))
    return game


def suspects(game: Game, turns: Sequence[Turn]) -> list[int]:
    """Return the turns, counted from 0, that could each be the one mistake in a contradiction."""
    return [
        at for at in range(len(turns)) if replayed(game, [*turns[:at], *turns[at + 1 :]]).candidates
    ]


def game_after(start: Game, given: Iterable[str | tuple[object, object]]) -> Game:
    """Return the game after more turns, each `GUESS=ANSWER` or a pair. It must not be over."""
    if is_won(start):
        raise InputError(f"That game is over: {start.candidates[0]} has been guessed.")
    numbered = list(enumerate(given, start=len(start.history) + 1))
    turns = []
    for number, each in numbered:
        with _blamed_on(number, each):
            turns.append(_read_turn(start.rules, each))
    game = start
    for (number, each), turn in zip(numbered, turns, strict=True):
        with _blamed_on(number, each):
            legal_guess(game, turn.guess)
            game = replayed(game, [turn])
            if not game.candidates:
                raise ValueError(_why_none_is_left(start, turns, turn))
            if is_won(game):
                raise ValueError("that wins the game, so no move is left to find.")
    return game


@contextmanager
def _blamed_on(number: int, given: object) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"Turn {number}, {quoted(str(given))}: {error}") from None


def _why_none_is_left(start: Game, turns: Sequence[Turn], last: Turn) -> str:
    if not can_be_answered(start.rules, last):
        return f"no secret gives that answer to {last.guess} under these rules."
    first = len(start.history) + 1
    named = [f"turn {first + at} ({turn_text(turns[at])})" for at in suspects(start, turns)]
    blame = f"If one answer is wrong, it is in {' or '.join(named)}."
    return "it contradicts the earlier answers, so no secret is left. " + (
        blame if named else "More than one answer is wrong."
    )


def _read_turn(rules: Rules, given: object) -> Turn:
    if isinstance(given, str) and "=" in given:
        # A code may hold "=", and so may an answer.
        at = given.find("=", rules.length if "=" in rules.symbols else 0)
        given = given[:at], given[at + 1 :]
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ValueError(f"a turn is GUESS=ANSWER, such as {_example(rules)}.")
    return Turn(legal_guess(Game(rules), given[0]), read_answer(rules, given[1]))


def read_answer(rules: Rules, given: object) -> Answer:
    """Return the answer that a text, a number or a pair means. ValueError if it means none."""
    typed = ",".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    if (answer := parse_answer(rules, typed)) is None:
        raise ValueError(f"{quoted(typed)} is not an answer. {_how_to_answer(rules)}")
    return answer


def _example(rules: Rules) -> str:
    guess = rules.secrets[0]
    return turn_text(Turn(guess, rules.score(rules.secrets[-1], guess)))
