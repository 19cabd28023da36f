"""A search on disk, to be continued: the valuable part of its table, and its best tree."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from arena.game.games import Games
from arena.solver import table
from arena.solver.goal import Goal
from arena.support import files
from arena.support.errors import InputError

FORMAT = 1
MAX_FILE_MB = 16_000


def _subject(goal: Goal) -> object:
    """Return the rules with any costs, so that no release takes those for plain totals."""
    rules, costs = goal.engine.rules.identity(), goal.engine.costs
    if costs is None:
        return rules
    numbers = [costs.weights.tolist(), costs.prices.tolist(), costs.depth]
    return [rules, hashlib.sha256(json.dumps(numbers).encode()).hexdigest()]


def save(path: Path, goal: Goal, best: Games | None) -> None:
    engine = goal.engine
    header = {"format": FORMAT, "rules": _subject(goal), "start": goal.describe()}
    buffer = io.BytesIO()
    np.savez(
        buffer,
        header=json.dumps(header),
        table=table.entries(engine.problem.table),
        tree=best.guesses if best else np.empty((0, 0), np.int32),
    )
    files.write_atomically({path: buffer.getvalue()})


def load(path: Path, goal: Goal) -> Games | None:
    """Fill the engine's table from a saved search, and return its best tree."""
    data = files.read_bytes(path, MAX_FILE_MB)
    engine = goal.engine
    try:
        with np.load(io.BytesIO(data)) as saved:
            header = json.loads(str(saved["header"]))
            if header["format"] > FORMAT:
                raise InputError(f"{path}: a newer Arena saved this search. Upgrade it.")
            if header["rules"] != _subject(goal):
                raise InputError(f"{path}: this is a search of other rules, or for another aim.")
            if (start := header.get("start", "")) != goal.describe():
                flags = start or "no --after or --opening"
                raise InputError(f"{path}: this is a search of another position, with {flags}.")
            slots, guesses = saved["table"].astype(np.uint64).reshape(-1, 4), saved["tree"]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: this is not a saved search, or it is damaged.") from None
    engine.grow_table()
    table.restore(engine.problem.table, slots)
    best = Games(goal.game.candidates.indices, guesses, np.zeros(len(guesses), np.uint8))
    return best if len(guesses) == len(best) and goal.is_met_by(best) else None
