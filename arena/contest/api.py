"""The routes for programs, such as `arena submit`. They answer in JSON."""

from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from arena.contest import queue
from arena.contest.folder import AnyRow
from arena.contest.invitations import entrant_with
from arena.contest.schema import submissions
from arena.contest.times import local
from arena.contest.visit import current_standings, find_submission, site, take_upload

routes = Blueprint("api", __name__, url_prefix="/api")


def _bearer() -> AnyRow:
    given = request.authorization
    if (
        given
        and given.type == "bearer"
        and (found := entrant_with(site().folder, given.token or ""))
    ):
        return found
    raise Unauthorized(
        "The token is missing or wrong. It is the end of your invitation link, after token=.",
        www_authenticate=WWWAuthenticate("bearer"),
    )


def _described(submission: AnyRow) -> dict[str, Any]:
    rows, _ = queue.verdict_of(site().folder, submission)
    return {
        "id": submission.id,
        "state": submission.state,
        "file": PurePosixPath(submission.file).name,
        "received": local(submission.received).isoformat(),
        "set_aside": submission.set_aside,
        "rows": [row.model_dump(mode="json") for row in rows],
    }


@routes.post("/submissions")
def hand_in() -> tuple[dict[str, Any], int]:
    entrant = _bearer()
    return _described(find_submission(take_upload(entrant), entrant)), 202


@routes.get("/submissions")
def own_submissions() -> list[dict[str, Any]]:
    own = queue.listed(site().folder, submissions.c.entrant == _bearer().id)
    return [_described(each) for each in reversed(own)]


@routes.get("/submissions/<int:number>")
def own_submission(number: int) -> dict[str, Any]:
    return _described(find_submission(number, _bearer()))


@routes.get("/standings")
def public_standings() -> list[dict[str, Any]]:
    table = current_standings()
    return [line._asdict() | {"final": table.is_final} for line in table.lines]
