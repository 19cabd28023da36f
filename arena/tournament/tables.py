"""The tables of a tournament file, and the message for one that is wrong."""

import math
import re
import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from arena.engine.settings import SETTINGS
from arena.store.records import Scheme
from arena.support import names
from arena.support.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
Seconds = Annotated[float, Field(allow_inf_nan=False)]
Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class TomlTable(BaseModel):
    """A TOML table. Keys may be in any letter case, and with `-` for `_`; no others are allowed."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        spelt: dict[str, Any] = {}
        for key, value in data.items():
            if (known := names.match(key, cls.model_fields)) is None:
                raise ValueError(f'has no key "{key}". {names.suggest(key, cls.model_fields)}')
            if known in spelt:
                raise ValueError(f'sets "{known}" twice.')
            spelt[known] = value
        return spelt


def _setting(name: str) -> Any:
    setting = SETTINGS[name]
    return Field(default=setting.default, ge=setting.least, le=setting.most)


class LimitsTable(TomlTable):
    move_time: Seconds = _setting("move_time")
    match_time: Seconds = _setting("match_time")
    memory_mb: int = _setting("memory_mb")
    max_moves: int = _setting("max_moves")


class SettingsTable(TomlTable):
    seed: int = _setting("seed")
    trials: int | None = _setting("trials")
    sample: int | None = _setting("sample")
    limits: LimitsTable = LimitsTable()


class RulesTable(TomlTable):
    base: str | None = None
    length: int | None = None
    symbols: Any = None
    repeats: bool | None = None
    leading_zero: bool | None = None
    words: str | None = None
    guess_words: str | None = None
    encoding: str | None = None
    fold_yo: bool | None = None
    feedback: str | None = None
    guesses: str | None = None
    consistent_only: bool | None = None
    hard_mode: bool | None = None


def _command(given: Any) -> Any:
    words = [given] if isinstance(given, str) else given
    if not (isinstance(words, list) and words and all(type(w) in (str, int, float) for w in words)):
        raise ValueError('needs a command such as ["./bot", "--fast"].')
    return given


def _spelling(given: Any) -> Any:
    return [str(each) for each in given] if isinstance(given, str | list) else given


CommandValue = Annotated[Any, BeforeValidator(_command)]


class BotKeys(TomlTable):
    """How to run a bot, whichever it is."""

    files: Names = []
    params: dict[str, Any] = {}
    build: CommandValue = None
    adapter: str | None = None
    symbols: Annotated[list[str] | None, BeforeValidator(_spelling)] = None
    greeting: str | None = None
    reply: str | None = None
    guess_pattern: str | None = None
    guess_in: Names | None = None
    guess_at: Literal["first", "last"] | None = None
    guess_after: str | None = None
    zero_fill: bool | None = None


class BotTable(BotKeys):
    use: str | None = None
    command: CommandValue = None
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if (self.use is None) == (self.command is None):
            raise ValueError('needs either "use" or "command".')
        return self


class SubmissionsTable(BotKeys):
    path: str | None = None
    starter: str | None = None
    entry: str | None = None
    roster: str | None = None
    forbid: Names = []
    command: CommandValue = None

    @model_validator(mode="after")
    def _forbids_modules(self) -> Self:
        for name in self.forbid:
            if not all(part.isidentifier() for part in name.split(".")):
                raise ValueError(f'forbid takes modules, such as "arena.toolkit", not "{name}".')
        return self


Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class GradingTable(TomlTable):
    solved: Points = Scheme().solved
    quality: Points = Scheme().quality
    zero_at: Any = Scheme().zero_at
    full_at: Any = Scheme().full_at
    late: Annotated[Points, Field(le=1)] = Scheme().late

    @model_validator(mode="after")
    def _anchors_make_sense(self) -> Self:
        means = [each for each in (self.zero_at, self.full_at) if not isinstance(each, str)]
        if not all(type(mean) in (int, float) and 0 < mean < math.inf for mean in means):
            raise ValueError("zero_at and full_at each take a strategy, or a mean such as 5.5.")
        if len(means) == 2 and self.zero_at < self.full_at:
            raise ValueError("zero_at is the worse mean, so it can't be less than full_at.")
        return self


class ContestTable(TomlTable):
    deadline: Any = None
    per_day: Annotated[int, Field(ge=1)] = 5
    upload_mb: Annotated[float, Field(gt=0, le=100)] = 10
    rank_by: Literal["mean", "duels"] = "mean"
    final_sample: int | None = _setting("sample")

    @model_validator(mode="after")
    def _deadline_has_an_offset(self) -> Self:
        if self.deadline is not None and getattr(self.deadline, "tzinfo", None) is None:
            raise ValueError(
                "deadline needs a date, a time and an offset, with no quotes: "
                "2030-03-01T18:00:00+01:00."
            )
        return self


class Published(TomlTable):
    total: int
    source: str


class TopTable(SettingsTable):
    """The keys that stand outside any table, and the tables themselves."""

    name: str | None = None
    strategies: Names = []
    makers: Names = []
    variants: Names = []
    rules: dict[str, RulesTable] = {}
    bots: dict[str, BotTable] = {}
    published: dict[str, dict[str, Published]] = {}
    submissions: SubmissionsTable | None = None
    grading: GradingTable | None = None
    contest: ContestTable | None = None


def validated(
    model: type[Model], data: Mapping[str, Any], prefix: str, whole: str = "the file"
) -> Model:
    """Return the model, or raise one message on the first thing that is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
    place = [str(part) for part in first["loc"] if not isinstance(part, int)]
    if first["type"] == "value_error":
        table = f"[{'.'.join(place)}]" if place else whole
        raise InputError(f"{prefix}{table} {first['ctx']['error']}")
    table = f"[{'.'.join(place[:-1])}] " if len(place) > 1 else ""
    if first["type"] == "missing":
        raise InputError(f'{prefix}{table}needs the key "{place[-1]}".')
    wanted = re.sub(r"^Input |^(?=List)| or instance of \w+", "", first["msg"])
    wanted = (
        wanted.replace("valid dictionary", "table")
        .replace("a valid i", "an i")
        .replace("valid ", "")
    )
    raise InputError(f"{prefix}{table}{place[-1]} {wanted}, not {reprlib.repr(first['input'])}.")
