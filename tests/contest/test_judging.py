"""From the queue to the standings and the final. The tests drive the judge a step at a time."""

import csv
import html
import io
import json
import re
import shlex
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena.contest import judge, queue
from tests.contest.sites import BROKEN, FUTURE, GOOD, GOOD_MEAN, PAST, SLOWER, SLOWER_MEAN, TINY
from tests.submissions.exports import plugin, zipped

pytestmark = pytest.mark.slow

SAMPLED = 'variants = ["3x6"]\nsample = 12\n[contest]\nfinal_sample = 20\n'


def secrets_of(run):
    return set(arena.load(run).games["secret"])


def dawdler(when, until):
    wait = f"    if {when} <= len(game.history) < {until}: return '1'\n    n ="
    return plugin().replace("    n =", wait)


def test_an_entrant_stands_with_their_best_and_the_organiser_can_take_it_away(start, database):
    site = start(TINY + 'strategies = ["first-fit"]', database)
    for content, mean in ((SLOWER, SLOWER_MEAN), (GOOD, GOOD_MEAN), (BROKEN, None)):
        site.hand_in_as_judged("<Пётр>", content, mean)
    site.hand_in_as_judged("eve", BROKEN, None)
    site.token("only invited")
    site.judge_all()
    assert site.standings("rank", "name", "mean", "submissions") == [
        (1, "<Пётр>", GOOD_MEAN, 3),
        (1, "first-fit", GOOD_MEAN, 0),
        (None, "eve", None, 1),
    ]
    organiser = site.browser()
    home = organiser.get("/").text
    assert "&lt;Пётр&gt;" in home and "<Пётр>" not in home and "<svg" in home
    organiser.submit("/organiser/submissions/2/withdraw")
    assert "You are number <b>2</b>" in site.browser("<Пётр>").get("/").text
    assert site.standings()[1] == (2, "<Пётр>", SLOWER_MEAN)
    assert site.api("<Пётр>", "/2").json["state"] == "withdrawn"
    organiser.submit("/organiser/submissions/2/judge")
    assert site.api("<Пётр>", "/2").json["state"] == "queued"


def test_the_page_has_the_failing_game_with_a_command_that_replays_it_at_home(
    start, cli, write, monkeypatch
):
    write("starter/example.py", plugin(-1))
    text = '[rules.own]\nlength = 2\nsymbols = "абв"\n[submissions]\nstarter = "starter"\n'
    site = start(text + 'forbid = ["arena.solver"]\n[bots.house]\nuse = "first-fit"')
    site.hand_in("ann", zipped({"hw/mine.py": BROKEN, "hw/example.py": plugin(-1)}), "hw.zip")
    site.judge_queue()
    assert site.standings() == [(None, "ann", None)]
    assert "&lt;i&gt;chatter" in site.browser().get("/organiser/submissions/1").text
    ann = site.browser("ann")
    page = ann.get("/submissions/1").text
    assert "&lt;b&gt;oops" in page and "&lt;i&gt;chatter" in page and "<b>oops" not in page
    assert "arena.solver" in ann.get("/rules").text
    assert zipfile.ZipFile(io.BytesIO(ann.get("/starter").data)).namelist() == ["example.py"]
    write("home/contest.toml", ann.get("/contest.toml").data)
    write("home/hw/mine.py", BROKEN)
    monkeypatch.chdir("home")
    assert "first-fit" not in Path("contest.toml").read_text("utf-8")
    command = re.sub("<[^>]+>", "", re.search('<pre class="command">(.*)</pre>', page)[1])
    assert "<b>oops" in cli(*shlex.split(html.unescape(command))[1:]).out


def test_the_page_has_the_costliest_moves(start, monkeypatch):
    monkeypatch.setattr("arena.contest.judging._REGRET_SECONDS", 60)
    site = start()
    site.hand_in("ann", SLOWER)
    site.judge_all()
    assert (
        "it takes 2 moves more than perfect play" in site.browser("ann").get("/submissions/1").text
    )


