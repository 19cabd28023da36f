"""Small commands are mostly imports, so each loads only what it uses."""

import subprocess
import sys
from pathlib import Path

import pytest

from arena.runner.starting import can_fork

pytestmark = pytest.mark.slow

LISTING = """
import atexit, pathlib, sys
atexit.register(lambda: pathlib.Path("modules").write_text(" ".join(sys.modules)))
"""
# Libraries for other processes, or for other commands.
ELSEWHERE = {"numba", "llvmlite", "polars", "psutil", "highspy", "chardet", "pygments.lexers"}
OTHER_RUNS = {"arena.api.meetings", "arena.tournament.duelling", "arena.submissions.intake"}
PAGES = {"jinja2", "arena.report.page"}
RUNS = {"arena.tournament.plan", "arena.tournament.file", "arena.store", "arena.runner"}


def imported_by(code, *arguments):
    subprocess.run([sys.executable, "-c", LISTING + code, *arguments], check=True)
    return set(Path("modules").read_text().split())


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", ELSEWHERE | {"numpy", "rich"}),
        ("run -s first-fit -v 2x3", ELSEWHERE | OTHER_RUNS | {"arena.cli.solving"}),
        ("run -s minimax -v 2x3", ELSEWHERE | OTHER_RUNS),
        ("test first-fit -v 2x3 --sample 4", ELSEWHERE | OTHER_RUNS | PAGES),
        ("replay minimax 12 -v 2x3", ELSEWHERE | OTHER_RUNS | PAGES),
        ("hint 1234=0,1 -v moo", ELSEWHERE | PAGES | RUNS),
    ],
)
def test_a_command_imports_only_what_it_uses(line, unwanted):
    imported = imported_by("from arena.cli import program; program()", *line.split())
    assert "arena.cli.commands" in imported
    # Without fork, no other process writes games.parquet.
    assert imported & unwanted <= (set() if can_fork() else {"polars"})


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("arena.strategies", ELSEWHERE | {"pydantic", "rich"}),
        ("arena.pytest_plugin", {"numpy", "polars", "typer", "pydantic"}),
        ("arena.cli", {"numpy", "typer"}),  # the fork server is started before these
        ("arena.runner.fork_server", {"numba", "llvmlite", "polars", "pydantic", "rich", "typer"}),
    ],
)
def test_a_module_imports_only_what_it_uses(module, unwanted):
    imported = imported_by(f"import {module}")
    assert module in imported and imported & unwanted == set()
