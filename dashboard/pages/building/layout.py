"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from dashboard.components import controls, headline
from dashboard.components.cards import chart_card, row, tabs
from dashboard.components.estate import scope_controls
from dashboard.components.year import year_control
from dashboard.pages.building import tab_cards
from dashboard.pages.building.view import BuildingView


def layout(view: BuildingView) -> list[Component]:
    return [
        *headline.top("building", "Building", _controls(view)),
        html.Div(id="building-doubts"),
        row(_carpet(), _typical()),
        tabs("building", view.tab, **tab_cards.all_tabs(view)),
    ]


def _controls(view: BuildingView) -> list[Component]:
    unknown = {view.id: "Choose a building"} if view.id and view.id not in view.names else {}
    peers = {"shape": "Same shape", "use": "Same use"}
    rarely = [
        controls.segmented("building-peers", "Typical days against", view.peers, peers),
        year_control("building", view),
    ]
    return [
        controls.select("building-id", "Building", view.id, unknown | view.names, width=230),
        *scope_controls("building", view, energy_only=True),
        html.Div(id="building-facts", className="bar-note"),
        controls.more("More", rarely),
    ]


def _carpet() -> Component:
    return chart_card(
        "building-carpet",
        "The whole record",
        "A column is a day, from midnight at the top to midnight at the bottom, coloured by load. Look for "
        "nights and weekends that stay busy. Gaps are missing or excluded readings. Drag to zoom. "
        "Daily readings and bills are shown as energy a day.",
        span=8,
        height=400,
    )


def _typical() -> Component:
    return chart_card(
        "building-typical",
        "Typical days",
        "The line is this building's median day of the year. The band holds the middle half of its "
        "peers, each scaled to this building's mean load, so it shows when they use energy, not how much.",
        span=4,
        height=376,
        footer=html.Div(id="building-band", className="legend"),
    )
