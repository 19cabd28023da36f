"""`arena play --mode mind`: a bot guesses, and the person types the answers."""

import contextlib
from collections.abc import Iterable

from arena.game.feedback import Answer, Code, Turn
from arena.game.state import Game
from arena.game.turns import can_be_answered, is_won, parse_answer, some_answers
from arena.play import keyboard
from arena.play.contest import good_guess
from arena.play.debrief import print_failure
from arena.play.language import Language
from arena.play.mind import Answers, BlindBot
from arena.play.reminders import print_help, print_rules
from arena.report.printing import say
from arena.tournament.variants import Variant


class _Mending(Exception):
    """The person asks to change an earlier answer."""


class MindGame:
    """One game at the keyboard. EOFError if the person leaves."""

    def __init__(self, words: Language, variant: Variant, bot: BlindBot, tries: int | None) -> None:
        self._words = words
        self._variant = variant
        self._rules = variant.rules
        self._bot: BlindBot | None = bot
        self.guesser = bot.latest.name
        self.secret: Code | None = None  # once it is found
        self._tries = tries
        self._answers = Answers(variant.rules)

    def play(self) -> list[Turn]:
        """Play to the end, and return the turns. They fit some secret."""
        words, turns = self._words, self._answers.turns
        say(words("mind.start", bot=self.guesser))
        say(self._how_to_answer() + " " + words("mind.commands"), "dim")
        while True:
            game = self._answers.game
            if not game.candidates:
                self._name_suspects()
                self._mend()
                continue
            if is_won(game) or self._is_confirmed(turns):
                self.secret = game.candidates[0] if is_won(game) else turns[-1].guess
                ending = words(
                    "terminal.demo-end", bot=self.guesser, secret=self.secret, n=len(turns)
                )
                break
            if turns:
                last = words.turn(self._rules, turns[-1])
                say("  " + words("mind.step", turn=last, left=len(game.candidates)), "bold")
            if len(turns) == self._tries:
                ending = words("mind.out-of-tries", bot=self.guesser, n=len(turns))
                break
            guess = self._next_guess(game)
            try:
                turns.append(Turn(guess, self._answer_to(guess, len(turns))))
            except _Mending:
                self._list(range(len(turns)))
                self._mend()
        say()
        say(ending, "bold")
        return turns

    def _is_confirmed(self, turns: list[Turn]) -> bool:
        """Under some rules a win is answered like a near miss, and only the person can tell."""
        if not turns or turns[-1].guess not in Answers(self._rules, turns[:-1]).game.candidates:
            return False
        guess, answer = turns[-1]
        while answer == self._rules.score(guess, guess):
            reply = self._read(self._words("mind.is-it", guess=guess)).lower()[:1]
            if reply in ("y", "д", "n", "н"):
                return reply in ("y", "д")
        return False

    def _next_guess(self, game: Game) -> Code:
        if self._bot:
            if guess := self._bot.next_guess(game):
                return guess
            latest, self._bot = self._bot.latest, None
            if latest.failure and len(latest.guesses) <= len(game.history):
                print_failure(self._words, latest)
            else:
                say(self._words("mind.off-its-path", bot=latest.name), "dim")
            say(self._words("mind.taking-over"), "dim")
            self.guesser = "Arena"
        return good_guess(game)

    def _how_to_answer(self) -> str:
        rules = self._rules
        examples = some_answers(rules) if rules.rule.kind == "custom" else ""
        return self._words(f"typing.{rules.rule.kind}", n=rules.length, examples=examples)

    def _read(self, prompt: str) -> str:
        """Return the next line that is not one of the commands that work at every prompt."""
        while True:
            line = keyboard.read(prompt).strip()
            match keyboard.command(line):
                case "quit" | "giveup":
                    raise EOFError
                case "rules":
                    print_rules(self._words, self._variant)
                case "help" | "hint":
                    say(self._how_to_answer(), "dim")
                    print_help(self._words, ("mend", "rules", "help", "quit"))
                case _:
                    return line

    def _answer_to(self, guess: Code, move: int) -> Answer:
        while True:
            line = self._read(self._words("mind.answer", move=move + 1, guess=guess))
            if keyboard.command(line) == "mend":
                if self._answers.turns:
                    raise _Mending
                say(self._words("mind.nothing-to-mend"), "yellow")
            elif (answer := self._possible_answer(guess, line)) is not None:
                return answer

    def _possible_answer(self, guess: Code, text: str) -> Answer | None:
        """Return the answer, or explain and return None if no secret would give it."""
        words, rules = self._words, self._rules
        if (answer := parse_answer(rules, text)) is None:
            say(f"{words('mind.no-answer')} {self._how_to_answer()}", "yellow")
        elif not can_be_answered(rules, Turn(guess, answer)):
            say(words("mind.impossible", turn=words.turn(rules, Turn(guess, answer))), "yellow")
            return None
        return answer

    def _list(self, moves: Iterable[int]) -> None:
        for move in moves:
            say(f"  {move + 1}. {self._words.turn(self._rules, self._answers.turns[move])}")

    def _name_suspects(self) -> None:
        suspects = self._answers.suspects()
        say(self._words("mind.contradiction" if suspects else "mind.several-wrong"), "yellow")
        self._list(suspects or range(len(self._answers.turns)))

    def _mend(self) -> None:
        turns = self._answers.turns
        while (line := self._read(self._words("mind.which"))) or not self._answers.game.candidates:
            move, typed = self._answers.move_named_in(line)
            if move is None:
                say(self._words("mind.no-such-move", n=len(turns)), "yellow")
            elif not typed:
                with contextlib.suppress(_Mending):
                    self._answers.mend(move, self._answer_to(turns[move].guess, move))
                return
            elif (answer := self._possible_answer(turns[move].guess, typed)) is not None:
                self._answers.mend(move, answer)
                return
