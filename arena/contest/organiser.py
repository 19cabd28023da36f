"""The organiser's pages."""

import secrets
import tempfile
import time
from datetime import datetime
from pathlib import Path

from flask import Blueprint, Response, redirect, request, send_file
from sqlalchemy import Connection, select
from werkzeug import Response as AnyResponse
from werkzeug.exceptions import BadRequest, NotFound
from werkzeug.utils import secure_filename

from arena.contest import queue, visit
from arena.contest.invitations import all_entrants, invite
from arena.contest.judging import SCORED
from arena.contest.schema import rounds, state, submissions
from arena.contest.visit import page, site
from arena.store import folder as run_folder
from arena.submissions.roster import read_roster
from arena.support import names
from arena.support.errors import InputError

routes = Blueprint("organiser", __name__, url_prefix="/organiser")
routes.before_request(visit.require_organiser)

_LISTED = 100  # submissions at a time


@routes.get("")
def overview() -> str:
    folder = site().folder
    older = submissions.c.id < min(request.args.get("before", 2**31, int), 2**31)
    with folder.reading() as db:
        failed = [each for each in db.execute(select(rounds)) if each.fault]
    return page(
        "organiser.html",
        now=folder.state(),
        standings=visit.current_standings(),
        final=folder.final,
        failed_rounds=failed,
        waiting=queue.listed(folder, queue.UNFINISHED | submissions.c.set_aside)[::-1],
        recent=queue.listed(folder, older, most=_LISTED),
        entrants=all_entrants(folder),
    )


@routes.get("/submissions/<int:number>")
def submission(number: int) -> str:
    folder, found = site().folder, visit.find_submission(number, None)
    run = folder.attempt(found) / SCORED
    results = run_folder.read(run) if (run / run_folder.SUMMARY).exists() else None
    return page("inspect.html", submission=found, results=results, run=run)


@routes.get("/submissions/<int:number>/file")
def handed_in_file(number: int) -> Response:
    path = site().folder.uploads / visit.find_submission(number, None).file
    return send_file(path, "application/octet-stream", as_attachment=True)


@routes.post("/submissions/<int:number>/withdraw")
def withdraw(number: int) -> AnyResponse:
    queue.withdraw(site().folder, visit.find_submission(number, None).id)
    return redirect(f"/organiser/submissions/{number}", 303)


@routes.post("/submissions/<int:number>/judge")
def judge_again(number: int) -> AnyResponse:
    found = visit.find_submission(number, None)
    with site().folder.writing() as db:
        queue.judge_again(db, submissions.c.id == found.id)
    return redirect(f"/organiser/submissions/{number}", 303)


@routes.post("/judge")
def judge_all_again() -> AnyResponse:
    with site().folder.writing() as db:
        queue.judge_again(db, (submissions.c.state == "judged") | submissions.c.set_aside)
    return redirect("/organiser", 303)


@routes.post("/deadline")
def set_deadline() -> AnyResponse:
    typed = request.form.get("deadline", "").strip()
    try:
        deadline = datetime.fromisoformat(typed) if typed else None
        if deadline and (deadline.tzinfo is None or not 1970 < deadline.year < 9999):
            raise ValueError
    except ValueError:
        raise BadRequest("Write the deadline with its offset: 2030-03-01 18:00+01:00.") from None
    with site().folder.writing() as db:
        move_deadline(db, deadline.timestamp() if deadline else None)
    return redirect("/organiser", 303)


def move_deadline(db: Connection, deadline: float | None) -> None:
    """Set the deadline. A contest that is open gets a final on secrets that were never played."""
    db.execute(state.update().values(deadline=deadline))
    if deadline is None or deadline > time.time():
        db.execute(state.update().values(final_secret=secrets.token_hex(16)))


@routes.post("/invite")
def invite_new() -> str:
    folder, roster = site().folder, []
    named = [line for line in request.form.get("names", "").splitlines() if line.strip()]
    known = {names.fold(each.name) for each in all_entrants(folder)}
    if taken := [name for name in named if names.fold(" ".join(name.split())) in known]:
        raise BadRequest(f"{taken[0]} is invited already. For a lost link, press New link.")
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch:
        try:
            if sent := request.files.get("roster"):
                sent.save(path := Path(scratch, secure_filename(sent.filename or "") or "roster"))
                roster = read_roster(path)
            return page("invited.html", invitations=invite(folder, named, roster))
        except InputError as error:
            raise BadRequest(str(error).replace(f"{scratch}/", "")) from None


@routes.post("/entrants/<int:number>/link")
def replace_link(number: int) -> str:
    named = [each.name for each in all_entrants(site().folder) if each.id == number]
    if not named:
        raise NotFound("There is no such entrant.")
    return page("invited.html", invitations=invite(site().folder, named))
