"""From an address to a page's layout. The browser's side is assets/routing.js."""

import hashlib
from typing import Any

import flask
from dash import ClientsideFunction, Dash, Input, Output, html

from core import demo
from core.errors import InputError, log_unexpected
from core.runtime import jobs
from core.store import Dataset
from dashboard import theme
from dashboard.components import states
from dashboard.components.access import can_edit, is_stranger
from dashboard.components.elements import action, walk, without_click_counts
from dashboard.components.encoding import to_json
from dashboard.components.page import Page
from dashboard.components.view import address
from dashboard.pages import all_pages
from dashboard.server import shell

DEMO_JOB = "demos"

routes = flask.Blueprint("routing", __name__)

Opened = tuple[Any, Any, dict[str, Any]]  # the page's content, the picker, and what the browser must know


def register(app: Dash) -> None:
    outputs = Output("page", "children"), Output("picker", "children"), Output("opened", "data")
    app.callback(*outputs, Input("route", "data"), prevent_initial_call=True)(open_page)
    app.clientside_callback(ClientsideFunction("wattloom", "opened"), Input("opened", "data"))
    changed = ClientsideFunction("wattloom", "controlChanged")
    for page in all_pages().values():
        for field in page.view.model_fields:
            app.clientside_callback(
                changed, Input(f"{page.name}-{field}", "value"), prevent_initial_call=True
            )


@routes.post("/demos")
def add_demos() -> dict[str, Any]:
    start_demos()
    return {}


def start_demos() -> None:
    jobs.reset(DEMO_JOB)
    jobs.request(DEMO_JOB, "", demo.install_missing_kinds)


def demos_on_their_way() -> list[jobs.Status]:
    status = jobs.status(DEMO_JOB)
    return [status] if status and status.state == "running" else []


def units_named(name: str | None) -> theme.Units:
    return theme.IMPERIAL if name == "imperial" else theme.METRIC


def layout_digest(page: Page, dataset: Dataset | None) -> str:
    """Changes when new data changes the page's controls, and not only its figures."""
    layout = to_json(page.layout(page.view_of({}, dataset)))
    return hashlib.sha256(layout.encode()).hexdigest()


def open_page(route: dict[str, Any]) -> Opened:
    if (page := all_pages().get(route["page"])) is None:
        start = states.link_button("Go to the overview", address("overview"), primary=True)
        return (
            states.empty("There is no such page", "Check the address.", start, symbol="signpost-split"),
            None,
            route,
        )
    picker = None
    try:
        values = page.view.values_in(route["query"])
        dataset = None
        if page.kinds:
            datasets = page.datasets()
            if (wanted := values.get("dataset")) and not any(
                wanted in (each.name, each.id) for each in datasets
            ):
                return _without(wanted, page, datasets), None, route
            if not datasets:
                return _without_data(page, route)
            dataset = _chosen(datasets, [values.get("dataset"), *route["recent"]])
            picker = shell.picker(page, datasets, dataset)
        view = page.view_of(values, dataset, units_named(route["units"]))
        slots = [f"{page.name}-{name}" for name in page.slots]
        known: dict[str, Any] = {
            "view": view.model_dump(mode="json"),
            "layout": layout_digest(page, dataset),
            "slots": slots,
        }
        unmet = [states.notice(sentence, "warning") for sentence in view.unmet(values)]
        # A new id makes React build it afresh, without the last visit's charts, tables and open tab.
        content = html.Div([*unmet, *page.layout(view)], id=f"visit-{route['visit']}", className="visit")
        known["ids"] = [part.id for part in walk([content, picker]) if hasattr(part, "id")]
        known |= {"label": page.label, "datasetId": dataset and dataset.id}
        return without_click_counts(content), picker, route | known
    except Exception as error:
        message = str(error) if isinstance(error, InputError) else log_unexpected(error)
        manage = states.link_button("Manage data", address("data"))
        return (
            states.empty("This page cannot be shown", message, manage, symbol="exclamation-triangle"),
            picker,
            route,
        )


def _chosen(datasets: list[Dataset], wishes: list[Any]) -> Dataset:
    named = {key: dataset for dataset in datasets for key in (dataset.id, dataset.name)}
    return next((named[wish] for wish in wishes if wish in named), datasets[0])


def _without(wanted: str, page: Page, datasets: list[Dataset]) -> Any:
    others = [states.link_button(each.name, address(page.name, dataset=each.name)) for each in datasets[:6]]
    advice = "Log in first." if is_stranger() else "It may have been renamed or deleted, or be closed to you."
    return states.empty(f"This page has no dataset “{wanted}”", advice, *others, symbol="signpost-split")


def _without_data(page: Page, route: dict[str, Any]) -> Opened:
    if demos_on_their_way():
        waiting = states.empty(
            "Preparing the demo", "This happens once, and takes a few seconds.", symbol="hourglass-split"
        )
        return waiting, None, route | {"retry": True}
    title = f"No {page.kinds[0]} data yet"
    if not can_edit():
        return states.empty(title, "Ask an editor to import some."), None, route
    actions = [
        states.link_button("Import files", address("data"), primary=True),
        action("Try simulated data", "addDemos"),
    ]
    return states.empty(title, "Drop in the exports that you already have.", *actions), None, route
