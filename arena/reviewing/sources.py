"""Telling what kind each source of games is, and gathering their games."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from arena.reviewing.files import games_in_file
from arena.reviewing.games import PlayedGame
from arena.reviewing.inspect_logs import games_in_logs
from arena.reviewing.runs import games_of_run
from arena.store.folder import RECORD, read
from arena.store.results import Results
from arena.support import files, names
from arena.support.errors import InputError
from arena.tournament.project import default_variants
from arena.tournament.variants import find_variant

Source = Results | str | PathLike[str]


def games_by_variant(sources: Sequence[Source], variant: str | None) -> dict[str, list[PlayedGame]]:
    """Return the sources' games. `variant` is that of a file's games, and picks one of a run's."""
    by_variant: dict[str, list[PlayedGame]] = {}
    for game in _games(sources, variant):
        by_variant.setdefault(game.variant, []).append(game)
    if not by_variant:
        which = f' of the variant "{variant}"' if variant else ""
        raise InputError(f"There is no game{which} to review.")
    for name, some in by_variant.items():
        if any(game.rules is not some[0].rules and game.rules != some[0].rules for game in some):
            raise InputError(f'The sources mean different rules by "{name}". Review them apart.')
    return by_variant


def _games(sources: Sequence[Source], variant: str | None) -> Iterator[PlayedGame]:
    """Yield all the games. Files may share a player, but each run and each log has its own."""
    from_files: list[PlayedGame] = []
    labelled: list[tuple[str, list[PlayedGame]]] = []
    logs: list[Path] = []
    for source in _without_repeats(sources):
        if isinstance(source, Results) or (source / RECORD).exists():
            run = source if isinstance(source, Results) else read(source)
            games = [game for name in run.rules for game in games_of_run(run, name)]
            labelled.append((run.folder.resolve().name if run.folder else run.record.name, games))
        elif source.is_dir():
            if not (inside := sorted(source.glob("*.eval"))):
                raise InputError(f"{source} is no run's folder, and holds no Inspect log.")
            logs += inside
        elif source.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise InputError(f"{source}: save the games as CSV UTF-8, or as JSON Lines.")
        elif _is_log(source):
            logs.append(source)
        elif games := list(games_in_file(source, variant or default_variants()[0])):
            from_files += games
        else:
            raise InputError(f"{source} holds no game.")
    labelled += games_in_logs(logs)
    yield from from_files
    yield from _told_apart(labelled, from_files, variant)


def _is_log(path: Path) -> bool:
    """Inspect writes `.eval`, or on request `.json`, which begins with these two keys."""
    if path.suffix.lower() == ".json" and files.is_file(path):
        with path.open("rb") as file:
            return bool(re.match(rb'\s*{\s*"version":\s*\d+,\s*"status"', file.read(100)))
    return path.suffix.lower() == ".eval"


def _without_repeats(sources: Sequence[Source]) -> list[Results | Path]:
    paths = [each if isinstance(each, Results) else Path(each) for each in sources]
    return list({p if isinstance(p, Results) else p.resolve(): p for p in paths}.values())


def _told_apart(
    labelled: list[tuple[str, list[PlayedGame]]], others: list[PlayedGame], variant: str | None
) -> Iterator[PlayedGame]:
    """Yield the games of the variant. A name that two sources use gets its source's label."""
    groups = [others, *(games for _, games in labelled)]
    uses = Counter(key for games in groups for key in {(g.player, g.variant) for g in games})
    labels = Counter(label for label, _ in labelled)
    wanted = _meant_by(variant, {name for _, name in uses}) if variant and labelled else set()
    for number, (label, games) in enumerate(labelled, start=1):
        label = label if labels[label] == 1 else f"{label} {number}"
        for game in games:
            if variant is None or game.variant in wanted:
                is_shared = uses[game.player, game.variant] > 1
                yield replace(game, player=f"{game.player} ({label})") if is_shared else game


def _meant_by(variant: str, played: set[str]) -> set[str]:
    """Return the names that `-v` picks: its own, or that of the rules in the file that it names."""
    own = find_variant(variant, Path.cwd()).name if files.is_file(variant) else variant
    return {name for name in played if names.match(own.rpartition(":")[2], [name])}
