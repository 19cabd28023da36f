"""What a user asked for, before any name in it is looked up."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from arena.engine.settings import CHOOSE_THE_GAMES, LIMITS, MODEL_LIMITS, Limits, Settings
from arena.game.rules import Rules
from arena.plugins import naming
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.store.records import StoredRequest
from arena.support import files, names
from arena.tournament.file import Tournament, bundled, locate
from arena.tournament.tables import LimitsTable, SettingsTable, validated

VariantSpec = str | Rules

LOCAL_FOLDER = "strategies"
FROM_PYTHON = "(given from Python: pass it again)"


@dataclass(frozen=True)
class Request:
    tournament: str | None = None
    strategies: tuple[BotSpec, ...] = ()
    variants: tuple[VariantSpec | tuple[str, Rules], ...] = ()
    submissions: str | None = None
    flags: Mapping[str, Any] = field(default_factory=dict)  # seed, trials, sample and the limits
    sandbox: bool | None = None
    sample_secret: str | None = field(default=None, repr=False)
    hidden: tuple[Path, ...] = ()  # folders that no sandbox may show, besides the submissions
    base: Path = field(default_factory=Path.cwd)  # paths are relative to this
    local: str = LOCAL_FOLDER  # whose bots enter when none is named
    submission: str | None = None  # enter only this one of the submissions
    handed_in: str | None = None  # enter only this, as one student's submission
    without_class: bool = False  # leave out the tournament's [submissions]
    # After a resume, what is named may come on top of the file's or the default ones.
    adds_strategies: bool = False
    adds_variants: bool = False
    more_submissions: tuple[str, ...] = ()
    hand_ins: tuple[Path, ...] = ()  # students' work that `strategies` named, once it is planned
    hand_in_times: Mapping[str, float] = field(default_factory=dict)  # from the run to resume
    makers: tuple[BotSpec, ...] = ()
    duels: int | None = None  # for a round robin: how many a pairing gets, if it needs any

    @classmethod
    def of(
        cls,
        tournament: object = None,
        strategies: Any = (),
        variants: Any = (),
        submissions: object = None,
        makers: Any = (),
        *,
        sandbox: bool | None = None,
        **flags: float | None,
    ) -> Self:
        """From arguments as a caller gives them: one or many, and None for what isn't set."""

        def several(given: Any) -> tuple[Any, ...]:
            if isinstance(given, Mapping):
                return tuple(given.items())
            is_many = isinstance(given, Iterable) and not isinstance(given, str)
            return tuple(given) if is_many else () if given is None else (given,)

        return cls(
            None if tournament is None else str(tournament),
            several(strategies),
            several(variants),
            None if submissions is None else str(submissions),
            {name: value for name, value in flags.items() if value is not None},
            sandbox,
            makers=several(makers),
        )

    @property
    def names_nothing(self) -> bool:
        return not (self.tournament or self.strategies or self.variants or self.submissions)

    def settings(self, tournament: Tournament | None) -> Settings:
        """The flags over the file, over the defaults."""
        table = tournament or SettingsTable()
        values = table.model_dump(include={*CHOOSE_THE_GAMES}) | table.limits.model_dump()
        values |= self.flags
        limits = validated(LimitsTable, {key: values.pop(key) for key in LIMITS}, "")
        rest = validated(SettingsTable, values, "")
        given = table.limits.model_fields_set | self.flags.keys()
        for_models = {name: value for name, value in MODEL_LIMITS.items() if name not in given}
        return Settings(
            rest.seed,
            rest.trials,
            rest.sample,
            Limits(**limits.model_dump()),
            self.sandbox,
            self.sample_secret,
            Limits(**limits.model_dump() | for_models),
        )

    def rebased(self, base: Path) -> Self:
        """The same request, with its paths relative to another folder."""

        def moved(spec: Any, names_first: Collection[str] = ()) -> Any:
            if not isinstance(spec, str | PathLike) or names.match(str(spec), names_first):
                return spec
            bare, params = naming.split_params(str(spec))
            if params and not os.path.lexists(self.base / spec):
                return moved(bare, names_first) + str(spec).removeprefix(bare)
            path, name = split_spec(str(spec), self.base)
            if names_first and not os.path.lexists(path):
                path = local_file(str(spec), self.base) or path
            if not os.path.lexists(path):
                return spec
            return files.as_argument(path, base) + (f":{name}" if name else "")

        file = None if self.tournament is None else locate(self.tournament, self.base)
        local = files.user_path(self.local, self.base)
        return replace(
            self,
            tournament=self.tournament if file in (None, *bundled().values()) else moved(file),
            strategies=tuple(moved(spec, installed().strategies) for spec in self.strategies),
            variants=tuple(moved(s) if ".toml" in str(s).lower() else s for s in self.variants),
            makers=tuple(moved(spec, installed().makers) for spec in self.makers),
            submissions=moved(self.submissions),
            more_submissions=tuple(map(moved, self.more_submissions)),
            base=files.absolute(base),
            local=files.relative(local, base) if local.is_dir() else LOCAL_FOLDER,
        )

    def to_json(self, holder: Path) -> dict[str, Any]:
        """For a file in the folder `holder`. Functions and `Rules` objects are stored as null."""
        moved = self.rebased(holder)
        stored = {name: getattr(moved, name) for name in StoredRequest.model_fields}
        for name in ("strategies", "variants", "makers"):
            stored[name] = [spec if isinstance(spec, str) else None for spec in stored[name]]
        # `--no-sandbox` is not kept: it must be typed each time.
        return stored | {"sandbox": bool(self.sandbox)}

    @classmethod
    def from_json(cls, stored: StoredRequest, holder: Path) -> Self:
        fields = stored.model_dump()
        for name in ("strategies", "variants", "makers"):
            fields[name] = tuple(spec or FROM_PYTHON for spec in fields[name])
        fields["more_submissions"] = tuple(stored.more_submissions)
        fields["sandbox"] = stored.sandbox or None
        return cls(**fields, base=files.absolute(holder))


def local_file(name: str, base: Path) -> Path | None:
    """The file in `./strategies/` that a bare name stands for, if any."""
    stems = {path.stem: path for path in (base / LOCAL_FOLDER).glob("[!_.]*.py")}
    return stems.get(names.match(name, stems) or "")


def split_spec(spec: str, base: Path) -> tuple[Path, str | None]:
    """`file.py:name` and `file.toml:name` as the path and the name; any other as a path alone."""
    whole = files.user_path(spec, base)
    for suffix in (".py:", ".ipynb:", ".toml:"):
        if (at := spec.lower().find(suffix)) >= 0 and not files.is_file(whole):
            end = at + len(suffix)
            return files.user_path(spec[: end - 1], base), spec[end:]
    return whole, None
