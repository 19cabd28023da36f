"""Databases for the storage tests: a SQLite file, and MariaDB."""

import contextlib

import psutil
import pytest

from tests.waiting import until


@pytest.fixture
def frozen(mariadb):
    """Within it the server is stopped: it keeps its connections open, and says nothing."""

    @contextlib.contextmanager
    def freeze():
        server = psutil.Process(mariadb.pid)
        server.suspend()
        try:
            until(lambda: server.status() == psutil.STATUS_STOPPED)
            yield
        finally:
            server.resume()

    return freeze


@pytest.fixture(params=["sqlite", "mariadb"])
def database(request):
    """What `--database` takes, for an empty database of each kind."""
    return "games.db" if request.param == "sqlite" else request.getfixturevalue("mariadb_url")


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LC_MESSAGES", "C")
