"""A MariaDB server of the tests' own. conftest.py offers these fixtures to every test."""

import contextlib
import itertools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pymysql
import pytest

_numbers = itertools.count()


@pytest.fixture(scope="session")
def mariadb():
    """A connection to a throw-away server, which listens on a socket only."""
    program = shutil.which("mariadbd", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
    if program is None:
        pytest.skip("MariaDB is not installed (Debian: apt-get install mariadb-server)")
    # Not under pytest's folder: a socket's path has room for about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        socket, log = Path(folder, "socket"), Path(folder, "server.log")
        options = {
            "datadir": folder,
            "tmpdir": folder,
            "socket": socket,
            "log-error": log,
            "user": "root" if os.getuid() == 0 else "",
            "character-set-server": "latin1",
            "innodb-log-file-size": "4M",
            "innodb-buffer-pool-size": "16M",
        }
        command = [program, "--no-defaults", "--skip-networking", "--skip-grant-tables"]
        command += [f"--{name}={value}" for name, value in options.items() if value]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                while not socket.exists() or "ready for connections" not in log.read_text():
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.02)
                with contextlib.closing(pymysql.connect(unix_socket=str(socket))) as connection:
                    connection.pid = server.pid
                    yield connection
            finally:
                server.kill()


@pytest.fixture
def mariadb_url(mariadb):
    name = f"arena{next(_numbers)}"
    mariadb.query(f"CREATE DATABASE {name}")
    return f"mariadb://arena@localhost/{name}?unix_socket={mariadb.unix_socket}"
