"""Wordle solvers, whose every prompt holds words that could be taken for a guess."""

import sys
import textwrap
from pathlib import Path

import pytest

import arena
from tests import oracles
from tests.entrants.programs import as_program, outcome

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

LISTED = """
    about again batch black catch crane enter green guess hatch input latch match other patch slate
    watch words
"""
WORDS = LISTED.split()
RULES = arena.Rules(5, words=WORDS, repeats=True, feedback="positions")
FIRST_FIT = sum(len(oracles.play(RULES, secret, lambda _, left: left[0])) for secret in WORDS)

SOLVER = """
def tiles(secret, guess):
    rest = [s for s, g in zip(secret, guess) if s != g]
    return "".join(
        marks[0] if s == g else (rest.remove(g) or marks[1]) if g in rest else marks[2]
        for s, g in zip(secret, guess)
    )

left, marks, move = {words}, {marks!r}, 0
while True:
    guess, move = left[0], move + 1
{turn}
    left = [word for word in left if tiles(word, guess) == told]
"""
SKIPS = """
    told = input()
    if set(told) - set(marks) or len(told) != 5: left.append(left.pop(0)); continue"""

DIALECTS = {
    "any other line asks for another word": ("210", f"\n    print(guess, 'of', len(left)){SKIPS}"),
    "the same, with the word alone": ("210", f"\n    print(guess){SKIPS}"),
    "a legend": ("120", "told = input(f'Try this: {guess}\\n[0=Black][1=Green][2=Yellow]: ')"),
    "prose on both sides": (
        "gyb",
        "told = input(f'Other words match.\\nGuess {move}/6: {guess.upper()}\\nEnter input: ')",
    ),
    "the remaining words, one a line": (
        "GYB",
        "print(*left[::-1], sep='\\n'); print('Best:', guess); told = input()",
    ),
    "it asks for the word, and announces the last": (
        "GYX",
        """
        if len(left) == 1: print(f"Great! The word is {guess}. Play again soon."); break
        assert input(f"I suggest '{guess}'. Enter your guess: ") == guess
        told = input("G for green, Y for yellow, X for gray: ")""",
    ),
    "a ranking": (
        "gyb",
        """
        for at, word in enumerate(left[:5]): print(f"{at + 1}.  {word} | {9.5 - at * at}")
        assert input("The word you used: ") == guess
        told = input("Colours: ")""",
    ),
    "word and marks on one line": (
        "gyb",
        "word, told = input(f'best word: {guess}\\n(ex: other-bbbyg) ').split('-')",
    ),
    "marks with spaces": (
        "210",
        "told = ''.join(str(int(n)) for n in input(guess + '? ').split(' ', 4))",
    ),
    "a question that the last word is spared": (
        "gyb",
        """
        if len(left) > 1: assert input("Use a wild guess? [y/N] ") in ("n", "")
        told = input(f"Turn {move}, suggestion: {guess}\\nMarks: ")""",
    ),
    "a phrase that no trial game shows": (
        "gyb",
        "told = input(f'Aha, it must be {guess}!' if guess == 'again' else f'Try {guess}: ')",
    ),
}


def row_of(marks, turn):
    body = textwrap.indent(textwrap.dedent(turn), "    ")
    Path("bot.py").write_text(SOLVER.format(words=WORDS, marks=marks, turn=body))
    return as_program(variant=RULES)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.half_are_thorough
def test_no_guess_is_lost_or_invented(dialect):
    assert outcome(row_of(*DIALECTS[dialect])) == FIRST_FIT


def test_grey_may_be_the_letter_itself():
    turn = """
        told = input(f"{guess}\\nReplace the coloured letters: green = 1, yellow = 2 ")
        told = "".join("0" if mark == own else mark for mark, own in zip(told, guess))"""
    assert outcome(row_of("12" + "0", turn)) == FIRST_FIT


@pytest.mark.parametrize(
    "turn",
    [
        "print(guess, *left[::-1] * (move > 1), sep='\\n'); told = input()",
        "print(left[::-1]); guess = input('Your word? '); told = input('Marks? ')",
    ],
    ids=["after a bare guess", "with no guess"],
)
def test_a_list_of_remaining_words_is_never_scored(turn):
    row = row_of("GYB", turn)
    assert not row.solved and "several codes" in outcome(row)


def test_a_word_of_its_instructions_is_not_its_opening():
    turn = """
        print(f"Best: {guess}" if move > 1 else "Type a word and watch me")
        guess = input("Your word? "); told = input("Marks? ")"""
    row = row_of("gyb", turn)
    assert not row.solved and "no first guess" in outcome(row)
