"""`arena play` in the modes solo, versus and race: the person guesses."""

import time

from arena.game.feedback import Code
from arena.game.referee import flaw, scored
from arena.play import keyboard
from arena.play.contest import BotGame, Contest, Mistake, Result, typed_code
from arena.play.debrief import print_bots, print_costs, print_failure, print_review
from arena.play.language import Language, clock
from arena.play.opposition import Choices, Opposition
from arena.play.reminders import print_help
from arena.report.printing import say

_STYLES = {Result.WIN: "bold green", Result.DRAW: "bold yellow", Result.LOSS: "bold red"}


class GuessingGame:
    """One game at the keyboard."""

    def __init__(self, choices: Choices, words: Language, computer: Opposition) -> None:
        self._choices = choices
        self._words = words
        self._computer = computer
        self._rules = computer.variant.rules

    def play(self, racer: BotGame | None) -> None:
        """Play to the end. In a race, `racer` is the bot's game on the same secret."""
        self._computer.print_rules()
        try:
            contest = Contest(
                self._rules, self._computer.secret, self._rival(racer), self._choices.tries
            )
            contest.dodge = self._computer.dodge if self._computer.dodges else None
            say(self._words("terminal.commands"), "dim")
            started = time.monotonic()
            while contest.result is None:
                self._obey(contest, keyboard.read(self._prompt(contest, started)))
        except EOFError:
            say(self._words("terminal.left", secret=self._computer.secret))
            self._computer.own_up()
            return
        verdict, effort = self._words.ending(contest, time.monotonic() - started)
        say()
        say(verdict, _STYLES[contest.result])
        if not contest.solved:
            self._computer.own_up()
        say(effort)
        self._look_back(contest)

    def _rival(self, racer: BotGame | None) -> BotGame | None:
        if racer:
            say(self._words("game.race", bot=self._computer.bot))
            return racer
        if self._choices.mode == "versus":
            say(self._words("terminal.versus", bot=self._computer.bot))
            return self._computer.bot_game(self._own_secret())
        return None

    def _own_secret(self) -> Code:
        words, rules = self._words, self._rules
        while code := typed_code(rules, keyboard.read(words("terminal.your-secret"), unseen=True)):
            if (kind := flaw(rules, code, as_secret=True)) is None:
                return code
            say(words.mistake(rules, Mistake(kind, code)), "yellow")
        code = self._computer.rng.choice(rules.secrets)
        say(words("terminal.drawn", secret=code))
        return code

    def _prompt(self, contest: Contest, started: float) -> str:
        key = "terminal.move-of" if contest.tries else "terminal.move"
        elapsed = clock(time.monotonic() - started)
        return self._words(key, move=contest.moves + 1, tries=contest.tries, time=elapsed)

    def _obey(self, contest: Contest, line: str) -> None:
        # A guess comes first: "hint" and "quit" are words that a word game may have hidden.
        outcome = contest.guess(line)
        if not isinstance(outcome, Mistake):
            self._print_turn(contest)
            return
        match keyboard.command(outcome.code):
            case "hint":
                say(self._words.hint(contest.hint()), "cyan")
            case "giveup":
                contest.gave_up = True
            case "quit":
                raise EOFError
            case "rules":
                self._computer.print_rules()
            case "help":
                say(self._words("help.guess"), "dim")
                print_help(self._words, ("hint", "giveup", "rules", "help", "quit"))
            case _ if not outcome.code or outcome.code.startswith("/"):
                say(self._words("terminal.commands"), "dim")
            case _:
                why = self._words.mistake(self._rules, outcome)
                say(self._words("game.no-move", why=why), "yellow")

    def _print_turn(self, contest: Contest) -> None:
        words, rival = self._words, contest.rival
        yours = words.turn(self._rules, contest.turns[-1])
        if rival is None or self._choices.mode == "race":
            say(f"  {yours}", "bold")
            return
        you = words("terminal.you")
        width = max(len(you), len(rival.name))
        say(f"  {you:>{width}}  {yours}", "bold")
        if contest.moves <= len(rival.guesses):
            say(f"  {rival.name:>{width}}  {words.turn(self._rules, contest.rival_turns[-1])}")
        elif contest.moves == len(rival.guesses) + 1:
            print_failure(words, rival)

    def _look_back(self, contest: Contest) -> None:
        words, rules, rival = self._words, self._rules, contest.rival
        if rival and self._choices.mode == "race":
            turns = scored(rules, rival.secret, rival.guesses[: contest.tries])
            print_review(words, words("game.rival", bot=rival.name), rules, turns, rival.secret)
            if rival.failure and len(turns) != contest.tries:
                print_failure(words, rival)
        if self._choices.review:
            print_review(words, words("review.yours"), rules, contest.turns, contest.secret)
            print_costs(words, rules, contest.turns)
            print_bots(words, self._computer.variant, self._computer.secret, self._computer.trial)
