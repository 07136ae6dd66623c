"""Repainting a page: its view comes in, and the new properties of its visible slots go out.

It is a plain route, because passing a request through Dash's stores and callback queue costs the browser
more than drawing a chart does. The browser's side is assets/painting.js.
"""

from contextlib import suppress
from datetime import datetime
from typing import Any

import flask
import orjson
from dash.development.base_component import Component
from pydantic import BaseModel, ValidationError

from core import store
from core.errors import InputError
from core.runtime import jobs
from core.runtime.cache import deferring
from core.store import Dataset
from dashboard.components.encoding import to_json
from dashboard.components.page import Page
from dashboard.components.states import job_progress
from dashboard.components.view import View
from dashboard.pages import all_pages
from dashboard.server import last_results
from dashboard.server.painted import Look, Painted, paint_slot
from dashboard.server.routing import demos_on_their_way, layout_digest, units_named

routes = flask.Blueprint("painting", __name__)


class Request(BaseModel):
    page: str
    view: dict[str, Any]
    layout: str = ""  # the digest of the layout that the browser has
    version: str | None = None  # of the data that it shows
    skip: set[str] = set()  # slots that are off screen, and can wait
    done: set[str] = set()  # slots that were painted just now
    shown: dict[str, str] = {}  # by id, the digest of the content that the browser has
    watching: bool = False  # paint only if the data has changed
    theme: str = "light"
    units: str = "metric"
    presenting: bool = False
    cancel: str = ""  # a job
    retry: str = ""


@routes.post("/paint")
def paint() -> flask.Response:
    try:
        asked = Request.model_validate_json(flask.request.get_data())
    except ValidationError:
        flask.abort(400)
    page = all_pages().get(asked.page) or flask.abort(404)
    if asked.cancel:
        jobs.cancel(asked.cancel)
    if asked.retry:
        jobs.reset(asked.retry)
    return flask.Response(orjson.dumps(_reply(page, asked)), mimetype="application/json")


def _reply(page: Page, asked: Request) -> dict[str, Any]:
    shown = _shown(page, asked.view.get("dataset"))
    version = " ".join(f"{dataset.name} {dataset.fingerprint[:16]}" for dataset in shown)
    dataset = shown[0] if page.kinds and shown else None
    changed = asked.version not in (None, version)
    if (page.kinds and not dataset) or (changed and _outgrown(page, dataset, asked.layout)):
        return {"reopen": True}
    if asked.watching and not changed:
        return {}
    view = page.view_of(asked.view, dataset, units_named(asked.units))
    in_view = [name for name, slot in page.slots.items() if slot.tab in (None, view.tab)]
    # After a change nothing may wait, or the page would mix old data and new.
    wanted = [name for name in in_view if changed or f"{page.name}-{name}" not in asked.skip | asked.done]
    skipped = bool(asked.skip) and wanted != in_view
    look = Look(asked.theme == "dark", asked.presenting)
    slots, waiting_for = _paint_slots(page, wanted, view, look)
    status: list[Component] = [job_progress(waiting_for[0])] if waiting_for else []
    if dataset and not waiting_for and not skipped:
        last_results.note_complete(page, dataset)
    elif dataset and waiting_for and (last := _paint_last(page, in_view, asked, dataset, look)):
        slots, stood = last
        status.insert(0, last_results.label(stood))
        version = f"before {version}"  # so that the next request paints everything again
        skipped = False
    return {
        "slots": [slot.without(asked.shown) for slot in slots],
        "job": to_json({"children": status or None}),
        "running": any(job.state == "running" for job in waiting_for),
        "version": version,
        "query": page.query_of(view),
        "skipped": skipped,
    }


def _shown(page: Page, name: str | None) -> list[Dataset]:
    """The datasets whose changes the page must follow: its own or, if it has none, all."""
    return (
        [dataset for dataset in page.datasets() if dataset.name == name] if page.kinds else store.datasets()
    )


def _outgrown(page: Page, dataset: Dataset | None, digest: str) -> bool:
    try:
        return layout_digest(page, dataset) != digest
    except InputError:
        return True


def _paint_slots(
    page: Page, names: list[str], view: View, look: Look
) -> tuple[list[Painted], list[jobs.Status]]:
    """The slots, and the jobs that some of them wait for."""
    slots = []
    waiting_for = [] if page.kinds else demos_on_their_way()
    for name in names:
        painted = Painted(f"{page.name}-{name}", pending=True)
        try:
            with deferring():
                painted = paint_slot(page, name, view, look)  # stands even if it shows only what is ready
        except jobs.Pending as pending:
            waiting_for.append(pending.status)
        slots.append(painted)
    return slots, waiting_for


def _paint_last(
    page: Page, names: list[str], asked: Request, dataset: Dataset, look: Look
) -> tuple[list[Painted], datetime] | None:
    """The whole page from one earlier snapshot whose results are all there, with that snapshot's time."""
    for earlier, stood in last_results.candidates(page, dataset):
        with suppress(jobs.Pending, InputError), deferring(start_jobs=False):
            view = page.view_of(asked.view, earlier, units_named(asked.units))
            if page.query_of(view) == page.query_of(page.view_of(asked.view, dataset)):  # same fuel and group
                slots = [paint_slot(page, name, view, look) for name in names]
                if not any(slot.error for slot in slots if slot.slot == f"{page.name}-headline"):
                    return slots, stood
    return None
