"""Totals and their changes, by fuel and by building."""

import numpy as np

from core import meters
from core.usage import Statement
from core.usage.summary import by_building, summary
from dashboard.components.table import Column, Table
from dashboard.components.view import addresses
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import MEASURES, Scale


def fuels(statement: Statement) -> Table:
    table = summary(statement)
    rows = table.assign(
        fuel=table["fuel"].str.capitalize(),
        measure=table["measure"].map(MEASURES),
        unit=table["unit"].replace("m3", "m³"),
    )
    columns = [
        Column("fuel", "Fuel", width=92),
        Column("measure", "What", width=72),
        Column("total", "Total", ",.0f"),
        Column("unit", "Unit", width=56),
    ]
    return Table(rows, [*columns, *_changes("")])


def buildings(view: UsageView) -> Table:
    statement = view.statement
    measure = view.measure
    area = view.units.area
    table = by_building(statement, measure).sort_values("cost", ascending=False, kind="stable")
    rows = table.assign(
        link=addresses("", "building", table["building"].tolist()),
        per_m2=table["per_m2"] / area.factor,
        unit=np.where(table["fuel"] == meters.WATER, "m³", "kWh"),
    ).round(
        {
            "use": 2,
            "cost": 2,
            "kg_co2": 2,
            "per_m2": 4,
            **dict.fromkeys(("estimated", "change", "like_for_like", "weather_adjusted"), 5),
        }
    )
    money = Scale.of(statement, "cost").unit().label
    columns = [
        Column("name", "Building", link="link", width=170),
        Column("fuel", "Fuel", width=90),
        Column("use", "Use", ",.0f", width=104),
        Column("unit", "Unit", width=56),
        Column("estimated", "Estimated", ".0%", width=92, minor=True),
        Column("cost", f"Cost ({money})", ",.0f", width=100),
        Column("kg_co2", "CO₂ (kg)", ",.0f", width=100, minor=True),
        Column("per_m2", f"{MEASURES[measure]} per {area.label}", ",.2f", width=96, minor=True),
    ]
    return Table(rows, [*columns, *_changes(MEASURES[measure])])


def _changes(of: str) -> list[Column]:
    return [
        Column("change", f"{of} on a year before".strip().capitalize(), "+.1%", width=104),
        Column("like_for_like", "Like for like", "+.1%", width=88),
        Column("weather_adjusted", "Weather adjusted", "+.1%", width=92),
    ]
