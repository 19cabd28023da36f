"""Whose work it is, whether it is late, and which hand-in is the newest. Nothing is played here."""

import errno
import os
import zipfile
from pathlib import Path

import pytest

from arena.submissions import handed_in
from arena.submissions.intake import read_class
from arena.submissions.roster import read_roster
from arena.submissions.unpack import UnpackFolder
from arena.support.errors import InputError
from tests.submissions.exports import export, plugin, zipped

FILE = "_assignsubmission_file/bot.py"
CANVAS = 'Student,ID,SIS User ID\n"Lee, Ann",1001,999\n"Fox, Di",1002,d2\n'
MOODLE = "Identifier,Full name,Status\nParticipant 101,Maria Garcia,No submission\n"
DAY = 24 * 3600


@pytest.fixture
def read(write, tmp_path_factory):
    def read_exports(*exports, roster=None, seen=()):
        students = read_roster(Path(write("roster.csv", roster))) if roster else []
        scratch = UnpackFolder(tmp_path_factory.mktemp("scratch"))
        paths = [Path(each).absolute() for each in exports]
        return read_class(paths, scratch, roster=students, seen=dict(seen))

    return read_exports


def bots(*names):
    return export({name: plugin(number) for number, name in enumerate(names)})


def handed_in_by(found):
    return {each.id or each.name: bool(each.export) for each in found.submissions}


def doubts(found):
    return [each.doubt for each in found.submissions if each.doubt]


@pytest.mark.parametrize(
    "roster", [CANVAS, CANVAS.replace("1002", "1002.0"), "name,id\nAnn Lee,1001\nDi Fox,1002\n"]
)
def test_a_namesake_with_another_id_gets_no_grade_from_the_work(read, roster):
    found = read(bots("leeann_999_1_bot.py", "foxdi_1002_2_bot.py"), roster=roster)
    assert handed_in_by(found) == {"999": True, "1002": True, "1001": False}
    assert not doubts(found) and "Is it from " in found.remarks[0]


def test_the_id_decides_whatever_the_name(read):
    found = read(bots("foxdi_1001_1_bot.py", "newname_1002_2_bot.py"), roster=CANVAS)
    named = {each.key: each.name for each in found.submissions}
    assert named == {"foxdi_1001_1_bot": "Lee, Ann", "newname_1002_2_bot": "Fox, Di"}


def test_moodles_participant_number_decides_with_its_own_worksheet(read):
    found = read(bots(f"Maria Garcia_305{FILE}"), roster=MOODLE)
    assert handed_in_by(found) == {"305": True, "Participant 101": False} and not doubts(found)


def test_part_of_a_name_is_only_suggested(read):
    found = read(bots("Maria Garcia Lopez.py"), roster="name,id\nMaria Garcia,101\n")
    assert handed_in_by(found) == {"Maria Garcia Lopez": True, "101": False}
    assert "Is it from Maria Garcia (101)?" in doubts(found)[0]
    assert "101" not in " ".join(found.submissions[0].notes)


def test_moodles_numbers_are_not_those_of_another_list_even_if_one_agrees(read):
    names = [f"{who}{FILE}" for who in ("Ann Lee_2", "Bob Fox_1", "Cy Day_3", "Stranger_4")]
    found = read(bots(*names), roster="name,id\nAnn Lee,1\nBob Fox,2\nCy Day,3\nDi Ash,4\n")
    assert [(each.name, each.id, bool(each.export)) for each in found.submissions] == [
        ("Ann Lee", "1", True),
        ("Bob Fox", "2", True),
        ("Cy Day", "3", True),
        ("Stranger", "", True),  # or an upload by id would give its grade to Di
        ("Di Ash", "4", False),
    ]


def test_namesakes_without_ids_of_one_kind_are_never_guessed(read):
    found = read(bots(f"Cy Day_5{FILE}", f"Cy Day_6{FILE}"), roster="name,id\nCy Day,8\nCy Day,9")
    assert handed_in_by(found) == {"5": True, "6": True, "8": False, "9": False}
    assert len(doubts(found)) == 2


