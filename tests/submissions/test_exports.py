"""Reading a class's export: who handed in what. Nothing is played here."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from arena.submissions.intake import read_class
from arena.submissions.roster import read_roster
from arena.submissions.unpack import UnpackFolder
from arena.support.errors import InputError
from tests.submissions.exports import export, plugin, zipped

SCRIPT = "print('12')\ninput()\n"
FILE = "_assignsubmission_file"


@pytest.fixture
def read(tmp_path_factory):
    def read_export(files, name="class.zip", **options):
        path = Path(files if isinstance(files, str) else export(files, name)).absolute()
        found = read_class([path], UnpackFolder(tmp_path_factory.mktemp("scratch")), **options)
        return {each.key: each for each in found.submissions}

    return read_export


def files_of(submission):
    return [each.file.shown for each in submission.candidates]


def beside(submission):
    return sorted(path.name for path in submission.candidates[0].file.folder.iterdir())


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_gives_a_row_for_each_participant(read, joint):
    found = read(
        {
            f"Ann Lee_101{FILE}{joint}main.py": "import helper\n" + SCRIPT,
            f"Ann Lee_101{FILE}{joint}helper.py": "AT = 0",
            f"Ann Lee_101_assignsubmission_onlinetext{joint}onlinetext.html": "Sorry",
            f"Ann Lee_102{FILE}{joint}hw.zip": zipped({"hw/bot.py": plugin()}),
            f"Team 7_3{FILE}{joint}bot.py": plugin(1),
            f"Tex T._104_assignsubmission_onlinetext{joint}onlinetext.html": "print(1)",
        }
    )
    assert [(s.name, s.id, files_of(s)) for s in found.values()] == [
        ("Ann Lee", "101", ["main.py"]),
        ("Ann Lee", "102", ["hw/bot.py"]),
        ("Team 7", "3", ["bot.py"]),
        ("Tex T.", "104", []),
    ]
    ann, *_, tex = found.values()
    assert beside(ann) == ["helper.py", "main.py"] and "online text" in tex.problem
    assert ann.key == f"Ann Lee_101{FILE}" + {"/": "", "_/": "_", "_": "_main"}[joint]


def test_no_student_is_taken_for_litter(read):
    files = {f". Ng_7{FILE}/bot.py": plugin(), f"._. Ng_7{FILE}": "", "ann/run.json": "{}"}
    files |= {"old/run.json": "{}", "old/matches/a.npz": ""}
    assert [each.name for each in read(files).values()] == [". Ng", "ann"]


def test_canvas_files_are_grouped_and_get_their_own_names_back(read):
    found = read(
        {
            "leeann_1001_50001_report.pdf": "%PDF",
            "leeann_1001_50002_my_2_solver.py": plugin(),
            "o_neilj_LATE_1002_50003_main-2.py": "import helper\n" + SCRIPT,
            "o_neilj_LATE_1002_50004_helper-1.py": "AT = 0",
            "o_neilj_LATE_1002_50005_words-5.txt": "",
            "ивановиван_1003_text.html": "<p>",
            "LATE_anon_x7Qb2_50006_bot.py": plugin(1),
        }
    )
    assert {key: (s.name, s.id, s.late, files_of(s)) for key, s in found.items()} == {
        "leeann_1001_50002_my_2_solver": ("leeann", "1001", False, ["my_2_solver.py"]),
        "o_neilj_LATE_1002_50003_main-2": ("o_neilj", "1002", True, ["main.py"]),
        "ивановиван_1003_text": ("ивановиван", "1003", False, []),
        "LATE_anon_x7Qb2_50006_bot": ("anon_x7Qb2", "anon_x7Qb2", True, ["bot.py"]),
    }
    restored = beside(found["o_neilj_LATE_1002_50003_main-2"])
    assert restored == ["helper.py", "main.py", "words-5.txt", "words.txt"]


def test_drive_files_are_grouped_by_the_name_that_forms_added(read):
    bots, extras = (f"HW (File responses)/{name} (File responses)/" for name in ("Bot", "More"))
    found = read(
        {
            bots + "main - Ann Lee.py": "import helper\n" + SCRIPT,
            extras + "helper - Ann Lee.py": "AT = 0",
            bots + "solver - Bob Smith.py": plugin(),
            bots + "solver - Bob Smith(1).py": plugin(1),
            bots + "solver.py": plugin(2),
            bots + "solver(1).py": plugin(3),
        }
    )
    assert {s.name: files_of(s) for s in found.values()} == {
        "Ann Lee": ["main.py"],
        "Bob Smith": ["solver.py"],
        "solver": ["solver.py"],
        "solver(1)": ["solver(1).py"],
    }
    assert beside(found["main - Ann Lee"]) == ["helper.py", "main.py"]


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["Ann Lee - Bulls And Cows", "Bob Fox - Bulls And Cows"], ["Ann Lee", "Bob Fox"]),
        (["ann - hw3", "bob - hw3"], ["ann", "bob"]),
        (["a1 - Copy", "b1 - Copy"], ["a1 - Copy", "b1 - Copy"]),
        (["ann_2026_03_15", "bob_2026_03_15"], ["ann_2026_03_15", "bob_2026_03_15"]),
    ],
)
def test_names_that_only_look_like_a_platforms_merge_no_students(read, names, students):
    found = read({f"{name}.py": SCRIPT for name in names})
    assert (list(found), [each.name for each in found.values()]) == (names, students)


def test_a_zipped_folder_of_scripts_is_a_class_and_a_project_is_one_student(read):
    scripts = {"7b/ann.py": SCRIPT, "7b/ann.pdf": "", "7b/bob.py": SCRIPT, "7b/README.md": ""}
    assert [each.name for each in read(scripts).values()] == ["ann", "bob"]
    project = {"ann/main.py": "import talk", "ann/talk.py": SCRIPT, "ann/tests/test_a.py": SCRIPT}
    assert list(read(project)) == ["ann"]


def repositories(**solvers):
    files = {}
    for login, solver in solvers.items():
        top = f"hw3-submissions/hw3-{login}/"
        files |= {top + ".git/HEAD": "", top + "src/solver.py": solver}
        files[top + "naive.py"] = f'"""{login}\'s"""\n{plugin()}# mine\n'
    return files


