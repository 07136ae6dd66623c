"""What the Import tab's buttons do. assets/data.js asks, and applies the reply."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output

from core import store
from core.errors import InputError, log_unexpected
from core.ingest import public
from core.ingest.importer import importer
from core.ingest.uploads import Settings, Upload
from core.runtime import jobs
from dashboard.components import states
from dashboard.pages.data.importing import forms
from dashboard.pages.data.importing.public_sets import fetch_job

Request = dict[str, Any]
Reply = tuple[str, dict[str, str]]  # a message, and the settings of the view to change


def register(app: Dash) -> None:
    outputs = Output("data-message", "children"), Output("data-edited", "data")
    app.callback(*outputs, Input("data-edit", "data"), prevent_initial_call=True)(edit)
    app.clientside_callback(
        ClientsideFunction("wattloom", "dataEdited"), Input("data-edited", "data"), prevent_initial_call=True
    )


def edit(request: Request) -> tuple[Any, dict[str, Any]]:
    reply = {"number": request["number"], "view": {}}
    try:
        message, view = _EDITS[request["edit"]](request)
    except Exception as error:
        return states.notice(str(error) if isinstance(error, InputError) else log_unexpected(error)), reply
    return states.notice(message, "good") if message else None, reply | {"view": view}


def _corrected(request: Request) -> tuple[Upload, Settings]:
    upload, fields = Upload(request["upload"]), request["fields"]
    before = upload.settings()
    kind = fields["kind"] if fields.get("kind") in store.KINDS else before.kind
    options = forms.options_from(fields, importer(kind).options.declared())
    if kind != before.kind:
        options = {name: value for name, value in options.items() if name == "timezone"}
    name = fields.get("name", before.name).strip()
    return upload, replace(before, kind=kind, name=name, options=options, confirmed=False)


def _correct(request: Request) -> Reply:
    upload, settings = _corrected(request)
    upload.change(settings)
    return "", {}


def _import(request: Request) -> Reply:
    upload, settings = _corrected(request)
    if not upload.settings().confirmed or not upload.outcome().stored:
        upload.confirm(settings)
    with suppress(jobs.Pending):
        upload.outcome()
    return "", {}


def _remove(request: Request) -> Reply:
    if request["use"].isidentifier():
        Upload(request["upload"]).discard(request["use"])
    return "", {}


def _discard(request: Request) -> Reply:
    with suppress(InputError):
        Upload(request["upload"]).discard()
    return "", {"upload": ""}


def _fetch(request: Request) -> Reply:
    job = fetch_job(request["set"])
    jobs.reset(job)
    jobs.request(job, "", _fetched, request["set"])
    return "", {}


def _fetched(key: str) -> None:
    """A job's result is kept in a file, and the readings need not be."""
    public.fetch(key)


def _undo(request: Request) -> Reply:
    undone = store.undo(Upload(request["upload"]).settings().name)
    return f"Undone: {undone.action}.", {"upload": ""} if request.get("closes") else {}


_EDITS: dict[str, Callable[[Request], Reply]] = {
    "correct": _correct,
    "import": _import,
    "remove": _remove,
    "discard": _discard,
    "fetch": _fetch,
    "undo": _undo,
}
