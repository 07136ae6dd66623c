"""POST /api/feeds/ID: a file or some readings for a feed. Like every post, it needs an editor."""

from datetime import UTC, datetime
from functools import partial
from itertools import chain
from typing import Any

from flask import request
from flask.typing import ResponseReturnValue

from core import feeds
from core.errors import InputError
from core.feeds import inbox, messages
from core.feeds.taking import take_waiting
from core.ingest.uploads import check_size
from dashboard.server.notices import Refusal
from dashboard.server.scheduler import in_worker

USUAL_NAME = "readings.csv"
RESPONSES = {
    "200": "It has been imported, now or before.",
    "202": "It is safe, and not yet imported; `waiting` lists the questions in the feed's inbox.",
    "400": "It holds nothing, or is too large; `error` says which.",
    "401": "The token is missing or not valid.",
    "403": "The token is not an editor's.",
    "404": "There is no such feed for this token.",
}
_BLOCK = 1 << 20


def receive(id: int) -> ResponseReturnValue:
    feed = next((each for each in feeds.feeds() if (each.id, each.source) == (id, feeds.Post.key)), None)
    if not feed or feed.is_paused:
        raise Refusal(404, "There is no such feed", "An administrator adds one on the Data page.")
    check_size(1, request.content_length or 0)
    own = _receive_readings(feed) if request.is_json and "name" not in request.args else _receive_files(feed)
    done = feeds.run(feed, partial(in_worker, take_waiting))
    left = [each for each in feeds.deliveries(feed) if each.id in own or each.name in own]
    waiting = [{"file": each.name, "problem": each.problem and each.problem.wording} for each in left]
    return {"imported": done.imported, "waiting": waiting}, 202 if left or done.error else 200


def operation() -> dict[str, Any]:
    """Its part of the OpenAPI description, but for the responses."""
    file = {"type": "string", "contentMediaType": "application/octet-stream"}
    bodies = {
        "application/octet-stream": file,
        "multipart/form-data": {"type": "object", "properties": {"file": file}},
        "application/json": {"type": ["object", "array"], "items": {"type": "object"}},
    }
    name = "The file's name, with its ending. It names the meter or room if the file does not."
    return {
        "operationId": "feed_post",
        "summary": "Send a file, or readings as JSON, to a feed of the source POST.",
        "parameters": [
            {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}},
            {"name": "name", "in": "query", "description": name, "schema": {"type": "string"}},
        ],
        "requestBody": {
            "required": True,
            "content": {kind: {"schema": each} for kind, each in bodies.items()},
        },
    }


def _receive_files(feed: feeds.Feed) -> list[str | None]:
    """Gives their ids in the inbox."""
    if request.mimetype == "multipart/form-data":
        files = [(file.filename, file.stream) for _, file in request.files.items(multi=True)]
    else:
        files = [(request.args.get("name"), request.stream)]
    ids = [
        inbox.receive(feed, name or USUAL_NAME, chain([first], iter(partial(stream.read, _BLOCK), b"")))
        for name, stream in files
        if (first := stream.read(_BLOCK))
    ]
    if not ids:
        raise InputError("The request holds no file")
    return ids


def _receive_readings(feed: feeds.Feed) -> list[str | None]:
    """Gives the name under which they go to the inbox."""
    request.max_content_length = messages.LARGEST_BYTES
    rows = messages.rows_in(feed, request.get_data(), messages.Envelope(datetime.now(UTC)))
    if not rows or any(messages.LEFT_OUT in row for row in rows):
        raise InputError("The body is no JSON object of readings, nor a list of them")
    messages.note(feed, rows)
    return [messages.TABLE]
