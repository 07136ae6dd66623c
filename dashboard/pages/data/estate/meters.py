"""The Meters tab: what each meter holds, and what it is. Nothing here needs another import."""

from functools import partial
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core import meters, store
from core.errors import InputError
from core.ingest.meters.editing import METER_FIELDS, describe_meters, read_field
from core.meters.fuels import UNITS
from core.meters.inventory import inventory
from dashboard import theme
from dashboard.components import form, states
from dashboard.components.access import can_edit
from dashboard.components.cards import card, table_card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.page import Slots
from dashboard.components.table import Column, Table
from dashboard.components.view import addresses
from dashboard.pages.data.picker import picker, picker_options
from dashboard.pages.data.view import DataView, portfolios

DIRECTIONS = {direction: direction.replace("_", " ") for direction in meters.DIRECTIONS}
UNIT_LABELS = {unit: unit.replace("3", "³") for unit in UNITS}
MOST_NAMED = 6

slots = Slots()
edits = Edits()


def cards(view: DataView) -> list[Component]:
    hint = [html.Span("Double-click to edit", className="weak small")] if can_edit() else []
    return [
        html.Div(id="data-doubts", className="span-12 data-doubts"),
        table_card(
            "data-meters",
            "Meters",
            "A building's use of a fuel is the sum of its drawn meters that are part of no other. "
            "“Unexplained” is a meter's use less that of its sub-meters, while all have readings. If a file "
            "gave the wrong unit, choose the true one under “Read in”. Click a meter to see more below.",
            height=400,
            controls=[*hint, picker("metered", view.metered)],
        ),
        card("The chosen meter", "", html.Div(id="data-chosen-meter"), slot="data-chosen-meter"),
    ]


@slots.fills("metered", tab="meters")
def portfolio(view: DataView) -> dict[str, Any]:
    return picker_options(portfolios(), view.with_meters)


@slots.fills("doubts", tab="meters")
def doubts(view: DataView) -> Component | None:
    if not portfolios() or not (doubted := _like_gas(view)):
        return None
    named = ", ".join(f"“{meter}”" for meter in doubted[:MOST_NAMED])
    more = f" and {len(doubted) - MOST_NAMED:,} more" if len(doubted) > MOST_NAMED else ""
    text = f"Taken as electricity, but by name or seasons perhaps gas: {named}{more}."
    answers = [form.edit_button(f"Mark as {fuel}", "doubted", fuel=fuel) for fuel in ("gas", "electricity")]
    return states.notice(html.Div([html.Span(text), *answers], className="data-actions"), "warning")


@slots.fills("meters", tab="meters")
def grid(view: DataView) -> Table:
    rows = inventory(view.with_meters).reset_index()
    rows = rows.assign(
        link=addresses("", "meter", rows["id"]),
        direction=rows["direction"].map(DIRECTIONS),
        unit=rows["unit"].map(UNIT_LABELS),
        total_unit=rows["total_unit"].map(UNIT_LABELS),
        parent=rows["parent"].where(rows["parent"] != ""),
    )
    editable = partial(Column, editable=can_edit())
    return Table(
        rows,
        [
            Column("id", "Meter", link="link", width=170),
            editable("building", "Building", width=130),
            editable("fuel", "Fuel", choices=meters.FUELS, width=92),
            editable("direction", "Direction", choices=list(DIRECTIONS.values()), width=92, minor=True),
            editable("parent", "Part of", width=110),
            editable("unit", "Read in", choices=list(UNIT_LABELS.values()), width=76),
            Column("first", "From", width=102, minor=True),
            Column("last", "To", width=102),
            Column("total", "Total", ",.0f", width=104),
            Column("total_unit", "Unit", width=58),
            Column("unexplained_share", "Unexplained", ".0%", width=108, minor=True),
        ],
        key="id",
    )


@slots.fills("chosen-meter", tab="meters")
def chosen_meter(view: DataView) -> list[Component]:
    table = inventory(view.with_meters)
    if table.empty:
        raise InputError("This dataset has no meters yet", "Import some readings or bills")
    meter = table.loc[view.meter] if view.meter in table.index else table.iloc[0]
    fields = [
        form.text("building", "Building", meter["building"]),
        form.select("fuel", "Fuel", meter["fuel"], meters.FUELS, width=120),
        form.select("direction", "Direction", meter["direction"], DIRECTIONS, width=120),
        form.text("parent", "Part of the meter", meter["parent"], placeholder="None"),
        form.select("unit", "Read in", meter["unit"], UNIT_LABELS, width=110),
        form.number("kwh_per_m3", "kWh per m³", meter["kwh_per_m3"], width=90),
        form.day("in_service_from", "In service from", meter["in_service_from"]),
        form.day("in_service_to", "In service until", meter["in_service_to"]),
        form.number("capacity_kw", "Agreed capacity (kW)", meter["capacity_kw"], width=130),
    ]
    return [html.P(_sentence(meter)), form.form("meter", fields, about={"meter": str(meter.name)})]


@edits.saves("meters")
def save_cell(view: DataView, cell: Typed) -> None:
    describe_meters(view.metered, [cell.texts["row"]], {cell["field"]: cell["value"]})


@edits.saves("meter")
def save_meter(view: DataView, typed: Typed) -> None:
    """Only what differs is stored, so that a default stays a default."""
    meter = typed.texts["meter"]
    shown = meters.all_meters(store.dataset(view.metered)).reindex([meter]).iloc[0]
    changed = {}
    for field in METER_FIELDS:
        with typed.about(field):
            value = read_field(field, typed[field])
        if value != (shown[field] if pd.notna(shown[field]) and shown[field] != "" else None):
            changed[field] = value
    with typed.about(next(iter(changed)) if len(changed) == 1 else ""):
        describe_meters(view.metered, [meter], changed)


@edits.saves("doubted")
def settle_doubts(view: DataView, typed: Typed) -> Saved:
    doubted = _like_gas(view)
    describe_meters(view.metered, doubted, {"fuel": typed["fuel"]})
    return Saved(f"Marked {theme.count(len(doubted), 'meter')} as {typed['fuel']}.")


def _like_gas(view: DataView) -> list[str]:
    table = inventory(view.with_meters)
    return list(table.index[table["like_gas"] != ""])


def _sentence(meter: pd.Series) -> list[Any]:
    unit = UNIT_LABELS[meter["total_unit"]]
    first, last = (theme.day(pd.Timestamp(meter[end])) for end in ("first", "last"))
    text = f" holds {theme.number(meter['total'])} {unit} from {first} to {last}."
    if meter["bills"]:
        cost = (
            f", for {meter['currency']} {theme.number(meter['cost'], 2)}" if pd.notna(meter["cost"]) else ""
        )
        text += f" It has {theme.count(int(meter['bills']), 'bill')}{cost}."
    if pd.notna(meter["unexplained"]):
        share = theme.percent(meter["unexplained_share"])
        text += f" Its sub-meters leave {theme.number(meter['unexplained'])} {unit} unexplained ({share})."
    if not meter["counts"]:
        text += " It is not added to its building’s use."
    return [html.B(str(meter.name)), text]
