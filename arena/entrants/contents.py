"""Asking what Python files hold. A worker loads each, since the caller runs no entrant's code."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from arena.engine.played import Failure
from arena.engine.settings import Settings
from arena.game.games import Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot, Declared, FileBot
from arena.runner.local import Executor
from arena.runner.tasks import ListReport, ListTask
from arena.support.waiting import first_done

_GARBLED = Failure(Outcome.LOAD_ERROR.label, "It gave no proper list of what it holds.")


class _Listing(BaseModel):
    """What the worker says. The file's own code ran there, so it may say anything."""

    strategies: list[tuple[str, Declared]]
    makers: list[tuple[str, Declared]]
    variants: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Contents:
    """The functions and variants of one file, or else why it did not load."""

    strategies: list[tuple[str, Declared]] = field(default_factory=list)
    makers: list[tuple[str, Declared]] = field(default_factory=list)
    variants: dict[str, Rules] = field(default_factory=dict)
    failure: Failure | None = None
    log: str = ""


def look_into(bots: Iterable[Bot], settings: Settings, workers: Executor) -> dict[object, Contents]:
    """Return the contents of each FileBot's file, by its `entry()`. They all load at once."""
    files = {bot.entry(): bot for bot in bots if isinstance(bot, FileBot)}
    looks = {
        key: workers.submit(ListTask(bot, settings.limits, settings.confines(bot.is_submission)))
        for key, bot in files.items()
    }
    return {key: _checked(first_done([look]).result(), files[key]) for key, look in looks.items()}


def bots_in(file: FileBot, functions: list[tuple[str, Declared]]) -> list[Bot]:
    """Return a bot for each of a file's strategies, or for each of its codemakers."""
    return [
        replace(file, name=name, position=position, declared=declared)
        for position, (name, declared) in enumerate(functions)
    ]


def _checked(report: ListReport, file: FileBot) -> Contents:
    if report.failure:
        return Contents(failure=report.failure, log=report.log)
    try:
        listing = _Listing.model_validate(report.provided)
        defined = {} if file.is_submission else listing.variants  # a student sets no rules
        variants = {name: Rules.from_json(rules) for name, rules in defined.items()}
    except Exception:
        return Contents(failure=_GARBLED, log=report.log)
    return Contents(listing.strategies, listing.makers, variants, log=report.log)
