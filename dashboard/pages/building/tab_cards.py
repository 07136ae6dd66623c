"""The cards of each tab."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from core import shapes
from dashboard.components import controls
from dashboard.components.cards import card, chart_card, table_card
from dashboard.pages.building import forms
from dashboard.pages.building.view import BuildingView


def all_tabs(view: BuildingView) -> dict[str, tuple[str, Sequence[Component]]]:
    return {
        "findings": ("Findings", _findings()),
        "calendar": ("Calendar", _calendar(view)),
        "base": ("Base load", _base_load()),
        "hours": ("Opening hours", _hours()),
        "unusual": ("Unusual days", _unusual()),
        "weather": ("Weather", _weather()),
        "compare": ("Before and after", _compare(view)),
        "peers": ("Peers", _peers()),
        "quality": ("Data quality", _quality()),
    }


def _text_card(name: str, title: str, how_to_read: str, span: int = 12) -> Component:
    body = html.Div(id=f"building-{name}", className="form-stack")
    return card(title, how_to_read, body, span=span, slot=f"building-{name}")


def _findings() -> list[Component]:
    return [
        chart_card(
            "building-waste",
            "The days on which it was wasted",
            "Each usable day of the year, with the energy that the building's own record shows to be waste "
            "in colour. Drag to zoom.",
            span=7,
            height=340,
        ),
        _text_card(
            "found",
            "Findings",
            "They never overlap. Mark them as done, with the date, to see whether the fix worked; or as "
            "legitimate, if the building needs the energy. Savings then stops counting them.",
            span=5,
        ),
    ]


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
            "Each day's fourth-lowest hour, with earlier years in grey; the base load is the 10th percentile "
            "of the year's hours. For heating it is each day's mean load, and that of warm days. The peers' "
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
            "Starting up and shutting down are allowed an hour each, and heating three hours to warm up.",
            span=6,
            height=260,
        ),
        _text_card(
            "schedule",
            "Opening hours and closures",
            "Hours are inferred from the typical week, and closures from days that stood idle. Set your own "
            "if you know better. Leave a day empty if it is shut; a closing hour before the opening hour "
            "means overnight.",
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
            "Each dot is a day or a bill of the year, with earlier years in grey. The lines are change-point "
            "fits: level where neither heating nor cooling runs, and rising beyond the balance points.",
            span=7,
            height=380,
        ),
        card(
            "What the weather explains",
            "CV(RMSE) is the typical miss on a day and NMBE the overall bias, both as shares of a mean day. "
            "They are measured on alternate weeks or on bills that the fit did not see.",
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
            "after, or set the four dates yourself. Buildings drift without any fix, so a change is called "
            "real only if buildings as steady as this one move that far in under 1 year of 8.",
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
            "Expected less measured energy, as a running total. The grey wedge ends at what such a building "
            "ordinarily drifts by over the whole period; a change is real if the line ends outside it.",
            span=6,
            height=280,
        ),
        chart_card(
            "building-weeks",
            "The typical week, before and after",
            "Median load in each hour, weekday against weekday. This chart is not adjusted for weather.",
            height=240,
        ),
        _text_card(
            "not-routine",
            "Days that were not routine",
            "A lockdown, building works or a one-off event. Such days are left out of both periods and of "
            "all findings, for every fuel. They still count in the building's use.",
            span=7,
        ),
        _text_card(
            "guideline",
            "For contracts",
            "These figures say how well the first period is fitted, and allow for no drift. Buildings that "
            "nobody has touched often leave this band, so the verdict above does not rest on it.",
            span=5,
        ),
    ]


def _peers() -> list[Component]:
    return [
        _text_card(
            "fuels", "Energy intensity (EUI) by fuel", "A year's energy as delivered, over the floor area."
        ),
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
        _text_card(
            "flags",
            "Doubts about the year",
            "Stuck, zero and spiking readings cost only the days that they touch. Other doubts keep the "
            "building out of totals. Dismiss one that is no fault, and its days or the building count again.",
            span=7,
        ),
        _text_card(
            "corrections",
            "Corrections",
            "Corrections apply to every analysis and fuel, and can be removed at any time. The readings "
            "themselves never change.",
            span=5,
        ),
    ]
