"""Lines from a person, or from a pipe."""

import contextlib
import getpass
import io
import sys

from arena.support.names import fold
from arena.support.text import printable, shorten

_ALIASES = {
    "?": "hint",
    "exit": "quit",
    "fix": "mend",
    "undo": "mend",
    "выход": "quit",
    "исправить": "mend",
    "подсказка": "hint",
    "помощь": "help",
    "правила": "rules",
    "сдаюсь": "giveup",
}


def command(line: str) -> str:
    """Return the name of the command that a line would be, with or without its slash."""
    name = fold(line).removeprefix("/")
    return _ALIASES.get(name, name)


def read(prompt: str, unseen: bool = False) -> str:
    """Return the next line, or raise EOFError. Piped lines are echoed, as on a screen."""
    if sys.stdin is None:
        raise EOFError
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    try:
        if sys.stdin.isatty():
            return _typed(prompt, unseen)
        # Some editors start a file with a byte order mark.
        line = input(prompt).removeprefix("\ufeff").strip()
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    print("" if unseen else printable(shorten(line)))
    return line


def _typed(prompt: str, unseen: bool) -> str:
    if unseen:
        try:
            return getpass.getpass(prompt)
        except UnicodeDecodeError:  # it opens the terminal anew, and decodes strictly
            return "\ufffd"
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (gives `input` arrow keys, and a backspace that knows UTF-8)
    return input(prompt)
