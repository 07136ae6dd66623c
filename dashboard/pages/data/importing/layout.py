"""Where everything stands on the Import tab."""

from dash import html
from dash.development.base_component import Component

from dashboard.components import states
from dashboard.components.access import can_edit
from dashboard.components.cards import card, chart_card, table_card
from dashboard.components.elements import action, icon
from dashboard.pages.data.view import KINDS


def cards() -> list[Component]:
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
    accounts = card(
        "Every column of numbers",
        "What each was taken for, what it adds up to, and the evidence. None is left out without a reason.",
        html.Div(id="data-columns"),
        slot="data-columns",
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
    return html.Div([*columns, accounts, rows, report], className="card-row data-checking")
