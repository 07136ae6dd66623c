"""The Buildings tab: a grid in which each cell is saved as it is left."""

from functools import lru_cache, partial
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core import meters, typed
from core.ingest.meters.editing import describe_building
from core.meters.estate import BUILDING_FIELDS
from core.store import Dataset
from dashboard.components.access import can_edit
from dashboard.components.cards import table_card
from dashboard.components.edits import Edits, Typed
from dashboard.components.elements import action
from dashboard.components.page import Slots
from dashboard.components.table import Column, Table
from dashboard.components.view import addresses
from dashboard.pages.data.picker import picker, picker_options
from dashboard.pages.data.view import DataView, portfolios

slots = Slots()
edits = Edits()


def cards(view: DataView) -> list[Component]:
    hint = html.Span("Double-click to edit", className="weak small")
    tools = [hint, action("Import a table", "chooseFiles", portfolio="yes")] if can_edit() else []
    return [
        table_card(
            "data-buildings",
            "Buildings",
            "Each change is saved at once, and can be taken back under Datasets. A site, department or group "
            "becomes a filter on the other pages. A new time zone moves the local clock, not the readings: "
            "if their stamps were read in the wrong zone, undo that import and repeat it.",
            height=520,
            controls=[*tools, picker("portfolio", view.portfolio)],
        )
    ]


@slots.fills("portfolio", tab="buildings")
def portfolio(view: DataView) -> dict[str, Any]:
    return picker_options(portfolios(), view.with_buildings)


@slots.fills("buildings", tab="buildings")
def grid(view: DataView) -> Table:
    rows = _stated(view.with_buildings, view.with_buildings.name)
    area = view.units.area
    editable = partial(Column, editable=can_edit())
    return Table(
        rows.assign(area_m2=area(rows["area_m2"]).round(2)),
        [
            Column("id", "Building", link="link", width=120),
            editable("name", "Name", width=150),
            editable("use", "Use", width=100),
            editable("area_m2", f"Area ({area.label})", ",.0f", width=80),
            editable("site", "Site", width=100),
            editable("department", "Department", width=110),
            editable("group", "Group", width=90),
            editable("timezone", "Time zone", width=140),
            editable("country", "Country", width=80),
            editable("region", "Region", width=80),
            editable("weather", "Weather station", width=100),
            editable("industry", "Industry", width=110),
            editable("climate", "Climate", width=80),
            editable("latitude", "Latitude", ".4f", width=86),
            editable("longitude", "Longitude", ".4f", width=94),
        ],
        key="id",
    )


@edits.saves("buildings")
def save_cell(view: DataView, cell: Typed) -> None:
    value: str | float = cell["value"]
    if cell["field"] == "area_m2" and cell["value"]:
        value = typed.number(cell["value"]) / view.units.area(1.0)
    describe_building(view.portfolio, cell.texts["row"], cell["field"], value)


@lru_cache(maxsize=4)
def _stated(dataset: Dataset, name: str) -> pd.DataFrame:
    """Every building, with or without a meter. Only its zone is filled in."""
    metered = meters.all_buildings(dataset)
    stated = meters.stated_buildings(dataset)
    rows = stated.reindex(stated.index.union(metered.index), columns=list(BUILDING_FIELDS))
    links = pd.Series(addresses("building", "id", metered.index, dataset=name), metered.index, object)
    return rows.fillna({"timezone": metered["timezone"]}).assign(link=links).reset_index(names="id")
