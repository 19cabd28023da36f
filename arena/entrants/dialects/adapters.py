"""An adapter for a solver that is a class, with one method to guess and one to take the answer."""

import ast
import re
from pathlib import Path

from arena.entrants.outline import code_of

_GUESSES = re.compile(r"(?i)guess|suggest|next|move|choose|pick|attempt")
_LEARNS = re.compile(r"(?i)update|feedback|learn|observe|record|tell|filter|result|respon")
# What a parameter is given, by the first of these that its name fits.
_OF_THE_CONSTRUCTOR = {
    r"len|pegs|positions|digits|size|slots": "game.rules.length",
    r"(?:^n|num|count).*(?:colou?r|symbol)": "len(game.rules.symbols)",
    r"colou?r|symbol|alphabet": "game.rules.symbols",
    r"word|code|candidat|secret|answer": "list(game.rules.secrets)",
    r"": "...",
}
_OF_THE_UPDATE = {
    r"guess|word|code|attempt": "guess",
    r"bull|black|exact|strike": "answer[0]",
    r"cow|white|partial|ball": "answer[1]",
    r"": "answer",
}


def adapter_for(path: Path) -> tuple[str, str] | None:
    """Return the name of such a class in a Python file, and the source of its adapter."""
    try:
        module = ast.parse(code_of(path))
    except (SyntaxError, ValueError, RecursionError):
        return None
    for solver in (node for node in module.body if isinstance(node, ast.ClassDef)):
        methods = {n.name: _required(n) for n in solver.body if isinstance(n, ast.FunctionDef)}
        public = {name: taken for name, taken in methods.items() if not name.startswith("_")}
        guessing = [name for name, taken in public.items() if _GUESSES.search(name) and not taken]
        learning = [name for name, taken in public.items() if _LEARNS.search(name) and taken]
        if guessing and learning:
            start = _arguments(methods.get("__init__", []), _OF_THE_CONSTRUCTOR)
            return solver.name, (
                "from arena import strategy\n\n@strategy\ndef adapted(game, ask, *, solver):\n"
                f"    player = solver.{solver.name}({start})\n"
                "    while True:\n"
                f"        guess = player.{guessing[-1]}()\n"
                "        answer = ask(guess)\n"
                f"        player.{learning[0]}({_arguments(public[learning[0]], _OF_THE_UPDATE)})"
            )
    return None


def _required(method: ast.FunctionDef) -> list[str]:
    parameters = method.args.args
    return [each.arg for each in parameters[1 : len(parameters) - len(method.args.defaults)]]


def _arguments(parameters: list[str], meanings: dict[str, str]) -> str:
    return ", ".join(
        next(value for pattern, value in meanings.items() if re.search(pattern, name.lower()))
        for name in parameters
    )