def test_a_file_that_the_class_has_in_common_loses_to_their_own(read):
    found = read(repositories(ann=SCRIPT, bob=SCRIPT + "input()", lazy="# TODO"))
    assert {key: (s.name, files_of(s)) for key, s in found.items()} == {
        "hw3-ann": ("ann", ["src/solver.py"]),
        "hw3-bob": ("bob", ["src/solver.py"]),
        "hw3-lazy": ("lazy", []),
    }
    assert "only the starter, unchanged: naive.py" in found["hw3-lazy"].problem


def test_a_class_that_hands_in_one_and_the_same_bot_still_plays(read):
    files = {f"{name}/bot.py": plugin() for name in "abc"} | {"a/try.py": SCRIPT}
    assert {files_of(each)[0] for each in read(files).values()} == {"bot.py"}


def test_a_common_file_that_starts_each_students_own_module_plays(read):
    files = {f"{name}/bot.py": plugin(top="import own") for name in "abc"}
    files |= {f"{name}/own.py": f"def pick(candidates): return {name}" for name in "abc"}
    assert {files_of(each)[0] for each in read(files).values()} == {"bot.py"}


def test_an_unchanged_starter_plays_only_to_start_the_students_own_code(read, write):
    driver = "from solver import choose\nprint(choose())\ninput()\n"
    write("starter/main.py", driver)
    write("starter/solver.py", "def choose():\n    pass\n")
    write("starter/Bot.java", "class Bot { static void main() {} }")
    found = read(
        {
            "ann/main.py": driver,
            "ann/solver.py": "def choose():\n    return '12'\n",
            "bob/renamed.py": driver.replace("\n", "\r\n"),
            "bob/solver.py": "\ufeff# Bob\ndef choose():\n  'To do'\n  pass\n",
            "cy/Bot.java": "// Cy\nclass Bot {\n static void main() {}\n}",
        },
        starter=Path("starter").absolute(),
    )
    assert files_of(found["ann"]) == ["main.py"]
    assert all("only the starter" in found[name].problem for name in ("bob", "cy"))


def test_entry_says_which_files_may_play(read):
    files = {"ann/bot.py": plugin(), "ann/hw/SRC/Solver.py": SCRIPT, "bob/bot.py": plugin(1)}
    found = read(files, entry="src/solver.*")
    assert files_of(found["ann"]) == ["hw/SRC/Solver.py"]
    assert 'no bot matches "src/solver.*" among bot.py' in found["bob"].problem


def test_files_are_ordered_by_their_syntax_and_not_by_their_comments(read):
    notebook = {"cells": [{"cell_type": "code", "source": ["%time\n", plugin(1)]}]}
    files = {
        "a_notes.py": '"""Use input() and @strategy"""\n# from arena import strategy\nX = 1',
        "b.cpp": "int main() { return 0; }",
        "b_util.cpp": "// int main()\nint f() { return 0; }",
        "c.py": "def next_guess(history): pass",
        "d.py": SCRIPT,
        "e.ipynb": json.dumps(notebook),
        "example.py": plugin(2),
        "f.py": plugin(),
        "test_f.py": plugin(3),
        "env/lib/site-packages/ask.py": SCRIPT,
    }
    found = read({f"ann/{name}": text for name, text in files.items()} | {"bob.py": SCRIPT})
    order = ["f.py", "e.ipynb", "d.py", "c.py", "b.cpp", "example.py", "a_notes.py"]
    assert files_of(found["ann"]) == order


