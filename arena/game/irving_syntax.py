"""The grammar of Irving's notation, which `irving` describes and gives its meaning."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from arena.support.text import quoted

MARKS = "():;="
_TOKEN = re.compile(rf"[{MARKS},]|[^\s{MARKS},]+")
_COUNT = re.compile(r"([0-9]{1,9})([^\W\d]\w*)?")
_START = re.compile(r"(?:\s|#.*\n)*+[0-9]+\s*\(\s*[^\s(),:;]+\s*[:)]")


class NotationError(ValueError):
    """What is wrong, and on which line."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


class Token(NamedTuple):
    text: str
    line: int


@dataclass
class Bracket:
    """What stands in brackets."""

    guess: Token
    slots: list["Situation"] | None


@dataclass
class Situation:
    count: int
    line: int
    plan: Bracket | str | None  # a string is a label


def is_irving(text: str) -> bool:
    """Return whether a text starts as this notation does."""
    return _START.match(text) is not None


class _Parser:
    def __init__(self, text: str) -> None:
        lines = enumerate(text.split("\n"), start=1)
        tokens = [Token(t, n) for n, line in lines for t in _TOKEN.findall(line.partition("#")[0])]
        self._left = [Token("", tokens[-1].line), *reversed(tokens)]

    def _next_is(self, *texts: str) -> bool:
        """Take the next token if it is one of these."""
        return self._left[-1].text in texts and bool(self._left.pop())

    def _take(self, pattern: str | re.Pattern[str], wanted: str) -> Token:
        token = self._left[-1]
        if not re.fullmatch(pattern, token.text):
            found = quoted(token.text) if token.text else "the end of the file"
            raise NotationError(token.line, f"expected {wanted}, and found {found}.")
        return self._left.pop()

    def whole(self) -> tuple[Situation, dict[str, Bracket]]:
        root, labels = self._situation(), {}
        while self._left[-1].text:
            label = self._take(r"[^\W\d]\w*", 'a label, as in "A = (...)"')
            if label.text in labels:
                raise NotationError(label.line, f"{quoted(label.text)} is spelt out twice.")
            self._take("=", '"="')
            self._take(r"\(", '"("')
            labels[label.text] = self._plan()
        return root, labels

    def _situation(self) -> Situation:
        token = self._take(_COUNT, "a number of candidates")
        label = token.text.lstrip("0123456789")
        number = int(token.text.removesuffix(label))
        if not label and self._left[-1].text.isidentifier() and self._left[-2].text != "=":
            label = self._left.pop().text
        plan = label or (self._plan() if self._next_is("(") else None)
        return Situation(number, token.line, plan)

    def _plan(self) -> Bracket:
        guess = self._take(rf"[^{MARKS},]+", "a guess")
        self._next_is("x", "*")
        slots = None
        if self._next_is(":"):
            slots = [self._situation()]
            while self._next_is(",", ";"):
                slots.append(self._situation())
        self._take(r"\)", '",", ";" or ")"' if slots else '":" or ")"')
        return Bracket(guess, slots)


def parse(text: str) -> tuple[Situation, dict[str, Bracket]]:
    """Return the first situation, and the plan of each label."""
    try:
        return _Parser(text).whole()
    except RecursionError:
        raise NotationError(1, "the brackets are nested too deeply.") from None