def test_all_share_a_sample_that_no_page_gives_away(start):
    # It prints each history that it is asked about, and fails on any secret that takes three moves.
    spy = "    print('SPY', game.history); assert len(game.history) < 2, 'SPY'\n    n ="
    site = start(SAMPLED)
    site.hand_in("ann")
    site.hand_in("eve", plugin().replace("    n =", spy))
    site.judge_all()
    [ann], [eve] = (list(site.folder.runs.glob(f"{number}-*")) for number in (1, 2))
    assert secrets_of(ann / "run") == secrets_of(eve / "run") != secrets_of(eve / "practice")
    shown = site.api("eve", "/2").json["rows"][0]
    hidden, practice = (arena.load(eve / name) for name in ("run", "practice"))
    assert (shown["solved"], shown["games"]) == (hidden.rows[0].solved, 12)
    assert shown["error"] == practice.rows[0].error.model_dump()
    pages = [
        site.browser(name).get(f"/submissions/{n}").text for n, name in ((1, "ann"), (2, "eve"))
    ]
    assert "replay" not in pages[0] and "costliest moves are not shown" in pages[0]
    assert "SPY" in pages[1]
    assert not any(site.folder.state().sample_secret in page for page in pages)


def test_a_failure_that_only_the_hidden_sample_has_shows_no_game(start, monkeypatch):
    def mend_the_bot():
        next(site.folder.uploads.glob("*/bot.py")).write_text(GOOD)
        return "the secret of the second run"

    site = start(SAMPLED)
    site.hand_in("eve", BROKEN)
    monkeypatch.setattr("arena.contest.judging._new_secret", mend_the_bot)
    site.judge_queue()
    error = site.api("eve", "/1").json["rows"][0]["error"]
    assert (error["outcome"], error["secret"], error["guesses"]) == ("error", None, [])
    shown = site.browser("eve").get("/submissions/1").text + json.dumps(error)
    assert "oops" not in shown and "chatter" not in shown


def test_the_final_plays_each_best_on_a_new_sample_and_can_be_graded(start, cli):
    site = start(SAMPLED + "[grading]\nquality = 0")
    site.hand_in_as_judged("Ann / Lee")
    site.hand_in_as_judged("Ann / Lee", BROKEN, None)
    site.hand_in("bob", plugin(-1))
    organiser = site.browser()
    organiser.submit("/organiser/deadline", deadline=PAST)
    queue.take(site.folder, 1)
    site.judge_all()
    assert not site.folder.final.exists()  # it waits for what another judge holds
    queue.release(site.folder)
    site.judge_all()
    final = secrets_of("data/final")
    assert len(final) == 20 and not secrets_of(next(site.folder.runs.glob("3-*/run"))) <= final
    means = {row.name: row.mean for row in arena.load("data/final").rows}
    assert (
        dict(site.standings("name", "mean")) == means and site.standings("final") == [(True,)] * 2
    )
    assert "bob" in cli("report", "data/final", "--format", "md").out
    assert cli("grade", "data/final", "--regret-time", 0).code == 0
    with Path("data/final/grades/grades.csv").open(encoding="utf-8-sig") as file:
        grades = [(row["name"], row["score"]) for row in csv.DictReader(file)]
    assert grades == [("Ann / Lee", "60.00"), ("bob", "60.00")]

    organiser.submit("/organiser/submissions/3/withdraw")
    site.judge_all()
    assert [row.name for row in arena.load("data/final").rows] == ["Ann / Lee"]
    assert secrets_of("data/final") == final and list(Path("data").glob("final-*/grades"))
    for deadline in (FUTURE, PAST):
        organiser.submit("/organiser/deadline", deadline=deadline)
    assert site.standings("final") == [(False,)]
    site.judge_all()
    assert secrets_of("data/final") != final


def test_duels_rank_by_the_round_robin_and_not_by_the_mean(start):
    # On 1x4 `steady` takes 1, 2, 3 and 4 moves. `reckless` takes 1, 2, 3 and 9, and `late` 1, 3, 4
    # and 5. Of 16 duels, steady takes 8.5 from reckless and 10.5 from late; reckless takes 9 from
    # late.
    site = start('variants = ["1x4"]\n[contest]\nrank_by = "duels"')
    site.hand_in_as_judged("late", dawdler(1, 2))
    site.judge_all()
    assert site.standings() == [(1, "late", 3.25)]
    site.hand_in_as_judged("reckless", dawdler(3, 8))
    site.hand_in_as_judged("steady")
    site.judge_all()
    expected = [
        (1, "steady", 2.5, 19 / 32),
        (2, "reckless", 3.75, 16.5 / 32),
        (3, "late", 3.25, 12.5 / 32),
    ]
    assert site.standings("rank", "name", "mean", "score") == expected
    organiser = site.browser()
    organiser.submit("/organiser/submissions/3/withdraw")
    organiser.submit("/organiser/deadline", deadline=PAST)
    site.judge_all()
    assert site.standings("name", "score", "final") == [
        ("reckless", 9 / 16, True),
        ("late", 7 / 16, True),
    ]


