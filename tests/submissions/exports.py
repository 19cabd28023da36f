"""Mock exports, and bots to put in them."""

import io
import warnings
import zipfile
from pathlib import Path


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """From a mapping of names to contents, or from pairs, in which a name may come twice."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return buffer.getvalue()


def export(files, name="class.zip"):
    Path(name).write_bytes(zipped(files))
    return name


def plugin(pick="0", top=""):
    """A bot that guesses the candidate at `pick`, where `n` is their number."""
    body = f"    n = len(game.candidates)\n    return game.candidates[{pick}]\n"
    return f"from arena import strategy\n{top}\n@strategy\ndef bot(game):\n{body}"


STUCK = "from arena import strategy\n@strategy\ndef bot(game):\n    return game.rules.secrets[0]\n"
