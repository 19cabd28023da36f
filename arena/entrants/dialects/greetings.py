"""Answering a program's set-up questions, until it prints something that could be a guess."""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import replace

from arena.entrants.dialects import prompts
from arena.entrants.dialects.places import ANNOUNCED, LIKELY
from arena.entrants.dialects.readings import Reader
from arena.entrants.dialects.trial_games import Launch, Launcher
from arena.runner.dialect import Dialect

Greeting = tuple[str, ...]

_LONGEST = 6
_MOST_LAUNCHES_WITHOUT_A_GUESS = 30
_COST_OF_PASSING_A_GUESS = 3
_COST_OF_AN_UNLIKELY_GUESS = 2
_FINDS_NO_GUESS = Dialect(guess_pattern="(?!)", guess_at="last")


def greeted(dialect: Dialect, greeting: Greeting) -> Dialect:
    """Return the dialect with these lines as its greeting."""
    # A last line that is empty needs its line end, or it would be no line.
    text = "\n".join(greeting) + ("\n" if greeting[-1:] == ("",) else "")
    return replace(dialect, greeting=text or None)


class Greeter:
    def __init__(self, launcher: Launcher, reader: Reader) -> None:
        self._launcher = launcher
        self._reader = reader

    def listen(self, lines: Greeting) -> Launch:
        """Send the program these lines, and stop it when it waits for more."""
        reading = replace(_FINDS_NO_GUESS, symbols=self._launcher.bot.dialect.symbols)
        return self._launcher.launch(greeted(reading, lines))

    def is_mute(self) -> bool:
        """Return whether it takes line after line and prints nothing, as if awaiting their end."""
        if self.listen(()).text_after(0).strip():
            return False
        launch = self.listen((*prompts.UNPROMPTED, "1"))
        return launch.waits and not "".join(launch.printed).strip()

    def prompt_after(self, lines: Greeting) -> str | None:
        """Return what it prints after these lines, or None if it ends or refuses the last one."""
        launch, depth = self.listen(lines), len(lines)
        if len(launch.printed) <= depth or not launch.waits:
            return None
        prompt = launch.text_after(depth)
        if not depth or self._likeness(prompt) >= LIKELY:
            return prompt
        before = prompts.question_in(launch.text_after(depth - 1))
        asks_again = prompts.question_in(prompt) == before or not (lines[-1] or prompt.strip())
        return None if before and asks_again else prompt

    def greetings(self) -> Iterator[Greeting]:
        """Search best first. A greeting costs the sum of its lines' ranks among the answers."""
        newest_first = itertools.count(0, -1)
        queue: list[tuple[int, int, Greeting, bool]] = [(0, next(newest_first), (), False)]
        has_seen_a_guess = False
        while queue:
            cost, _, greeting, was_put_off = heapq.heappop(queue)
            if was_put_off:
                yield greeting
                continue
            if not has_seen_a_guess and self._launcher.launches >= _MOST_LAUNCHES_WITHOUT_A_GUESS:
                continue
            if (prompt := self.prompt_after(greeting)) is None:
                continue
            lines = prompts.set_up_lines(prompt, greeting, self._reader.rules)
            if (likeness := self._likeness(prompt)) >= LIKELY:
                has_seen_a_guess = True
                cost += _COST_OF_PASSING_A_GUESS
                if likeness < ANNOUNCED:
                    yield from self._past_instructions(greeting, prompt)
                yield greeting
                if self._takes_any_line_for_an_answer(greeting, prompt):
                    continue
                lines = lines[:2] if likeness >= ANNOUNCED else lines
            else:
                later = cost + _COST_OF_AN_UNLIKELY_GUESS
                cost += bool(self._reader.openings(prompt))
                heapq.heappush(queue, (later, next(newest_first), greeting, True))
            if len(greeting) < _LONGEST:
                for rank, line in enumerate(lines):
                    longer = (*greeting, line)
                    heapq.heappush(queue, (cost + rank, next(newest_first), longer, False))

    def _likeness(self, prompt: str) -> int:
        return max((each.likeness for each in self._reader.openings(prompt)), default=0)

    def _past_instructions(self, greeting: Greeting, prompt: str) -> Iterator[Greeting]:
        """A code that is only an example gives way to the real guess, and to another question."""
        for line in ("", *prompts.yes_and_no(prompt)[:1]):
            longer = (*greeting, line)
            after = self.prompt_after(longer) or ""
            if self._likeness(after) < LIKELY or self._goes_on_guessing(prompt, after):
                continue
            if len({self._reader.openings(text)[0].code for text in (prompt, after)}) > 1:
                yield longer
                return

    def _takes_any_line_for_an_answer(self, greeting: Greeting, prompt: str) -> bool:
        """Return whether set-up is over: after Enter it guesses again, or asks the same again."""
        after = self.listen((*greeting, "")).text_after(len(greeting) + 1)
        return self._goes_on_guessing(prompt, after)

    def _goes_on_guessing(self, prompt: str, after: str) -> bool:
        reading = self._reader.openings(prompt)[0].reading
        asks_the_same = prompts.question_in(after) == prompts.question_in(prompt)
        return asks_the_same or bool(self._reader.codes_in_phrases(after, reading))
