"""The libraries that the bot needs beyond Arena's own."""

import importlib.util
import sys

from arena.support.errors import InputError


def require_libraries() -> None:
    if all(importlib.util.find_spec(name) for name in ("aiogram", "sqlalchemy")):
        return
    needed = "the extra `telegram`"
    if sys.version_info >= (3, 15):
        needed = "aiogram, whose release 3.31 refuses Python 3.15. So use Python 3.14, and there"
    command = 'pip install aiogram pymysql "sqlalchemy>=2.0.11"'
    raise InputError(f"arena telegram needs {needed}: {command}")
