"""The run folder: making one, filling it, and reading it back."""

import hashlib
import io
import itertools
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import polars as pl

from arena.store import records
from arena.store.lock import LOCK
from arena.store.migration import migrate_format_1
from arena.store.records import DuelRow, MakerRow, Row, RunRecord, Sources, as_json, read_json
from arena.store.results import Results, log_name
from arena.store.summary import first_difference, summarize
from arena.support import files
from arena.support.errors import InputError

RESULTS = Path("results")
GRADES = "grades"  # the folder in a run that `arena grade` writes, unless it is given another
RECORD, SUMMARY, GAMES, MATCHES = "run.json", "summary.json", "games.parquet", "matches"
SOURCES, MAKERS, DUELS = "sources.json", "makers.json", "duels.json"
PAGE, TREES = "report.html", "trees.parquet"
_REMEDY = "Restore it, or make it again with arena run --resume."


def check_unused(folder: Path) -> None:
    if files.is_file(folder):
        raise InputError(f"{folder} is a file. --out takes a new or empty folder.")
    if files.is_folder(folder) and any(path.name != LOCK for path in folder.iterdir()):
        advice = "or add --resume" if (folder / RECORD).exists() else "and nothing is overwritten"
        raise InputError(f"{folder} holds other files. Give --out a new or empty folder, {advice}.")


def check_not_part(path: Path, folder: Path) -> None:
    """Refuse to write over what a run stored."""
    stored = (RECORD, SUMMARY, GAMES, TREES, SOURCES, MAKERS, DUELS)
    if path.resolve() in [(folder / name).resolve() for name in stored]:
        raise InputError(f"{path} is part of the run itself. Name another file.")


def new_folder(name: str) -> Path:
    """Make a folder under `results/`, named for the time and the tournament."""
    stem = f"{datetime.now():%Y-%m-%d_%H%M%S}_" + re.sub(r"[^\w-]+", "_", name)[:40]
    for suffix in itertools.chain([""], (f"-{n}" for n in itertools.count(2))):
        try:
            RESULTS.mkdir(exist_ok=True)
            if not (RESULTS / (stem + suffix)).exists():
                (RESULTS / (stem + suffix)).mkdir()
                break
        except OSError as error:
            if not (RESULTS / (stem + suffix)).is_dir():
                raise InputError(
                    f"{RESULTS} can't take a run: {files.reason(error)}. Use --out."
                ) from None
    return RESULTS / (stem + suffix)


def newest(holding: str = SUMMARY, flag: str = "") -> Path:
    """Return the last run under `results/` that has this file: by default, the last finished."""
    found = [path for path in RESULTS.glob(f"*/{holding}") if path.with_name(RECORD).exists()]
    if not found:
        otherwise = f"name a folder with {flag}" if flag else "name a folder"
        raise InputError(
            f"There is no run under {RESULTS}/. Start one with arena run, or {otherwise}."
        )
    return max(found, key=lambda path: path.stat().st_mtime_ns).parent


def store(results: Results, folder: Path, reports: Mapping[str, str]) -> None:
    """Write a finished run. Its record goes last, since that is what says it has finished."""
    parquet, results.record.games_sha256 = _as_parquet(results.games)
    contents: dict[str, str | bytes] = {log_name(*key): log for key, log in results.logs.items()}
    contents |= {GAMES: parquet, **reports, SUMMARY: as_json(results.rows)}
    if not (trees := results.extra_trees.collect()).is_empty():
        contents[TREES], results.record.trees_sha256 = _as_parquet(trees)
    if results.record.makers:
        contents[MAKERS] = as_json(results.makers)
    if results.record.request.duels:
        contents[DUELS] = as_json(results.duels)
    contents[RECORD] = as_json(results.record)
    files.write_atomically({folder / name: content for name, content in contents.items()})
    # These may be from before a resumed run's bot changed.
    for path in [*folder.glob("logs/*.log"), *folder.glob(TREES)]:
        if path.relative_to(folder).as_posix() not in contents:
            path.unlink()
    results.folder = folder


