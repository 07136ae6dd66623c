"""Repainting a page: its view comes in, and the new properties of its visible slots go out.

It is a plain route, because passing a request through Dash's stores and callback queue costs the browser
more than drawing a chart does. The browser's side is assets/painting.js.
"""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal

import flask
import orjson
from pydantic import BaseModel, ValidationError

from core import store
from core.errors import InputError, log_unexpected
from core.runtime import jobs
from core.runtime.cache import deferring
from core.store import Dataset
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.encoding import to_json
from dashboard.components.headline import Headline
from dashboard.components.page import Page
from dashboard.components.states import job_progress
from dashboard.components.table import Table
from dashboard.components.view import View
from dashboard.pages import all_pages
from dashboard.server.routing import demos_on_their_way, layout_digest, units_named

routes = flask.Blueprint("painting", __name__)

Kind = Literal["chart", "table", "properties"]
Style = dict[str, Any]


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


@dataclass
class Painted:
    """One slot's outcome. Its content travels as JSON text, which the browser keeps for redrawing."""

    slot: str
    kind: Kind = "properties"
    updates: dict[str, str] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    error: str = ""
    pending: bool = False

    def fill(self, kind: Kind, content: dict[str, Any]) -> None:
        self.kind, self.updates = kind, {id: to_json(values) for id, values in content.items()}
        self.digests = {id: sha256(text.encode()).hexdigest()[:16] for id, text in self.updates.items()}

    def leave_out(self, shown: dict[str, str]) -> None:
        self.updates = {id: text for id, text in self.updates.items() if self.digests[id] != shown.get(id)}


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
    painted = _paint_slots(page, wanted, view, theme.template(asked.theme == "dark", asked.presenting))
    for slot in painted["slots"]:
        slot.leave_out(asked.shown)
    return painted | {"version": version, "query": page.query_of(view), "skipped": skipped}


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


def _paint_slots(page: Page, names: list[str], view: View, style: Style) -> dict[str, Any]:
    slots, waiting_for = [], [] if page.kinds else demos_on_their_way()
    for name in names:
        painted = Painted(f"{page.name}-{name}")
        try:
            with deferring():
                painted.fill(*_content(page, painted.slot, page.slots[name].draw(view), view, style))
        except jobs.Pending as pending:
            painted.pending = True
            waiting_for.append(pending.status)
        except Exception as error:
            painted.error = str(error) if isinstance(error, InputError) else log_unexpected(error)
            if name == "headline":
                painted.fill(*_content(page, painted.slot, Headline(painted.error, []), view, style))
        slots.append(painted)
    return {
        "slots": slots,
        "job": to_json({"children": job_progress(waiting_for[0]) if waiting_for else None}),
        "running": any(status.state == "running" for status in waiting_for),
    }


def _content(page: Page, id: str, drawn: Any, view: View, style: Style) -> tuple[Kind, dict[str, Any]]:
    match drawn:
        case Chart():
            return "chart", {id: drawn.figure(style, revision=view.subject or page.name)}
        case Table():
            return "table", {id: drawn.content()}
        case Headline():
            return "properties", {
                f"{page.name}-finding": {"children": drawn.finding},
                f"{page.name}-tiles": {"children": [tile.component() for tile in drawn.tiles]},
            }
        case _:
            return "properties", {id: drawn if isinstance(drawn, dict) else {"children": drawn}}
