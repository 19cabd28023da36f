"""The search for a program's dialect. Only the right one solves games, so play decides.

A dialect has three parts: a greeting, a way to read the guess, and a reply. The search answers
set-up questions until the program prints something that could be a guess. From there it tries each
form of reply, and learns the phrases in which the later guesses stand.

A wrong dialect can solve games too: it may garble the answers for a bot that can do without them,
count an example as a move, or skip a real one. So the search stops early only for one that plays
well, and then tests where the game really starts.
"""

import contextlib
import re
from dataclasses import replace
from typing import NamedTuple

from arena.entrants.dialects import peg_names, prompts, replies
from arena.entrants.dialects.greetings import Greeter, Greeting, greeted
from arena.entrants.dialects.places import LIKELY
from arena.entrants.dialects.readings import Opening, Reader
from arena.entrants.dialects.trial_games import (
    Launch,
    Launcher,
    Merit,
    OutOfLaunches,
    ignores_its_answers,
)
from arena.runner.dialect import GUESS, STANDARD_REPLY, Dialect

_MOST_IMPROVEMENTS = 12  # of the reading, for one reply


class Attempt(NamedTuple):
    """A dialect in its three parts."""

    greeting: Greeting
    reading: Dialect
    reply: str

    @property
    def dialect(self) -> Dialect:
        reply = None if self.reply in (STANDARD_REPLY, "{bulls} {cows}") else self.reply
        return greeted(replace(self.reading, reply=reply), self.greeting)


