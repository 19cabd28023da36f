"""Hints and losses, for a terminal."""

import shlex
from collections.abc import Sequence

from arena.coach.hint import Hint
from arena.coach.regret import Loss, Regret, by_symmetry
from arena.game.feedback import Turn
from arena.game.rules import Rules
from arena.game.state import Game
from arena.game.turns import history_text, turn_text
from arena.report.printing import print_table, say
from arena.support.text import count

_CANDIDATES_LISTED = 12


def print_hint(game: Game, hint: Hint) -> None:
    size = hint.candidates
    if size == 1:
        say(f"Guess {hint.guess}: it is the only secret left.", "bold")
        return
    listed = f": {' '.join(game.candidates)}" if size <= _CANDIDATES_LISTED else ""
    say(f"{count(size, 'secret')} fit{listed}.")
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


def where(history: Sequence[Turn]) -> str:
    """`after 1234=0,1`, or `at the opening`."""
    return f"after {history_text(history)}" if history else "at the opening"


def loss_sentence(loss: Loss) -> str:
    """Follows a word such as `Most`."""
    return (
        f"{where(loss.history)}, with {count(loss.candidates, 'secret')} left, it guesses "
        f"{loss.guess}, and {loss.best} would save {count(loss.lost, 'move')} in all"
    )


def loss_columns(losses: Sequence[Loss]) -> dict[str, list[str]]:
    return {
        "lost": [f"{loss.lost:,}" for loss in losses],
        "candidates": [f"{loss.candidates:,}" for loss in losses],
        "guess": [loss.guess for loss in losses],
        "best": [loss.best for loss in losses],
        "after": [history_text(loss.history) or "(the opening)" for loss in losses],
    }


def hint_command(history: Sequence[Turn], variant: str) -> str:
    turns = list(map(turn_text, history))
    if any(turn.startswith("-") for turn in turns):
        return shlex.join(["arena", "hint", "-v", variant, "--", *turns])
    return shlex.join(["arena", "hint", *turns, "-v", variant])


def print_regret(title: str, rules: Rules, source: str, regret: Regret, top: int) -> None:
    """The `top` greatest losses, or with 0 all. `source` is what `-v` takes for the variant."""
    optimum = "the optimum is not known" if regret.optimum is None else f"optimum {regret.optimum}"
    say(f"{title}: total {regret.total}, {optimum}.", "bold")
    say(_standing(regret, rules.secret_count))
    if not regret.proven:
        say(
            f"Not proven: time ran out with {count(regret.unsolved, 'position')} still to judge, "
            "where it may lose more. Every loss listed is exact. --time gives the search longer.",
            "yellow",
        )
    if not regret.positions:
        return
    groups = by_symmetry(rules, regret.positions)
    shown, rest = (groups[:top], groups[top:]) if top else (groups, [])
    columns = loss_columns([group[0] for group in shown])
    columns["lost"] = [
        f"{len(group)} x {lost}" if len(group) > 1 else lost
        for group, lost in zip(shown, columns["lost"], strict=True)
    ]
    say()
    print_table(columns, left=["guess", "best", "after"])
    if others := [loss.lost for group in rest for loss in group]:
        more = count(len(others), "more position")
        say(f"And {count(sum(others), 'move')} in {more}: --top 0 lists all.", "dim")
    if any(len(group) > 1 for group in shown):
        say('"2 x 3" is two positions that differ only by symmetry, and lose 3 each.', "dim")
    deeper = next((group[0].history for group in shown if group[0].history), None)
    if source and deeper:
        say(f"To look at one: {hint_command(deeper, source)}", "dim", wrap=False)


def _standing(regret: Regret, secrets: int) -> str:
    places = count(len(regret.positions), "position")
    if regret.optimum is None:
        if not regret.lost:
            return "No loss could be proven in the time."
        return f"It loses at least {count(regret.lost, 'move')}, in {places}."
    gap = regret.total - regret.optimum
    if not gap:
        return "That is perfect play."
    placed = f"in {places}" if regret.proven else f"{regret.lost:,} of them in {places}"
    return f"It loses {count(gap, 'move')} ({gap / secrets:.4f} a game), {placed}."
