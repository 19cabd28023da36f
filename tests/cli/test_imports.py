"""A bot's process, and a test suite with Arena's plugin, load no library that they don't use."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

LISTING = """
import atexit, pathlib, sys
atexit.register(lambda: pathlib.Path("modules").write_text(" ".join(sys.modules)))
"""
# Libraries for other processes, or for other commands.
ELSEWHERE = {"numba", "llvmlite", "polars", "psutil", "highspy", "chardet", "pygments.lexers"}


def imported_by(code, *arguments):
    subprocess.run([sys.executable, "-c", LISTING + code, *arguments], check=True)
    return set(Path("modules").read_text().split())


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("arena.strategies", ELSEWHERE | {"pydantic", "rich"}),
        ("arena.pytest_plugin", {"numpy", "polars", "typer", "pydantic"}),
        ("arena.runner.fork_server", {"numba", "llvmlite", "polars", "pydantic", "rich", "typer"}),
        # With numpy mapped, each fork of a script's worker takes several times as long.
        ("arena.runner.worker.main", {"numpy"}),
    ],
)
def test_a_module_imports_only_what_it_uses(module, unwanted):
    imported = imported_by(f"import {module}")
    assert module in imported and imported & unwanted == set()
