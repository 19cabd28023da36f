"""Writing a tree: one game a line, Irving's notation, JSON or Graphviz's DOT."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from arena.game import trees
from arena.game.feedback import answer_text
from arena.game.games import Games
from arena.game.irving import irving_text
from arena.game.positions import Decision, decisions
from arena.game.rules import Rules
from arena.support import files
from arena.support.errors import InputError
from arena.support.names import choose

TreeFormat = Literal["tree", "irving", "json", "dot"]

JSON_FORMAT = 1
_ENDINGS = {".irving": "irving", ".json": "json", ".dot": "dot"}
# Python's own JSON reader gives up at about 1000 levels, and a move takes two.
_MOST_MOVES_IN_JSON = 400


def write_tree(
    path: Path, rules: Rules, tree: Games, notes: Sequence[str] = (), kind: str | None = None
) -> None:
    files.write_atomically({path: tree_text(rules, tree, kind or format_of(path), notes)})


def format_of(path: Path) -> str:
    """Return the format that a file's ending asks for. An unknown ending means `tree`."""
    return _ENDINGS.get(path.suffix.lower(), "tree")


def tree_text(rules: Rules, tree: Games, kind: str, notes: Sequence[str] = ()) -> str:
    match choose(kind, get_args(TreeFormat), "format"):
        case "irving":
            return irving_text(rules, tree)
        case "json":
            return _json(rules, tree, notes)
        case "dot":
            return _dot(rules, tree, notes)
    header = [f"arena tree, format {trees.FORMAT}", rules.describe(), *notes]
    lines = [f"# {note}" for note in header]
    lines += (",".join(tree.codes(rules, row)) for row in range(len(tree)))
    return "\n".join(lines) + "\n"


def _json(rules: Rules, tree: Games, notes: Sequence[str]) -> str:
    if (worst := int(tree.moves.max())) > _MOST_MOVES_IN_JSON:
        raise InputError(f"A game takes {worst} moves; JSON's limit is {_MOST_MOVES_IN_JSON}.")
    found = decisions(rules, tree)
    nodes: dict[Decision, dict[str, Any]] = {}
    for decision in reversed(found):
        nodes[decision] = {
            "guess": rules.legal_guesses[decision.guess],
            "candidates": decision.size,
            "total": decision.total,
            "can_win": decision.can_win,
            "answers": {answer_text(c.answer(rules)): nodes.pop(c) for c in decision.children},
        }
    figures = {"total": found[0].total, "worst": worst, "histogram": tree.histogram()}
    about = {"format": JSON_FORMAT, "rules": rules.identity(), "notes": list(notes)}
    return json.dumps({**about, **figures, "tree": nodes[found[0]]}) + "\n"


def _dot(rules: Rules, tree: Games, notes: Sequence[str]) -> str:
    def label(*lines: str) -> str:
        escaped = (line.replace("\\", "\\\\").replace('"', '\\"') for line in lines)
        return 'label="' + "\\n".join(escaped).replace("&", "&amp;") + '"'

    lines = [f"{label(rules.describe(), *notes)};", "rankdir=LR;", "node [shape=box];"]
    numbers = {decision: number for number, decision in enumerate(decisions(rules, tree))}
    for decision, number in numbers.items():
        size = [f"{decision.size} left"] if decision.size > 1 else []
        style = "" if decision.can_win else ", style=dashed"
        lines.append(f"n{number} [{label(rules.legal_guesses[decision.guess], *size)}{style}];")
        if decision.parent:
            answer = label(answer_text(decision.answer(rules)))
            lines.append(f"n{numbers[decision.parent]} -> n{number} [{answer}];")
    return "digraph strategy {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
