"""The gate's baseline: a file to commit, in a stable order and with no time or absolute path."""

import base64
import zlib
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from arena.engine.settings import CHOOSE_THE_GAMES
from arena.game.games import Games
from arena.gate.decisions import pack_decisions, unpack_decisions
from arena.store.frames import IS_SOLVED
from arena.store.records import Row, StoredRequest, as_json, read_json
from arena.store.results import Results
from arena.support import files
from arena.support.errors import InputError
from arena.tournament.request import Request

FORMAT = 2  # format 1 has no `decisions` and no `dialect`
# Past this many games in a match, the gate can't name the secrets that got worse.
MOST_GAMES_KEPT = 1_000_000
_REMEDY = "Restore it from version control, or record it again with --update --replace."


class RecordedMatch(BaseModel):
    """One match, as it was when the baseline was recorded."""

    strategy: str
    variant: str
    status: Literal["ok", "unfinished", "failed", "unsupported"]
    certified: bool
    reproducible: bool  # it plays the same games again under the same seeds
    games: int
    solved: int
    total: int
    worst: int | None
    trial_means: list[float]  # only of a bot that is not reproducible
    relative_cpu: float = Field(gt=0)  # in units of the calibration workload
    moves: str  # of each game, by trial and secret, packed
    decisions: str = ""  # of the first trial, if that is one tree, packed
    dialect: dict[str, Any] | None = None


class Baseline(BaseModel):
    format: int
    request: StoredRequest
    rules: dict[str, dict[str, Any]]
    matches: list[RecordedMatch]

    def changed_setting(self, request: Request) -> str | None:
        """Return a recorded setting, as `seed = 0`, under which the request plays other games."""
        for name in CHOOSE_THE_GAMES:
            if request.flags.get(name, was := self.request.flags.get(name)) != was:
                return f"{name} = {was}"
        return None


def moves_of(results: Results, row: Row) -> NDArray[np.uint16]:
    """Return each game's moves, with a row for each trial. A game that was not solved has 0."""
    games = results.games_of(row.strategy, row.variant)
    moves = games["moves"] * games.select(IS_SOLVED).to_series()
    return np.array(moves, np.uint16).reshape(row.trials, row.games // (row.trials or 1))


def first_tree(results: Results, row: Row) -> Games | None:
    """Return the first trial's games, if they are one tree and are few enough to keep."""
    if row.status != "ok" or not row.certified or row.games > MOST_GAMES_KEPT * row.trials:
        return None
    return results.trial(row.strategy, row.variant)


def pack(moves: NDArray[np.uint16]) -> str:
    """Return the moves as little-endian 16-bit numbers, deflated, in base 64."""
    if moves.size > MOST_GAMES_KEPT:
        return ""
    return base64.b64encode(zlib.compress(moves.astype("<u2").tobytes(), 9)).decode()


def unpack(entry: RecordedMatch) -> NDArray[np.uint16] | None:
    if not entry.moves:
        return None
    data = zlib.decompressobj().decompress(base64.b64decode(entry.moves), 2 * MOST_GAMES_KEPT)
    return np.frombuffer(data, "<u2").reshape(entry.games)


def recorded_match(
    results: Results, row: Row, reproducible: bool, relative_cpu: float
) -> RecordedMatch:
    moves, tree = moves_of(results, row), first_tree(results, row) if reproducible else None
    return RecordedMatch(
        **row.model_dump(include=set(RecordedMatch.model_fields)),
        reproducible=reproducible,
        trial_means=[] if reproducible else [round(float(mean), 6) for mean in moves.mean(axis=1)],
        relative_cpu=relative_cpu,
        moves=pack(moves) if reproducible else "",
        decisions=pack_decisions(results.rules[row.variant], tree) if tree else "",
    )


def write(path: Path, baseline: Baseline) -> None:
    baseline.matches.sort(key=lambda entry: (entry.variant, entry.strategy))
    baseline.rules = dict(sorted(baseline.rules.items()))
    files.write_atomically({path: as_json(baseline)})


def read(path: Path) -> Baseline:
    if not files.is_file(path):
        raise InputError(f"{path}: there is no such baseline. Record one with --update.")
    baseline = read_json(path, Baseline, FORMAT, _REMEDY)
    try:
        Request.from_json(baseline.request, path.parent).settings(None)
    except InputError as error:
        raise InputError(f"{path} is damaged: {error} {_REMEDY}") from None
    try:
        for entry in baseline.matches:
            unpack(entry)
            if entry.decisions:
                unpack_decisions(entry.decisions)
            baseline.rules[entry.variant]
    except (ValueError, KeyError, zlib.error):
        raise InputError(f"{path} is damaged in {entry.strategy}'s games. {_REMEDY}") from None
    if not baseline.matches:
        raise InputError(f"{path} holds no match, so nothing could fail. {_REMEDY}")
    return baseline
