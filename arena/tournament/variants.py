"""Looking up a variant by its name, its shape, or its place in a tournament file."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.game import variants
from arena.game.rules import Rules
from arena.game.table_rule import TableRule
from arena.plugins.feedback_files import function_in
from arena.plugins.registry import installed
from arena.support import files, names
from arena.support.errors import InputError
from arena.tournament.specs import split_spec

if TYPE_CHECKING:
    from arena.tournament.file import Tournament


class Variant(NamedTuple):
    """Rules, with the name that they have in a run."""

    name: str
    rules: Rules
    source: str  # what `-v` takes for it; empty for rules given from Python


def variant(name: str) -> Rules:
    """Return the rules that `name` stands for, such as `classic`, `5x8` or `file.toml:name`."""
    return find_variant(name, Path.cwd()).rules


def find_variant(
    spec: str,
    base: Path,
    tournament: "Tournament | None" = None,
    provided: Mapping[str, Rules] | None = None,
) -> Variant:
    """Return the variant that `-v` names. `provided` are those that the entrants' files define."""
    if _names_a_file(spec):
        # Here, so that a bundled variant is had without loading pydantic.
        from arena.tournament.file import read_tournament

        path, name = split_spec(spec, base)
        tournament = read_tournament(path)
        return _defined(tournament, _table_in(tournament, name))
    defined = tournament.rules if tournament else {}
    if tournament and (name := names.match(spec, defined)):
        return _defined(tournament, name)
    if name := names.match(spec, variants.BUNDLED_VARIANTS):
        return Variant(name, variants.bundled(name), name)
    if rules := variants.shape(spec):
        return Variant(names.fold(spec), rules, names.fold(spec))
    others = installed().variants | dict(provided or {})
    if name := names.match(spec, others):
        return Variant(name, others[name], name)
    known = [*defined, *variants.BUNDLED_VARIANTS, *others]
    raise InputError(f'There is no variant "{spec}". {names.suggest(spec, known)}')


def _names_a_file(spec: str) -> bool:
    return ".toml:" in spec.lower() or spec.lower().endswith(".toml")


def _table_in(tournament: "Tournament", name: str | None) -> str:
    """Return the name of a file's [rules] table, which may go unsaid if there is only one."""
    tables, label = list(tournament.rules), tournament.label
    if not tables:
        raise InputError(f"{label} has no [rules.NAME] table, so it defines no variant.")
    if name:
        return names.choose(name, tables, f"[rules] table in {label} named")
    if len(tables) > 1:
        choices = ", ".join(f"{label}:{each}" for each in tables)
        raise InputError(f"{label} has several [rules] tables. Name one: {choices}.")
    return tables[0]


def _defined(tournament: "Tournament", name: str) -> Variant:
    fields = tournament.rules[name].model_dump(exclude_none=True)
    try:
        rules = _rules_of(fields, tournament.path.parent)
    except InputError as error:
        raise InputError(f"{tournament.label}: [rules.{name}] {error}") from None
    return Variant(name, rules, f"{files.relative(tournament.path, Path.cwd())}:{name}")


def _rules_of(fields: dict[str, Any], folder: Path) -> Rules:
    lists = fields.keys() & {"words", "guess_words"}
    for key in lists:
        fields[key] = files.relative(files.user_path(fields[key], folder), Path.cwd())
    if (base := fields.pop("base", None)) is not None:
        if _names_a_file(base):
            raise InputError("base must be a variant's name or a shape.")
        rules = find_variant(base, folder).rules
        inherited = rules.settings()
        if isinstance(rules.rule, TableRule):
            inherited["feedback"] = rules.rule
        if inherited["words"] and lists:
            del inherited["symbols"]
        fields = inherited | fields
    file, _, name = str(fields.get("feedback", "")).rpartition(":")
    if not file.lower().endswith(".py"):
        return Rules(**fields)
    with function_in(files.user_path(file, folder), name) as function:
        fields["feedback"] = function
        rules = Rules(**fields)
        rules.identity()  # which asks for every answer now, while the rule's imports work
    return rules


def unnamed(rules: Rules, taken: list[str]) -> Variant:
    """Name rules that were given from Python: as a bundled variant, if they equal one."""
    for name in variants.BUNDLED_VARIANTS:
        if variants.bundled(name) == rules:
            return Variant(name, rules, name)
    name, number = "custom", 1
    while name in taken:
        number += 1
        name = f"custom-{number}"
    return Variant(name, rules, "")
