"""What every view needs: the contest, who is asking, and pages with forms that can't be forged.

A browser keeps its token in a cookie. Each form carries a digest of that token, which no other site
can know. The API takes no cookie, so it needs no such field.
"""

import functools
import hmac
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from flask import current_app, request
from werkzeug.exceptions import BadRequest, Forbidden, NotFound, Unauthorized

from arena.contest import queue, uploads
from arena.contest.conditions import Contest
from arena.contest.folder import AnyRow, DataFolder
from arena.contest.invitations import entrant_with, hashed
from arena.contest.schema import submissions
from arena.contest.standings import Standings, is_closed, standings
from arena.contest.times import local, time_text
from arena.report import templating

TEMPLATES = Path(__file__).with_name("templates")
# The header in which server.py notes when a request's last byte came. It replaces any client's.
RECEIVED = "ARENA_RECEIVED"

T = TypeVar("T")
Role = Literal["entrant", "organiser"]


class Site(NamedTuple):
    folder: DataFolder
    contest: Contest


def site() -> Site:
    found: Site = current_app.extensions["arena"]
    return found


def until_a_change(work_out: Callable[[], T]) -> Callable[[], T]:
    """Keep a function's result until the database changes, the deadline passes or a minute ends.

    Every open page asks for the standings every few seconds.
    """
    kept = functools.lru_cache(maxsize=1)(lambda *key: work_out())

    def latest() -> T:
        now = site().folder.state()
        return kept(site().folder, now.changes, is_closed(now), time.time() // 60)

    return latest


@until_a_change
def current_standings() -> Standings:
    return standings(*site())


def cookie_name(role: Role) -> str:
    """Return a name of this contest's own, since a cookie goes to all of a host's ports."""
    return f"arena-{role}-{site().folder.record.id[:8]}"


def token_of(role: Role) -> str:
    return request.cookies.get(cookie_name(role), "")


def is_organisers(token: str) -> bool:
    return hmac.compare_digest(hashed(token), site().folder.state().organiser_hash or "")


def form_key(role: Role) -> str:
    return hashed(f"forms of {token_of(role)}")


def signed_in_entrant() -> AnyRow:
    if not (entrant := entrant_with(site().folder, token_of("entrant"))):
        raise Unauthorized(
            "Open your invitation link. If it is lost, ask the organiser for another."
        )
    _check_form("entrant")
    return entrant


def require_organiser() -> None:
    if not is_organisers(token_of("organiser")):
        raise Unauthorized("Open the organiser's link, which the server printed when it started.")
    _check_form("organiser")


def _check_form(role: Role) -> None:
    if request.method == "POST":
        given = request.form.get("key", "")
        if not hmac.compare_digest(given.encode(), form_key(role).encode()):
            raise Forbidden("That form did not come from this site's page. Load the page again.")


def find_submission(number: int, entrant: AnyRow | None) -> AnyRow:
    """Return a submission. To an entrant, another's is the same as none."""
    for found in queue.listed(site().folder, submissions.c.id == min(number, 2**31)):
        if entrant is None or entrant.id == found.entrant:
            return found
    raise NotFound("There is no such submission.")


def take_upload(entrant: AnyRow) -> int:
    received = float(request.environ.get(f"HTTP_{RECEIVED}") or time.time())
    sent = request.files.getlist("file")
    if len(sent) != 1 or not sent[0].filename:
        raise BadRequest('Send one file, in the form field "file". Put several in a zip.')
    return uploads.hand_in(*site(), entrant.id, sent[0].filename, sent[0].read(), received)


def page(name: str, **values: Any) -> str:
    return templating.template(TEMPLATES / name).render(
        contest=site().contest,
        roles=[role for role in ("entrant", "organiser") if token_of(role)],
        path=request.path,
        form_key=form_key,
        local=local,
        time_text=time_text,
        **values,
    )
