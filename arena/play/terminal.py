"""The terminal front end: from the flags of `arena play` to the game of each mode."""

import sys
import time

from arena.game.referee import scored
from arena.game.review import review
from arena.play.contest_terminal import GuessingGame
from arena.play.debrief import print_costs, print_failure, print_review
from arena.play.language import Language
from arena.play.mind import BlindBot
from arena.play.mind_terminal import MindGame
from arena.play.opposition import Choices, Opposition, opposition_for
from arena.play.reminders import print_rules
from arena.report.printing import say

MODES = ("solo", "versus", "race", "demo", "mind")

_DEMO_PAUSE_SECONDS = 0.6


def play(choices: Choices, words: Language) -> None:
    # A bot shows that it declines the rules only by playing, so each mode begins with that.
    with opposition_for(choices, words) as computer:
        match choices.mode:
            case "demo":
                _demonstrate(words, computer)
            case "mind":
                _read_a_mind(choices, words, computer)
            case "race":
                GuessingGame(choices, words, computer).play(computer.bot_game(computer.secret))
            case _:
                if choices.bot:
                    computer.try_one_move()
                GuessingGame(choices, words, computer).play(None)


def _read_a_mind(choices: Choices, words: Language, computer: Opposition) -> None:
    bot = BlindBot(computer.bot_game, computer.bot_game(computer.secret))
    rules = computer.variant.rules
    print_rules(words, computer.variant)
    game = MindGame(words, computer.variant, bot, choices.tries)
    try:
        turns = game.play()
    except EOFError:
        say(words("mind.left"))
        return
    if choices.review:
        print_review(words, words("game.rival", bot=game.guesser), rules, turns, game.secret)
        print_costs(words, rules, turns)


def _demonstrate(words: Language, computer: Opposition) -> None:
    game, rules = computer.bot_game(computer.secret), computer.variant.rules
    computer.print_rules()
    say(words("terminal.demo", bot=computer.bot, secret=computer.secret))
    turns = scored(rules, game.secret, game.guesses)
    for move, step in enumerate(review(rules, turns, game.secret), 1):
        if sys.stdout.isatty():
            time.sleep(_DEMO_PAUSE_SECONDS)
        turn = words.turn(rules, step.turn)
        say("  " + words("terminal.demo-step", move=f"{move:2}", turn=turn, left=step.left))
    if game.failure:
        print_failure(words, game)
    else:
        moves = len(game.guesses)
        say(words("terminal.demo-end", bot=game.name, secret=game.secret, n=moves), "bold")
