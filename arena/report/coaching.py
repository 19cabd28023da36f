"""A bot's losses, for a terminal."""

import shlex
from collections.abc import Sequence

from arena.coach.regret import Loss, Regret, by_symmetry
from arena.game.feedback import Turn
from arena.game.rules import Rules
from arena.game.turns import history_text, in_python, turn_text
from arena.report.printing import print_table, say
from arena.support.text import count

# A loss is no promise: after the better guess, a bot meets positions that it has not played yet.
LOSS_NOTE = (
    "A loss compares two guesses with perfect play after each. A bot that changes only that guess "
    "may gain more, less or nothing, so test it again."
)


def where(history: Sequence[Turn]) -> str:
    """Return words such as `after 1234=0,1`, or `at the opening`."""
    return f"after {history_text(history)}" if history else "at the opening"


def loss_sentence(loss: Loss) -> str:
    """Return the second half of a sentence, which says where a loss is and how great."""
    return (
        f"{where(loss.history)}, with {count(loss.candidates, 'secret')} left, it guesses "
        f"{loss.guess}, which loses {count(loss.lost, 'move')} against {loss.best}"
    )


def print_how_to_try(loss: Loss) -> None:
    """Print a line that makes a bot play the better guess, and what to expect of it."""
    say(LOSS_NOTE, "dim")
    say("To try the better guess in a Python bot, begin its function with:", "dim")
    condition = f"game.history == {in_python(loss.history)}"
    say(f"    if {condition}: return {in_python(loss.best)}", wrap=False)


def loss_columns(losses: Sequence[Loss]) -> dict[str, list[str]]:
    return {
        "lost": [f"{loss.lost:,}" for loss in losses],
        "candidates": [f"{loss.candidates:,}" for loss in losses],
        "guess": [loss.guess for loss in losses],
        "best": [loss.best for loss in losses],
        "game.history": [in_python(loss.history) for loss in losses],
    }


def hint_command(history: Sequence[Turn], variant: str) -> str:
    turns = list(map(turn_text, history))
    if any(turn.startswith("-") for turn in turns):
        return shlex.join(["arena", "hint", "-v", variant, "--", *turns])
    return shlex.join(["arena", "hint", *turns, "-v", variant])


def print_regret(title: str, rules: Rules, source: str, regret: Regret, top: int) -> None:
    """Print the `top` greatest losses, or with 0 all. `source` is the variant's name for `-v`."""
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
    print_table(columns, left=["guess", "best", "game.history"])
    if others := [loss.lost for group in rest for loss in group]:
        more = count(len(others), "more position")
        say(f"And {count(sum(others), 'move')} in {more}: --top 0 lists all.", "dim")
    if alike := next((group for group in shown if len(group) > 1), None):
        times, each = len(alike), f"{alike[0].lost:,}"
        legend = f"is {times} positions that differ only by symmetry, and lose {each} each."
        say(f'"{times} x {each}" {legend}', "dim")
    print_how_to_try(shown[0][0])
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
