"""A contest in this process, where a test drives the judge, and one that `arena serve` holds."""

import contextlib
import http.client
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.contest import invitations, queue
from arena.contest.conditions import read_contest
from arena.contest.folder import DataFolder
from arena.contest.judge import Judge
from arena.contest.server import adopt
from arena.contest.web import application
from tests.submissions.exports import plugin
from tests.waiting import until

# On 1x3, guessing the first candidate takes 1, 2 and 3 moves. The others repeat a guess.
TINY = 'variants = ["1x3"]\n'
GOOD, GOOD_MEAN = plugin(), 2
SLOWER = plugin().replace("    n =", "    if len(game.history) < 2: return '1'\n    n =")
SLOWER_MEAN = (1 + 3 + 4) / 3
BROKEN = plugin().replace(
    "    n =", "    print('<i>chatter'); assert not game.history, '<b>oops'\n    n ="
)
PAST, FUTURE = "2020-01-01T00:00:00Z", "2999-01-01T00:00:00Z"


class Site:
    def __init__(self, text, database=None, data="data", cluster=None):
        Path("contest.toml").write_text(text, "utf-8")
        self.contest = read_contest("contest.toml", 1, cluster)
        self.folder = DataFolder(Path(data), database)
        adopt(self.folder, self.contest)
        self.app = application(self.folder, self.contest)
        self.judge = Judge(self.folder, self.contest, 0)
        self.tokens = {}

    def token(self, name):
        if name not in self.tokens:
            self.tokens[name] = invitations.invite(self.folder, [name])[0].token
        return self.tokens[name]

    def api(self, name, path="", method="GET", **options):
        headers = {"Authorization": f"Bearer {self.token(name)}"}
        client = self.app.test_client()
        return client.open(f"/api/submissions{path}", method=method, headers=headers, **options)

    def hand_in(self, name, content=GOOD, file="bot.py", **options):
        data = content.encode() if isinstance(content, str) else content
        return self.api(name, method="POST", data={"file": (io.BytesIO(data), file)}, **options)

    def hand_in_as_judged(self, name, content=GOOD, mean=GOOD_MEAN):
        """Store a verdict without playing, which takes a second. A bot with no mean has failed."""
        self.hand_in(name, content)
        verdict = queue.Verdict(queue.Figures(1 if mean else 0.5, mean, None), [], {})
        queue.finish(self.folder, queue.take(self.folder, 0), verdict)

    def judge_queue(self):
        """Judge what is queued, as any judge but the first does: it plays no round."""
        judge = Judge(self.folder, self.contest, 1)
        while judge.step():
            pass

    def judge_all(self):
        while self.judge.step():
            pass

    def standings(self, *keys):
        lines = self.app.test_client().get("/api/standings").json
        return [tuple(line[key] for key in keys or ("rank", "name", "mean")) for line in lines]

    def browser(self, name=None):
        """Return a client that has opened an entrant's link, or else the organiser's."""
        link = (
            f"/join?token={self.token(name)}" if name else invitations.invite_organiser(self.folder)
        )
        client = self.app.test_client()
        page = client.get(link.removeprefix(self.folder.record.address), follow_redirects=True)
        key = re.search(r'name="key" value="(\w+)"', page.text)
        client.submit = lambda path, **form: client.post(path, data={"key": key[1], **form})
        return client

    def uploads(self):
        return sorted(path.name for path in self.folder.uploads.glob("*/*"))


class Server:
    def __init__(self, *flags):
        command = [sys.executable, "-m", "arena", "serve", "contest.toml", "--port", "0"]
        command += ["--jobs", "1", "--judges", "1", *flags]
        self.log = Path("server.log")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        lines = [self.process.stdout.readline() for _ in range(2)]
        assert all(lines), self.log.read_text()
        self.address, self.organisers_link = (line.split()[-1] for line in lines)

    def kill(self):
        """Kill the server alone, as `kill -9` would, and wait for all that it started to end."""
        is_running = self.process.poll() is None
        family = psutil.Process(self.process.pid).children(recursive=True) if is_running else []
        with self.process:
            self.process.kill()
        until(lambda: not any(map(_is_alive, family)))

    def invite(self, name):
        with DataFolder(Path("contest-data")) as folder:
            return invitations.invite(folder, [name])[0]

    def connection(self):
        return contextlib.closing(
            http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=90)
        )

    def call(self, path, token="", content=None, headers=()):
        headers, body = {"Authorization": f"Bearer {token}", **dict(headers)}, None
        if content is not None:
            mark, body = encode_multipart(
                {"file": FileStorage(io.BytesIO(content.encode()), "bot.py")}
            )
            headers["Content-Type"] = f'multipart/form-data; boundary="{mark}"'
        with self.connection() as connection:
            connection.request("POST" if body else "GET", f"/api/{path}", body, headers)
            answer = connection.getresponse()
            return answer.status, json.load(answer)

    def states(self, token):
        return [each["state"] for each in self.call("submissions", token)[1]]


def _is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
