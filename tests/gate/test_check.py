import json
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests import bots
from tests.gate.conftest import CHECK, ONE_MORE

pytestmark = pytest.mark.slow


def test_an_unchanged_bot_always_passes_wherever_the_project_lies(
    cli, recorded, monkeypatch, tmp_path
):
    bot = Path(bots.function("project/bots/dice", "return random.choice(game.candidates)"))
    baseline = tmp_path / "project/ci/baseline.json"
    cli(
        "check",
        "-s",
        bot.absolute(),
        "-v",
        bots.SMALL,
        "--trials",
        2,
        "--baseline",
        baseline,
        "--update",
    )
    assert tmp_path.name not in baseline.read_text()
    Path("elsewhere").mkdir()
    shutil.move("project", "elsewhere/moved")
    monkeypatch.chdir("elsewhere/moved")
    Path("bots/dice.py").write_text(Path("bots/dice.py").read_text().replace(", time", ""))
    codes = [cli("check", "--baseline", "ci/baseline.json", "--jobs", n).code for n in (1, 2, 3)]
    assert codes == [0, 0, 0] and not Path("results").exists()


def test_recording_again_changes_nothing_and_checking_never_writes(cli, recorded):
    recorded()
    before = Path("baseline.json").read_bytes()
    assert cli(*CHECK, "--update").code == 0
    bots.function("bot", ONE_MORE)
    cli(*CHECK)
    assert Path("baseline.json").read_bytes() == before


def test_one_more_move_on_one_secret_fails_and_says_where(cli, recorded):
    recorded()
    total = json.loads(Path("baseline.json").read_text())["matches"][0]["total"]
    bots.function("bot", ONE_MORE)
    ran = cli(*CHECK)
    assert ran.code == 1 and f"from {total} to {total + 1}" in ran.out and "333 (3 to 4)" in ran.out
    [replay] = [line for line in ran.out.splitlines() if "arena replay" in line]
    assert "found 333 in 4 moves" in cli(*shlex.split(replay)[1:]).out
    assert [cli(*CHECK, "--tolerance", rise).code for rise in (0.03, 0.04)] == [1, 0]


def test_the_same_total_with_a_higher_worst_case_fails(cli, write, recorded):
    write("bot.tree", "11\n11,12\n11,12,21\n11,11,22\n")
    recorded("-s", "bot.tree", "-v", "2x2")
    write("bot.tree", "11\n11,12\n11,12,12,21\n11,22\n")
    ran = cli(*CHECK)
    assert (
        ran.code == 1 and "worst case rose from 3 to 4" in ran.out and "total rose" not in ran.out
    )


def test_a_new_crash_fails_and_is_not_recorded_unless_told(cli, recorded):
    recorded()
    before = Path("baseline.json").read_bytes()
    bots.function("bot", "assert game.candidates != ['333']")
    ran = cli(*CHECK)
    assert ran.code == 1 and "AssertionError" in ran.out and "333 (3 to failed)" in ran.out
    assert cli(*CHECK, "--update").code == 1 and Path("baseline.json").read_bytes() == before
    assert [cli(*CHECK, "--update", "--allow-failures").code, cli(*CHECK).code] == [0, 0]
    bots.function("bot", "assert game.candidates != ['331']")
    assert cli(*CHECK).code == 1


def test_a_bot_that_is_gone_fails(cli, recorded):
    recorded("-s", bots.function("bot"), "-s", "first-fit", "-v", "2x2")
    assert cli(*CHECK, "-s", "first-fit").code == 0
    Path("bot.py").unlink()
    ran = cli(*CHECK)
    assert ran.code == 1 and "The bot is gone" in ran.out


def test_a_bot_whose_file_no_longer_loads_is_traced_to_it(cli, write, recorded):
    Path(bots.function("bot")).rename("solver.py")
    recorded("-s", "solver.py", "-v", "2x2")
    write("solver.py", Path("solver.py").read_text() + "(")
    ran = cli(*CHECK)
    assert ran.code == 1 and "is in solver, which did not load" in ran.out
    assert "SyntaxError" in ran.out


def test_an_update_keeps_whichever_of_bots_and_variants_is_not_named(cli, recorded):
    def matches():
        stored = json.loads(Path("baseline.json").read_text())["matches"]
        return [(match["strategy"], match["variant"]) for match in stored]

    recorded("-s", bots.function("bot"), "-v", "2x2")
    advice = cli(*CHECK, "-v", "2x2", "-v", "2x3").out.partition("To record them: arena ")[2]
    assert cli(*shlex.split(advice)).code == 0
    assert matches() == [("bot", "2x2"), ("bot", "2x3")]
    assert (
        "Dropped from the baseline: bot on 2x2 and bot on 2x3"
        in recorded("-s", "first-fit", "--replace").out
    )
    assert matches() == [("first-fit", "2x2"), ("first-fit", "2x3")]


