"""A project's defaults: the `[tool.arena]` table of its pyproject.toml."""

from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field

from arena.support import files, names
from arena.support.defaults import DEFAULT_BASELINE, DEFAULT_VARIANT
from arena.support.errors import InputError
from arena.tournament.file import MAX_FILE_MB, parsed
from arena.tournament.request import Request
from arena.tournament.tables import Names, TomlTable, validated


class ProjectTable(TomlTable):
    variants: Names = Field(default_factory=list)
    baseline: str = DEFAULT_BASELINE


@dataclass(frozen=True)
class Project:
    """The defaults, with paths relative to the working folder."""

    variants: tuple[str, ...] = ()
    baseline: Path = Path(DEFAULT_BASELINE)


def find_project() -> Project:
    """Return the defaults of the nearest pyproject.toml that has any, here or further up."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        path = Path(files.relative(folder / "pyproject.toml", here))
        if files.is_file(path) and (table := _table_in(path)):
            moved = Request(variants=tuple(table.variants), base=folder).rebased(here)
            baseline = files.relative(files.user_path(table.baseline, folder), here)
            return Project(tuple(map(str, moved.variants)), Path(baseline))
    return Project()


def _table_in(path: Path) -> ProjectTable | None:
    tools = parsed(files.read_text(path, MAX_FILE_MB), path).get("tool")
    if not isinstance(tools, dict) or not (key := names.match("arena", tools)):
        return None
    if not isinstance(tools[key], dict):
        raise InputError(f"{path}: tool.arena should be a table, [tool.arena].")
    return validated(ProjectTable, tools[key], f"{path}: ", "[tool.arena]")


def with_project_variants(request: Request) -> Request:
    """Return a new run's request, with the project's variants if nothing else names any."""
    if request.names_variants():
        return request
    return replace(request, variants=find_project().variants)


def default_variants() -> tuple[str, ...]:
    """Return what a command plays without `-v`. One that takes a single variant takes the first."""
    return find_project().variants or (DEFAULT_VARIANT,)
