"""What a bot is given besides its answers: its environment, and the rules in plain form."""

import json
from pathlib import Path
from typing import Any

from arena.game.rules import Rules
from arena.runner.code_finder import Alphabet
from arena.runner.tasks import RulesTask, Task


def alphabet_of(rules: Rules) -> Alphabet:
    if rules.guesses == "any":
        return Alphabet(rules.length, rules.symbols)
    words = frozenset(rules.legal_guesses) if rules.word_list else None
    return Alphabet(rules.length, rules.symbols, rules.repeats, rules.leading_zero, words)


def bot_environment(task: Task[Any], scratch: Path) -> dict[str, str]:
    """ARENA_RULES and ARENA_SEED. A word list is too long for a variable, so it goes in a file."""
    if not isinstance(task, RulesTask):
        return {"ARENA_SEED": "0"}  # a bot may read it as it is loaded
    rules = task.rules.settings()
    rules["symbols"] = task.bot.dialect.keys().get("symbols", rules["symbols"])
    for key in ("words", "guess_words"):
        if words := rules.get(key):
            scratch.mkdir(mode=0o700, exist_ok=True)
            (scratch / f"{key}.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
            rules[key] = str(scratch / f"{key}.txt")
    return {
        "ARENA_RULES": json.dumps(rules, ensure_ascii=False),
        "ARENA_SEED": str(task.seeds.trial),
    }
