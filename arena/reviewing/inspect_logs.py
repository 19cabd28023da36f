"""The games in the logs of Arena's Inspect task. Reading one needs the extra `llm`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from arena.game.rules import Rules
from arena.reviewing.games import PlayedGame
from arena.support.errors import InputError

# The task writes these: the first in its metadata, and the second in each sample's store.
VARIANT_KEY, GUESSES_KEY = "arena_variant", "arena_guesses"


def games_in_logs(paths: Sequence[Path]) -> Iterator[tuple[str, list[PlayedGame]]]:
    """Yield each evaluation's label and games. A retry replaces the log that it went on from."""
    logs = sorted(map(_read, paths), key=lambda log: log.eval.created)
    for log in {log.eval.task_id: log for log in logs}.values():
        yield log.eval.task_id[:8], list(_games(log))


def _read(path: Path) -> Any:
    try:
        from inspect_ai.log import read_eval_log
    except ImportError:
        raise InputError(
            f"{path}: reading an Inspect log needs the extra `llm`: pip install inspect-ai"
        ) from None
    try:
        log = read_eval_log(path, exclude_fields={"messages", "events", "attachments"})
    except Exception as error:  # its readers raise whatever zip, JSON and pydantic do
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path}: Inspect cannot read this log: {cause}") from None
    if VARIANT_KEY not in (log.eval.metadata or {}):
        raise InputError(f"{path}: this is a log of {log.eval.task}, and not of Arena's task.")
    return log


def _games(log: Any) -> Iterator[PlayedGame]:
    variant = log.eval.metadata[VARIANT_KEY]
    rules = Rules.from_json(variant["rules"])
    for sample in sorted(log.samples or [], key=lambda sample: (sample.epoch, sample.id)):
        guesses = sample.store.get(GUESSES_KEY, [])
        yield PlayedGame(
            log.eval.model,
            variant["name"],
            rules,
            sample.target,
            guesses,
            unfinished=sample.error is not None or not guesses,
            draw=str(sample.id),  # each epoch plays the same secrets
        )
