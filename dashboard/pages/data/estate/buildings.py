"""The Buildings tab: a grid in which each cell is saved as it is left, and a form with every field."""

from functools import lru_cache, partial
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core import meters, store
from core.errors import InputError
from core.ingest.meters.editing import describe_building, read_field
from core.meters.estate import BUILDING_FIELDS
from core.store import Dataset
from core.typed import number, number_text
from dashboard.components import form
from dashboard.components.access import can_edit
from dashboard.components.cards import card, table_card
from dashboard.components.edits import Edits, Typed
from dashboard.components.elements import action
from dashboard.components.page import Slots
from dashboard.components.table import Column, Table
from dashboard.components.view import address, addresses
from dashboard.pages.data.picker import picker, picker_options
from dashboard.pages.data.view import DataView, portfolios

LABELS = {field: field.capitalize() for field in BUILDING_FIELDS} | {
    "timezone": "Time zone",
    "weather": "Weather station",
}

slots = Slots()
edits = Edits()


def cards(view: DataView) -> list[Component]:
    hint = html.Span("Double-click to edit", className="weak small")
    tools = [hint, action("Import a table", "chooseFiles", portfolio="yes")] if can_edit() else []
    return [
        table_card(
            "data-buildings",
            "Buildings",
            "Click a building for all its fields. "
            "Each change is saved at once, and can be taken back under Datasets. A site, department or group "
            "becomes a filter on the other pages. A new time zone moves the local clock, not the readings: "
            "if their stamps were read in the wrong zone, undo that import and repeat it.",
            height=400,
            controls=[*tools, picker("portfolio", view.portfolio)],
        ),
        card("The chosen building", "", html.Div(id="data-chosen-building"), slot="data-chosen-building"),
    ]


@slots.fills("portfolio", tab="buildings")
def portfolio(view: DataView) -> dict[str, Any]:
    return picker_options(portfolios(), view.with_buildings)


@slots.fills("buildings", tab="buildings")
def grid(view: DataView) -> Table:
    rows = _stated(view.with_buildings)
    area = view.units.area
    editable = partial(Column, editable=can_edit())
    return Table(
        rows.assign(area_m2=area(rows["area_m2"]).round(2)),
        [
            Column("id", "Building", link="link", width=150),
            editable("name", "Name", width=150),
            editable("use", "Use", width=100),
            editable("area_m2", f"Area ({area.label})", ",.0f", width=80),
            editable("site", "Site", width=100),
            editable("department", "Department", width=110),
            editable("timezone", "Time zone", width=130),
            editable("country", "Country", width=80, minor=True),
            editable("weather", "Weather station", width=100, minor=True),
        ],
        key="id",
    )


@slots.fills("chosen-building", tab="buildings")
def chosen_building(view: DataView) -> list[Component]:
    dataset = view.with_buildings
    rows = _stated(dataset).set_index("id")
    if rows.empty:
        raise InputError("This dataset has no buildings yet", "Import some readings, or a table")
    id = view.building if view.building in rows.index else rows.index[0]
    shown = _texts(rows.loc[id], view)
    labels = LABELS | {"area_m2": f"Area ({view.units.area.label})"}
    fields = [form.text(field, labels[field], shown[field], width=150) for field in BUILDING_FIELDS]
    page = html.A("Open its page", href=address("building", dataset=dataset.name, id=id))
    heading = html.P(
        [html.B(id), " ", page if id in meters.all_buildings(dataset).index else "has no meter."]
    )
    return [heading, form.form("building", fields, about={"id": id})]


@edits.saves("buildings")
def save_cell(view: DataView, cell: Typed) -> None:
    field = cell["field"]
    describe_building(view.portfolio, cell.texts["row"], {field: _read(field, cell["value"], view)})


@edits.saves("building")
def save_building(view: DataView, typed: Typed) -> None:
    """Only what differs is stored, so that a default stays a default."""
    id = typed.texts["id"]
    shown = _texts(_stated(store.dataset(view.portfolio)).set_index("id").reindex([id]).iloc[0], view)
    changed = {}
    for field in (field for field in BUILDING_FIELDS if typed[field] != shown[field]):
        with typed.about(field):
            changed[field] = _read(field, typed[field], view)
    with typed.about("weather" if "weather" in changed else ""):
        describe_building(view.portfolio, id, changed)


def _read(field: str, text: str, view: DataView) -> str | float | None:
    if field == "area_m2" and text:
        return read_field(field, number(text) / view.units.area(1.0))
    return read_field(field, text)


def _texts(building: pd.Series, view: DataView) -> dict[str, str]:
    values = dict(building) | {"area_m2": round(view.units.area(building["area_m2"]), 2)}
    return {
        field: ""
        if pd.isna(value := values[field])
        else value
        if isinstance(value, str)
        else number_text(value)
        for field in BUILDING_FIELDS
    }


@lru_cache(maxsize=4)
def _stated(dataset: Dataset) -> pd.DataFrame:
    """Every building, with or without a meter. Only its zone is filled in."""
    metered = meters.all_buildings(dataset)
    stated = meters.stated_buildings(dataset)
    rows = stated.reindex(stated.index.union(metered.index), columns=list(BUILDING_FIELDS))
    rows = rows.fillna({"timezone": metered["timezone"]}).reset_index(names="id")
    return rows.assign(link=addresses("", "building", rows["id"]))
