import json
import shlex
import shutil
import zipfile

import pytest

import arena
from arena.submissions import handed_in
from arena.submissions.intake import read_class
from arena.submissions.unpack import UnpackFolder
from tests import bots, oracles
from tests.submissions.exports import plugin, zipped

BOT = """from arena import strategy
import helper
@strategy
def bot(game): return game.candidates[helper.AT]
"""
SOLO = BOT.replace("import helper", "").replace("helper.AT", "0")


CLASS = {
    "Иванов И.И./hw 1/src/bot.py": BOT,
    "Иванов И.И./hw 1/src/helper.py": "AT = int(open('data/at' + '.txt').read())",
    "Иванов И.И./hw 1/src/data/at.txt": "-1",
    "Иванов И.И./hw 1/src/test_bot.py": "import arena, bot",
    "ann lee/bot.py": BOT,
    "ann lee/helper.py": "AT = 0",
    "ann lee/._bot.py": "junk",
    "single.py": SOLO,
    "nested.zip": zipped({"work/main.py": bots.FIRST_FIT_SCRIPT}),
    "moodle_123_file/upload.zip": zipped({"bot.py": SOLO}),
    "essay/report.pdf": "%PDF",
    "twice/a.py": SOLO,
    "twice/b.py": SOLO,
    "typo/bot.py": SOLO + "(",
    "torn.zip": "PK",
    "__MACOSX/ann lee/._bot.py": "junk",
    ".DS_Store": "junk",
}
REASONS = {
    "essay": "report.pdf",
    "typo": "SyntaxError",
    "torn": "can't be unpacked",
}


def test_a_folder_its_zip_and_a_zip_of_its_children_are_the_same_class(write, tmp_path):
    for name, content in CLASS.items():
        write(f"class/{name}", content)
    write("children.zip", zipped(CLASS))
    write("folder.zip", zipped({f"export/{name}": content for name, content in CLASS.items()}))
    scratch = UnpackFolder(tmp_path / "scratch")
    folder, *zips = (
        {
            each.key: [candidate.file.shown for candidate in each.candidates]
            for each in read_class([tmp_path / name], scratch).submissions
        }
        for name in ("class", "children.zip", "folder.zip")
    )
    assert len(folder) == 9 and zips == [folder, folder]


@pytest.mark.slow
def test_every_child_gets_a_row(write, cli):
    results = arena.run(submissions=write("class.zip", zipped(CLASS)), variants="2x2")
    rows = oracles.rows(results)
    assert {name for name, row in rows.items() if row["status"] == "ok"} == {
        "Иванов И.И.",
        "ann lee",
        "single",
        "nested",
        "twice",
        "moodle_123_file",
    }
    assert len(rows) == 9 and all(
        why in rows[name]["error"]["message"] for name, why in REASONS.items()
    )
    replay = cli(*shlex.split(results.replay_command("Иванов И.И.", "2x2", "22"))[1:])
    assert "found 22 in 1 move" in replay.out


def test_a_lone_file_does_not_see_its_classmates(write):
    write("class/helper.py", SOLO + "AT = 0")
    write("class/copier.py", BOT)
    write("class/colorsys.py", SOLO)
    write("class/honest.py", "from colorsys import rgb_to_hls\n" + SOLO)
    rows = {row.strategy: row for row in arena.run(submissions="class", variants="2x2").rows}
    assert "helper" in rows["copier"].error.message and rows["honest"].status == "ok"


def test_unpacking_stays_inside_its_folder(write, tmp_path):
    link = zipfile.ZipInfo("eve/link.py")
    link.external_attr = 0o120777 << 16
    outside = tmp_path / "outside.py"
    names = {
        f"../../../../../..{outside}": SOLO,
        link: str(outside),
        "eve/bot.py": SOLO,
        "bob.py": SOLO,
    }
    export = tmp_path / write("class.zip", zipped(names))
    found = read_class([export], UnpackFolder(tmp_path / "scratch")).submissions
    assert [[file.shown for file in each.held] for each in found] == [["bob.py"], ["bot.py"]]
    assert not outside.exists()


def test_a_zip_past_the_limit_is_refused_or_costs_only_its_owner(write, cli, monkeypatch, tmp_path):
    monkeypatch.setattr(handed_in, "MAX_EXPORT_MB", 2)
    monkeypatch.setattr(handed_in, "MAX_EACH_MB", 2)
    bomb = zipped({"zeros": bytes(3_000_000)})
    ran = cli("run", "--submissions", write("bomb.zip", bomb))
    assert ran.code == 2 and "unpacks to 3 MB" in ran.err
    write("class/bob.py", SOLO)
    shutil.copy("bomb.zip", "class")
    bob, bomber = read_class([tmp_path / "class"], UnpackFolder(tmp_path / "scratch")).submissions
    assert bob.candidates and "unpacks to 3 MB" in bomber.problem


@pytest.mark.slow
def test_a_file_that_cannot_be_read_as_python_fails_only_its_own_row(write):
    cell = {"cell_type": "code", "source": "!ls\n" * 600}
    write("class/latin.py", b"# %%\n\n\nname = 'caf\xe9'\ninput()\n")
    write("class/shell.ipynb", json.dumps({"cells": [cell]}))
    write("class/lengthy.py", plugin(top=f"import {'a' * 300}"))
    write("class/bob.py", plugin())
    rows = arena.run(submissions="class", variants="1x2", sandbox=False).rows
    assert {row.student: row.solved for row in rows} == {
        "bob": 2,
        "latin": 0,
        "shell": 0,
        "lengthy": 0,
    }
