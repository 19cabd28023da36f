"""What Arena asks pip for, and what it tells a user to."""

import re
import shlex
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = {
    name: [Requirement(line) for line in lines]
    for name, lines in PROJECT["optional-dependencies"].items()
}
REQUIRED = {
    each.name: each for each in (*map(Requirement, PROJECT["dependencies"]), *EXTRAS["telegram"])
}


def test_the_last_numba_for_intel_macs_is_let_in():
    assert "0.62.1" in REQUIRED["numba"].specifier


def test_no_sqlalchemy_is_let_in_whose_urls_raise():
    assert list(REQUIRED["sqlalchemy"].specifier.filter(["2.0.10", "2.0.11"])) == ["2.0.11"]


@pytest.mark.parametrize(("python", "installs"), [("3.11", True), ("3.14", True), ("3.15", False)])
def test_aiogram_is_asked_for_only_where_it_installs(python, installs):
    assert REQUIRED["aiogram"].marker.evaluate({"python_version": python}) == installs


@pytest.mark.parametrize(
    ("extra", "module", "command"),
    [
        ("server", "flask", ["serve", "-"]),
        ("telegram", "aiogram", ["telegram"]),
        ("cluster", "distributed", ["run", "--cluster", "-"]),
        ("llm", "inspect_ai.log", ["review", "a.eval"]),
    ],
)
def test_without_an_extra_its_libraries_are_named(cli, monkeypatch, extra, module, command):
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN", raising=False)
    monkeypatch.setitem(sys.modules, module, None)
    ran = cli(*command)
    advised = shlex.split(re.search("pip install (.*)", ran.err)[1])
    assert ran.code == 2
    assert {Requirement(each).name for each in advised} == {each.name for each in EXTRAS[extra]}


def test_on_python_3_15_the_telegram_bot_says_which_python_to_use(cli, monkeypatch):
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN", raising=False)
    monkeypatch.setitem(sys.modules, "aiogram", None)
    monkeypatch.setattr("arena.play.telegram.extra.sys", SimpleNamespace(version_info=(3, 15, 1)))
    assert "use Python 3.14" in cli("telegram").err


def test_nothing_advises_installing_arena_from_an_index():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    sources = [*ROOT.glob("arena/**/*.py"), *ROOT.glob("arena/**/*.txt")]
    advice = re.compile(r"install\b[^\n]*\sbulls-arena|['\"]bulls-arena\[")
    assert [path.name for path in pages + sources if advice.search(path.read_text("utf-8"))] == []
