"""The public names. `__init__.py` reads this file, and imports each on first use."""

from . import toolkit as toolkit
from .analysis.compare import Comparison as Comparison
from .analysis.compare import Difference as Difference
from .analysis.compare import OwnLoss as OwnLoss
from .analysis.compare import Parting as Parting
from .analysis.head_to_head import Odds as Odds
from .api.coaching import compare as compare
from .api.coaching import regret as regret
from .api.duels import Duels as Duels
from .api.duels import duel as duel
from .api.evaluation import Score as Score
from .api.evaluation import evaluate as evaluate
from .api.hints import hint as hint
from .api.runs import load as load
from .api.runs import run as run
from .api.solving import Solution as Solution
from .api.solving import solve as solve
from .coach.hint import Hint as Hint
from .coach.regret import Loss as Loss
from .coach.regret import Regret as Regret
from .engine.agent import IllegalGuess as IllegalGuess
from .game.codes import CodeList as CodeList
from .game.feedback import Answer as Answer
from .game.feedback import Code as Code
from .game.feedback import Feedback as Feedback
from .game.feedback import Turn as Turn
from .game.rules import Rules as Rules
from .game.state import Game as Game
from .game.state import Rival as Rival
from .gate.api import Check as Check
from .gate.api import check as check
from .gate.baseline import RecordedMatch as RecordedMatch
from .gate.decisions import ChangedDecision as ChangedDecision
from .gate.judge import Finding as Finding
from .plugins.codemakers import Codemaker as Codemaker
from .plugins.codemakers import codemaker as codemaker
from .plugins.decorator import Strategy as Strategy
from .plugins.decorator import strategy as strategy
from .store.records import BotRecord as BotRecord
from .store.records import DuelRow as DuelRow
from .store.records import FirstFailure as FirstFailure
from .store.records import MakerRow as MakerRow
from .store.records import PublishedTotal as PublishedTotal
from .store.records import Row as Row
from .store.records import RunRecord as RunRecord
from .store.records import Scheme as Scheme
from .store.records import StoredRequest as StoredRequest
from .store.records import StudentRecord as StudentRecord
from .store.records import VariantRecord as VariantRecord
from .store.results import Results as Results
from .support.errors import InputError as InputError
from .support.hooks import hookimpl as hookimpl
from .tournament.variants import variant as variant

__version__: str
__all__: list[str]
