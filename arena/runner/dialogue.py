"""One game's talk with a program or a script: the lines to send, and the guesses that it prints.

It does no input or output itself. A script's worker imports this, so it must not load numpy.
"""

import codecs
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence

from arena.runner.code_finder import Alphabet, code_finder, in_phrase
from arena.runner.dialect import GUESS, STANDARD_REPLY, Dialect, filled
from arena.support.text import quoted

_LONGEST_LINE = 4096
_MOST_LINES_SPANNED = 64
_MOST_KEPT = 16_000  # characters of one turn's output, at each end
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROL.sub("", text))


def as_shown(text: str) -> str:
    """Return output without a terminal's control codes, and with a line end at either end."""
    return "\n" + re.sub(r"\r\n?", "\n", _plain(text)).strip("\n") + "\n"


class Dialogue:
    """The state of one game's talk."""

    def __init__(self, alphabet: Alphabet, dialect: Dialect, log: Callable[[str], None]) -> None:
        self.unsent: deque[str] = deque()
        self.printed = [""]  # before each line that was sent, and since the last
        self._alphabet = alphabet
        self._dialect = dialect
        self._log = log
        self._finder = code_finder(alphabet, dialect.symbols, bool(dialect.zero_fill))
        self._pattern = re.compile(dialect.guess_pattern) if dialect.guess_pattern else None
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._guesses: deque[str] = deque()
        self._other_lines: deque[str] = deque(maxlen=_MOST_LINES_SPANNED)
        self._partial = self._last_other = self._last_sent = self._last_guess = ""
        self._guessed: set[str] = set()
        self._turn_is_over = False
        if dialect.greeting:
            self._queue(dialect.greeting)

    @property
    def may_hold_a_guess(self) -> bool:
        """Whether a guess could be had as soon as the program is known to wait."""
        return self._dialect.takes_turns or bool(self._partial)

    def _queue(self, template: str, **answer: object) -> None:
        ours = self._alphabet.symbols
        theirs = dict(zip(ours, self._dialect.symbols or ours, strict=True))
        space = " " if any(len(each) > 1 for each in theirs.values()) else ""
        self.unsent += filled(
            template,
            length=self._alphabet.length,
            symbols=space.join(theirs.values()),
            colours=len(theirs),
            guess=space.join(theirs.get(each, each) for each in self._last_guess),
            **answer,
        )

    def tell(self, answer: object) -> None:
        parts = answer if isinstance(answer, tuple) else (answer,)
        fields: dict[str, object] = {"answer": " ".join(map(str, parts))}
        match parts:
            case (int(bulls), int(cows)):
                misses = self._alphabet.length - bulls - cows
                fields |= {"bulls": bulls, "cows": cows, "hits": bulls + cows, "misses": misses}
        self._queue(self._dialect.reply or STANDARD_REPLY, **fields)

    def next_line(self) -> bytes:
        self._last_sent = self.unsent.popleft()
        self._turn_is_over = False
        self.printed.append("")
        return f"{self._last_sent}\n".encode()

    def hear(self, data: bytes) -> None:
        text = self._decode(data)
        kept = self.printed[-1] + text
        self.printed[-1] = (
            kept if len(kept) <= 2 * _MOST_KEPT else kept[:_MOST_KEPT] + kept[-_MOST_KEPT:]
        )
        if self._dialect.takes_turns:
            self._log(text)
            return
        *lines, self._partial = (self._partial + text).split("\n")
        for line in lines:
            self._take(line)
        # `Is it 1234? ` has no line end, and the program waits all the same.
        prompt = self._matched(self._partial) if self._pattern and self._partial else None
        if len(self._partial) > _LONGEST_LINE or len(prompt or "") == self._alphabet.length:
            self._end_line()

    def hear_prompt(self, errors: bytes) -> None:
        """Take what a waiting program wrote to standard error, as bash's `read -p` does.

        Beside other output only a line that is left open counts: whole lines are its diagnostics.
        """
        if self._dialect.takes_turns:
            prompt = errors.rpartition(b"\n")[2] if self.printed[-1].strip() else errors
            self.printed[-1] += prompt.decode("utf-8", "replace")

    def guess(self, at_rest: bool = False, ended: bool = False) -> str | None:
        """Return the next guess, if there is one. A program is at rest if it waits for input."""
        guess = self._next_guess(at_rest, ended)
        if guess is not None:
            self._last_guess = guess
            self._guessed.add(guess)
        return guess

    def _next_guess(self, at_rest: bool, ended: bool) -> str | None:
        if not self._dialect.takes_turns:
            if at_rest or ended:
                self._end_line()
            return self._guesses.popleft() if self._guesses else None
        if self._turn_is_over or not (at_rest or ended):
            return None
        if ended or not self.unsent:
            guess = self._picked()
        elif guess := self._guess_within_a_reply():
            self.unsent.clear()
        else:
            return None
        self._turn_is_over = guess is not None
        return guess

    @property
    def turn(self) -> str:
        """What the program has printed since the last line that it was sent, less any echo."""
        return as_shown(_plain(self.printed[-1]).removeprefix(f"{self._last_sent}\r\n"))

    def _picked(self) -> str | None:
        dialect, text = self._dialect, self.turn
        if dialect.guess_in:
            return self._in_a_phrase(dialect.guess_in)
        text, at = text[1:], 0 if dialect.guess_at == "first" else -1
        if dialect.guess_after and dialect.guess_after in text:
            text, at = text.rpartition(dialect.guess_after)[2], 0
        if self._pattern:
            codes = [self._joined(found) for found in self._pattern.finditer(text)]
        else:
            codes = self._finder.within(text)
        return codes[at] if codes else None

    def _guess_within_a_reply(self) -> str | None:
        """Return a new guess that the program has made without waiting for the rest of a reply."""
        # With zero_fill, any lone number in a question would have the shape of a guess.
        skipped = GUESS if self._dialect.zero_fill else None
        guess = self._in_a_phrase(
            [each for each in self._dialect.guess_in or () if each != skipped]
        )
        is_new = guess and self._guessed and guess not in self._guessed
        return guess if guess and is_new and self._alphabet.allows(guess) else None

    def _in_a_phrase(self, phrases: Sequence[str]) -> str | None:
        """Return the code in the first phrase that is there. Of several, only guess_at chooses."""
        text, pick = self.turn, self._dialect.guess_at
        places = self._finder.places(text)
        for phrase in phrases:
            if codes := [place.code for place in in_phrase(phrase, text, places)]:
                codes = [code for code in codes if code not in self._guessed] or codes
                is_clear = pick or len(set(codes)) == 1
                return codes[-1 if pick == "last" else 0] if is_clear else None
        return None

    def _end_line(self) -> None:
        if self._partial:
            line, self._partial = self._partial, ""
            self._take(line)

    def _take(self, line: str) -> None:
        guess = None
        if len(line) <= _LONGEST_LINE:
            guess = self._matched(line) if self._pattern else self._finder.whole(_plain(line))
        if guess is not None:
            self._guesses.append(guess)
            self._other_lines.clear()
            return
        self._log(f"{line}\n")
        self._other_lines.append(_plain(line[:_LONGEST_LINE]).rstrip("\r"))
        self._last_other = line.strip() or self._last_other

    def _matched(self, line: str) -> str | None:
        assert self._pattern
        line = _plain(line).rstrip("\r")
        found = self._pattern.search(line) or self._pattern.search(
            "\n".join([*self._other_lines, line, ""])
        )
        return self._joined(found) if found else None

    def _joined(self, found: re.Match[str]) -> str:
        groups = found.groups("") or [found[0]]
        text = "".join("".join(groups).split())
        text = text.zfill(self._alphabet.length) if self._dialect.zero_fill else text
        return self._finder.whole(text) or text

    def hint(self) -> str:
        """Return what to tell the author of a program from which no guess came."""
        if self._dialect.takes_turns:
            last = self.turn.strip().rpartition("\n")[2]
            return f" Its last line, {quoted(last)}, holds no guess." if last else ""
        if last := self._partial.strip() or self._last_other:
            wanted = (
                "match guess_pattern"
                if self._pattern
                else f"hold just {self._alphabet.length} symbols, as these rules (-v) need"
            )
            return f" Its last other line, {quoted(last)}, does not {wanted}."
        return ""
