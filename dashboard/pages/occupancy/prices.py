"""The Prices tab: its forms, its table of rooms, and what saving them does."""

from datetime import time

import pandas as pd
from dash import html
from dash.development.base_component import Component
from pydantic import ValidationError

from core.errors import InputError
from core.floor import Floor, Hours, Prices, editing
from core.floor.prices import MOST_WATTS
from core.occupancy import Outcome
from dashboard.components import form
from dashboard.components.access import can_edit
from dashboard.components.cards import card, table_card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.states import notice
from dashboard.components.table import Column, Table
from dashboard.pages.occupancy.figures.floor import room_links
from dashboard.pages.occupancy.view import OccupancyView

LEAST_PRICE = 0.0001
MOST_PRICE = 1e6

edits = Edits()


def cards() -> list[Component]:
    forms = [
        html.Div(id="occupancy-prices"),
        html.H3("The lights today"),
        html.Div(id="occupancy-hours"),
        html.H3("The yearly figure"),
        html.Div(id="occupancy-year"),
    ]
    return [
        card(
            "Prices",
            "A room is lit when the people expected in it, times the worth of an hour in the dark, outweigh "
            "its electricity. Savings are measured against lights that are kept on for the hours given "
            "here, and on motion outside them.",
            html.Div(forms, className="price-forms"),
            span=7,
            slot="occupancy-year",
        ),
        table_card(
            "occupancy-watts",
            "Each room's lights, on this day",
            "Click a room's watts to change them, or empty the cell to go back to the usual figure.",
            span=5,
            height=400,
            searchable=False,
        ),
    ]


def price_form(floor: Floor) -> list[Component | None]:
    prices = floor.prices
    fields = [
        form.text("currency", "Currency", prices.currency, width=80),
        form.number("kwh", "Price of a kWh", prices.kwh),
        form.number("dark_hour", "An hour in the dark, per person", prices.dark_hour, width=200),
        form.number("watts", "Watts in a usual room", prices.watts, width=140),
    ]
    if prices.per_step:
        rule = notice(
            f"The bill follows the step rule, not the prices below: {_step_rule(floor)}.", "neutral"
        )
        return [rule, form.form("prices", fields, "Use these prices")]
    preset = html.Span(f"The paper's kind of rule: {_step_rule(floor)}.")
    button = form.edit_button("Use the step rule", "step-rule")
    return [form.form("prices", fields), html.Div([button, preset], className="preset") if button else None]


def _step_rule(floor: Floor) -> str:
    cost = floor.cost
    light = f"its “{cost.price_column}”" if cost.price_column else f"{cost.light_cents_per_step:g}"
    return (
        f"every {floor.step_seconds} seconds, a lit room costs {light} and a person in the dark "
        f"{cost.dark_cents_per_person_step:g}, in cents"
    )


def hours_form(hours: Hours | None) -> Component:
    fields = [
        form.text(
            "start", "On from", f"{hours.start:%H:%M}" if hours else "", width=90, placeholder="Always"
        ),
        form.text("end", "Until", f"{hours.end:%H:%M}" if hours else "", width=90, placeholder="Always"),
        form.checkbox("weekends", "At weekends too", hours.weekends if hours else True),
    ]
    return form.form("hours", fields)


def rooms(floor: Floor, chosen: Outcome, always_on: Outcome) -> Table:
    ids = [floor.areas[area].id for area in floor.lit]
    rows = pd.DataFrame({"id": ids, "name": [floor.labels[area] for area in floor.lit], "watts": floor.watts})
    rows = rows.assign(link=room_links(ids), kwh=chosen.by_room.kwh[0], always=always_on.by_room.kwh[0])
    columns = (
        Column("name", "Room", link="link", width=100),
        Column("watts", "Watts", ",.0f", width=70, editable=can_edit()),
        Column("always", "Always on (kWh)", ",.2f", width=90, minor=True),
        Column("kwh", "This policy (kWh)", ",.2f", width=90, minor=True),
        Column("saved", "Saved (kWh)", ",.2f", width=80),
    )
    return Table(rows.assign(saved=rows["always"] - rows["kwh"]), columns, key="id")


@edits.saves("prices")
def save_prices(view: OccupancyView, typed: Typed) -> None:
    with typed.about("currency"):
        try:
            currency = Prices(currency=typed.text("currency")).currency
        except ValidationError:
            raise InputError("Give a sign or a code, such as € or CHF") from None
    amounts = {name: typed.number(name, LEAST_PRICE, MOST_PRICE) for name in ("kwh", "dark_hour")}
    watts = typed.number("watts", 1, MOST_WATTS)
    editing.set_prices(view.dataset, per_step=False, currency=currency, watts=watts, **amounts)


@edits.saves("step-rule")
def use_step_rule(view: OccupancyView, typed: Typed) -> Saved:
    editing.set_prices(view.dataset, per_step=True)
    return Saved("The bill now follows the step rule. Your prices are kept.")


@edits.saves("hours")
def save_hours(view: OccupancyView, typed: Typed) -> None:
    start = end = time()
    if typed["start"] or typed["end"]:
        start, end = (time(*divmod(round(60 * typed.hour(name)) % 1440, 60)) for name in ("start", "end"))
    always = start == end and bool(typed["weekends"])
    editing.set_hours(
        view.dataset, None if always else Hours(start=start, end=end, weekends=bool(typed["weekends"]))
    )


@edits.saves("watts")
def save_watts(view: OccupancyView, cell: Typed) -> None:
    """An emptied cell goes back to the usual watts."""
    editing.set_watts(
        view.dataset, cell.texts["row"], cell.number("value", 1, MOST_WATTS) if cell["value"] else None
    )
