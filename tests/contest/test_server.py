"""`arena serve` as a process of its own, on this machine's loopback."""

import json
import multiprocessing
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from arena.contest import processes, queue
from arena.contest.schema import submissions
from tests.contest.sites import BROKEN, GOOD, GOOD_MEAN, TINY
from tests.runner.clusters import Cluster
from tests.submissions.exports import plugin
from tests.waiting import until

pytestmark = pytest.mark.slow

SLEEPER = plugin().replace("    n =", "    __import__('time').sleep(0.3)\n    n =")


def test_from_the_invitation_to_the_verdict(serve, cli, write, monkeypatch):
    write("contest.toml", TINY + "[contest]\nupload_mb = 0.1\nper_day = 2")
    server = serve()
    [ann] = json.loads(cli("invite", "Ann", "--json").out)
    assert ann["link"].startswith(server.address)
    listening = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}

    def submit(path, *flags):
        return cli("submit", path, "--server", server.address, *flags)

    monkeypatch.setenv("ARENA_TOKEN", "wrong")
    assert "token is missing or wrong" in submit(write("bot.py", GOOD)).err
    monkeypatch.setenv("ARENA_TOKEN", ann["token"])
    ran = submit(write("large.py", "#" * 3_000_000))
    assert ran.code == 2 and "0.1 MB" in ran.err
    write("моя работа/bot.py", GOOD)
    ran = submit("моя работа", "--json")
    assert ran.code == 0 and json.loads(ran.out)["rows"][0]["mean"] == GOOD_MEAN
    monkeypatch.setenv("ARENA_TOKEN", ann["link"])
    ran = cli("submit", write("bot.py", BROKEN))
    assert ran.code == 1 and "oops" in ran.out
    assert "quota" in submit("bot.py").err
    tomorrow = {"Arena-Received": "9e9", "Arena_Received": "9e9"}  # a client has no say in that
    assert server.call("submissions", ann["token"], GOOD, tomorrow)[0] == 429

    with server.connection() as connection:  # it is refused before any of it is sent
        connection.request("POST", "/api/submissions", headers={"Content-Length": str(10**10)})
        answer = connection.getresponse()
        assert answer.status == 413 and "0.1 MB" in json.load(answer)["error"]
    with server.connection() as connection:
        connection.request("GET", ann["link"].removeprefix(server.address))
        assert connection.getresponse().status == 303
    assert "Another server" in cli("serve", "contest.toml", "--port", 0).err
    server.process.terminate()
    assert server.process.wait(60) == 0
    assert (
        "Judged submission 1" in server.log.read_text()
        and ann["token"] not in server.log.read_text()
    )
    assert "does not answer" in submit("bot.py").err


def test_no_acknowledged_submission_is_lost_to_a_kill_and_each_is_judged_once(serve, write):
    write("contest.toml", TINY)
    server = serve("--database", "elsewhere.db")  # which the folder remembers
    ann, bob = (server.invite(name).token for name in ("ann", "bob"))
    server.call("submissions", ann, SLEEPER)
    until(lambda: server.states(ann) == ["running"])
    with ThreadPoolExecutor() as threads:
        uploads = [threads.submit(server.call, "submissions", bob, GOOD) for _ in range(2)]
        until(lambda: any(each.done() for each in uploads))
        server.kill()
    acknowledged = {each.result()[1]["id"] for each in uploads if not each.exception()}

    server = serve()
    until(lambda: {*server.states(ann), *server.states(bob)} == {"judged"})
    stored = {each["id"] for each in server.call("submissions", bob)[1]}
    assert acknowledged and acknowledged <= stored
    assert [line["mean"] for line in server.call("standings")[1]] == [GOOD_MEAN] * 2
    assert server.log.read_text().count("Judged submission 1,") <= 1


def test_a_judge_that_freezes_or_dies_is_replaced(start, monkeypatch, caplog):
    site = start()
    site.hand_in("ann", SLEEPER)

    def next_judge(faults):
        until(lambda: queue.listed(site.folder, submissions.c.faults == faults, queue.RUNNING))
        [judge] = multiprocessing.active_children()
        return judge

    with processes.judges_at_work(site.folder.path, site.contest, 1):
        psutil.Process(next_judge(0).pid).suspend()
        with monkeypatch.context() as patch:
            patch.setattr(processes, "LEASE_SECONDS", 1)
            until(lambda: "A judge froze" in caplog.text)
        next_judge(1).kill()
        until(lambda: "A judge stopped with status -9" in caplog.text)
        until(lambda: queue.listed(site.folder, submissions.c.faults == 2))


def test_a_port_that_is_taken_is_named(cli, write, needs):
    needs("bwrap")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("serve", write("contest.toml", TINY), "--port", taken.getsockname()[1])
    assert ran.code == 2 and "already in use" in ran.err


def test_the_games_may_be_played_on_a_cluster(start, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker()
        cluster.wait_for(1)
        site = start(cluster=cluster.address)
        site.hand_in("ann")
        site.judge_all()
    assert site.standings() == [(1, "ann", GOOD_MEAN)]
