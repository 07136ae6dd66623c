"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import meters
from dashboard.components import controls, headline
from dashboard.components.cards import chart_card, row, tabs
from dashboard.components.elements import attributes, icon
from dashboard.pages.usage import panels
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import MEASURES

TITLE = "Usage"


def layout(view: UsageView) -> list[Component]:
    return [
        *headline.top("usage", TITLE, _controls(view)),
        row(_totals(view), _bridge()),
        html.Div(id="usage-basis", className="usage-basis"),
        tabs(
            "usage",
            view.tab,
            buildings=("Buildings", panels.buildings()),
            outlook=("Forecast and targets", panels.outlook()),
            peaks=("Peaks", panels.peaks(view)),
            compare=("Compare tariffs", panels.compare()),
            bills=("Bills", panels.bills()),
            tariffs=("Tariffs and carbon", panels.tariffs()),
        ),
    ]


def _controls(view: UsageView) -> list[Component]:
    """Slots give the lists of periods, buildings and meters their choices."""
    bar = [controls.select("usage-period", "Period", view.period, {view.period: ""}, width=140)]
    if len(fuels := meters.drawn_fuels(view.estate)) > 1:
        labels = {"": "All fuels"} | {fuel: fuel.capitalize() for fuel in fuels}
        bar.append(controls.select("usage-fuel", "Fuel", view.fuel, labels, width=105))
    if groups := meters.groups(view.estate):
        labels = {"": "All groups"} | {group: group for group in groups}
        bar.append(controls.select("usage-group", "Group", view.group, labels, width=120))
    more = [
        controls.date_box("usage-first", "From", view.first),
        controls.date_box("usage-last", "To", view.last),
        controls.select("usage-meter", "Meter of the chosen building", view.meter, {view.meter: ""}),
    ]
    downloads = [
        _download("file-earmark-spreadsheet", "Workbook for finance", "downloadWorkbook"),
        _download("calendar-month", "Monthly report", "downloadMonthlyReport"),
    ]
    return [
        *bar,
        controls.select("usage-building", "Building", view.building, {view.building: ""}, width=145),
        controls.segmented("usage-show", "Show", view.measure, MEASURES),
        controls.more("More", more),
        controls.more("Download", downloads, "download"),
    ]


def _download(symbol: str, label: str, action: str) -> Component:
    return html.Button(
        [icon(symbol), " ", label],
        className="btn btn-sm btn-outline-secondary",
        **attributes(data_action=action),
    )


def _totals(view: UsageView) -> Component:
    switches = [
        controls.segmented("usage-by", "By", view.by, {"month": "Month", "year": "Year"}),
        controls.switch("usage-per_area", "Per floor area", view.per_area),
    ]
    return chart_card(
        "usage-totals",
        "Against last year",
        "Each bar is what was metered or billed, with estimates for missing readings hatched on top. "
        "Diamonds "
        "mark the same days a year before. Pale bars lie outside the period. Fuels are never added as "
        "use, so "
        "that shows one fuel at a time. Per floor area covers the buildings whose area is known.",
        span=7,
        controls=switches,
    )


def _bridge() -> Component:
    return chart_card(
        "usage-bridge",
        "What made the change",
        "The steps add up exactly. Buildings that joined or left had no readings, or lacked a meter, on the "
        "same days of the other year. Weather is what last year’s buildings would have needed for this "
        "year’s temperatures. Price is the change in what a unit costs, and in fixed charges. The rest is "
        "how the buildings were used and run.",
        span=5,
    )