def test_changed_rules_fail_and_a_list_counts_by_its_content(cli, write, recorded):
    write("list.txt", "bird\nfish\n")
    recorded(write("t.toml", "strategies = 'first-fit'\n[rules.mine]\nwords = 'list.txt'"))
    write("list.txt", "FISH\r\nBIRD\r\n")
    assert cli(*CHECK).code == 0
    write("list.txt", "bird\nfosh\n")
    ran = cli(*CHECK)
    assert ran.code == 1 and "The rules changed" in ran.out


@pytest.mark.every_step
def test_lost_certification_fails(cli, recorded):
    guess_all = "for code in {}; do echo $code; read x; done".format
    recorded("-s", bots.shell("bot", guess_all("1 2 3 4 5 6 7 8 9")), "-v", "1x9", "--trials", 1)
    bots.shell("bot", guess_all("$(shuf -e 1 2 3 4 5 6 7 8 9)"))
    assert "lost its certification" in cli(*CHECK).out


def test_an_improvement_passes_and_says_how_to_record_it(cli, recorded):
    recorded("-s", bots.function("bot", ONE_MORE), "-v", bots.SMALL)
    bots.function("bot")
    ran = cli(*CHECK)
    assert ran.code == 0 and "arena check --baseline baseline.json --update" in ran.out


def test_a_bot_that_cannot_be_reproduced_gets_a_statistical_test(cli, recorded):
    unseeded = "return random.Random().choice(game.candidates)"
    assert "statistical test" in recorded("-s", bots.function("bot", unseeded), "-v", "3x5").out
    # The tolerance takes this assertion's own false alarms from one in a thousand to none.
    ran = cli(*CHECK, "--tolerance", 0.5)
    assert ran.code == 0 and "t-test" in ran.out
    bots.function("bot", f"if len(game.history) < 3: return '111'\n{unseeded}")
    assert "chance explains" in cli(*CHECK).out


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (None, "no such baseline"),
        (lambda text: "", "is empty"),
        (lambda text: text[:200], "cut short"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n", "merge-conflict"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer"),
        (lambda text: text.replace('"total"', '"totl"'), "total: Field required"),
        (lambda text: text.replace('"moves": "', '"moves": "AAAA'), "damaged"),
        (lambda text: text.replace('"decisions": "', '"decisions": "AAAA'), "damaged"),
        (lambda text: text.replace('"seed": 0', '"seed": 0.5'), "baseline.json is damaged: seed"),
    ],
)
def test_a_bad_baseline_exits_2_and_names_the_cause(cli, write, recorded, damage, cause):
    if damage:
        recorded("-s", "first-fit", "-v", "2x2")
        write("baseline.json", damage(Path("baseline.json").read_text()).encode())
    ran = cli(*CHECK)
    assert ran.code == 2 and cause in ran.err


def test_a_baseline_saved_on_windows_passes(cli, write, recorded):
    recorded()
    write(
        "baseline.json", Path("baseline.json").read_text().replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert cli(*CHECK).code == 0


def test_speed_is_gated_only_on_request(cli, recorded, monkeypatch):
    # The unit is set, so that nothing here depends on how long anything takes.
    monkeypatch.setattr("arena.gate.calibration.calibration_seconds", lambda: 1000)
    recorded("-s", bots.function("bot"), "-v", "2x2")
    assert cli(*CHECK, "--max-slowdown", 20).code == 0
    monkeypatch.setattr("arena.gate.calibration.calibration_seconds", lambda: 1e-9)
    assert cli(*CHECK).code == 0
    ran = cli(*CHECK, "--max-slowdown", 20)
    assert ran.code == 1 and "times the CPU time" in ran.out


def test_findings_reach_ci_pages_as_text(cli, recorded, monkeypatch):
    recorded()
    bots.function("bot", r"raise ValueError('<b>|x|</b> \0')")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    assert cli(*CHECK, "--junit", "junit.xml", "--markdown", "gate.md").code == 1
    [failure] = ElementTree.parse("junit.xml").iter("failure")
    assert "<b>|x|</b>" in failure.get("message")
    page = Path("gate.md").read_text()
    assert (
        page == Path("summary.md").read_text()
        and "| FAIL | bot | 3x3 |" in page
        and "<b>" not in page
    )
