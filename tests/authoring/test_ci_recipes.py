"""The workflow that `arena new` writes, and the recipes in the docs."""

import re
from pathlib import Path

import pytest
import yaml

from arena.support.caches import user_cache

GATE_PAGE = Path(__file__).parents[2] / "docs" / "reference" / "gate.md"
# The newest major versions in December 2026.
ACTIONS = ["actions/checkout@v7", "actions/setup-python@v7", "actions/cache@v6"]


def recipe(top_key):
    blocks = re.findall(r"```yaml\n(.*?)```", GATE_PAGE.read_text("utf-8"), re.DOTALL)
    [found] = [each[top_key] for each in map(yaml.safe_load, blocks) if top_key in each]
    return found


@pytest.fixture(params=["docs", "template"])
def steps(request, cli):
    if request.param == "docs":
        return recipe("jobs")["gate"]["steps"]
    cli("new", "my-bot", "--package")
    workflow = yaml.safe_load(Path("my-bot/.github/workflows/test.yml").read_text())
    return workflow["jobs"]["test"]["steps"]


def test_the_actions_are_current_and_come_before_any_command(steps):
    assert [step.get("uses") for step in steps[:3]] == ACTIONS


def test_a_pull_request_from_a_fork_can_install_arena(steps):
    # GitHub gives it empty strings for the repository's variables and secrets.
    assert "$ARENA_SOURCE" in steps[3]["run"].replace("{", "")
    assert not re.search(r"\b(vars|secrets)\.", str(steps))


def test_github_keeps_the_folder_that_arena_compiles_into(steps, monkeypatch):
    for variable in ("ARENA_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(variable, raising=False)
    kept = steps[2]["with"]
    assert Path(kept["path"]).expanduser() == user_cache()
    assert kept["key"] == kept["restore-keys"] + "${{ github.run_id }}"


def test_gitlab_keeps_the_folder_that_arena_compiles_into(monkeypatch):
    job = recipe("gate")
    for name, value in job["variables"].items():
        monkeypatch.setenv(name, value.replace("$CI_PROJECT_DIR", str(Path.cwd())))
    assert [Path(path).absolute() for path in job["cache"]["paths"]] == [user_cache()]
