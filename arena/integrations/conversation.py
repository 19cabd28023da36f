"""What a language model is told in a game, and how its replies are read."""

import re

from arena.game.feedback import Turn
from arena.game.referee import as_code
from arena.game.rules import Rules
from arena.play.language import language
from arena.support.text import count, shorten

_MOST_WORDS_LISTED = 300
_LAST_MARKED = re.compile(r"(?s:.*)\bguess\W{0,3}:(?:\*\*)?\s*(.*)", re.IGNORECASE)
_DECORATION = "*_`\"'.!<>[]()"
_HOW_TO_REPLY = 'Think as much as you like, and end each reply with a line "GUESS: your guess".'


def opening_message(rules: Rules, max_moves: int) -> str:
    paragraphs = ["I have chosen a secret. Find it in as few guesses as you can."]
    # Not the variant's name, which a small model takes for a clue.
    paragraphs += language("en").rules("The secret", rules)
    if rules.word_list and rules.secret_count <= _MOST_WORDS_LISTED:
        paragraphs.append(f"The secret is one of: {' '.join(rules.secrets)}")
    paragraphs.append(
        f"You have {count(max_moves, 'move')}. A reply without a legal guess costs a move, and "
        f"gets no answer. {_HOW_TO_REPLY}"
    )
    return "\n\n".join(paragraphs)


def answer_message(rules: Rules, turn: Turn) -> str:
    return f"{language('en').turn(rules, turn)}\nThat is not the secret. Guess again."


def objection_message(reason: str | None) -> str:
    """Return the reply to an illegal guess, or with no reason to a reply that held none."""
    return f"{reason or 'That reply held no guess.'} It cost a move. {_HOW_TO_REPLY}"


def guess_in(rules: Rules, reply: str) -> str | None:
    """Return what follows the last `GUESS:`, or else the whole reply if that is one word."""
    marked = _LAST_MARKED.match(reply)
    decoration = "".join(mark for mark in _DECORATION if mark not in rules.symbols)
    text = (marked[1] if marked else reply).replace(",", " ")
    words = [word for each in text.split() if (word := each.strip(decoration))]
    if words and all(len(word) == 1 for word in words):  # as in "1 2 3 4"
        words = ["".join(words)]
    if not words or (len(words) > 1 and not marked):
        return None
    return shorten(as_code(rules, words[0]))
