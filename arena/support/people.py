"""Entrants have a key, which is stored, and a name, which people see. Either may be typed."""

from collections import Counter
from collections.abc import Mapping

from arena.support import names
from arena.support.errors import InputError

People = Mapping[str, tuple[str, str]]  # by key: the name, and an id if there is one


def display_names(people: People) -> dict[str, str]:
    """Return the names by key. Namesakes get their ids in brackets, or failing that their keys."""
    shown = {key: name for key, (name, _) in people.items()}
    for marks in ({key: number for key, (_, number) in people.items()}, {k: k for k in people}):
        uses = Counter(shown.values())
        for key, (name, _) in people.items():
            if uses[shown[key]] > 1 and marks[key] not in ("", name):
                shown[key] = f"{name} ({marks[key]})"
    return shown


def find_key(typed: str, people: People, kind: str) -> str:
    """Return the key of the one entrant whose key, name or id is typed."""
    if (key := names.match(typed, people)) is not None:
        return key
    shown = display_names(people)
    found = [
        key
        for key, spellings in people.items()
        if names.fold(typed) in map(names.fold, filter(None, [*spellings, shown[key]]))
    ]
    if len(found) > 1:
        options = ", ".join(f'"{shown[key]}"' for key in found)
        raise InputError(f'"{typed}" could be any of {options}. Name one of them.')
    if not found:
        raise InputError(f'There is no {kind} "{typed}". {names.suggest(typed, shown.values())}')
    return found[0]
