"""`arena hint`, for a terminal."""

from arena.coach.hint import MOST_FITTING, Hint
from arena.game.feedback import Code
from arena.game.state import Game
from arena.report.printing import print_table, say
from arena.support.text import count


def print_hint(game: Game, hint: Hint, own_guess: Code | None) -> None:
    if hint.candidates == 1:
        say(f"Guess {hint.guess}: it is the only secret left.", "bold")
    else:
        _print_best(game, hint)
    if own_guess:
        say(_verdict(game, hint, own_guess), "bold")
    if hint.alternatives:
        _print_alternatives(game, hint)
    if hint.proven and not hint.ranked:
        say("Time ran out before every other guess was tried. --time gives longer.", "dim")


def _print_best(game: Game, hint: Hint) -> None:
    listed = f": {' '.join(hint.fitting)}" if hint.candidates <= MOST_FITTING else ""
    say(f"{count(hint.candidates, 'secret')} fit{listed}.")
    cannot_win = "" if hint.guess in game.candidates else " It can't win at once."
    say(f"Guess {hint.guess}.{cannot_win}", "bold")
    if hint.mean is None:
        say("Not proven: it is only a promising guess, since so many secrets are left.")
        return
    moves = f"{hint.mean:.4f} moves on average, this one included (total {hint.total})"
    if hint.proven:
        say(f"Proven best: {moves}.")
    else:
        say(f"Not proven: the best found in the time takes {moves}. --time may find better.")


def _verdict(game: Game, hint: Hint, guess: Code) -> str:
    if hint.loss is None:
        return f"Your guess {guess} could not be judged in the time. --time gives longer."
    if not hint.loss:
        return f"Your guess {guess} is as good as any."
    cannot_win = "" if guess in game.candidates else " It can't be the secret."
    return f"Your guess {guess} loses {hint.loss:.4f} moves on average.{cannot_win}"


def _print_alternatives(game: Game, hint: Hint) -> None:
    assert hint.total, "only a proven hint has alternatives"
    others = hint.alternatives
    say()
    title = "next best" if hint.ranked else "others"
    columns = {
        title: [each.guess for each in others],
        "total": [str(each.total) for each in others],
        "loss": [f"{(each.total - hint.total) / hint.candidates:.4f}" for each in others],
        "can win": ["yes" if each.guess in game.candidates else "no" for each in others],
    }
    print_table(columns, left=[title, "can win"])
