"""What the JSON files of a run folder hold."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from arena.support import files
from arena.support.errors import InputError

FORMAT = 2
MAX_FILE_MB = 500

T = TypeVar("T")


def encodable(text: str) -> str:
    """Spell out lone surrogates. A file name that isn't UTF-8 has them, and no format can."""
    return text.encode("utf-8", "backslashreplace").decode()


Text = Annotated[str, BeforeValidator(lambda v: encodable(v) if isinstance(v, str) else v)]


class FirstFailure(BaseModel):
    """A match's first game that was not solved."""

    outcome: str  # as in games.parquet
    message: Text
    secret: str | None
    guesses: list[str]  # the legal ones, before it failed
    trial: int
    traceback: Text


class Row(BaseModel):
    """One strategy on one variant: an object of `summary.json`."""

    strategy: Text
    variant: Text
    status: Literal["ok", "unfinished", "failed", "unsupported"]
    secrets: int  # how many the variant has
    trials: int
    games: int  # played, in all trials
    solved: int
    total: int  # moves, in the solved games
    worst: int | None
    histogram: list[int]  # games solved in 1, 2, 3... moves
    mean: float | None  # over the solved games
    exhaustive: bool  # every secret was played
    random: bool  # the bot uses randomness
    ci95: float | None  # half the width of the mean's 95% interval
    certified: bool  # each trial's games form one decision tree
    rank: int | None
    optimal_mean: float | None  # the proven least mean, if it is known
    cpu_seconds: float
    error: FirstFailure | None
    source: Text | None = None  # the file that played
    params: dict[str, Any] = {}
    student: Text | None = None  # for a submission, the name that people see
    notes: list[Text] = []  # sentences that a reader of the row needs
    independent: bool = False  # each game was played on its own
    repeatable: bool = True  # the same command would play the same games
    dialect: dict[str, Any] | None = None  # the one that Arena found for a program
    way: str | None = None  # in which it was played
    # The least and the greatest of the trials' means, where they are too few for an interval.
    trial_range: list[float] | None = None
    unfinished: int = 0  # games of a model that an exception cut short

    @property
    def finished(self) -> int:
        """The games that were won or lost."""
        return self.games - self.unfinished

    @property
    def name(self) -> str:
        """What people call it. `Results.names` also tells namesakes apart."""
        return self.student or self.strategy


class MakerRow(BaseModel):
    """One strategy against one codemaker: an object of `makers.json`."""

    variant: Text
    strategy: Text
    maker: Text
    mean: float | None = None  # moves, over the secrets that it may pick
    worst: int | None = None
    exact: bool = False  # neither uses randomness
    ci95: float | None = None  # half the width of the mean's 95% interval
    trial_range: list[float] | None = None  # of the trials' means, if they are too few for that
    status: Literal["ok", "failed", "maker failed", "unsupported", "unknown"] = "ok"
    note: Text = ""


class DuelRow(BaseModel):
    """One pairing of a round robin, with the shares of `a`: an object of `duels.json`."""

    variant: Text
    a: Text
    b: Text
    win: float | None = None
    draw: float | None = None
    loss: float | None = None
    exact: bool = False
    ci95: float | None = None  # half the 95% interval of the score, where a draw counts half
    trial_range: list[float] | None = None  # of the trials' scores, if they are too few for that
    duels: int = 0  # how many were played; 0 if the stored games settle it
    cpu_seconds: float = 0
    note: Text = ""


class PublishedTotal(BaseModel):
    """A total from elsewhere, which the tournament file cites for comparison."""

    total: int
    source: str


class VariantRecord(BaseModel):
    """A variant as its run recorded it."""

    rules: dict[str, Any]  # as `Rules.to_json` gives them
    source: str  # what `-v` takes for it; empty for rules given from Python
    published: dict[str, PublishedTotal]  # by strategy


class StudentRecord(BaseModel):
    """What the export and the roster say of a student, besides the name."""

    id: Text = ""
    late: bool = False
    handed_in: bool = True
    doubt: Text = ""  # why `arena grade` can't be sure who handed in what
    hand_ins: dict[str, float] = {}  # by digest, the time that each had when it was first seen


