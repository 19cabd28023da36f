"""The pages for everyone, and those for an entrant."""

import io
import time
from datetime import datetime

from flask import Blueprint, Response, redirect, request, send_file
from markupsafe import Markup
from werkzeug import Response as AnyResponse
from werkzeug.exceptions import Forbidden, NotFound, Unauthorized

from arena.contest import queue, uploads, visit
from arena.contest.client import zipped
from arena.contest.invitations import entrant_with
from arena.contest.schema import submissions
from arena.contest.standings import Standings, is_closed, progress
from arena.contest.times import DAY, local
from arena.contest.visit import TEMPLATES, page, site
from arena.report.charts import line_chart
from arena.report.tables import Table

routes = Blueprint("pages", __name__)

_CHARTED = 8  # entrants
_COOKIE_SECONDS = 365 * DAY


@routes.get("/")
def home() -> str:
    token, lines = visit.token_of("entrant"), visit.current_standings().lines
    me = entrant_with(site().folder, token) if token else None
    ranks = (line.rank for line in lines if me and not line.house and line.name == me.name)
    return page("home.html", standings=_standings_html(), own_rank=next(ranks, None))


@visit.until_a_change
def _standings_html() -> Markup:
    folder = site().folder
    table, now = visit.current_standings(), folder.state()
    leaders = [line.name for line in table.lines if line.rank and not line.house][:_CHARTED]
    steps = progress(folder, leaders)
    # Each line runs on to the present, in whole minutes so that the page seldom changes.
    end = local(min(time.time() // 60 * 60, now.deadline or time.time()))
    end = max([end, *(own[-1][0] for own in steps.values() if own)])
    chart = line_chart(
        {name: _until(own, end) for name, own in steps.items() if own},
        title="Best submissions over time",
        x_title=f"Handed in ({end:%Z})",
        y_title="Mean moves",
        steps=True,
    )
    return Markup(
        page("standings.html", standings=table, table=_table(table), chart=chart, now=now)
    )


def _until(steps: list[tuple[datetime, float]], end: datetime) -> list[tuple[datetime, float]]:
    return steps if steps[-1][0] == end else [*steps, (end, steps[-1][1])]


def _table(table: Standings) -> Table:
    lines = table.lines
    columns = {
        "#": [str(line.rank or "") for line in lines],
        "Name": [line.name for line in lines],
        "Duels": ["" if line.score is None else f"{line.score:.2%}" for line in lines],
        "Mean": ["no score" if line.mean is None else f"{line.mean:.4f}" for line in lines],
        "Submissions": ["house" if line.house else str(line.submissions) for line in lines],
    }
    if not site().contest.by_duels:
        del columns["Duels"]
    return Table("Standings", columns, left=("Name",))


@routes.get("/rules")
def rules() -> str:
    return page("rules.html", now=site().folder.state(), address=site().folder.record.address)


@routes.get("/starter")
def starter() -> Response:
    if (path := site().contest.starter) is None:
        raise NotFound("This contest has no starter.")
    if path.is_dir():
        return send_file(io.BytesIO(zipped(path)), as_attachment=True, download_name="starter.zip")
    return send_file(path, as_attachment=True)


@routes.get("/contest.toml")
def entrants_file() -> Response:
    contest = site().contest
    content = io.BytesIO(contest.entrants_file().encode())
    return send_file(content, as_attachment=True, download_name=contest.file.path.name)


@routes.get("/live.js")
def script() -> Response:
    return send_file(TEMPLATES / "live.js", "text/javascript")


@routes.get("/join")
def join() -> AnyResponse:
    """Move a link's token into a cookie, and out of the address bar."""
    folder, token = site().folder, request.args.get("token", "")
    role: visit.Role = "organiser" if visit.is_organisers(token) else "entrant"
    if role == "entrant":
        if not (entrant := entrant_with(folder, token)):
            raise Unauthorized(
                "This link is wrong, or was replaced. Ask the organiser for another."
            )
        # Or a rival's page could sign a visitor in as the rival, and so receive their next upload.
        before = entrant_with(folder, visit.token_of(role))
        is_led_here = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if before and before.id != entrant.id and is_led_here:
            raise Forbidden(
                f"You are signed in as {before.name}, and this link is somebody else's. "
                "To change, paste the link into the address bar."
            )
    response = redirect("/organiser" if role == "organiser" else "/me", 303)
    response.set_cookie(
        visit.cookie_name(role),
        token,
        max_age=_COOKIE_SECONDS,
        secure=folder.record.address.startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response


@routes.get("/me")
def own_page() -> str:
    folder, me = site().folder, visit.signed_in_entrant()
    with folder.reading() as db:
        counted = uploads.counted(db, me.id, time.time())
    history, now = queue.listed(folder, submissions.c.entrant == me.id), folder.state()
    renewals = [received + DAY for received in counted]
    return page(
        "me.html", me=me, history=history, renewals=renewals, now=now, closed=is_closed(now)
    )


@routes.post("/submissions")
def hand_in() -> AnyResponse:
    return redirect(f"/submissions/{visit.take_upload(visit.signed_in_entrant())}", 303)


@routes.get("/submissions/<int:number>")
def own_submission(number: int) -> str:
    submission = visit.find_submission(number, visit.signed_in_entrant())
    rows, games = queue.verdict_of(site().folder, submission)
    paused = bool(site().folder.state().paused)
    return page("submission.html", submission=submission, rows=rows, games=games, paused=paused)
