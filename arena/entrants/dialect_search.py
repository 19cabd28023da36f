"""Finding a program's dialect by trial. Only the right one solves games, so play decides.

A dialect has three parts: a greeting, a way to read the guess, and a reply. The search answers
set-up questions until the program prints something that could be a guess. From there it tries each
form of reply, and for one that the program understands, the other readings of what it prints.

A wrong dialect can solve games too, in more moves: it may count an example or a repeated guess as
a move, or garble the answers for a bot that can do without them. So the search stops early only
for one that plays well, and otherwise takes the one with the fewest moves.
"""

import contextlib
import heapq
import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from arena.engine.settings import Settings
from arena.entrants import diagnosis, prompts, readings
from arena.entrants.answer_forms import answer_forms
from arena.entrants.readings import Reader
from arena.entrants.trial_games import Launch, Launcher, OutOfLaunches
from arena.game.games import Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot
from arena.runner.dialect import STANDARD_REPLY, Dialect, as_toml
from arena.runner.local import Executor
from arena.support.text import count

Greeting = tuple[str, ...]

_LONGEST_GREETING = 6
_MOST_LAUNCHES_WITHOUT_A_GUESS = 30
_MOST_READINGS = 4  # for each reply
_COST_OF_PASSING_A_GUESS = 3


@dataclass(frozen=True)
class FoundDialect:
    dialect: Dialect | None = None  # one that plays better than that which was given
    solved: int = 0
    games: int = 0
    advice: str = ""  # if none solved every game
    doubt: str = ""  # why the dialect may be wrong

    @property
    def note(self) -> str:
        """For the row of a bot whose dialect was found."""
        assert self.dialect
        keys = "; ".join(as_toml(self.dialect.keys()))
        return f"Its dialect was found by trial: {keys}. {self.doubt}".rstrip()


def find_dialect(bot: Bot, rules: Rules, settings: Settings, workers: Executor) -> FoundDialect:
    if not bot.dialect.is_standard or os.name != "posix":
        return FoundDialect(solved=1)
    search = _DialectSearch(Launcher(bot, rules, settings, workers))
    with contextlib.suppress(OutOfLaunches):
        search.run()
    return search.finding()


class _Attempt(NamedTuple):
    greeting: Greeting
    reading: Dialect
    reply: str = STANDARD_REPLY

    @property
    def dialect(self) -> Dialect:
        # A last line that is empty needs its line end, or it would be no line.
        greeting = "\n".join(self.greeting) + ("\n" if self.greeting[-1:] == ("",) else "")
        reply = None if self.reply in (STANDARD_REPLY, "{bulls} {cows}") else self.reply
        return replace(self.reading, greeting=greeting or None, reply=reply)

    @property
    def reply_lines(self) -> int:
        return len(self.reply.splitlines())

    def turns(self, launch: Launch) -> list[str]:
        """What the program printed for each of its guesses."""
        printed = launch.printed[len(self.greeting) :: self.reply_lines]
        return [prompts.without_echo(text) for text in printed]


