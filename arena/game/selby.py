"""Reading the tree files of Alex Selby's solver, alex1770/wordle.

A line is one game: each guess is followed by its answer and the number of the move. A line may
leave out what it shares with the line above, and then starts at the answer in which it differs.

    salet BBBBB1 courd BBBBB2 nymph BBBBY3 whiff GGGGG4
                                    BGYYB3 pygmy GGGGG4
                                    GGGGG3
"""

import re
from collections.abc import Iterator, Sequence

from arena.game.feedback import Code, Turn, answer_text
from arena.game.irving_syntax import NotationError
from arena.game.referee import as_code, flaw
from arena.game.state import Game
from arena.support.text import quoted

_ANSWER = re.compile(r"([BGY]+)([0-9]{1,4})", re.IGNORECASE)


def is_selbys(first_line: Sequence[str]) -> bool:
    """Return whether a file's first line starts with a guess and its numbered answer."""
    answer = _ANSWER.fullmatch(first_line[1]) if len(first_line) > 1 else None
    return answer is not None and len(answer[1]) == len(first_line[0])


def selbys_games(
    lines: Sequence[tuple[int, list[str]]], start: Game
) -> Iterator[tuple[int, list[Code]]]:
    """Yield each line's number and its guesses from `start` on. The answers are checked."""
    turns = list(start.history)
    for number, words in lines:
        try:
            turns = _turns(words, turns, start)
            _check_answers(turns, start)
        except ValueError as error:
            raise NotationError(number, str(error)) from None
        yield number, [turn.guess for turn in turns[len(start.history) :]]


def _turns(words: list[str], above: list[Turn], start: Game) -> list[Turn]:
    """Return a line's whole game, given that of the line above."""
    shares_guess = len(words) % 2 == 1
    move = _answer(words[0 if shares_guess else 1])[1]
    if not 1 <= move <= len(above) + (not shares_guess):
        raise ValueError(f"it starts at move {move}, and the moves before that are missing.")
    if shares_guess:
        words = [above[move - 1].guess, *words]
    turns = above[: move - 1]
    for guess, word in zip(words[::2], words[1::2], strict=True):
        tiles, move = _answer(word)
        turns.append(Turn(as_code(start.rules, guess), tiles))
        if move != len(turns):
            raise ValueError(f"{quoted(word)} is the answer to move {len(turns)}, not {move}.")
    return turns


def _answer(word: str) -> tuple[str, int]:
    if not (answer := _ANSWER.fullmatch(word)):
        raise ValueError(f"{quoted(word)} stands where an answer such as BYBBG2 should.")
    return answer[1].upper(), int(answer[2])


def _check_answers(turns: list[Turn], start: Game) -> None:
    rules, secret, before = start.rules, turns[-1].guess, len(start.history)
    if rules.rule.kind != "positions":
        raise ValueError(f"its answers are Wordle's, and the variant is {rules.describe()}.")
    if turns[:before] != list(start.history) or len(turns) <= before:
        raise ValueError("its game does not go on from the turns of --after.")
    if set(turns[-1].feedback) != {"G"}:
        raise ValueError(f"the game stops at {secret} before it is won.")
    if flaw(rules, secret, as_secret=True) or any(flaw(rules, turn.guess) for turn in turns):
        return  # reading the guesses will name the fault
    for guess, tiles in turns:
        if (right := answer_text(rules.score(secret, guess))) != tiles:
            raise ValueError(f"the secret {secret} answers {guess} with {right}, not {tiles}.")
