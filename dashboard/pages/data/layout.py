"""Where everything stands on the page. It names no dataset, so an import never reopens it."""

import dash_bootstrap_components as dbc
from dash import dcc, html
from dash.development.base_component import Component

from core.ingest import limits
from dashboard.components import controls, headline, states
from dashboard.components.access import can_edit
from dashboard.components.cards import card, chart_card, table_card, tabs
from dashboard.components.elements import attributes, icon, legend
from dashboard.pages.data.figures import COVERAGE_KEY
from dashboard.pages.data.forms import action
from dashboard.pages.data.view import KINDS, DataView


def layout(view: DataView) -> list[Component]:
    return [
        *headline.top("data", "Data", []),
        html.Div(id="data-message", **attributes(data_limit=limits.UPLOAD_BYTES)),
        tabs(
            "data",
            view.tab,
            files=("Import", _importing()),
            datasets=("Datasets", _datasets()),
            coverage=("Coverage", _coverage(view)),
            buildings=("Buildings", _buildings(view)),
        ),
        _dialog(),
        html.Datalist(id="data-zones"),
        dcc.Store(id="data-edit"),
        dcc.Store(id="data-edited"),
    ]


def _importing() -> list[Component]:
    start = [
        card("Drop in the files you already have", "", _drop_zone() if can_edit() else _locked(), span=8),
        card("No files at hand?", "", [_examples(), html.Div(id="data-public")], span=4),
    ]
    return [html.Div([html.Div(start, className="card-row data-start"), _checking()], id="data-stage")]


def _locked() -> Component:
    return states.notice("Your account can look at the data, but not change it. Ask an editor.", "neutral")


def _drop_zone() -> Component:
    buttons = [
        action("Choose files", "chooseFiles", primary=True),
        action("Choose a folder", "chooseFiles", folder="yes"),
    ]
    return html.Div(
        [
            icon("cloud-arrow-up"),
            html.P("Drop files, a folder or a zip here", className="drop-title"),
            html.P(
                "Meter readings, regional load, occupancy or air quality, as CSV, Excel, Parquet, Green "
                "Button or NEM12. You see what was understood before anything is stored.",
                className="weak",
            ),
            html.Div(buttons, className="data-actions"),
        ],
        id="data-drop",
        className="drop-zone",
    )


def _examples() -> Component:
    links = [
        html.A([icon("download"), label], href=f"examples/{kind}.zip", download="")
        for kind, label in KINDS.items()
    ]
    note = html.P("Small and simulated. Drop one back in to try it.", className="weak")
    return html.Div([html.H3("Example files"), note, html.Div(links, className="data-examples")])


def _checking() -> Component:
    understood = card(
        "What was understood",
        "Compare the total with a bill for the same period. If anything is wrong, correct it on the right.",
        [html.Div(id="data-verdict"), html.Div(id="data-facts")],
        slot="data-verdict",
    )
    chart = chart_card(
        "data-preview",
        "The readings",
        "All the files' readings together, as they would be stored.",
        height=190,
    )
    corrections = card(
        "Corrections",
        "Whatever is left on Automatic is read from the files. Corrections are remembered for the next file "
        "with the same headings.",
        html.Div(id="data-form"),
        slot="data-form",
    )
    rows = card(
        "The first rows",
        "The file as it is written. Above each column is its role; choose another to correct it.",
        html.Div(id="data-rows"),
        slot="data-rows",
    )
    report = table_card(
        "data-report",
        "Report",
        "What was understood, converted and replaced, and each row that was set aside, with its line.",
        height=300,
    )
    columns = [
        html.Div([understood, chart], className="data-column span-7"),
        html.Div(corrections, className="data-column data-corrections span-5"),
    ]
    return html.Div([*columns, rows, report], className="card-row data-checking")


def _picker(field: str, value: str) -> Component:
    """Its options come from a slot."""
    control = dbc.Select([value], value, id=f"data-{field}", size="sm")
    return controls.labelled(f"data-{field}", "Dataset", control, 170)


def _datasets() -> list[Component]:
    return [
        card("Datasets", "", html.Div(id="data-list"), slot="data-list", controls=[html.Div(id="data-undo")]),
    ]


def _coverage(view: DataView) -> list[Component]:
    return [
        chart_card(
            "data-coverage",
            "Coverage",
            "A row is a meter, room, region or sensor, with the least sound at the top. A flat run is one "
            "value for a day or more; a spike is over three times the peak of a busy day. Where a cell holds "
            "several days it shows the worst. Drag to zoom, and double-click to see up to 200 rows.",
            height=660,
            controls=[_picker("checked", view.checked)],
            footer=legend(COVERAGE_KEY),
        ),
        table_card(
            "data-soundness", "Days by series", "How many of each series' days are in each state.", height=320
        ),
    ]


def _buildings(view: DataView) -> list[Component]:
    importing = [action("Import a table", "chooseFiles", portfolio="yes")] if can_edit() else []
    hint = html.Span("Double-click to edit", className="weak small") if can_edit() else html.Span()
    return [
        table_card(
            "data-buildings",
            "Buildings",
            "Each change is saved at once, and the last one can be undone under Datasets. A new time zone "
            "moves the local clock, not the readings: if their stamps were read in the wrong zone, undo "
            "that import and repeat it.",
            controls=[hint, _picker("portfolio", view.portfolio), *importing],
        ),
        table_card(
            "data-meters",
            "Which meters add up to which building",
            "Give several meters the same building to add them up. A name that is new makes a new building.",
            height=320,
        ),
    ]


def _dialog() -> Component:
    name = dbc.Input(id="data-new-name", name="new-name", maxLength=80)
    buttons = [action("Cancel", "closeDialog"), action("", "confirmDialog", primary=True)]
    return html.Dialog(
        [
            html.H2(id="data-dialog-title"),
            html.P(),
            controls.labelled("data-new-name", "New name", name),
            html.Div(buttons, className="data-actions"),
        ],
        id="data-dialog",
        **attributes(aria_labelledby="data-dialog-title"),
    )
