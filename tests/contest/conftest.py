import contextlib

import pytest

from tests.contest.sites import TINY, Server, Site


@pytest.fixture
def start(needs):
    """Starts a contest in this process. To call it again is to restart the server."""
    needs("bwrap")
    with contextlib.ExitStack() as stack:

        def start_site(text=TINY, *arguments, **options):
            site = Site(text, *arguments, **options)
            stack.enter_context(site.folder)
            return site

        yield start_site


@pytest.fixture(params=["sqlite", "mariadb"])
def database(request):
    return None if request.param == "sqlite" else request.getfixturevalue("mariadb_url")


@pytest.fixture
def serve(needs):
    """Starts `arena serve` on a free port of this machine's own."""
    needs("bwrap")
    with contextlib.ExitStack() as stack:

        def start_server(*flags, **options):
            server = Server(*flags, **options)
            stack.callback(server.kill)
            return server

        yield start_server