def test_where_duels_rank_the_best_submission_is_the_one_that_does_best_against_the_house(start):
    site = start('variants = ["1x4"]\nstrategies = ["first-fit"]\n[contest]\nrank_by = "duels"')
    site.hand_in("ann", dawdler(1, 2))
    site.hand_in("ann", dawdler(3, 8))
    site.judge_queue()
    assert [each.score for each in queue.listed(site.folder)] == [7.5 / 16, 5.5 / 16]
    assert site.standings("name", "mean") == [("ann", 3.75)]


def test_entrants_take_turns_and_none_holds_two_judges(start, database):
    site = start(TINY, database)
    for name in ("ann", "ann", "ann", "bob", "cy", "bob"):
        site.hand_in(name)
    assert [getattr(queue.take(site.folder, n), "id", None) for n in range(4)] == [1, 4, 5, None]
    queue.release(site.folder)
    order = []
    while taken := queue.take(site.folder, 0):
        order.append(taken.name)
        queue.withdraw(site.folder, taken.id)
    assert order == ["ann", "bob", "cy", "ann", "bob", "ann"]


def test_a_verdict_counts_only_while_its_lease_holds(start):
    site = start()
    site.hand_in("ann")
    old = queue.take(site.folder, 0)
    queue.release(site.folder)
    queue.take(site.folder, 0)
    queue.finish(site.folder, old, queue.Verdict(queue.Figures(1, 1, None), [], {}))
    assert site.api("ann", "/1").json["state"] == "running"


def test_an_endless_greedy_or_prying_bot_costs_only_its_own_submission(start):
    site = start(TINY + "[limits]\nmove_time = 3\nmemory_mb = 400")
    for name, line in {
        "endless": "while True: pass",
        "greedy": "hoard = b'x' * 600_000_000; __import__('time').sleep(9)",
        "prying": f"open({str(Path('data/contest.db').absolute())!r})",
    }.items():
        site.hand_in(name, plugin().replace("    n =", f"    {line}\n    n ="))
    site.judge_all()
    errors = {name: site.api(name).json[0]["rows"][0]["error"] for name in site.tokens}
    outcomes = {name: error["outcome"] for name, error in errors.items()}
    assert outcomes == {"endless": "timeout", "greedy": "memory", "prying": "error"}


def test_what_brings_the_judge_down_three_times_is_set_aside_and_costs_no_quota(start, monkeypatch):
    site, attempts = start(TINY + "[contest]\nper_day = 1"), []
    monkeypatch.setattr(judge, "judge_submission", lambda *_: attempts.append(1) or 1 / 0)
    site.hand_in("ann")
    site.judge_all()
    assert len(attempts) == 3 and site.api("ann", "/1").json["state"] == "withdrawn"
    assert "costs you no quota" in site.browser("ann").get("/submissions/1").text
    assert "ZeroDivisionError" in site.browser().get("/organiser/submissions/1").text
    assert site.hand_in("ann").status_code == 202


def test_an_edit_of_the_rules_pauses_judging_and_a_restart_judges_all_again(start, monkeypatch):
    site, seen = start(), []
    site.hand_in_as_judged("ann")
    site.hand_in("bob")

    def undo_the_edit(_):
        seen.append(site.browser().get("/organiser").text)
        Path("contest.toml").write_text(TINY)

    Path("contest.toml").write_text('variants = ["1x4"]')
    with monkeypatch.context() as patch:
        patch.setattr(judge, "time", SimpleNamespace(sleep=undo_the_edit, monotonic=lambda: -1))
        site.judge.step()
    assert "contest.toml has changed" in seen[0] and queue.listed(site.folder)[0].faults == 0
    assert site.folder.state().paused is None
    site = start('variants = ["1x4"]')
    assert site.standings() == [(None, "ann", None), (None, "bob", None)]
    site.judge.step()
    assert site.standings() == [(1, "ann", 2.5), (None, "bob", None)]


def test_an_edit_of_a_file_that_every_bot_is_given_judges_all_again(start, write):
    text = f'{TINY}[submissions]\nfiles = ["{write("table.txt", "old")}"]'
    start(text).hand_in_as_judged("ann")
    assert start(text).standings() == [(1, "ann", 2)]
    write("table.txt", "new")
    assert start(text).standings() == [(None, "ann", None)]
