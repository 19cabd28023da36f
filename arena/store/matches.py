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

FORMAT = 3
_COLUMNS = [column.name for column in fields(Games)]


def path_of(archive: Path, content: object) -> Path:
    """Return a match's file. `content` is what it is filed under, as JSON can hold it."""
    digest = hashlib.sha256(json.dumps([FORMAT, content]).encode()).hexdigest()
    return archive / f"{digest[:24]}.npz"


def save(path: Path, played: Played, inputs: dict[str, str]) -> None:
    """Store a match, with the state of each input that it rested on."""
    facts = vars(played) | {"trials": len(played.trials)}
    del facts["observed"]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("match.json", json.dumps(facts, default=asdict))
        archive.writestr("inputs.json", json.dumps(inputs))
        for trial, games in enumerate(played.trials):
            for name, array in vars(games).items():
                with archive.open(f"{name}-{trial}.npy", "w") as member:
                    np.save(member, array)
    files.write_atomically({path: buffer.getvalue()})


def load(path: Path, rules: Rules) -> tuple[Played, dict[str, str]] | None:
    """Return a match and its inputs, or None if it is missing or damaged."""
    try:
        with np.load(io.BytesIO(path.read_bytes())) as saved:
            facts, inputs = json.loads(saved["match.json"]), json.loads(saved["inputs.json"])
            facts["failure"] = facts["failure"] and Failure(**facts["failure"])
            facts["trials"] = [
                Games(*(saved[f"{name}-{trial}"] for name in _COLUMNS))
                for trial in range(facts["trials"])
            ]
        played = Played(**facts)
        return None if any(len(misreported(rules, g)) for g in played.trials) else (played, inputs)
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        return None
