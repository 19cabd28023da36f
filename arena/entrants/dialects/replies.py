"""The forms in which a program might want its answers, the likeliest first.

The words of a prompt only set the order of the tries.
"""

import re

from arena.entrants.dialects.prompts import question_in, yes_and_no
from arena.game.rules import Rules
from arena.runner.dialect import GUESS, OWN_LETTER, STANDARD_REPLY

# The replies of one form look alike to a program, and differ in meaning.
ReplyForm = tuple[str, ...]

_EXAMPLE_ANSWER = re.compile(r"\b\d( ?[^\W\d] ?)\d( ?[^\W\d])\b")  # 1S2B
_EXPLAINED_MARK = re.compile(r"""(?<!\w)([A-Z+*])['"]? *(?:for |=|if |means |- )""")  # X for a hit

# How Wordle solvers spell green, yellow and neither, and what they put between the marks.
_TILES = (
    *("gyb", "210", "GYB", "gyx", "GYX", "gy-", "GY-", "gy.", "GY.", "gy_", "GY_"),
    *("gyw", "GYW", "120", "321", "210 ", "210,"),
)
_TILE_NAMES = ("green", "yellow", "gr[ae]y|black|white|absent|miss")
_MARK = r"""['"(\[]?(?<![^\W_])([^\s'"()\[\],:=])(?![^\W_])['")\]]?"""
_MEANS = r" *(?:=|:|->|-|\(|for|is|if|means) *"


def _both_orders(between: str, first: str = "{bulls}", second: str = "{cows}") -> ReplyForm:
    return f"{first}{between}{second}", f"{second}{between}{first}"


_ONE_LINE, _TWO_LINES = _both_orders(" "), _both_orders("\n")
_PLAIN_FORMS = [_ONE_LINE, _TWO_LINES, _both_orders(""), _both_orders(",")]
_RARER_FORMS: list[ReplyForm] = [
    ("{bulls}A{cows}B",),
    ("{bulls}B{cows}C",),
    *(tuple(f"{GUESS}\n{reply}" for reply in form) for form in (_TWO_LINES, _ONE_LINE)),
    ("{guess} {bulls} {cows}",),
    *(_both_orders(between, "{hits}", "{bulls}") for between in (" ", "\n")),
    *((f"{{bulls*{a}}}{{cows*{b}}}",) for a, b in ("BW", "bw", "XO", "+-", "BC")),
]


def pair_forms(prompt: str) -> list[ReplyForm]:
    """Return the forms for bulls and cows, after a prompt that holds a guess."""
    choice = yes_and_no(prompt)
    after_a_no: list[ReplyForm] = [
        tuple(f"{no}\n{reply}" for reply in form)
        for no in (*choice[1:], "n", "no", "0")
        for form in (_TWO_LINES, _ONE_LINE)
    ]
    asks_if_right = choice or re.search(r"(?i)correct\?|right\?", question_in(prompt))
    first = after_a_no[:2] if asks_if_right else []
    forms = [*first, *_PLAIN_FORMS, *_forms_shown(prompt), *_RARER_FORMS, *after_a_no]
    return list(dict.fromkeys(forms))


def _forms_shown(prompt: str) -> list[ReplyForm]:
    """Return those of which the prompt gives an example, or explains the marks."""
    forms: list[ReplyForm] = []
    if example := _EXAMPLE_ANSWER.search(prompt):
        forms.append(tuple(reply + example[2] for reply in _both_orders(example[1])))
    marks = list(dict.fromkeys(_EXPLAINED_MARK.findall(prompt)))
    for space in ("", " ") if len(marks) > 1 else ():
        counts = zip(("bulls", "cows", "misses"), marks, strict=False)
        forms.append(("".join(f"{{{count}*{mark}{space}}}" for count, mark in counts),))
    return forms


def other_forms(rules: Rules, said: str, asks_which_guess: bool) -> list[ReplyForm]:
    """Return the forms for answers that are no pair. `said` is all that it has printed so far."""
    answers = [STANDARD_REPLY]
    if rules.rule.kind == "positions":
        spellings = dict.fromkeys([*_tiles_explained(said), *_TILES])
        answers = [STANDARD_REPLY if s == "GYB" else f"{{answer:{s}}}" for s in spellings]
    if asks_which_guess:
        return [(f"{GUESS}\n{answer}",) for answer in answers]
    # As in crane-bbygb.
    size = rules.length
    example = re.search(rf"(?i)\b[^\W\d]{{{size}}}([-,:= ]+)[gybx0-2]{{{size}}}\b", said)
    with_guess = [f"{GUESS}{example[1] if example else ' '}{answer}" for answer in answers[:5]]
    return [(reply,) for reply in (with_guess + answers if example else answers + with_guess)]


def _tiles_explained(said: str) -> list[str]:
    """Return the spellings that fit a legend such as "0=grey 1=green 2=yellow"."""
    for layout in (f"{_MARK}{_MEANS}(?:{{}})", f"(?:{{}}){_MEANS}{_MARK}"):
        found = (re.search(layout.format(name), said, re.IGNORECASE) for name in _TILE_NAMES)
        green, yellow, grey = (mark[1] if mark else "" for mark in found)
        if green and yellow and len(marks := {green, yellow, grey}) == 3 and not marks & {"{", "}"}:
            spelt = green + yellow + (grey or OWN_LETTER)
            return [spelt, spelt.swapcase()]
    return []
