"""The one callback that repaints a page: view in, the visible slots' new properties out.

The browser's side, assets/painting.js, keeps at most one request in flight.
"""

from dataclasses import dataclass, field
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output
from plotly.io.json import to_json_plotly

from core import jobs, store
from core.cache import deferring
from core.errors import InputError, log_unexpected
from core.store import Dataset
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Page
from dashboard.components.states import job_progress
from dashboard.components.table import Table
from dashboard.components.view import View
from dashboard.pages import all_pages
from dashboard.server.routing import demos_on_their_way, layout_digest, units_named


@dataclass
class Painted:
    """One slot's outcome. Properties travel as JSON text, so the browser can skip unchanged ones."""

    slot: str
    in_tab: bool
    updates: dict[str, str] = field(default_factory=dict)
    error: str = ""
    pending: bool = False


def register(app: Dash) -> None:
    app.callback(Output("paint-reply", "data"), Input("paint-request", "data"), prevent_initial_call=True)(
        paint
    )
    app.clientside_callback(ClientsideFunction("wattloom", "painted"), Input("paint-reply", "data"))
    for page in all_pages().values():
        controls = [
            Input(f"{page.name}-{name}", "value", allow_optional=True) for name in page.view.model_fields
        ]
        app.clientside_callback(
            ClientsideFunction("wattloom", "controlMoved"), *controls, prevent_initial_call=True
        )


def paint(request: dict[str, Any]) -> dict[str, Any]:
    page, reply = all_pages()[request["page"]], {"number": request["number"]}
    if job := request.get("cancel"):
        jobs.cancel(job)
    if job := request.get("retry"):
        jobs.reset(job)
    shown = _shown(page, request["view"].get("dataset"))
    version = " ".join(f"{dataset.name} {dataset.fingerprint[:16]}" for dataset in shown)
    dataset = shown[0] if page.kinds and shown else None
    changed = request.get("version") not in (None, version)
    if (page.kinds and not dataset) or (changed and _outgrown(page, dataset, request["layout"])):
        return reply | {"reopen": True}
    if request.get("watching") and version == request["version"]:
        return reply
    view = page.view_of(request["view"], dataset, units_named(request["units"]))
    template = theme.template(request["theme"] == "dark", bool(request["presenting"]))
    return reply | {"version": version, "query": page.query_of(view)} | _paint_slots(page, view, template)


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


def _paint_slots(page: Page, view: View, template: dict[str, Any]) -> dict[str, Any]:
    slots, waiting_for = [], [] if page.kinds else demos_on_their_way()
    for name, slot in page.slots.items():
        if slot.tab not in (None, view.tab):
            continue
        painted = Painted(f"{page.name}-{name}", in_tab=slot.tab is not None)
        try:
            with deferring():
                updates = _properties(page, painted.slot, slot.draw(view), view, template)
            painted.updates = {id: to_json_plotly(properties) for id, properties in updates.items()}
        except jobs.Pending as pending:
            painted.pending = True
            waiting_for.append(pending.status)
        except Exception as error:
            painted.error = str(error) if isinstance(error, InputError) else log_unexpected(error)
        if name == "headline" and painted.error:
            updates = _properties(page, painted.slot, Headline(painted.error, []), view, template)
            painted.updates = {id: to_json_plotly(properties) for id, properties in updates.items()}
        slots.append(vars(painted))
    return {
        "slots": slots,
        "job": to_json_plotly({"children": job_progress(waiting_for[0]) if waiting_for else None}),
        "running": any(status.state == "running" for status in waiting_for),
    }


def _properties(page: Page, id: str, drawn: Any, view: View, template: dict[str, Any]) -> dict[str, Any]:
    match drawn:
        case Chart():
            return {id: {"figure": drawn.figure(template, revision=view.dataset or page.name)}}
        case Table():
            return {id: drawn.properties()}
        case Headline():
            return {
                f"{page.name}-finding": {"children": drawn.finding},
                f"{page.name}-tiles": {"children": [tile.component() for tile in drawn.tiles]},
            }
        case dict():
            return {id: drawn}
    return {id: {"children": drawn}}
