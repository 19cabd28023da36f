"""One game, move by move."""

from collections.abc import Sequence

from arena.game.builtin_rules import PegRule
from arena.game.feedback import Code, Turn
from arena.game.review import review
from arena.game.rules import Rules
from arena.report import wording
from arena.report.printing import print_table, say, say_block
from arena.support.text import count, quoted
from arena.tournament.single import SingleGame


def _turn_columns(rules: Rules, turns: Sequence[Turn]) -> dict[str, list[str]]:
    if not isinstance(rules.rule, PegRule):
        return {"guess and answer": list(map(wording.turn, turns))}
    return {
        "guess": [turn.guess for turn in turns],
        "bulls": [str(turn.feedback.bulls) for turn in turns],
        "cows": [str(turn.feedback.cows) for turn in turns],
    }


def print_game(
    rules: Rules,
    turns: Sequence[Turn],
    secret: Code | None,
    illegal: Sequence[tuple[int | None, str]] = (),
) -> None:
    """Print each move with the candidates that it left, and any earlier answer that it ignores."""
    placed = [(move, text) for move, text in illegal if move is not None]
    if not turns and not placed:
        return
    steps = list(review(rules, turns, secret))
    columns = {
        **_turn_columns(rules, turns),
        "candidates": [f"{step.left:,}" for step in steps],
        "": [
            f"contradicts {wording.turn(turns[step.contradicts - 1])}" if step.contradicts else ""
            for step in steps
        ],
    }
    for move, text in placed:
        for name, cells in columns.items():
            cells.insert(move - 1, "" if name else f"illegal: {quoted(text)}")
    columns = {"move": [str(move + 1) for move in range(len(columns[""]))], **columns}
    print_table(columns, left=["guess and answer", ""])


def print_toml(lines: Sequence[str]) -> None:
    for line in lines:
        say(f"  {line}", wrap=False)


def print_failure(message: str) -> None:
    """Print a message. Any lines after its first are TOML to paste."""
    first, *table = message.split("\n")
    say(first, style="red")
    print_toml(table)


def print_ending(name: str, game: SingleGame) -> None:
    if failure := game.failure:
        print_failure(f"{name} failed ({failure.outcome}): {failure.message}")
        if failure.traceback:
            say_block(failure.traceback)
    else:
        moves = count(len(game.turns) + len(game.illegal), "move")
        illegal = f", {len(game.illegal)} of them illegal" if game.illegal else ""
        say(f"{name} found {game.turns[-1].guess} in {moves}{illegal}.")
    if any(move is None for move, _ in game.illegal):
        say(f"The run counted {count(len(game.illegal), 'illegal move')}, but did not keep them.")
    print_log(game.log)


def print_log(log: str, most_lines: int = 30) -> None:
    if lines := log.rstrip().splitlines():
        say("Its output:" if len(lines) <= most_lines else "The end of its output:")
        say_block("\n".join(line[:200] for line in lines[-most_lines:]))
