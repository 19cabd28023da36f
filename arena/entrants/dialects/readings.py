"""The ways in which a program's output might hold its guess. Each is a Dialect with no reply.

A reading names the phrases in which guesses stand, so that nothing else that the program prints,
such as a count or its list of remaining words, can be taken for one.
"""

import re
import string
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from arena.entrants.dialects import peg_names
from arena.entrants.dialects.places import ANNOUNCED, Sighting, is_prose, sightings
from arena.entrants.dialects.trial_games import Launch
from arena.game.referee import scored
from arena.game.rules import Rules
from arena.game.state import Game
from arena.runner.code_finder import CodeFinder, code_finder, in_phrase
from arena.runner.dialect import GUESS, Dialect
from arena.runner.dialogue import Dialogue, as_shown
from arena.runner.supervisor.setting import alphabet_of

_MOST_OPENINGS = 3
_MOST_NEW_PHRASES = 2  # tried for one turn


class Opening(NamedTuple):
    """A way to read a program's first guess."""

    likeness: int
    code: str
    reading: Dialect


class Turn(NamedTuple):
    """What a program printed after an answer, and the guess that was read in it, if any."""

    text: str
    guess: str | None


class Reader:
    def __init__(self, rules: Rules, symbols: tuple[str, ...] | None) -> None:
        """`symbols` is the program's spelling, if that was given."""
        self.rules = rules
        self._symbols = symbols
        self._alphabet = alphabet_of(rules)
        # Any word of a prompt has the shape of a guess. A number that stands alone is a guess.
        self._last_phrases = () if rules.word_list else (GUESS,)

    def finder(self, reading: Dialect) -> CodeFinder:
        return code_finder(self._alphabet, reading.symbols, bool(reading.zero_fill))

    def codes_in_phrases(self, text: str, reading: Dialect) -> list[str]:
        """Return the codes that stand in those of a reading's phrases that have words or marks."""
        places = self.finder(reading).places(text)
        phrases = (phrase for phrase in reading.guess_in or () if phrase != GUESS)
        return [place.code for phrase in phrases for place in in_phrase(phrase, text, places)]

    def turns(self, dialect: Dialect, game: Launch) -> list[Turn]:
        """Return a game's turns, by reading its output again."""
        dialogue, turns = Dialogue(self._alphabet, dialect, lambda text: None), []
        for number, text in enumerate(game.printed, start=1):
            dialogue.hear(text.encode("utf-8", "replace"))
            ended = number == len(game.printed) and not game.waits
            guess = dialogue.guess(at_rest=True, ended=ended)
            if guess or ended or not dialogue.unsent:
                turns.append(Turn(dialogue.turn, guess))
                if guess == game.secret or guess not in self.rules.legal_guesses:
                    break
                dialogue.tell(self.rules.score(game.secret, str(guess)))
            dialogue.next_line()
        return turns

    def openings(self, prompt: str) -> list[Opening]:
        """Return the ways to find a legal guess in the first turn, the likeliest first."""
        plain = Dialect(guess_at="last", symbols=self._symbols)
        if not self._symbols and (
            named := peg_names.with_names_in(prompt, plain, self.rules, True)
        ):
            return [Opening(ANNOUNCED, "", named)]
        found, read_already = [], set[int]()
        for spelling in self._spellings(may_drop_zero=self._has_a_short_number(prompt)):
            for seen in sightings(prompt, self.finder(spelling)):
                if self._alphabet.allows(seen.code) and seen.start not in read_already:
                    likeness = seen.likeness - bool(spelling.zero_fill)
                    found.append(Opening(likeness, seen.code, self._with_phrase(spelling, seen)))
            read_already.update(self._legal_places(prompt, spelling))
        likely = (each for each in dict.fromkeys(found) if each.likeness >= -1)
        best = sorted(likely, key=lambda each: -each.likeness)[:_MOST_OPENINGS]
        return [each for each in best if each.likeness >= best[0].likeness - 2]

    def _legal_places(self, text: str, spelling: Dialect) -> list[int]:
        places = self.finder(spelling).places(text)
        return [
            place.start
            for place in places
            if self._alphabet.allows(place.code) and not is_prose(place.code)
        ]

    def holds_several_codes(self, text: str) -> bool:
        spellings = self._spellings(may_drop_zero=False)
        return any(len(self._legal_places(text, each)) > 1 for each in spellings)

    def unusual_openings(self, prompt: str) -> list[Opening]:
        """Return readings for output that holds no plain code: a peg a line, or pegs with names."""
        plain = Dialect(guess_at="last", symbols=self._symbols)
        named = None if self._symbols else peg_names.with_names_in(prompt, plain, self.rules, False)
        return [Opening(0, "", each) for each in (self._a_peg_a_line(prompt), named) if each]

    def improvements(self, dialect: Dialect, game: Launch) -> Iterator[Dialect]:
        """Yield dialects that read more of a lost game than this one did, the likeliest first."""
        if not (turns := self.turns(dialect, game)):
            return
        *read, last = turns
        if not dialect.guess_in:
            only_plain = not peg_names.names_of(dialect)
            named = peg_names.with_names_in(last.text, dialect, self.rules, only_plain)
            yield from [named] if named and not only_plain and not self._symbols else ()
            return

        def turns_read(reading: Dialect) -> int:
            return sum(bool(self.codes_in_phrases(turn.text, reading)) for turn in turns)

        spellings = self._spellings(may_drop_zero=True)
        respelt = [replace(dialect, symbols=s.symbols, zero_fill=s.zero_fill) for s in spellings]
        yield from (each for each in respelt if turns_read(each) > turns_read(dialect))
        if last.guess is None and read:
            for each in dict.fromkeys([dialect, *respelt]):
                seen = self._sightings(last.text, each, read, game.secret)
                # What stood there in the first turn too is only a word of the prompt.
                at_first = {(s.code, s.phrase) for s in sightings(read[0].text, self.finder(each))}
                seen = [s for s in seen if (s.code, s.phrase) not in at_first]
                least = ANNOUNCED if each.zero_fill and len(seen) > 1 else 0
                if likely := [sighting for sighting in seen if sighting.likeness >= least]:
                    yield from (self._with_phrase(each, s) for s in likely[:_MOST_NEW_PHRASES])
                    return

    def announces_its_opening(self, dialect: Dialect, game: Launch) -> bool:
        """Return whether the first code is called a guess, or stands where later guesses do."""
        first, *later = self.turns(dialect, game)
        own_phrase = replace(dialect, guess_in=(dialect.guess_in or ())[:1])
        if any(turn.guess in self.codes_in_phrases(turn.text, own_phrase) for turn in later):
            return True
        announced = [each.code for each in self.openings(first.text) if each.likeness >= ANNOUNCED]
        return first.guess in announced

    def shows_several(self, dialect: Dialect, game: Launch) -> bool:
        """Return whether in some turn it announces another code besides the one that was read."""
        turns = self.turns(dialect, game)
        return any(
            seen.code != turn.guess and seen.likeness >= ANNOUNCED + 2 * bool(move)
            for move, turn in enumerate(turns)
            for seen in self._sightings(turn.text, dialect, turns[:move], game.secret)
            if turn.guess and not seen.is_listed
        )

    def _sightings(
        self, text: str, reading: Dialect, earlier: list[Turn], secret: str
    ) -> list[Sighting]:
        guessed = [str(turn.guess) for turn in earlier]
        fitting = Game(self.rules, scored(self.rules, secret, guessed)).candidates
        return sightings(text, self.finder(reading), guessed, fitting if guessed else ())

    def _with_phrase(self, reading: Dialect, seen: Sighting) -> Dialect:
        known = [phrase for phrase in reading.guess_in or () if phrase != GUESS]
        phrases = tuple(dict.fromkeys([*known, seen.phrase, *self._last_phrases]))
        pick = "first" if seen.is_listed else reading.guess_at
        return replace(reading, guess_in=phrases, guess_at=pick)

    def _has_a_short_number(self, text: str) -> bool:
        """A number one digit short may have lost its zero. Any shorter is likelier a count."""
        short = rf"(?<![\d.])\d{{{max(self.rules.length - 1, 1)}}}(?!\d)|^\W*\d+\W*$"
        return bool(re.search(short, text, re.MULTILINE))

    def _spellings(self, may_drop_zero: bool) -> Iterator[Dialect]:
        rules = self.rules
        alphabets = [self._symbols] if self._symbols else [None, *_other_alphabets(rules)]
        yield from (Dialect(symbols=symbols) for symbols in alphabets)
        for symbols in alphabets:
            if may_drop_zero and rules.banned_first is None and "0" in (symbols or rules.symbols):
                yield Dialect(symbols=symbols, zero_fill=True)

    def _a_peg_a_line(self, text: str) -> Dialect | None:
        """Return a pattern for a guess that is spread over lines, each with its label."""
        length = self.rules.length
        lines = re.findall(r"^(.*?\W)(\w)[ \t]*$", as_shown(text), re.MULTILINE)[-length:]
        if length < 2 or "".join(peg for _, peg in lines) not in self.rules.legal_guesses:
            return None
        labels = (re.sub(r"\d+", r"\\d+", re.escape(each).replace("\\ ", " ")) for each, _ in lines)
        return Dialect(
            guess_pattern=r"\s+".join(rf"{each}(\w)" for each in labels), guess_at="last"
        )


def _other_alphabets(rules: Rules) -> Iterator[tuple[str, ...]]:
    """Yield the pegs counted from 0, from 1, and from A."""
    size = len(rules.symbols)
    for run in (string.digits, string.digits[1:], string.ascii_uppercase):
        if len(run) >= size and run[:size] != rules.symbols and not rules.word_list:
            yield tuple(run[:size])
