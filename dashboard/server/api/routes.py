"""The API's routes. Long work goes to the same jobs as a page's, and the request waits a while for it."""

import threading
import time

import flask
from flask.typing import ResponseReturnValue

from core.errors import InputError
from core.runtime import jobs, workspace
from core.runtime.cache import deferring
from dashboard.components.access import is_stranger
from dashboard.server.api import posting
from dashboard.server.api.commands import Command, served
from dashboard.server.api.description import openapi
from dashboard.server.notices import Refusal

PATIENCE_SECONDS = 60
POLL_SECONDS = 0.2

routes = flask.Blueprint("api", __name__)
routes.post("/feeds/<int:id>")(posting.receive)

_may_wait = threading.Semaphore(3)  # so that the pages always have threads left


@routes.get("/openapi.json")
@routes.get("/")
def description() -> ResponseReturnValue:
    return openapi(flask.current_app.config["PREFIX"])


@routes.get("/<path:words>")
def answer(words: str) -> ResponseReturnValue:
    if is_stranger():
        raise Refusal(401, "The API needs a token", "Send it as “Authorization: Bearer TOKEN”.")
    command = served().get(words) or flask.abort(404)
    workspace.read_only.set(True)
    waits = _may_wait.acquire(blocking=False)
    try:
        return _answer(command, time.monotonic() + waits * PATIENCE_SECONDS)
    finally:
        if waits:
            _may_wait.release()


def _answer(command: Command, deadline: float) -> ResponseReturnValue:
    while True:
        try:
            with deferring():
                return flask.Response(command.answer(flask.request.args), mimetype="application/json")
        except jobs.Pending as pending:
            status = pending.status
        if status.state != "running":
            jobs.reset(status.id)
            raise InputError(status.step, "Ask again")
        if time.monotonic() > deadline:
            return {"step": status.step, "done": status.fraction}, 202, {"Retry-After": "2"}
        time.sleep(POLL_SECONDS)
