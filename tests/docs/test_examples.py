"""Each page is followed from top to bottom in an empty folder, as a reader would follow it."""

import doctest
import os
import re
import runpy
import shlex
import subprocess
import sysconfig
import tomllib
from itertools import takewhile

import pytest
import typer.main

import arena
from arena.cli.commands import application
from arena.contest.conditions import read_contest
from arena.plugins.decorator import Strategy
from arena.tournament.project import find_project
from tests.docs.manual import PAGES, blocks_of, prose_of

RUN = {"python", "toml", "sh", "console"}
ONLY_SHOWN = {"text", "ini", "yaml", "pyi"}
OPERATORS = {"|", "&&", ">", "<", ";", "&"}
COMMANDS = typer.main.get_command(application()).commands


def words_of(line):
    return shlex.split(line, comments=True)


def assert_all_solved(results):
    failed = [(row.strategy, row.error) for row in results.rows if row.status == "failed"]
    assert not failed and any(row.solved for row in results.rows)
    assert all(row.status == "ok" for row in results.makers)


@pytest.fixture
def shell(cli, monkeypatch):
    """Runs a line. A plain `arena` command runs in this process, which spares its start-up."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def run(line):
        assert "pip install" not in line, "It would change the tests' environment: mark it not run"
        match words_of(line):
            case ["cd", folder]:
                monkeypatch.chdir(folder)
                return 0, "", ""
            case ["arena", *arguments] if OPERATORS.isdisjoint(arguments):
                return cli(*arguments)
        done = subprocess.run(
            ["sh", "-c", line], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.fixture
def try_file(arena_match, tmp_path_factory):
    """Puts a file of the manual to its use. Any other is played by the table that names it."""

    def play(*tournament, **entrants):
        out = tmp_path_factory.mktemp("run")
        assert_all_solved(arena.run(*tournament, **entrants, trials=1, out=out))

    def try_it(name, text):
        if name == "pyproject.toml":
            tables = tomllib.loads(text)
            assert find_project().variants or tables["project"]["entry-points"]["arena"]
        elif "[contest]" in text:
            assert read_contest(name).house_size
        elif name.endswith(".toml"):
            play(name, sample=10)
        elif name.startswith("test_"):
            [test] = (each for key, each in runpy.run_path(name).items() if key.startswith("test"))
            test(arena_match)
        elif "@arena.codemaker" in text:
            play(strategies="first-fit", makers=name, variants="3x4")
        elif re.search(r"@(arena\.)?(strategy|hookimpl)", text) and "*, solver" not in text:
            play(strategies=name, variants=["classic", "3x3"], sample=27)  # all of 3x3

    return try_it


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(block.language in RUN for block in blocks_of(page))]
)
def test_the_examples_work_and_their_bots_solve_every_game(
    page, shell, try_file, write, needs, tmp_path
):
    names = {}
    for block in blocks_of(page):
        if block.language in ("sh", "console"):
            for line, shown in block.commands():
                if not block.runs(line):
                    continue
                if "--sandbox" in line:
                    needs("bwrap")
                status, out, err = shell(line)
                assert status == block.status, f"$ {line}\n{out}{err}"
                loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                same = shown is None or doctest.OutputChecker().check_output(shown, out, loosely)
                assert same, f"$ {line}\n{out}\nThe page shows:\n{shown}"
        elif block.language in RUN and block.runs(block.text):
            if block.file:
                try_file(write(block.file, block.text), block.text)
            else:
                assert block.language == "python", "a TOML example needs its file's name"
                exec(block.text, names)
    for bot in names.values():
        if isinstance(bot, Strategy):
            arena.evaluate(bot, "classic", sample=10)  # it raises unless every game is won
    for record in tmp_path.rglob("run.json"):
        assert_all_solved(arena.load(record.parent))


@pytest.mark.parametrize("page", PAGES)
def test_every_command_line_parses_even_if_it_is_not_run(page):
    for block in blocks_of(page):
        assert block.language in RUN | ONLY_SHOWN, f"Name the language of:\n{block.text}"
        if block.language not in ("sh", "console", "yaml"):
            continue
        for line, _ in block.commands():
            for call in re.findall(r"(?:^|[|&:-] |bin/)arena (.*)", line):
                name, *arguments = takewhile(lambda word: word not in OPERATORS, words_of(call))
                COMMANDS[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_and_flags_in_the_text_exist(page):
    flags = {
        name: {flag for each in command.params for flag in each.opts + each.secondary_opts}
        for name, command in COMMANDS.items()
    }
    for span in re.findall(r"`([^`]+)`", prose_of(page)):
        named = {word for word in span.split() if re.fullmatch(r"--?[a-z][a-z-]*", word)}
        named -= {"--help", "--version"}
        if command := re.match(r"arena\s+([a-z]+)", span):
            assert named <= flags[command[1]], span
        elif span.startswith("--"):
            assert named <= set().union(*flags.values()), span
