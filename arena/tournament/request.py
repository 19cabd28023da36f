"""What a user asked for, before any name in it is looked up."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from arena.engine.settings import CHOOSE_THE_GAMES, LIMITS, MODEL_LIMITS, Limits, Settings
from arena.game.rules import Rules
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.store.records import StoredRequest
from arena.support import files
from arena.support.errors import InputError
from arena.tournament.file import Tournament, bundled, locate, read_tournament
from arena.tournament.specs import LOCAL_FOLDER, moved
from arena.tournament.tables import LimitsTable, SettingsTable, validated

VariantSpec = str | Rules

FROM_PYTHON = "(given from Python: pass it again)"


@dataclass(frozen=True)
class Request:
    """The arguments of a run. Its paths are relative to `base`."""

    tournament: str | None = None
    strategies: tuple[BotSpec, ...] = ()
    variants: tuple[VariantSpec | tuple[str, Rules], ...] = ()
    submissions: str | None = None
    makers: tuple[BotSpec, ...] = ()
    duels: int | None = None  # for a round robin: how many a pairing gets, if it needs any
    flags: Mapping[str, Any] = field(default_factory=dict)  # seed, trials, sample and the limits
    sandbox: bool | None = None
    base: Path = field(default_factory=Path.cwd)
    local: str = LOCAL_FOLDER  # whose bots enter when none is named

    # A resume adds these. What it names may come on top of the file's or the default ones.
    adds_strategies: bool = False
    adds_variants: bool = False
    more_submissions: tuple[str, ...] = ()
    hand_in_times: Mapping[str, float] = field(default_factory=dict)

    # No entrant may learn these.
    sample_secret: str | None = field(default=None, repr=False)
    hidden: tuple[Path, ...] = ()  # folders that no sandbox may show, besides the submissions

    # These are for the commands that play a single bot.
    submission: str | None = None  # enter only this one of the submissions
    handed_in: str | None = None  # enter only this, as one student's submission
    without_class: bool = False  # leave out the tournament's [submissions]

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
        """Return the request for a caller's arguments, which may be one, many or None."""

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
            several(makers),
            flags={name: value for name, value in flags.items() if value is not None},
            sandbox=sandbox,
        )

    @property
    def names_nothing(self) -> bool:
        return not (self.tournament or self.strategies or self.variants or self.submissions)

    def read_file(self) -> Tournament | None:
        """Return the tournament file, if the request names one."""
        if self.tournament is None:
            return None
        return read_tournament(locate(self.tournament, self.base))

    def names_variants(self) -> bool:
        """Return whether it or its tournament file says what to play."""
        file = None if self.variants else self.read_file()
        return bool(self.variants or (file and (file.variants or file.rules)))

    def settings(self, tournament: Tournament | None) -> Settings:
        """Return the settings. A flag overrides the file, and the file overrides a default."""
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
        """Return the same request, with its paths relative to another folder."""
        tournament, bot_names = self.tournament, set(installed().strategies)
        if tournament and (file := locate(tournament, self.base)) not in bundled().values():
            tournament = files.as_argument(file, base)
        with contextlib.suppress(InputError):  # the file may be gone, and about to be replaced
            bot_names |= set(found.bots if (found := self.read_file()) else ())
        local = files.user_path(self.local, self.base)
        return replace(
            self,
            tournament=tournament,
            strategies=tuple(moved(spec, self.base, base, bot_names) for spec in self.strategies),
            variants=tuple(
                moved(spec, self.base, base) if ".toml" in str(spec).lower() else spec
                for spec in self.variants
            ),
            makers=tuple(moved(spec, self.base, base, installed().makers) for spec in self.makers),
            submissions=moved(self.submissions, self.base, base),
            more_submissions=tuple(moved(each, self.base, base) for each in self.more_submissions),
            base=files.absolute(base),
            local=files.relative(local, base) if local.is_dir() else LOCAL_FOLDER,
        )

    def to_json(self, holder: Path) -> dict[str, Any]:
        """Return it for a file in the folder `holder`. Functions and `Rules` become null."""
        rebased = self.rebased(holder)
        stored = {name: getattr(rebased, name) for name in StoredRequest.model_fields}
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
