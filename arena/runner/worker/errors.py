"""A bot's exception, in words for its author."""

import traceback
from pathlib import Path

from arena.plugins.libraries import ARENA, STANDARD
from arena.runner.protocol import Failed
from arena.support.text import shorten

_LONGEST_TEXT = 4000
_PYTHON_2 = "This looks like Python 2, and Arena runs Python 3: convert it, as 2to3 does."
_ADVICE = {
    "EOF when reading a line": "A bot has no keyboard: take the answers from game.history or ask.",
    "'CodeList' object": "game.candidates is read-only: work on list(game.candidates).",
    "Missing parentheses in call to": _PYTHON_2,
    "multiple exception types must be parenthesized": _PYTHON_2,
    "name 'raw_input' is not defined": _PYTHON_2,
    "name 'xrange' is not defined": _PYTHON_2,
}


def failure_of(error: BaseException, loading: bool = False) -> Failed:
    """Describe an exception in a line, with its traceback cut to the bot's own frames."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_shown(f.filename)]
    last = traceback.format_exception_only(error)
    text = f"{type(error).__name__}: {error.msg}" if isinstance(error, SyntaxError) else last[0]
    if isinstance(error, SystemExit):
        text = f"It called sys.exit({error.code!r}) before the game was over"
    message = shorten(text.strip().rstrip(": ."), 300)
    if isinstance(error, SyntaxError) and error.filename:
        message += f" ({Path(error.filename).name}, line {error.lineno})"
    elif frames:
        message += f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    advice = "".join(f" {advice}" for sign, advice in _ADVICE.items() if sign in text)
    for frame in frames:
        _ = frame.line  # read while the path is still whole
        frame.filename = Path(frame.filename).name
    if isinstance(error, SyntaxError) and error.filename:
        last = [line.replace(error.filename, Path(error.filename).name) for line in last]
    details = shorten("".join([*traceback.format_list(frames[-20:]), *last]), _LONGEST_TEXT)
    # By its name, since its module would load numpy.
    if type(error).__name__ == "IllegalGuess" and not loading:
        return Failed("illegal", shorten(str(error), _LONGEST_TEXT))
    outcome = "load-error" if loading else "memory" if isinstance(error, MemoryError) else "error"
    return Failed(outcome, f"{message}.{advice}", details)


def _is_shown(filename: str) -> bool:
    """Return False for Python's modules and Arena's, but not for those in site-packages."""
    standard = filename.startswith(STANDARD) and "-packages" not in filename
    return not standard and not filename.startswith(("<frozen", ARENA))
