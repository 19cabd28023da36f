"""Arena: exact tournaments for Bulls and Cows and Mastermind strategies.

Names load on first use, so that a bot pays for neither polars nor LLVM, and a test suite that
only has the pytest plugin installed pays for nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from arena.support.version import VERSION as __version__

if TYPE_CHECKING:
    from arena.analysis.compare import Comparison, Difference, OwnLoss, Parting
    from arena.analysis.head_to_head import Odds
    from arena.api.coaching import compare, regret
    from arena.api.duels import Duels, duel
    from arena.api.evaluation import Score, evaluate
    from arena.api.hints import hint
    from arena.api.runs import load, run
    from arena.api.solving import Solution, solve
    from arena.coach.hint import Hint
    from arena.coach.regret import Loss, Regret
    from arena.engine.agent import IllegalGuess
    from arena.game.codes import CodeList
    from arena.game.feedback import Answer, Code, Feedback, Turn
    from arena.game.rules import Rules
    from arena.game.state import Game, Rival
    from arena.gate.api import Check, check
    from arena.gate.baseline import RecordedMatch
    from arena.gate.decisions import ChangedDecision
    from arena.gate.judge import Finding
    from arena.plugins.codemakers import Codemaker, codemaker
    from arena.plugins.decorator import Strategy, strategy
    from arena.store.records import (
        BotRecord,
        DuelRow,
        FirstFailure,
        MakerRow,
        PublishedTotal,
        Row,
        RunRecord,
        Scheme,
        StoredRequest,
        StudentRecord,
        VariantRecord,
    )
    from arena.store.results import Results
    from arena.support.errors import InputError
    from arena.support.hooks import hookimpl
    from arena.tournament.variants import variant

__all__ = [
    "Answer",
    "BotRecord",
    "ChangedDecision",
    "Check",
    "Code",
    "CodeList",
    "Codemaker",
    "Comparison",
    "Difference",
    "DuelRow",
    "Duels",
    "Feedback",
    "Finding",
    "FirstFailure",
    "Game",
    "Hint",
    "IllegalGuess",
    "InputError",
    "Loss",
    "MakerRow",
    "Odds",
    "OwnLoss",
    "Parting",
    "PublishedTotal",
    "RecordedMatch",
    "Regret",
    "Results",
    "Rival",
    "Row",
    "Rules",
    "RunRecord",
    "Scheme",
    "Score",
    "Solution",
    "StoredRequest",
    "Strategy",
    "StudentRecord",
    "Turn",
    "VariantRecord",
    "__version__",
    "check",
    "codemaker",
    "compare",
    "duel",
    "evaluate",
    "hint",
    "hookimpl",
    "load",
    "regret",
    "run",
    "solve",
    "strategy",
    "variant",
]

_HOMES = {
    "Answer": "game.feedback",
    "BotRecord": "store.records",
    "ChangedDecision": "gate.decisions",
    "Check": "gate.api",
    "Code": "game.feedback",
    "CodeList": "game.codes",
    "Codemaker": "plugins.codemakers",
    "Comparison": "analysis.compare",
    "Difference": "analysis.compare",
    "DuelRow": "store.records",
    "Duels": "api.duels",
    "Feedback": "game.feedback",
    "Finding": "gate.judge",
    "FirstFailure": "store.records",
    "Game": "game.state",
    "Hint": "coach.hint",
    "IllegalGuess": "engine.agent",
    "InputError": "support.errors",
    "Loss": "coach.regret",
    "MakerRow": "store.records",
    "Odds": "analysis.head_to_head",
    "OwnLoss": "analysis.compare",
    "Parting": "analysis.compare",
    "PublishedTotal": "store.records",
    "RecordedMatch": "gate.baseline",
    "Regret": "coach.regret",
    "Results": "store.results",
    "Rival": "game.state",
    "Row": "store.records",
    "Rules": "game.rules",
    "RunRecord": "store.records",
    "Scheme": "store.records",
    "Score": "api.evaluation",
    "Solution": "api.solving",
    "StoredRequest": "store.records",
    "Strategy": "plugins.decorator",
    "StudentRecord": "store.records",
    "Turn": "game.feedback",
    "VariantRecord": "store.records",
    "check": "gate.api",
    "codemaker": "plugins.codemakers",
    "compare": "api.coaching",
    "duel": "api.duels",
    "evaluate": "api.evaluation",
    "hint": "api.hints",
    "hookimpl": "support.hooks",
    "load": "api.runs",
    "regret": "api.coaching",
    "run": "api.runs",
    "solve": "api.solving",
    "strategy": "plugins.decorator",
    "variant": "tournament.variants",
}


def __getattr__(name: str) -> Any:
    if name == "toolkit":
        return import_module("arena.toolkit")
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"arena.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