def test_a_file_may_be_named_for_an_id_or_a_login(read):
    roster = "name,id,email\nAnn Lee,007,al@x.edu\nDi Fox,8,df2@x.edu\n"
    assert handed_in_by(read(bots("7.py", "DF2.py"), roster=roster)) == {"007": True, "8": True}


def test_repositories_are_matched_by_login_in_a_folder_of_any_name(read):
    roster = "identifier,github_username,name\nAnn,ann-lee,\nBo,lee,\nDi,DiFox,\n"
    found = read(bots("bulls-hw-ann-lee/bot.py", "bulls-hw-difox/bot.py"), roster=roster)
    assert handed_in_by(found) == {"Ann": True, "Di": True, "Bo": False} and not doubts(found)
    found = read(bots("jo-lee.py"), roster=roster)
    assert not handed_in_by(found)["Bo"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("王小明", "gbk"),
        ("José", "cp850"),
        ("João Sørensen", "cp850"),
        ("Пётр", "cp866"),
        ("Пётр", "utf-8"),
    ],
)
def test_names_in_a_zip_that_does_not_say_their_encoding_are_matched(read, write, name, encoding):
    raw = name.encode(encoding)
    data = zipped({"X" * len(raw) + "/bot.py": plugin()}).replace(b"X" * len(raw), raw)
    found = read(write("class.zip", data), roster=f"name,id\n{name},1\n")
    assert handed_in_by(found) == {"1": True}


def test_a_name_that_stays_garbled_is_a_doubt_that_names_the_cause(read, write):
    raw = "Νίκος".encode("cp737")
    data = zipped({"XXXXX/bot.py": plugin()}).replace(b"XXXXX", raw)
    [doubt] = doubts(read(write("class.zip", data), roster="name,id\nΝίκος,1\n"))
    assert "garbled" in doubt


def test_a_student_whom_the_worksheet_has_as_submitted_is_not_plainly_missing(read):
    roster = MOODLE + "Participant 102,Di Fox,Submitted for grading\n"
    [doubt] = doubts(read(bots(f"Maria Garcia_101{FILE}"), roster=roster))
    assert "Di Fox has submitted" in doubt


# As col_status in Moodle's mod/assign/gradingtable.php joins them.
@pytest.mark.parametrize(
    ("status", "late"),
    [
        ("Submitted for grading - 2 hours 5 mins late -  - ", True),
        ("Submitted for grading - 1 day late - Graded", True),
        ("Submitted for grading - 3 secs late", True),
        ("Submitted for grading - 1 day late - Extension granted until: Friday, 1 May 2026", True),
        ("Submitted for grading - Extension granted until: Friday, 1 May 2026, 9:00 AM", False),
        ("Submitted for grading -  - ", False),
        ("Submitted, not late", False),
        ("No submission - Assignment is overdue by: 2 days 1 hour", False),
    ],
)
def test_lateness_is_read_as_moodle_writes_it(read, status, late):
    roster = f'Identifier,Full name,Status\nParticipant 101,Ann Lee,"{status}"\n'
    assert read(bots(f"Ann Lee_101{FILE}"), roster=roster).submissions[0].late == late


def test_lateness_in_another_language_is_not_dropped(write):
    text = "ID,Name,Status\nTeilnehmer/in 101,Ann Lee,Zur Bewertung abgegeben - 1 Tag später\n"
    with pytest.raises(InputError, match=r"line 2: .* add a column late"):
        read_roster(Path(write("roster.csv", text)))


@pytest.fixture
def dated(write):
    """Writes a file as if on some day."""

    def write_on(day, name, content):
        os.utime(write(name, content), (1.7e9 + day * DAY,) * 2)
        return name

    return write_on


def playing(found):
    """Return the source of the one student's bot, and what a run would remember."""
    [only] = found.submissions
    return only.candidates[0].file.path.read_text(), only.hand_ins


