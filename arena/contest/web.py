"""The Flask application: its routes, its headers, and how it refuses."""

import logging

from flask import Flask, Response, jsonify, make_response, request
from sqlalchemy.exc import DBAPIError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, ServiceUnavailable

from arena.contest import api, organiser, pages, uploads
from arena.contest.conditions import Contest
from arena.contest.folder import DataFolder
from arena.contest.visit import Site, page, site

log = logging.getLogger(__name__)

_FORM_BYTES = 100_000  # for what a form holds besides its file
_HEADERS = {
    # The rest of the policy is in each page's head, where these two would have no effect.
    "Content-Security-Policy": "frame-ancestors 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def application(folder: DataFolder, contest: Contest) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["arena"] = Site(folder, contest)
    app.config["MAX_CONTENT_LENGTH"] = contest.upload_bytes + _FORM_BYTES
    for part in (api, pages, organiser):
        app.register_blueprint(part.routes)
    app.register_error_handler(HTTPException, _refuse)
    app.register_error_handler(DBAPIError, _database_failed)
    app.after_request(_with_headers)
    return app


def _refuse(error: HTTPException) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        error = uploads.too_large(site().contest)
    if request.path.startswith("/api/"):
        response = jsonify(error=error.description)
    else:
        response = make_response(page("refusal.html", error=error))
    response.status_code = error.code or 500
    response.headers.extend([each for each in error.get_headers() if each[0] != "Content-Type"])
    return response


def _database_failed(error: DBAPIError) -> Response:
    log.warning("The database fails: %s", error.orig)
    return _refuse(ServiceUnavailable("The server can't reach its database. Try again soon."))


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
