"""A contest's file: the conditions that it sets, and the runs that are played under them."""

import hashlib
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from arena.game.rules import Rules
from arena.submissions.entry_list import SUFFIX, Entry, write_entries
from arena.support import files
from arena.support.digests import digest_of
from arena.support.errors import InputError
from arena.support.litter import files_under
from arena.tournament.file import Tournament, locate, read_tournament
from arena.tournament.plan import planned
from arena.tournament.request import Request
from arena.tournament.specs import resolve
from arena.tournament.tables import ContestTable, SubmissionsTable

_NOT_FOR_SCORES = {"name", "published", "grading", "contest"}
_FOR_ENTRANTS = {"variants", "rules", "seed", "trials", "limits"}


@dataclass(frozen=True)
class Contest:
    file: Tournament
    jobs: int | None = None
    cluster: str | None = None
    rules: dict[str, Rules] = field(default_factory=dict)  # by variant
    house_size: int = 0
    file_digests: tuple[str, ...] = ()  # of the organiser's files that take part in a score

    @property
    def name(self) -> str:
        return self.file.name or self.file.path.stem

    @property
    def table(self) -> ContestTable:
        return self.file.contest or ContestTable()

    @property
    def submissions(self) -> SubmissionsTable:
        return self.file.submissions or SubmissionsTable()

    @property
    def starter(self) -> Path | None:
        given = self.submissions.starter
        return files.user_path(given, self.file.path.parent) if given else None

    @property
    def upload_bytes(self) -> int:
        return round(self.table.upload_mb * files.MEGABYTE)

    @property
    def has_house(self) -> bool:
        return bool(self.file.strategies or self.file.bots)

    @property
    def by_duels(self) -> bool:
        return self.table.rank_by == "duels"

    @property
    def final_sample(self) -> int | None:
        return self.table.final_sample or self.file.sample

    def is_sample(self, size: int | None) -> bool:
        return size is not None and any(size < rules.secret_count for rules in self.rules.values())

    def digest(self) -> str:
        """Return a digest of what decides a score. Scores under two digests can't be compared."""
        idle = _NOT_FOR_SCORES | (set() if self.by_duels else {"strategies", "bots"})
        # Without the defaults, so that a new key in a later Arena changes nothing.
        deciding = self.file.model_dump(exclude=idle, exclude_defaults=True)
        deciding["duels"] = self.by_duels
        deciding["played"] = {name: rules.identity() for name, rules in self.rules.items()}
        deciding |= {"files": self.file_digests} if self.file_digests else {}
        return hashlib.sha256(
            json.dumps(deciding, default=str, sort_keys=True).encode()
        ).hexdigest()

    def request(self, entries: Sequence[Entry], stem: Path, secret: str | None) -> Request:
        """Return the request for a run of these entries and the house. Their list is written."""
        if self.read_again().digest() != self.digest():
            raise InputError(
                f"{self.file.label} has changed, or a file that it names has. Restart the server."
            )
        write_entries(listed := stem.with_name(stem.name + SUFFIX), entries)
        return Request(
            str(self.file.path), submissions=str(listed), sandbox=True, sample_secret=secret
        )

    def read_again(self) -> Self:
        """Return the contest with its file, and those that it names, as they are now."""
        now = replace(self, file=read_tournament(self.file.path))
        return replace(now, file_digests=tuple(map(digest_of, now._scoring_files())))

    def _scoring_files(self) -> list[Path]:
        """Return what every submission is given, and where duels rank, the house's code."""
        tables = [self.submissions, *(self.file.bots.values() if self.by_duels else ())]
        named = [text for table in tables for text in (table.adapter, *table.files)]
        if self.by_duels:
            named += [*self.file.strategies, *(table.use for table in self.file.bots.values())]
        paths = (resolve(text, self.file.path.parent).path for text in filter(None, named))
        return [
            each
            for path in filter(None, paths)
            for each in (files_under(path) if files.is_folder(path) else [path])
        ]

    def with_its_rules(self) -> Self:
        """Plan a run with no entries, to learn the rules. It fails if nobody can be judged."""
        with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
            request = self.request([], Path(scratch, "nobody"), None)
            request = replace(request, strategies=() if self.has_house else ("first-fit",))
            with planned(request, self.jobs, self.cluster) as plan:
                rules = {variant.name: variant.rules for variant in plan.variants}
                return replace(self, rules=rules, house_size=len(plan.bots) * self.has_house)

    def entrants_file(self) -> str:
        """Return the file with which entrants test at home: the rules, and nothing of the house."""
        shown = self.file.model_dump(include=_FOR_ENTRANTS, exclude_defaults=True)
        shown["variants"] = self.file.variants or list(self.rules)
        table = self.submissions.model_dump(exclude={"path", "roster"}, exclude_defaults=True)
        return "".join(
            f"{key} = {_toml(v)}\n" for key, v in (shown | {"submissions": table}).items()
        )


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(key)} = {_toml(v)}" for key, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def read_contest(name: str, jobs: int | None = None, cluster: str | None = None) -> Contest:
    """Read a contest's file, and refuse now whatever would stop the judges later."""
    file = read_tournament(locate(name, Path.cwd()))
    contest = Contest(file, jobs, cluster).read_again().with_its_rules()
    is_sampled = contest.is_sample(contest.file.sample) or contest.is_sample(contest.final_sample)
    if is_sampled and (contest.by_duels or contest.file.makers):
        raise InputError(
            f"{contest.file.label}: duels and codemakers need every secret played, so leave out "
            "sample and final_sample."
        )
    return contest