def test_a_bad_member_costs_no_other_student(read, write):
    members = [
        ("ann/bot.py", plugin()),
        ("ann/report.pdf", "TORN"),
        ("bob/old.py", plugin(1)),
        ("bob/bot.py", "TORN"),
        ("cy.py", "TORN"),
        ("dee/bot.py", plugin(2)),
        ("dee/bot.py/x", ""),
        (f"eve/{'я' * 300}.py", plugin(3)),
        ("fay/bot.py", plugin(4)),
        ("fay/bot.py", plugin(5)),
        (f"gil/{'deep/' * 900}bot.py", plugin(6)),
    ]
    found = read(write("c.zip", zipped(members, zipfile.ZIP_STORED).replace(b"TORN", b"torn")))
    assert [key for key, each in found.items() if each.candidates] == ["ann", "eve", "fay"]
    assert found["ann"].notes == ["report.pdf can't be read: its checksum is wrong."]
    assert found["bob"].problem == "bot.py can't be read: its checksum is wrong."
    assert "checksum" in found["cy"].problem and "same name" in found["dee"].problem
    assert len(files_of(found["fay"])) == 2 and "too long" in found["gil"].problem


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nAnn Lee,101\nПётр Ко,007\n",
        "\ufeffID;NAME\r\n101;Ann Lee\r\n\r\n007;Пётр Ко\r\n;\r\n",
        "Class 7b, autumn;;\n;;\n Name ; Id ;Mark\nAnn  Lee ;101;1,5\nПётр Ко;007\n",
        "Name,Surname,ID\nAnn,Lee,101\nПётр,Ко,007\n---\n",
        "sep=\t\nFirst name\tSurname\tID number\nAnn\tLee\t101\nПётр\tКо\t007\n",
        'Student,ID,SIS User ID\n    Points Possible,,\nAnn Lee,101,9\nПётр Ко,007,8\n"Student, Test",5,\n',  # noqa: E501
    ],
)
def test_a_roster_reads_as_spreadsheets_save_it(write, text):
    roster = read_roster(Path(write("roster.csv", text.encode())))
    assert [(each.name, each.id) for each in roster] == [("Ann Lee", "101"), ("Пётр Ко", "007")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann,1\n", 'no column headed "name"'),
        ("name,id\n", "lists no student"),
        ("name,id\nAnn,1\nBob,1\n", "lines 2 and 3 give the id 1 to two"),
        ("name,id\nLee, Ann,1\n", "line 2 has more cells"),
        ("name,late\nAnn,maybe\n", "line 2: late is yes or no"),
    ],
)
def test_a_bad_roster_gets_a_message(write, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(Path(write("roster.csv", text)))


def test_the_roster_names_the_students_and_adds_those_who_handed_in_nothing(read, write):
    text = 'name,id,late\n"Lee, Ann",1001\nJosé O\'Neil,77,yes\nDae Kim,1003\nNo Show,1004\n'
    names = ["leeann_1001", "oneiljosé_77", "kimd_LATE_1003", "stranger_9"]
    files = {f"{name}_{n}_bot.py": plugin(n) for n, name in enumerate(names)}
    found = read(files, roster=read_roster(Path(write("roster.csv", text))))
    assert {s.name: (s.id, s.late, bool(s.export), len(s.notes)) for s in found.values()} == {
        "Lee, Ann": ("1001", False, True, 0),
        "José O'Neil": ("77", True, True, 0),
        "Dae Kim": ("1003", True, True, 1),
        "stranger": ("9", False, True, 1),
        "No Show": ("1004", False, False, 0),
    }


@pytest.mark.parametrize(
    ("old", "new", "classmate"),
    [
        ("leeann_1001_50001_bot.py", "leeann_1001_50009_bot-1.py", "foxbob_1002_50002_bot.py"),
        ("leeann_1001_9_bot-3.py", "leeann_1001_10_bot-4.py", "foxbob_1002_11_bot.py"),
        ("bot - Ann Lee.py", "bot - Ann Lee(1).py", "bot - Bob Fox.py"),
        ("bot - Ann Lee(1).py", "bot - Ann Lee.py", "bot - Bob Fox.py"),
    ],
)
def test_of_two_versions_in_one_export_only_the_newer_can_play(read, write, old, new, classmate):
    write(f"export/{new}", plugin("-1")), write(f"export/{classmate}", plugin("1"))
    os.utime(write(f"export/{old}", plugin("0")), (1e9, 1e9))
    [ann] = [each for each in read("export").values() if "ann" in each.name.lower()]
    assert [each.file.path.read_text() for each in ann.candidates] == [plugin("-1")]
    assert files_of(ann) == ["bot.py"] and old in ann.notes[-1]


def test_work_beside_a_virtual_environment_is_read_without_it(read, write):
    for folder in ("export/ann", "export/venv"):
        write(f"{folder}/pyvenv.cfg", ""), write(f"{folder}/bin/activate_this.py", SCRIPT)
    write("export/ann/bot.py", plugin()), write("export/bob/bot.py", plugin(1))
    assert {key: files_of(each) for key, each in read("export").items()} == {
        "ann": ["bot.py"],
        "bob": ["bot.py"],
    }
