"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import meters
from dashboard.components import controls, headline
from dashboard.components.cards import card, chart_card, row, table_card, tabs
from dashboard.components.estate import scope_controls
from dashboard.pages.changes.view import ChangesView

LISTS = {"attention": "Needs attention", "fresh": "New this week", "open": "All open", "closed": "Closed"}


def layout(view: ChangesView) -> list[Component]:
    contents = {"table": ("All changes", [_table()]), "sensitivity": ("Sensitivity", [_sensitivity()])}
    return [
        *headline.top("changes", "Changes", _controls(view)),
        row(_list(view), _evidence()),
        tabs("changes", view.tab, **contents),
    ]


def _controls(view: ChangesView) -> list[Component]:
    found: list[Component] = [
        controls.date_box("changes-as_of", "Replay the week to", view.as_of),
        html.Div(id="changes-weeks", className="change-weeks"),
    ]
    if len(fuels := meters.drawn_fuels(view.estate)) > 1:
        labels = {"": "All fuels"} | {fuel: fuel.capitalize() for fuel in fuels}
        found.append(controls.select("changes-fuel", "Fuel", view.fuel, labels, width=120))
    return found + (scope_controls("changes", view)[-1:] if meters.groups(view.estate) else [])


def _list(view: ChangesView) -> Component:
    return card(
        "In order of money",
        "After anything that befell the whole estate come the rises, then peaks and silent meters, which "
        "have no price, and then falls. A change is listed once. It closes when the load returns, or after "
        "half a year, when it has become the norm.",
        html.Div(id="changes-list"),
        span=7,
        slot="changes-list",
        controls=[controls.select("changes-show", "Show", view.show, LISTS, width=160)],
    )


def _evidence() -> Component:
    return chart_card(
        "changes-evidence",
        "The evidence",
        "Each day, against what the four weeks before the change lead one to expect for that day’s weather "
        "and weekday. The days of the change are shaded. Nothing after the chosen week is used.",
        span=5,
        height=230,
        footer=html.Div(id="changes-detail", className="change-detail"),
    )


def _table() -> Component:
    return table_card(
        "changes-table",
        "All changes",
        "The open ones, and those that closed in the last eight weeks. A size is the mean of a change’s "
        "first four weeks, priced at what one more unit costs in those hours.",
    )


def _sensitivity() -> Component:
    return card(
        "How readily a change is raised",
        "It holds for everyone, and for the alerts. The rates were measured on the electricity of the "
        "University of Cambridge; a steadier estate has fewer alerts, and a livelier one more.",
        html.Div(id="changes-sensitivity"),
    )