def _as_parquet(games: pl.DataFrame) -> tuple[bytes, str]:
    """Return the file's content, and its checksum."""
    buffer = io.BytesIO()
    games.write_parquet(buffer, compression_level=1)
    return buffer.getvalue(), hashlib.sha256(buffer.getvalue()).hexdigest()


def _scan(path: Path, checksum: str) -> pl.LazyFrame:
    if not path.is_file():
        raise InputError(f"{path.parent} is damaged: it has no {path.name}. {_REMEDY}")
    if hashlib.sha256(data := path.read_bytes()).hexdigest() != checksum:
        raise InputError(f"{path} is damaged: its checksum is wrong. {_REMEDY}")
    return pl.scan_parquet(data)


def read_record(folder: Path) -> RunRecord:
    if not files.is_folder(folder):
        raise InputError(f"{folder}: there is no such run folder.")
    if not (folder / RECORD).exists():
        raise InputError(f"{folder} is not a run folder, or is damaged: it has no {RECORD}.")
    return read_json(folder / RECORD, RunRecord, records.FORMAT, "Restore it, or run again.")


def read_sources(folder: Path) -> Sources | None:
    """Return the code that a class played. Other runs have none, and it may be deleted."""
    path = folder / SOURCES
    return read_json(path, Sources, None, _REMEDY) if path.exists() else None


def read(folder: Path) -> Results:
    """Open a finished run. Its games stay compressed until a query asks for some of them."""
    record = read_record(folder)
    if record.games_sha256 is None:
        raise InputError(f"{folder} did not finish. Go on with: arena run --resume --out {folder}")
    if not (folder / SUMMARY).is_file():
        raise InputError(f"{folder} is damaged: it has no {SUMMARY}. {_REMEDY}")
    games = _scan(folder / GAMES, record.games_sha256)
    rows = read_json(folder / SUMMARY, list[Row], None, _REMEDY)
    if sorted((r.strategy, r.variant) for r in rows) != sorted(
        itertools.product(record.bots, record.variants)
    ):
        raise InputError(f"{folder / SUMMARY} is damaged: its rows don't match {RECORD}. {_REMEDY}")
    paths = {
        (row.strategy, row.variant): folder / log_name(row.strategy, row.variant) for row in rows
    }
    logs = {
        key: path.read_text("utf-8", "replace") for key, path in paths.items() if path.is_file()
    }
    results = Results(record, rows, games, logs, folder)
    if record.trees_sha256:
        results.extra_trees = _scan(folder / TREES, record.trees_sha256)
    if record.makers:
        results.makers = read_json(folder / MAKERS, list[MakerRow], None, _REMEDY)
    if record.request.duels:
        results.duels = read_json(folder / DUELS, list[DuelRow], None, _REMEDY)
    met = {row.strategy for row in results.makers} | {n for d in results.duels for n in (d.a, d.b)}
    if strangers := met - record.bots.keys():
        raise InputError(f"{folder} is damaged: {min(strangers)} is not in {RECORD}. {_REMEDY}")
    _check_against_games(results, folder)
    if record.format == 1:
        migrate_format_1(results)
    return results


def _check_against_games(results: Results, folder: Path) -> None:
    """Refuse rules or a summary that the games contradict, since only the games have a checksum."""
    try:
        rules = results.rules
    except (InputError, TypeError) as error:
        raise InputError(f"{folder / RECORD} is damaged: {error}") from None
    for variant, secret in (
        results.scan.group_by("variant").agg(pl.first("secret")).collect().rows()
    ):
        if variant not in rules or secret not in rules[variant].secrets:
            raise InputError(
                f"{folder / RECORD} is damaged: the games have {secret}, which its rules lack."
            )
    matches = pl.DataFrame(
        {
            "strategy": row.strategy,
            "variant": row.variant,
            "secrets": rules[row.variant].secret_count,
            "trusted": results.record.may_rank(row.strategy, row.certified, row.independent),
        }
        for row in results.rows
    )
    if difference := first_difference(results.rows, summarize(results.scan, matches)):
        raise InputError(f"{folder / SUMMARY} is damaged: {difference}. {_REMEDY}")
