"""Who may hand in what, and when. Nothing is judged here."""

import io
import json
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.contest.sites import FUTURE, GOOD, PAST, TINY
from tests.submissions.exports import zipped

DAY = 24 * 3600


def at(seconds):
    """Return the options for a request whose last byte came at this time."""
    return {"environ_overrides": {"HTTP_ARENA_RECEIVED": str(seconds)}}


def test_what_is_refused_leaves_nothing_behind(start):
    site = start(TINY + "[contest]\nupload_mb = 0.2")
    torn = zipped({"bot.py": GOOD, "a.txt": "TORN"}, 0).replace(b"TORN", b"torn")
    anonymous = site.app.test_client()
    for answer, status, cause in [
        (anonymous.post("/api/submissions"), 401, "token"),
        (anonymous.post("/api/submissions", headers={"Authorization": "Bearer é"}), 401, "token"),
        (site.hand_in("ann", "#" * 200_001), 413, "0.2 MB"),
        (site.hand_in("ann", "#" * 400_000), 413, "0.2 MB"),
        (site.api("ann", method="POST", data={"file": GOOD}), 400, 'form field "file"'),
        (site.hand_in("ann", " \n"), 400, "empty"),
        (site.hand_in("ann", "%PDF", "essay.pdf"), 400, "holds no bot"),
        (site.hand_in("ann", "PK", "work.zip"), 400, "can't be unpacked"),
        (site.hand_in("ann", torn, "work.zip"), 400, "checksum"),
        (site.hand_in("ann", zipped({"a.txt": "x"}), "work.zip"), 400, "holds no bot"),
        (site.hand_in("ann", zipped({"a.py": bytes(101_000_000)}), "w.zip"), 400, "101 MB"),
        (site.hand_in("ann", GOOD, "я" * 200 + ".py"), 400, "name"),
    ]:
        assert answer.status_code == status and cause in answer.json["error"]
    assert site.uploads() == site.api("ann").json == []


def test_a_files_name_stays_inside_its_folder(start):
    site = start()
    for name in ("../../../Бот.py", "C:\\\\work\\\\Bot.java", ".hidden.py"):
        assert site.hand_in("ann", GOOD, name).status_code == 202
    assert site.uploads() == ["Bot.java", "hidden.py", "Бот.py"]


def test_the_deadline_goes_by_the_time_of_receipt(start):
    site = start(f"{TINY}[contest]\ndeadline = 2020-01-01T01:00:00+01:00")
    deadline = 1_577_836_800
    assert site.hand_in("ann", **at(deadline)).status_code == 202
    late = site.hand_in("ann", **at(deadline + 0.01))
    assert late.status_code == 403 and "deadline" in late.json["error"]
    assert site.uploads() == ["bot.py"]


def test_the_quota_is_for_any_24_hours(start):
    site, now = start(TINY + "[contest]\nper_day = 2"), time.time()
    answers = [
        site.hand_in("ann", **at(now + each)) for each in (0, 100, DAY - 10, DAY + 1, DAY + 2)
    ]
    assert [each.status_code for each in answers] == [202, 202, 429, 202, 429]
    assert answers[2].headers["Retry-After"] in ("10", "11")
    assert site.hand_in("bob").status_code == 202


def test_the_quota_holds_under_simultaneous_uploads(start, database):
    site = start(TINY + "[contest]\nper_day = 3", database)
    names = ["Пётр", "王小明"] * 12
    for name in names:
        site.token(name)
    with ThreadPoolExecutor(12) as threads:
        answers = Counter(threads.map(lambda name: (name, site.hand_in(name).status_code), names))
    assert answers == {(name, code): n for name in names for code, n in ((202, 3), (429, 9))}
    assert len(site.uploads()) == 6


def test_an_entrant_sees_nothing_of_anothers(start):
    site = start()
    number = site.hand_in("ann").json["id"]
    assert site.api("bob").json == [] and site.api("ann", f"/{number}").json["state"] == "queued"
    bob = site.browser("bob")
    assert (
        site.api("bob", f"/{number}").status_code
        == site.api("bob", f"/{10**30}").status_code
        == 404
    )
    assert bob.get(f"/submissions/{number}").status_code == 404
    for path in ("", f"/submissions/{number}", f"/submissions/{number}/file"):
        assert bob.get(f"/organiser{path}").status_code == 401


def test_no_form_can_be_forged(start):
    site = start()
    site.hand_in("ann")
    ann, bob, organiser = site.browser("ann"), site.browser("bob"), site.browser()
    bobs_key = re.search(r'name="key" value="(\w+)"', bob.get("/me").text)[1]
    forms = [rule.rule for rule in site.app.url_map.iter_rules() if "POST" in rule.methods]
    assert len(forms) == 8
    for path in (form.replace("<int:number>", "1") for form in forms):
        for key in ({}, {"key": bobs_key}, {"key": "é"}):
            client = organiser if path.startswith("/organiser") else ann
            answer = client.post(path, data={"file": (io.BytesIO(GOOD.encode()), "a.py"), **key})
            assert answer.status_code == (401 if path.startswith("/api") else 403), path
    assert ann.submit("/submissions", file=(io.BytesIO(GOOD.encode()), "a.py")).status_code == 303
    assert [each["state"] for each in site.api("ann").json] == ["queued", "queued"]


