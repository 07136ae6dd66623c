"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import meters, shapes
from dashboard.components import controls, editing, headline
from dashboard.components.cards import card, chart_card, row, table_card, tabs
from dashboard.pages.building import forms
from dashboard.pages.building.view import BuildingView


def layout(view: BuildingView) -> list[Component]:
    return [
        *headline.top("building", html.Span("Building", id="building-name"), _controls(view)),
        html.Div(id="building-doubts"),
        row(_carpet(), _typical()),
        tabs(
            "building",
            view.tab,
            calendar=("Calendar", _calendar(view)),
            base=("Base load", _base_load()),
            hours=("Opening hours", _hours()),
            unusual=("Unusual days", _unusual()),
            weather=("Weather", _weather()),
            compare=("Before and after", _compare(view)),
            peers=("Peers", _peers()),
            quality=("Data quality", _quality()),
        ),
        editing.signal("building"),
    ]


def _controls(view: BuildingView) -> list[Component]:
    names = meters.buildings(view.data)["name"].sort_values().to_dict()
    return [
        controls.select("building-id", "Building", view.id, names, width=260),
        controls.segmented(
            "building-peers", "Typical days against", view.peers, {"shape": "Same shape", "use": "Same use"}
        ),
        html.Div(id="building-facts", className="bar-note"),
    ]


def _carpet() -> Component:
    return chart_card(
        "building-carpet",
        "Every hour of every day",
        "A column is a day, from midnight at the top to midnight at the bottom, coloured by load. Look for "
        "nights and weekends that stay busy. Gaps are missing or excluded readings. Drag to zoom.",
        span=8,
        height=400,
    )


def _typical() -> Component:
    return chart_card(
        "building-typical",
        "Typical days",
        "The line is this building's median day in its latest year. The band holds the middle half of its "
        "peers, each scaled to this building's mean load, so it shows when they use energy, not how much.",
        span=4,
        height=376,
        footer=html.Div(id="building-band", className="legend"),
    )


def _calendar(view: BuildingView) -> list[Component]:
    return [
        chart_card(
            "building-calendar",
            "The shape of each day",
            "Each square is a day, coloured by the portfolio's typical day that it most resembles (K-means, "
            "as on the load shapes page). Incomplete and flat days have no shape.",
            span=8,
            height=260,
            controls=[
                controls.select(
                    "building-k", "Shapes (k)", view.k, {k: str(k) for k in shapes.K_RANGE}, width=70
                )
            ],
        ),
        chart_card(
            "building-duration",
            "Hours by load (duration curve)",
            "The latest year's hours, sorted from the highest load to the lowest. A tall, thin peak on the "
            "left is costly in demand charges; the floor on the right is paid for all year.",
            span=4,
            height=260,
        ),
    ]


def _base_load() -> list[Component]:
    return [
        chart_card(
            "building-nights",
            "Load at rest, day by day",
            "Each day's fourth-lowest hour. The base load is the 10th percentile of all hours. The peers' "
            "norm is the base load that would make it the same share of the mean load as theirs, "
            "allowing for the mean load falling with it.",
            span=8,
        ),
        chart_card(
            "building-base-rank",
            "Base load among peers",
            "Peers of the same use, from the one that shuts down furthest to the one that stays most level. "
            "This needs no floor area.",
            span=4,
        ),
    ]


def _hours() -> list[Component]:
    return [
        chart_card(
            "building-week",
            "The typical week and its opening hours",
            "The median load in each hour of the week, with the opening hours framed.",
            span=6,
            height=260,
        ),
        chart_card(
            "building-running",
            "Running when shut",
            "Energy above the idle load in hours when the building should be shut, summed over a year. "
            "Starting up and shutting down are allowed an hour each. Unusual days are counted apart.",
            span=6,
            height=260,
        ),
        card(
            "Opening hours and closures",
            "Hours are inferred from the typical week, and closures from days that stood idle. Set your own "
            "if you know better. Leave a day empty if it is shut; a closing hour before the opening hour "
            "means overnight.",
            [html.Div(id="building-schedule", className="form-stack"), editing.outcome("building-hours")],
            slot="building-schedule",
        ),
    ]


def _unusual() -> list[Component]:
    return [
        chart_card(
            "building-days",
            "Each day against what was expected",
            "Expected energy follows the weather, the type of day, and the like days just before and after. "
            "A day is unusual when it is over four standard deviations away, and by an amount that matters.",
            height=300,
        ),
        table_card("building-unusual", "Unusual days", "The latest year, largest excess first.", height=320),
    ]


def _weather() -> list[Component]:
    return [
        chart_card(
            "building-signature",
            "Daily energy against outdoor temperature",
            "Each dot is a day of the latest year. The lines are change-point fits: level where neither "
            "heating nor cooling runs, and rising beyond the balance points.",
            span=7,
            height=380,
        ),
        card(
            "What the weather explains",
            "CV(RMSE) is the typical miss on a day and NMBE the overall bias, both as shares of a mean day. "
            "They are measured on alternate weeks that the fit did not see. Under 25% is good enough to "
            "verify savings.",
            html.Div(id="building-fit"),
            span=5,
            slot="building-fit",
        ),
    ]


def _compare(view: BuildingView) -> list[Component]:
    return [
        card(
            "Did it work?",
            "A model learns the first period, and predicts what the second would have used with its own "
            "weather and weekdays. Give the date of a change to compare the year before it with the year "
            "after, or set any of the four dates yourself.",
            [forms.periods(view), html.Div(id="building-verdict")],
        ),
        chart_card(
            "building-after",
            "Measured and expected energy",
            "The second period, day by day. Expected is what it would have used had nothing changed.",
            span=6,
            height=280,
        ),
        chart_card(
            "building-avoided",
            "Energy avoided, added up",
            "Expected less measured energy, as a running total with its 90% band. A change is real once the "
            "whole band has left zero.",
            span=6,
            height=280,
        ),
        chart_card(
            "building-weeks",
            "The typical week, before and after",
            "Median load in each hour, weekday against weekday. This chart is not adjusted for weather.",
            height=240,
        ),
    ]


def _peers() -> list[Component]:
    return [
        chart_card(
            "building-eui-rank",
            "Energy intensity (EUI) among peers",
            "Peers of the same use, from the least energy per floor area to the most.",
            span=5,
            height=345,
        ),
        table_card(
            "building-similar",
            "The most similar buildings",
            "Likeness is the correlation of the typical weekday and weekend. A like building with a lower "
            "base load may show what is possible.",
            span=7,
            height=345,
            searchable=False,
        ),
    ]


def _quality() -> list[Component]:
    return [
        card(
            "Doubts about the latest year",
            "Stuck and spiking days are left out of the savings by themselves. A building with any doubt is "
            "ranked last and left out of totals until its data is corrected.",
            html.Div(id="building-flags", className="form-stack"),
            span=6,
            slot="building-flags",
        ),
        card(
            "Corrections",
            "Corrections apply to every analysis, and can be undone at any time. The readings themselves "
            "never change.",
            [
                html.Div(id="building-corrections", className="form-stack"),
                editing.outcome("building-quality"),
            ],
            span=6,
        ),
    ]