def test_the_newest_file_plays_in_either_order(read, dated):
    old, new = dated(1, "a/zoe.py", plugin(1)), dated(2, "b/zoe.py", plugin(2))
    assert playing(read(old, new))[0] == playing(read(new, old))[0] == plugin(2)


def test_an_export_that_is_downloaded_again_wins_only_with_new_work(read, dated):
    def download(day, pick):
        files = {zipfile.ZipInfo(f"Zoe Ash_1{FILE}"): plugin(pick)}
        return dated(day, "export.zip", zipped(files))

    by_mail = dated(2, "zoe ash.py", plugin(2))
    source, seen = playing(read(download(1, 1), by_mail))
    assert source == plugin(2)
    source, seen = playing(read(download(3, 1), by_mail, seen=seen))
    assert source == plugin(2)
    assert playing(read(download(4, 3), by_mail, seen=seen))[0] == plugin(3)


def test_a_student_may_go_back_to_an_earlier_version_on_moodle(read, dated):
    downloads = [
        dated(day, f"{day}.zip", zipped({zipfile.ZipInfo(f"Zoe Ash_1{FILE}"): plugin(pick)}))
        for day, pick in ((1, 1), (2, 2), (3, 1))
    ]
    source, seen = playing(read(*downloads[:2]))
    assert source == plugin(2)
    source, seen = playing(read(*downloads, seen=seen))
    assert source == playing(read(*downloads, seen=seen))[0] == plugin(1)


def test_the_dates_within_a_zip_count(read, write):
    def saved(name, day):
        return write(
            name, zipped({zipfile.ZipInfo("zoe.py", (2024, 3, day, 9, 0, 0)): plugin(day)})
        )

    assert playing(read(saved("new.zip", 2), saved("old.zip", 1)))[0] == plugin(2)


def test_canvas_numbers_outrank_dates(read, dated):
    new = dated(1, "a/leeann_LATE_1001_77_bot-1.py", plugin(2))
    old = dated(2, "b/leeann_1001_50_bot.py", plugin(1))
    for others in ([], [dated(0, "leeann.py", plugin(3))]):
        found = read(new, old, *others)
        assert playing(found)[0] == plugin(2) and found.submissions[0].late


def test_two_hand_ins_of_one_date_are_a_doubt_unless_they_are_the_same(read, dated):
    one, other = dated(1, "a/zoe.py", plugin(1)), dated(1, "b/zoe.py", plugin(2))
    assert "neither is the newer" in doubts(read(one, other))[0]
    assert not doubts(read(one, dated(1, "c/Zoe.py", plugin(1))))


def test_work_that_follows_late_work_is_late_until_canvas_says_otherwise(read, dated):
    late = dated(1, "a/leeann_LATE_1001_77_bot.py", plugin(1))
    by_mail = dated(2, "Ann Lee.py", plugin(2))
    found = read(late, by_mail, roster="name,id\nAnn Lee,1001\n")
    assert playing(found)[0] == plugin(2) and found.submissions[0].late
    extended = dated(3, "b/leeann_1001_77_bot.py", plugin(1))
    for exports in ((late, extended), (extended, late)):
        assert not read(*exports).submissions[0].late


def test_large_zips_use_up_nothing_of_a_classmates_allowance(read, monkeypatch):
    monkeypatch.setattr(handed_in, "MAX_EACH_MB", 2)
    large = zipped({"bot.py": plugin(), "zeros": bytes(1_500_000)})
    found = read(export({"ann/1.zip": large, "ann/2.zip": large, "bob.zip": large}))
    ann, bob = found.submissions
    assert "2.zip unpacks to 2 MB" in ann.notes[0] and bob.candidates and not bob.notes


def test_a_full_disk_stops_the_run_and_fails_no_student(read, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    name = bots("ann.py", "bob.py")
    monkeypatch.setattr(zipfile.ZipFile, "read", full)
    with pytest.raises(OSError, match="No space"):
        read(name)