class Search:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.reader = Reader(launcher.rules, launcher.bot.dialect.symbols)
        self.greeter = Greeter(launcher, self.reader)
        self.attempts: list[Attempt] = []  # those that lose no guess and invent none
        self.was_cut_short = False

    def merit(self, attempt: Attempt) -> Merit:
        return self.launcher.merit(attempt.dialect)

    @property
    def best(self) -> Attempt | None:
        """The first of those that did best. It may have solved nothing."""
        return max(self.attempts, key=self.merit, default=None)

    def run(self) -> None:
        try:
            for greeting in () if self.greeter.is_mute() else self.greeter.greetings():
                self._try_replies(greeting)
                if self.best and self.launcher.is_credible(self.best.dialect):
                    self._find_the_first_move(self.best)
                    return
        except OutOfLaunches:
            self.was_cut_short = True

    def learn_from(self, secrets: list[int]) -> None:
        """Add trial games that the best dialect lost, since they may hold phrases new to it."""
        assert self.best
        self.attempts = [self.best]
        self.launcher.add_secrets(secrets)
        with contextlib.suppress(OutOfLaunches):
            self._follow(self.attempts[0])

    def _try_replies(self, greeting: Greeting) -> None:
        prompt = self.greeter.prompt_after(greeting) or ""
        openings = self.reader.openings(prompt)
        if not openings or openings[0].likeness < LIKELY:
            openings += self.reader.unusual_openings(prompt)
        if not openings:
            return
        readings = [opening.reading for opening in openings]
        forms = self._reply_forms(greeting, prompt, openings[0])
        for form in forms if openings[0].likeness >= LIKELY else forms[:4]:
            for reply in form:
                self._try_readings(Attempt(greeting, readings[0], reply), readings)
                if self.best and self.launcher.plays_well(self.best.dialect):
                    return
            # Tiles can be half understood, but two numbers hardly. So this is only a weak player.
            if self.launcher.rules.rule.gives_pairs and self.best and self._is_steered(self.best):
                return

    def _is_steered(self, attempt: Attempt) -> bool:
        """Return whether it solved every game, and did so by its answers."""
        games = [game for game in self.launcher.games(attempt.dialect) if game.solved]
        is_flawless = sum(not g.repeats_a_guess for g in games) == len(self.launcher.secrets)
        return is_flawless and not ignores_its_answers([game.guesses for game in games])

    def _reply_forms(
        self, greeting: Greeting, prompt: str, opening: Opening
    ) -> list[replies.ReplyForm]:
        rules = self.launcher.rules
        if rules.rule.gives_pairs:
            return replies.pair_forms(prompt)
        launch = self.greeter.listen((*greeting, opening.code))
        after = launch.text_after(len(greeting) + 1)
        asks_more = prompts.question_in(after) != prompts.question_in(prompt)
        codes = {each.code for each in self.reader.openings(after) if each.likeness >= LIKELY}
        codes.update(self.reader.codes_in_phrases(after, opening.reading))
        guesses_again = codes - {opening.code}
        is_refused = re.search(r"(?i)invalid|error|again|must", after)
        asks_which = launch.waits and asks_more and not guesses_again and not is_refused
        said = "".join(map(launch.text_after, range(len(launch.printed))))
        forms = replies.other_forms(rules, said, asks_which)
        return forms + replies.other_forms(rules, said, not asks_which)[:3]

    def _try_readings(self, attempt: Attempt, readings: list[Dialect]) -> None:
        """Try each of `readings` while the reply seems understood, and keep what that teaches."""
        for reading in readings[:]:
            followed = self._follow(attempt._replace(reading=reading))
            games = self.launcher.games(followed.dialect)
            if any(game.looks_real or game.solved for game in games):
                readings.remove(reading)
                readings.insert(0, followed.reading)
            # The reply was refused, or this is plainly where the guesses stand.
            if self.merit(followed).solved > 1 or not self._prints_new_codes(followed, games[0]):
                return

    def _prints_new_codes(self, attempt: Attempt, game: Launch) -> bool:
        turns = self.reader.turns(attempt.dialect, game)[:2]
        codes = [{each.code for each in self.reader.openings(turn.text)} for turn in turns]
        return len(codes) == 2 and bool(codes[1] - codes[0])

    def _follow(self, start: Attempt) -> Attempt:
        """Play the trial games, improving the attempt as they show how. Return its best form."""
        tried, waiting = list[Attempt](), [start]
        while waiting and len(tried) < _MOST_IMPROVEMENTS:
            if (attempt := waiting.pop(0)) in tried:
                continue
            tried.append(attempt)
            if not self._greeting_skips_a_guess(attempt):
                self.attempts.append(attempt)
            better: list[Attempt] = []
            for game in self.launcher.trial_games(attempt.dialect):
                if not game.solved and (better := self._improvements(attempt, game)):
                    break
            else:
                better = self._with_all_names(attempt)
            if not better and self.merit(attempt).solved == len(self.launcher.secrets):
                return attempt
            waiting[:0] = better
        return max(tried, key=lambda each: (self.merit(each), self._moves_read(each)))

    def _moves_read(self, attempt: Attempt) -> int:
        return len(set(self.launcher.games(attempt.dialect)[0].guesses))

    def _improvements(self, attempt: Attempt, game: Launch) -> list[Attempt]:
        found = [
            attempt._replace(reading=replace(each, greeting=None, reply=None))
            for each in self.reader.improvements(attempt.dialect, game)
        ]
        turns = self.reader.turns(attempt.dialect, game)
        # It may ask something between an answer and its next guess.
        if game.waits and len(turns) == 2 and turns[1].guess is None:
            line = prompts.line_to_go_on(turns[1].text)
            is_new = prompts.question_in(turns[1].text) != prompts.question_in(turns[0].text)
            if line is not None and is_new and attempt.reply.count("\n") < 3:
                longer = f"{attempt.reply}\n{line}" + ("" if line else "\n")
                found.insert(0, attempt._replace(reply=longer))
        return found

    def _with_all_names(self, attempt: Attempt) -> list[Attempt]:
        """Play a secret with a symbol whose name is still unknown, so that it has to be printed."""
        named, rules = len(peg_names.names_of(attempt.reading)), self.launcher.rules
        if not self.merit(attempt).solved or not 0 < named < len(rules.symbols):
            return []
        secret = next(at for at, code in enumerate(rules.secrets) if rules.symbols[named] in code)
        return self._improvements(attempt, self.launcher.launch(attempt.dialect, secret))

    def _greeting_skips_a_guess(self, attempt: Attempt) -> bool:
        """Return whether a line of the greeting made it give up one guess for another."""
        launch = self.greeter.listen(attempt.greeting)
        *earlier, first = (
            set(self.reader.codes_in_phrases(launch.text_after(depth), attempt.reading))
            for depth in range(len(attempt.greeting) + 1)
        )
        return any(codes - first for codes in earlier)

    def _find_the_first_move(self, best: Attempt) -> None:
        """A code is a move if its answer changes the play, and otherwise may be an example."""
        for depth in range(len(best.greeting)):
            prompt = self.greeter.prompt_after(best.greeting[:depth]) or ""
            for opening in self.reader.openings(prompt)[:1]:
                if opening.likeness >= LIKELY:
                    sooner = self._follow(
                        Attempt(best.greeting[:depth], opening.reading, best.reply)
                    )
                    if self.merit(sooner).solved > 1 and self._heeds_the_first_answer(sooner):
                        self.attempts = [sooner]
                        return
        if not self._heeds_the_first_answer(best) and (later := self._past_an_example(best)):
            best = later
        self.attempts = [each for each in self.attempts if each.greeting == best.greeting]

    def _heeds_the_first_answer(self, attempt: Attempt) -> bool:
        games = self.launcher.games(attempt.dialect)
        return len({game.guesses[1] for game in games if len(game.guesses) > 1}) > 1

    def _past_an_example(self, attempt: Attempt) -> Attempt | None:
        """Return the attempt without its first code, if it then still finds that very secret."""
        game = max(self.launcher.games(attempt.dialect), key=lambda each: len(each.guesses))
        turns, secrets = self.reader.turns(attempt.dialect, game), self.launcher.rules.secrets
        if len({prompts.question_in(turn.text) for turn in turns[:2]}) == 1:
            return None
        lines = len(attempt.reply.splitlines())
        for line in ("", "1") if game.guesses[0] in secrets else ():
            greeting = (*attempt.greeting, *[line] * lines)
            for opening in self.reader.openings(self.greeter.prompt_after(greeting) or "")[:1]:
                later = self._follow(Attempt(greeting, opening.reading, attempt.reply))
                if (
                    later in self.attempts
                    and self.merit(later).solved >= self.merit(attempt).solved
                ):
                    example = secrets.index(game.guesses[0])
                    if self.launcher.launch(later.dialect, example).solved:
                        return later
        return None

    def lists_bare_codes(self, secret: str) -> bool:
        """Return whether it prints codes, one a line, that it wants no answers to.

        The standard dialect would take each of them for a guess.
        """
        bare = Dialect(
            guess_in=(f"\n{GUESS}\n",), guess_at="first", symbols=self.launcher.bot.dialect.symbols
        )
        game = self.launcher.launch(bare, self.launcher.rules.secrets.index(secret))
        counts = [
            len(set(self.reader.codes_in_phrases(game.text_after(depth), bare)))
            for depth in range(len(game.printed))
        ]
        # One that only guesses ahead goes on to read an answer for each, and guesses no more.
        reads_on = [*(count == 0 and game.waits for count in counts[1:]), len(counts) == 1]
        return any(count > 1 and not reads for count, reads in zip(counts, reads_on, strict=False))
