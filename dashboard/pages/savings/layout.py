"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from core import meters
from core.buildings import settings
from dashboard.components import controls, editing, headline
from dashboard.components.access import can_edit
from dashboard.components.cards import chart_card, row, table_card, tabs
from dashboard.components.states import button
from dashboard.pages.savings.view import SavingsView

MEASURES = {"kwh": "Energy", "money": "Money", "kg_co2": "CO₂", "share": "Share of own use"}


def layout(view: SavingsView) -> list[Component]:
    return [
        *headline.top("savings", "Savings", _controls(view)),
        row(_leaders(), _when()),
        tabs(
            "savings",
            view.tab,
            list=("All findings", _list(view)),
            fixes=("Did the fixes work?", _fixes()),
            peers=("Use types and peers", _peers()),
        ),
        editing.signal("savings"),
    ]


def prices_form(prices: settings.Prices) -> list[Component]:
    def box(name: str, label: str, value: float) -> Component:
        return controls.number_box(f"savings-{name}", label, value, disabled=not can_edit())

    return [
        box("day", "Day tariff, per kWh", prices.day),
        box("night", "Night tariff, per kWh", prices.night),
        box("night_from", "Night from (hour)", prices.night_from),
        box("night_until", "Night until (hour)", prices.night_until),
        controls.text_box("savings-currency", "Currency", prices.currency, disabled=not can_edit()),
        box("kg_co2_per_kwh", "kg CO₂ per kWh", prices.kg_co2_per_kwh),
        box("base_load_cut", "Base load cut, at most (%)", round(100 * prices.base_load_cut, 4)),
    ]


def _controls(view: SavingsView) -> list[Component]:
    uses = {"": "All uses"} | {use: use for use in view.uses}
    form = [
        html.Div(id="savings-prices", className="prices-form"),
        button("savings-save-prices", "Save", primary=True, disabled=not can_edit()),
        editing.outcome("savings-prices"),
    ]
    return [
        controls.select("savings-use", "Use type", view.use, uses, width=200),
        controls.segmented("savings-by", "Rank by", view.by, MEASURES),
        html.Div(id="savings-basis", className="bar-note"),
        controls.more("Tariffs", form, "cash-coin"),
    ]


def _leaders() -> Component:
    return chart_card(
        "savings-leaders",
        "Where to look first",
        "Each bar is a building's indicative yearly saving, in three parts that never overlap. Doubtful data "
        "and findings that are done or legitimate are left out. Click a part to see its evidence.",
        span=7,
        height=400,
    )


def _when() -> Component:
    return chart_card(
        "savings-when",
        "Waste by hour, without base load",
        "The yearly saving of all these buildings, by weekday and hour on each one's own clock. A high base "
        "load wastes the same in every hour, so it is left out here.",
        span=5,
        height=400,
    )


def _list(view: SavingsView) -> list[Component]:
    table = table_card(
        "savings-table",
        "All findings",
        "Savings are indicative: they say where to look. “Above peers” is all the base load beyond their "
        "norm; only a share of the base load is counted as a saving. Doubtful data and settled "
        "findings come last.",
        height=560,
    )
    return [_status_form(view), table] if can_edit() else [table]


def _status_form(view: SavingsView) -> Component:
    names = {"": "Choose, or click a status below"} | meters.buildings(view.data)[
        "name"
    ].sort_values().to_dict()
    fields = [
        controls.select("savings-building", "Mark the finding of", view.building, names, width=270),
        controls.segmented(
            "savings-state", "As", settings.PLANNED, {state: state.capitalize() for state in settings.STATES}
        ),
        controls.date_box("savings-done_on", "If done, on", None),
        button("savings-save-status", "Save", primary=True),
        editing.outcome("savings-status"),
    ]
    return html.Section(fields, className="panel form-row")


def _fixes() -> list[Component]:
    return [
        table_card(
            "savings-fixes",
            "Findings marked as done",
            "Up to a year from each fix, against what the year before it predicts for the same weather and "
            "weekdays.",
            height=320,
            searchable=False,
        )
    ]


def _peers() -> list[Component]:
    return [
        table_card(
            "savings-peers",
            "Each use type and the peers it was held against",
            "A use type with at least ten buildings supplies its own peers. Others are held against "
            "reference figures from Building Data Genome 1 (Miller and Meggers, 2017), which are mostly of "
            "university buildings.",
            height=400,
            searchable=False,
        )
    ]