class _DialectSearch:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._rules = launcher.rules
        self._given = launcher.bot.dialect
        self._reader = Reader(launcher.rules, self._given.symbols)
        self._solving: list[_Attempt] = []  # those that solved every trial game
        self._first_look: Launch | None = None
        self._has_seen_a_guess = self._has_finished = False

    def run(self) -> None:
        first = self._launcher.launch(self._given)
        if first.outcome is Outcome.LOAD_ERROR:
            return
        if first.guesses and not self._launcher.first_failure(self._given, play_all=True):
            return
        self._first_look = self._look(())
        if not self._first_look.printed[0].strip() and self._is_mute():
            return
        for greeting in self._greetings():
            self._try_replies(greeting)
            if self._solving:
                self._try_past_an_example(self._best_attempt())
                break
        self._has_finished = True

    def finding(self) -> FoundDialect:
        launcher = self._launcher
        games, given = len(launcher.secrets), launcher.merit(self._given).solved
        if given == games or self._first_look is None:
            return FoundDialect(None, given, games)
        if self._solving:
            best = self._best_attempt()
            if offer := self._offer(best):
                return FoundDialect(None, given, games, offer)
            return FoundDialect(best.dialect, games, games, doubt=self._doubt(best))
        if given:
            return FoundDialect(None, given, games)
        # A program with a bug fails some games in the right dialect too.
        nearest = max(launcher.dialects, key=launcher.merit)
        solved = launcher.merit(nearest).solved
        if 0 < solved < games and not self._offer(_Attempt((), nearest)):
            doubt = f"It solved only {solved} of {count(games, 'trial game')}, so it may be wrong."
            return FoundDialect(nearest, solved, games, doubt=doubt)
        advice = diagnosis.no_dialect(launcher.bot, self._first_look, self._reader)
        return FoundDialect(None, 0, games, advice)

    def _best_attempt(self) -> _Attempt:
        return max(self._solving, key=lambda attempt: self._launcher.merit(attempt.dialect))

    def _offer(self, attempt: _Attempt) -> str:
        """The TOML for a dialect that only the program's author can vouch for. Else nothing."""
        bot, dialect = self._launcher.bot, attempt.reading
        if dialect.guess_pattern:
            return diagnosis.offer(bot, "print its guess over several lines", attempt.dialect)
        if dialect.symbols != self._given.symbols and readings.is_spelt_in_words(dialect):
            return diagnosis.offer_names(bot, dialect)
        if attempt not in self._solving:
            return ""
        games = self._launcher.games(attempt.dialect)
        if any(game.repeats_a_guess for game in games):
            return diagnosis.offer(bot, "make the same guess twice running", attempt.dialect)
        # A program that suggests several codes, and is then told the guess, solves its games
        # whichever of them Arena reads. The score would then be partly Arena's choice.
        if "{guess}" in attempt.reply and any(
            self._reader.leaves_a_choice(attempt.turns(game), game.guesses, dialect)
            for game in games
        ):
            return diagnosis.offer(bot, "suggest several codes, and ask which", attempt.dialect)
        return ""

    def _doubt(self, best: _Attempt) -> str:
        if not self._has_finished:
            return "The search was cut short, so a better one may have been missed."
        moves = {self._launcher.merit(a.dialect) for a in self._solving if a.reply != best.reply}
        if moves - {self._launcher.merit(best.dialect)}:
            return "Another reply solved the trial games too, in more moves, so check this one."
        return ""

    def _look(self, greeting: Greeting) -> Launch:
        reading = Dialect(guess_at="last", symbols=self._given.symbols)
        return self._launcher.launch(_Attempt(greeting, reading).dialect)

    def _is_mute(self) -> bool:
        """Whether it takes line after line and prints nothing, as when it waits for their end."""
        launch = self._look((*prompts.UNPROMPTED, "1"))
        return launch.waits and not "".join(launch.printed).strip()

    def _prompt_after(self, greeting: Greeting) -> str | None:
        """What it prints after these lines. None if it ends, or passes over the last of them."""
        launch, depth = self._look(greeting), len(greeting)
        waited = len(launch.printed) - (not launch.waits)
        if waited <= depth:
            return None
        prompt = prompts.without_echo(launch.printed[depth])
        if not depth or self._reader.readings(prompt):
            return prompt
        before = prompts.question_in(prompts.without_echo(launch.printed[depth - 1]))
        asks_again = prompts.question_in(prompt) == before or not (greeting[-1] or prompt.strip())
        return None if before and asks_again else prompt

    def _greetings(self) -> Iterator[Greeting]:
        """A best-first search. A greeting costs the sum of its lines' ranks among the answers."""
        newest_first = itertools.count(0, -1)
        queue: list[tuple[int, int, Greeting]] = [(0, next(newest_first), ())]
        while queue and (
            self._has_seen_a_guess or self._launcher.launches < _MOST_LAUNCHES_WITHOUT_A_GUESS
        ):
            cost, _, greeting = heapq.heappop(queue)
            if (prompt := self._prompt_after(greeting)) is None:
                continue
            if self._reader.readings(prompt):
                self._has_seen_a_guess = True
                cost += _COST_OF_PASSING_A_GUESS
                yield from self._past_instructions(greeting, prompt)
            yield greeting
            if len(greeting) < _LONGEST_GREETING:
                for rank, line in enumerate(prompts.set_up_lines(prompt, greeting, self._rules)):
                    heapq.heappush(queue, (cost + rank, next(newest_first), (*greeting, line)))

    def _past_instructions(self, greeting: Greeting, prompt: str) -> Iterator[Greeting]:
        """A code that is only an example gives way to the real guess, and to another question."""
        for line in ("", *prompts.yes_and_no(prompt)[:1]):
            after = self._prompt_after((*greeting, line)) or ""
            asks_otherwise = prompts.question_in(after) != prompts.question_in(prompt)
            if asks_otherwise and self._reader.brings_a_new_guess(prompt, after):
                yield *greeting, line
                return

    def _try_past_an_example(self, attempt: _Attempt) -> None:
        """If it can skip its first code, and still find that very secret, the code was no guess."""
        game = max(self._launcher.games(attempt.dialect), key=lambda each: len(each.guesses))
        if len({prompts.question_in(turn) for turn in attempt.turns(game)[:2]}) == 1:
            return
        if game.guesses[0] not in self._rules.secrets:
            return
        secret = self._rules.secrets.index(game.guesses[0])
        for line in ("", "1"):
            longer = attempt._replace(greeting=(*attempt.greeting, *[line] * attempt.reply_lines))
            if self._launcher.launch(longer.dialect, secret).solved and not self._failure(longer):
                return

    def _try_replies(self, greeting: Greeting) -> None:
        prompt = self._prompt_after(greeting) or ""
        ways, forms = self._reader.readings(prompt), prompts.reply_forms(prompt)
        if not ways:
            ways, forms = self._reader.unusual_readings(prompt), prompts.PLAIN_FORMS
        if not (rules := self._launcher.rules).rule.gives_pairs:
            forms = answer_forms(rules)
        for form in forms if ways else ():
            for reply in form:
                self._try_readings(_Attempt(greeting, ways[0], reply), ways)
            if any(self._launcher.plays_well(attempt.dialect) for attempt in self._solving):
                return

    def _try_readings(self, attempt: _Attempt, ways: list[Dialect]) -> None:
        """While the program seems to understand the reply. It sorts `ways`, the best first."""
        tried: list[Dialect] = []
        while len(tried) < _MOST_READINGS and (failed := self._failure(attempt)):
            turns = attempt.turns(failed)
            if learnt := self._reader.with_more_names(attempt.reading, "".join(turns[-1:])):
                ways[0] = learnt
                attempt = attempt._replace(reading=learnt)
                continue
            if len(turns) < 2 or not self._reader.brings_a_new_guess(turns[0], turns[1]):
                return
            tried.append(attempt.reading)
            rivals = self._reader.rivals(attempt.reading, ways, turns)
            untried = [way for way in rivals if way not in tried]
            if not untried or self._solving:
                return
            attempt = attempt._replace(reading=untried[0])
        if attempt in self._solving:
            ways.sort(key=lambda way: way != attempt.reading)

    def _failure(self, attempt: _Attempt) -> Launch | None:
        """The first trial game that it fails. If there is none, the attempt is kept as solving."""
        failed = self._launcher.first_failure(attempt.dialect)
        games = self._launcher.games(attempt.dialect)
        failed = failed or next((g for g in games if self._skips_a_guess(attempt, g)), None)
        named, rules = len(readings.names_of(attempt.reading)), self._rules
        if not failed and 0 < named < len(rules.symbols):
            # The program's name for some symbol is still unknown. Play a secret that holds that
            # symbol, so that it has to print the name.
            secret = next(at for at, c in enumerate(rules.secrets) if rules.symbols[named] in c)
            failed = self._launcher.launch(attempt.dialect, secret)
        if not failed and attempt not in self._solving:
            self._solving.append(attempt)
        return failed

    def _skips_a_guess(self, attempt: _Attempt, game: Launch) -> bool:
        """Whether it took one line of a reply for all of it, so that a move would go uncounted."""
        first = len(attempt.greeting)
        for move, guess in enumerate(game.guesses[:-1]):
            start = first + move * attempt.reply_lines
            turn, *between = game.printed[start : start + attempt.reply_lines]
            if any(
                prompts.question_in(text) == prompts.question_in(turn)
                and self._reader.guess_in(text, attempt.reading) not in (None, guess)
                for text in map(prompts.without_echo, between)
            ):
                return True
        return False