class BotRecord(BaseModel):
    """A bot as its run recorded it."""

    fingerprint: str  # changes with its code and parameters
    kind: str
    summary: Text  # the first line of its docstring
    params: dict[str, Any]
    source: list[str]  # the arguments that name it to `arena replay`; none for a function
    student: StudentRecord | None = None
    sandboxed: bool = False


class StoredRequest(BaseModel):
    """What a run or a baseline was asked to play. Paths are relative to the file that holds it."""

    tournament: str | None
    strategies: list[str | None]
    variants: list[str | None]
    submissions: str | None
    flags: dict[str, int | float | None]
    sandbox: bool
    local: str
    adds_strategies: bool = False
    adds_variants: bool = False
    more_submissions: list[str] = []
    makers: list[str | None] = []
    duels: int | None = None


class Scheme(BaseModel):
    """A tournament file's `[grading]` table."""

    solved: float = 60  # points, times the share of games solved
    quality: float = 40  # points for the mean, if every game was solved
    zero_at: str | float = "first-fit"  # the strategy or mean that earns none of those
    full_at: str | float = "entropy"  # the one that earns them all
    late: float = 1  # the factor for late work
    folder: str = "."  # of the tournament file, from the run's: an anchor may be a path


class SourceFile(BaseModel):
    language: str
    code: Text


class Sources(BaseModel):
    """`sources.json`: the code that played, for `arena grade` to compare."""

    starter: list[SourceFile] = []
    entrants: dict[Text, list[SourceFile]] = {}


class RunRecord(BaseModel):
    """What a run played, and under which settings: `run.json`."""

    format: int
    name: Text
    started: str
    versions: dict[str, str]
    seed: int
    trials: int | None  # null if a random bot got short trials
    sample: int | None
    sandbox: bool  # every bot was confined, and not only the submissions
    limits: dict[str, int | float]
    request: StoredRequest
    variants: dict[Text, VariantRecord]
    bots: dict[Text, BotRecord]
    games_sha256: str | None  # null until the run has finished
    trees_sha256: str | None = None  # null if there is no trees.parquet
    grading: Scheme | None = None  # for a class
    makers: list[Text] = []
    sample_secret: str | None = None  # draws a class's sample; no entrant may see it

    def sandboxed(self, strategy: str) -> bool:
        """Whether that bot ran in the sandbox."""
        return self.sandbox or self.bots[strategy].sandboxed

    def may_rank(self, strategy: str, certified: bool, independent: bool) -> bool:
        """Whether that bot can be trusted not to have known the secrets."""
        is_model = independent and self.bots[strategy].student is None and self.format > 1
        return certified or is_model or self.sandboxed(strategy)


def as_json(value: object) -> str:
    def plain(item: object) -> object:
        return item.model_dump() if isinstance(item, BaseModel) else str(item)

    # ASCII, so that no text from a bot can steer a terminal or fail to encode.
    return json.dumps(value, indent=2, default=plain) + "\n"


def read_json(path: Path, shape: type[T], newest_format: int | None, remedy: str) -> T:
    """Read a stored file, or raise an error that says if it is missing, damaged or too new."""
    text = files.read_text(path, MAX_FILE_MB)
    if not text.strip():
        raise InputError(f"{path} is empty. {remedy}")
    if any(line.startswith(("<<<<<<<", ">>>>>>>")) for line in text.split("\n")):
        raise InputError(f"{path} holds merge-conflict marks. Resolve the merge. {remedy}")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged or cut short ({error}). {remedy}") from None
    version = data.get("format") if isinstance(data, dict) else None
    if newest_format and isinstance(version, int) and version > newest_format:
        raise InputError(
            f"{path} has format {version}, which is newer than this Arena's {newest_format}. "
            "Upgrade Arena."
        )
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{path} is damaged ({place}: {first['msg']}). {remedy}") from None
