"""Finished matches, kept by their content so that a run can be resumed."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from arena.engine.played import Failure, Played
from arena.game.certify import misreported
from arena.game.games import Games
from arena.game.rules import Rules
from arena.support import files

FORMAT = 4
_COLUMNS = [column.name for column in fields(Games)]


def path_of(archive: Path, content: object) -> Path:
    """Return a match's file. `content` is what it is filed under, as JSON can hold it."""
    digest = hashlib.sha256(json.dumps([FORMAT, content]).encode()).hexdigest()
    return archive / f"{digest[:24]}.npz"


def save(path: Path, played: Played, inputs: dict[str, str]) -> None:
    """Store a match, with the state of each input that it rested on."""
    parts = [*played.trials, played.tree] if played.tree else played.trials
    facts = vars(played) | {"trials": list(map(len, parts)), "tree": bool(played.tree)}
    del facts["observed"]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("match.json", json.dumps(facts, default=asdict))
        archive.writestr("inputs.json", json.dumps(inputs))
        for name, array in vars(Games.concatenated(parts)).items() if parts else ():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    files.write_atomically({path: buffer.getvalue()})


def load(path: Path, rules: Rules) -> tuple[Played, dict[str, str]] | None:
    """Return a match and its inputs, or None if it is missing or damaged."""
    try:
        with np.load(io.BytesIO(path.read_bytes())) as saved:
            facts, inputs = json.loads(saved["match.json"]), json.loads(saved["inputs.json"])
            facts["failure"] = facts["failure"] and Failure(**facts["failure"])
            sizes = facts["trials"]
            games = Games(*(saved[name] for name in _COLUMNS)) if sizes else None
        if games and len(misreported(rules, games)):
            return None
        rows = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1].tolist())
        facts["trials"] = [games.take(each) for each in rows] if games else []
        facts["tree"] = facts["trials"].pop() if facts["tree"] else None
        return Played(**facts), inputs
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        return None
