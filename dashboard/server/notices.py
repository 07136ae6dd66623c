"""What a refused or failed request gets: a plain page for a person, and a sentence for a script."""

import logging

import flask
from dash.exceptions import DependencyException
from werkzeug.exceptions import HTTPException, NotFound

from core.errors import InputError, log_unexpected
from core.runtime.workspace import ReadOnlyError

log = logging.getLogger(__name__)


class Refusal(Exception):
    def __init__(self, status: int, title: str, advice: str) -> None:
        super().__init__(title)
        self.status = status
        self.title = title
        self.advice = advice


def register(server: flask.Flask) -> None:
    server.register_error_handler(Exception, _respond)


def _respond(error: Exception) -> flask.Response:
    refusal = _refusal(error)
    text = f"{refusal.title}. {refusal.advice}".strip()
    if flask.request.endpoint == "health":
        return flask.make_response({"status": "unavailable", "cause": text}, refusal.status)
    if flask.request.blueprint == "api":
        return flask.make_response({"error": text}, refusal.status)
    if flask.request.accept_mimetypes.best_match(["text/plain", "text/html"]) == "text/html":
        return flask.Response(flask.render_template("notice.html", refusal=refusal), refusal.status)
    return flask.Response(text, refusal.status, mimetype="text/plain")


def _refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException():
            return Refusal(error.code or 500, error.name, error.description or "")
        case DependencyException():  # a script that Dash does not ship
            return _refusal(NotFound())
        case ReadOnlyError():
            return Refusal(
                403, error.cause, f"{error.remedy}." if flask.g.get("user_name") else "Log in first."
            )
        case InputError() if flask.g.get("user_name") and flask.request.endpoint != "health":
            return Refusal(400, "That did not work", str(error))
        case InputError():  # the workspace's state is no stranger's business
            log.error("%s", error)
            return Refusal(503, "Wattloom is not available", "The server's log says why.")
    return Refusal(500, "That did not work", log_unexpected(error))
