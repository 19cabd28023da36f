"""The data folder: its format, and restoring a backup of it."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from arena.contest.conditions import read_contest
from arena.contest.folder import DataFolder
from arena.contest.web import application
from arena.support.errors import InputError
from tests.contest.sites import GOOD_MEAN, SLOWER, SLOWER_MEAN, TINY
from tests.docs.manual import blocks_of

SAMPLE = Path(__file__).parent.parent / "samples" / "contest-1"


def test_a_data_folder_of_format_1_opens_whole(needs):
    needs("bwrap")
    shutil.copytree(SAMPLE, "sample")
    with DataFolder(Path("sample/data")) as folder:
        client = application(folder, read_contest("sample/contest.toml")).test_client()
        lines = client.get("/api/standings").json
        assert [(each["name"], each["mean"], each["submissions"]) for each in lines] == [
            ("Ann Lee", GOOD_MEAN, 2),
            ("first-fit", GOOD_MEAN, 0),
            ("Пётр", None, 1),
        ]
        client.get(f"/join?token={Path('sample/token.txt').read_text().strip()}")
        assert "oops" in client.get("/submissions/2").text and client.get("/me").status_code == 200
        assert (folder.uploads / next(folder.uploads.iterdir()) / "bot.py").exists()


@pytest.mark.slow
def test_the_manuals_backup_restores_a_running_contest(start, database, request, monkeypatch):
    site = start(TINY, database, "contest-data")
    site.hand_in_as_judged("Пётр", SLOWER, SLOWER_MEAN)
    site.hand_in("bob")
    [recipe] = (block for block in blocks_of("contest") if "VACUUM" in block.text)
    lines = [line for line, _ in recipe.commands()]
    if database:
        server, name = request.getfixturevalue("mariadb"), database.split("/")[3].partition("?")[0]
        local = f"--no-defaults --socket={server.unix_socket}"
        lines[1] = f"mariadb-dump {local} --single-transaction {name} > backup/contest.sql"
        lines.append(f"mariadb {local} {name}_copy < backup/contest.sql")
        server.query(f"CREATE DATABASE {name}_copy")
        database = database.replace(f"/{name}?", f"/{name}_copy?")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    subprocess.run(["sh", "-ec", "\n".join(lines)], check=True)
    site.hand_in("too late for the backup")
    shutil.rmtree("contest-data")

    restored = start(TINY, database, "backup")
    restored.tokens = site.tokens
    assert restored.api("bob").json[0]["state"] == "queued"
    restored.judge_all()
    assert restored.standings() == [(1, "bob", GOOD_MEAN), (2, "Пётр", SLOWER_MEAN)]


def test_a_folder_is_refused_if_it_is_newer_foreign_or_parted_from_its_database(write):
    with DataFolder(Path("data")):
        assert Path("data").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="holds no contest"):
        DataFolder(Path("data"), "other.db")
    record = json.loads(Path("data/contest.json").read_text())
    assert record["database"] is None
    write("data/contest.json", json.dumps(record | {"format": 2}))
    with pytest.raises(InputError, match="Upgrade Arena"):
        DataFolder(Path("data"))
    with pytest.raises(InputError, match="holds other files"):
        DataFolder(Path(write("papers/thesis.txt", "")).parent)
