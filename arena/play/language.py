"""What both front ends say, in each language. The phrases are in `en.toml` and `ru.toml`."""

import os
import re
import string
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from arena.game.builtin_rules import PegRule
from arena.game.feedback import Turn, answer_text
from arena.game.rules import DIGITS, Rules
from arena.game.turns import example_answers
from arena.play.contest import Contest, Mistake, Result
from arena.support.text import printable, quoted

LANGUAGES = ("en", "ru")


class Language(string.Formatter):
    """Called with a phrase's key, it fills the phrase in. `{n:move}` gives `1 move`, `2 moves`."""

    def __init__(self, code: str) -> None:
        self.code = code
        text = Path(__file__).with_name(f"{code}.toml").read_text(encoding="utf-8")
        self.phrases = tomllib.loads(text)

    def __call__(self, key: str, /, **values: object) -> str:
        table, name = key.split(".")
        return self.format(self.phrases[table][name], **values)

    def format_field(self, value: Any, format_spec: str) -> str:
        if forms := self.phrases["nouns"].get(format_spec):
            return f"{self.number(value)} {forms[self._plural_form(value)]}"
        return self.number(value) if isinstance(value, int | float) else str(value)

    def _plural_form(self, number: int) -> int:
        if self.code == "en":
            return int(number != 1)
        if 11 <= number % 100 <= 14:
            return 2
        return 0 if number % 10 == 1 else 1 if 2 <= number % 10 <= 4 else 2

    def number(self, value: float) -> str:
        text = f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
        return text.translate(str.maketrans(self.phrases["separators"]))

    def turn(self, rules: Rules, turn: Turn) -> str:
        """Return a turn as `0202 2B 1C` or `babes YYGGB`."""
        if not isinstance(rules.rule, PegRule):
            return f"{turn.guess} {answer_text(turn.feedback, ' ')}"
        bulls, cows = turn.feedback
        kind = "bulls-cows" if rules.rule.kind == "cows-present" and not cows else rules.rule.kind
        return f"{turn.guess} {self(f'answer.{kind}', bulls=bulls, cows=cows)}"

    def summary(self, rules: Rules) -> str:
        """Return a line that says what a secret is."""
        code = self(f"code.{_noun(rules)}", n=rules.length, symbols=rules.symbols)
        clauses = {
            "repeats": rules.repeats,
            "distinct": not rules.repeats,
            "no-zero": rules.banned_first is not None,
        }
        return ", ".join([code, *(self(f"code.{key}") for key in clauses if clauses[key])])

    def rules(self, name: str, rules: Rules) -> list[str]:
        """Return the rules in full, as paragraphs."""
        special = {
            "any": rules.guesses == "any",
            "more-words": bool(rules.guess_list),
            "consistent": rules.consistent_only,
            "hard": rules.hard_mode,
        }
        return [
            self("rules.secret", variant=name, code=self.summary(rules), n=rules.secret_count),
            self(f"rules.{rules.rule.kind}", name=rules.rule.name),
            *(self._custom_rule(rules) if rules.rule.kind == "custom" else ()),
            *(self(f"rules.{key}") for key in special if special[key]),
        ]

    def _custom_rule(self, rules: Rules) -> list[str]:
        """Describe the feedback rule in its author's words, if any, and with examples."""
        guess, secrets = example_answers(rules)
        examples = "; ".join(
            self("rules.example", answer=quoted(answer_text(answer, " ")), secret=secret)
            for answer, secret in secrets.items()
        )
        shown = self("rules.examples", guess=guess, examples=examples)
        return [rules.rule.explanation, shown] if rules.rule.explanation else [shown]

    def mistake(self, rules: Rules, mistake: Mistake) -> str:
        """Explain a mistake. It quotes one character at most, so nobody can speak through it."""
        return self(
            f"mistake.{mistake.kind}",
            size=self.format_field(rules.length, _noun(rules)),
            symbol=printable(next((s for s in mistake.code if s not in rules.symbols), "")),
            symbols=rules.symbols,
            turn=self.turn(rules, mistake.turn) if mistake.turn else "",
        )

    def hint(self, hint: int | str) -> str:
        return self("game.good-guess" if isinstance(hint, str) else "game.codes-left", hint=hint)

    def ending(self, contest: Contest, seconds: float) -> list[str]:
        """Who won and why, and what it took."""
        if contest.gave_up:
            key = "gave-up"
        elif contest.solved:
            key = "both" if contest.rival_solved else "first" if contest.rival else "solved"
        elif contest.rival_solved:
            key = "beaten"
        else:
            key = "neither" if contest.result is Result.DRAW else "out-of-tries"
        name = contest.rival.name if contest.rival else ""
        return [
            self(f"ending.{key}", secret=contest.secret, n=contest.moves, bot=name),
            self("ending.effort", time=clock(seconds), hints=len(contest.hints)),
        ]


def _noun(rules: Rules) -> str:
    return "letter" if rules.word_list else "digit" if rules.symbols == DIGITS else "symbol"


def clock(seconds: float) -> str:
    """Return a time such as `0:07` or `1:02:03`."""
    minutes, rest = divmod(max(0, int(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


@cache
def language(code: str) -> Language:
    return Language(code)


def code_of(tag: str | None) -> str:
    """Return the language for a tag such as `ru-RU` or `ru_RU.UTF-8`, or else English."""
    code = re.split(r"[-_.@]", (tag or "").lower())[0]
    return code if code in LANGUAGES else "en"


def code_of_locale() -> str:
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return code_of(next(filter(None, settings), None))
