"""What a submission takes from Arena that would do its work for it, and what it may not import.

This sees what a bot does as it runs. entrants/forbidden_imports.py reads it from its syntax.
"""

import builtins
import importlib
import os
import sys
from collections.abc import Collection, Iterable
from typing import Any

from arena.plugins.libraries import ARENA
from arena.runner.worker import own_arena
from arena.runner.worker.observer import Observer

# By the flag of `Observed` that each sets: the names that lead to it, its own module first.
HELPS = {
    "used_books": ("arena.game.books", "arena.toolkit.book_guess", "arena.strategies.optimal"),
    "used_solver": (
        *("arena.solver", "arena.coach", "arena.api.solving", "arena.api.coaching"),
        *("arena.api.hints", "arena.api.reviews", "arena.reviewing", "arena.integrations"),
        *("arena.solve", "arena.hint", "arena.regret", "arena.review"),
    ),
    "used_bundled": ("arena.strategies", "arena.plugins.registry"),
}
# These count even if one of Arena's other modules imports them, so no new module is a way round.
_WHOEVER_IMPORTS = ("arena.solver", "arena.coach", "arena.strategies")
_BOOKS = os.path.join(ARENA, "game", "books", "")  # noqa: PTH118


def first_inside(names: Iterable[str], modules: Collection[str]) -> str | None:
    """Return the first of the dotted names that is one of the modules, or lies in one."""
    within = tuple(f"{module}." for module in modules)
    return next((name for name in names if f"{name}.".startswith(within)), None)


def watch(forbidden: Collection[str], adapter: str, observer: Observer) -> None:
    """Refuse the student's own files the `forbidden` modules. Libraries and adapters are free."""
    flag = observer.flag

    def note(names: list[str]) -> None:
        for help_flag, modules in HELPS.items():
            if first_inside(names, modules):
                flag(help_flag)

    def check(names: list[str]) -> None:
        frame = sys._getframe(2)
        importer = frame.f_code.co_filename
        # In a checkout, the bundled strategies lie outside Arena's folder.
        is_bundled = frame.f_globals.get("__package__") == "arena.strategies"
        if importer != adapter and observer.is_own(importer) and not is_bundled:
            note(names)
            if name := first_inside(names, forbidden):
                flag("imported_forbidden")
                raise ImportError(f"{name} is forbidden in this class")

    statement, function = builtins.__import__, importlib.import_module

    def watched_statement(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if not level and not own_arena.meant_by(name, globals):
            check([name, *(f"{name}.{each}" for each in fromlist or ())])
        return statement(name, globals, locals, fromlist, level)

    def watched_function(name: str, package: str | None = None) -> Any:
        check([f"{package}{name}" if name.startswith(".") else name])
        return function(name, package)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]).startswith(_BOOKS):
            flag("used_books")
        elif event == "import" and arguments[0].startswith(_WHOEVER_IMPORTS):
            note([arguments[0].removesuffix(".optimal")])  # which its package always loads

    vars(builtins)["__import__"] = watched_statement
    vars(importlib)["import_module"] = watched_function
    sys.addaudithook(audit)
