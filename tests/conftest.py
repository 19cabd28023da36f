"""Every test runs in an empty folder of its own."""

import io
import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import arena.cli
from arena.runner import local
from arena.runner.match_runner import ExecutorMatchRunner
from tests.mariadb import mariadb, mariadb_url  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the processes that the tests start would too.
signal.signal(signal.SIGINT, signal.default_int_handler)

NOT_ABOUT_THE_AUDIT = {
    *("analysis", "coach", "contest", "duels", "entrants", "gate", "grading", "plugins"),
    *("report", "reviewing", "submissions", "tournament"),
}
NOT_ABOUT_THE_PAGE = {
    *("coach", "engine", "entrants", "game", "gate", "grading", "plugins", "reviewing"),
    *("runner", "solver", "strategies", "submissions"),
}


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


@pytest.fixture(autouse=True)
def no_wait_for_the_next_second(request, monkeypatch):
    """Arena waits before it starts a program again, in case that seeds itself from the clock."""
    if not request.node.get_closest_marker("seeded_by_clock"):
        monkeypatch.setattr(ExecutorMatchRunner, "_wait_for_next_second", lambda self: None)


@pytest.fixture(autouse=True)
def only_the_steps_under_test(request, monkeypatch):
    """The audit and the page are half the cost of a small run, and most folders test neither."""
    if request.node.get_closest_marker("every_step"):
        return
    if request.path.parent.name in NOT_ABOUT_THE_AUDIT or request.path.stem == "test_cluster":
        monkeypatch.setattr(ExecutorMatchRunner, "audit", lambda *_: "")
    if request.path.parent.name in NOT_ABOUT_THE_PAGE:
        monkeypatch.setattr("arena.api.runs.render", lambda results, kind: "")


@pytest.fixture(autouse=True, scope="session")
def a_fork_server_without_numba():
    """Once any test had loaded the kernels, every later test would pay more for each fork."""
    servers = {True: local._fork_server, False: local._ForkServer()}

    def fork_supervisor(connection, kernels):
        servers[kernels].fork_supervisor(connection, kernels)

    local._fork_server = SimpleNamespace(fork_supervisor=fork_supervisor)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs `arena ...` in this process, which spares its start-up."""

    def run(*arguments, stdin=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["arena", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as stop:
            arena.cli.main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def cli_process():
    """Starts `arena ...` as a process of its own, for tests of signals and of start-up."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "arena", *map(str, arguments)]
        started.append(subprocess.Popen(command, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def write():
    """Writes a file, with its text dedented, and returns its name."""

    def write_file(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return str(name)

    return write_file


@pytest.fixture
def needs():
    """Skips a test on a machine that lacks a program."""

    def skip_without(program):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")

    return skip_without


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    halved = [item for item in items if item.get_closest_marker("half_are_thorough")]
    for item in halved[1::2]:
        item.add_marker("thorough")
    for item in items:
        if "needs" in item.fixturenames:
            item.add_marker("system")


def pytest_sessionfinish(session):
    """CI installs all that the tests need, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("ARENA_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