def test_another_site_cannot_sign_an_entrant_in_as_a_rival(start):
    site = start()
    ann, link = site.browser("ann"), f"/join?token={site.token('eve')}"
    assert ann.get(link, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert "<bdi>ann</bdi>" in ann.get("/me").text
    assert "<bdi>eve</bdi>" in ann.get(link, follow_redirects=True).text


def test_the_cookie_is_kept_from_scripts_and_behind_https_from_plain_http(start):
    site = start()
    site.folder.record.address = "https://contest.example.org"
    cookie = site.app.test_client().get(f"/join?token={site.token('ann')}").headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax"} < set(cookie.split("; "))


def test_a_new_link_replaces_the_lost_one_and_keeps_the_history(start, cli):
    site = start()
    site.hand_in("Ann Lee")
    signed_in = site.browser("Ann Lee")
    ran = cli("invite", "ann  lee", "--data", "data", "--json")
    [new] = json.loads(ran.out)
    assert new["name"] == "Ann Lee" and new["token"] in new["link"] and "stopped" in ran.err
    assert site.api("Ann Lee").status_code == signed_in.get("/me").status_code == 401
    site.tokens["Ann Lee"] = new["token"]
    assert len(site.api("Ann Lee").json) == 1
    stored = b"".join(path.read_bytes() for path in Path("data").rglob("*") if path.is_file())
    assert b"Ann Lee" in stored and new["token"].encode() not in stored


def test_a_roster_invites_only_those_without_a_link_and_tells_namesakes_apart(cli, write):
    def invited(text):
        ran = cli("invite", "--roster", write("r.csv", text.encode("utf-16")), "--json")
        return [each["name"] for each in json.loads(ran.out)]

    first = "Class 7b\r\nID;Name\r\n1;Ann Lee\r\n2;Ann Lee\r\n\r\n3;Пётр Ко\r\n"
    assert invited(first) == ["Ann Lee (1)", "Ann Lee (2)", "Пётр Ко"]
    assert invited(first + "4;Пётр Ко\r\n5;Di Fox\r\n") == ["Пётр Ко (4)", "Di Fox"]


def test_the_organiser_invites_and_replaces_links_in_the_page(start):
    site = start()
    organiser = site.browser()
    roster = (io.BytesIO(b"name,id\nDi Fox,7\n"), "list.csv")
    page = organiser.submit("/organiser/invite", names="Ann\r\n\r\n<b>Bob", roster=roster).text
    site.tokens["Ann"], _, _ = re.findall(r"token=(\w+)", page)
    assert "&lt;b&gt;Bob" in page and "Di Fox" in page and site.api("Ann").status_code == 200
    assert "invited already" in organiser.submit("/organiser/invite", names="ANN").text
    refusal = organiser.submit("/organiser/invite", roster=(io.BytesIO(b"x\n"), "list.csv"))
    assert refusal.status_code == 400 and ">list.csv has no column" in refusal.text
    assert "token=" in organiser.submit("/organiser/entrants/1/link").text
    assert site.api("Ann").status_code == 401


def test_a_moved_deadline_holds_until_the_files_is_edited(start):
    text = f"{TINY}[contest]\ndeadline = "
    organiser = start(text + PAST).browser()
    assert organiser.submit("/organiser/deadline", deadline="2999-01-01 10:00").status_code == 400
    assert organiser.submit("/organiser/deadline", deadline=FUTURE).status_code == 303
    assert start(text + PAST).hand_in("ann").status_code == 202
    assert start(text + PAST.replace("2020", "2021")).hand_in("ann").status_code == 403


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[contest]\ndeadline = 2030-03-01T18:00:00", "offset"),
        ("[contest]\nrank_by = 'elo'", "'mean' or 'duels'"),
        ("[contest]\nperday = 1", 'Did you mean "per_day"'),
        ("sample = 2\n[contest]\nrank_by = 'duels'", "leave out sample"),
        ("[submissions]\nstarter = 'gone'", "no such starter"),
        ("strategies = ['entrophy']", 'Did you mean "entropy"'),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_made(cli, write, needs, text, message):
    needs("bwrap")
    ran = cli("serve", write("contest.toml", TINY + text))
    assert ran.code == 2 and message in ran.err and not Path("contest-data").exists()


@pytest.mark.parametrize("name", ["", "a\x1b[31m", "x" * 101])
def test_a_name_must_be_fit_to_show(cli, name):
    ran = cli("invite", "Ann", name)
    assert ran.code == 2 and "can't be a name" in ran.err
