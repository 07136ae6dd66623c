"""Hours above the limit, by room, weekday and hour."""

from calendar import day_abbr

import numpy as np
import pandas as pd

from core import air
from dashboard.components.chart import DAY_MS, Chart, axis, hover, leads_to, plain
from dashboard.components.table import Column, Table
from dashboard.components.view import address, addresses
from dashboard.components.week import heat, week_grid
from dashboard.pages.air.figures.watch import MOST_ROWS, room_axis

HOURS_ABOVE = "Hours above the limit"
A_MONDAY = "2024-01-01"


def week(exposure: air.Exposure) -> Chart:
    rows = _worst_first(exposure)[:MOST_ROWS]
    names = [exposure.locations[row] for row in rows]
    above = exposure.above[rows].reshape(len(rows), -1)
    trace = {"type": "heatmap", "z": above, "colorbar": {"title": {"text": HOURS_ABOVE}}, **heat(above)}
    trace |= {"x0": f"{A_MONDAY} 00:30", "dx": DAY_MS // 24}
    trace |= hover("%{y} was above the limit for %{z:.1f} h on %{x|%A}s from %{x|%H}:00") | leads_to(
        address(room=""), names
    )
    days = {
        "type": "date",
        "tickformat": "%A",
        "dtick": DAY_MS,
        "ticklabelmode": "period",
        "ticks": "outside",
    }
    return Chart([trace], {"xaxis": days, "yaxis": room_axis(names)}, lambda: _numbers(exposure))


def room_week(exposure: air.Exposure, location: str) -> Chart:
    above = exposure.above[exposure.locations.index(location)]
    grid = week_grid(above, HOURS_ABOVE, "Above the limit for %{z:.1f} h in all", **heat(above))
    hours = grid.layout["xaxis"] | axis(f"Time of day in {plain(location)}")
    return Chart(
        grid.traces,
        grid.layout | {"xaxis": hours},
        lambda: _numbers(exposure).loc[lambda table: table["room"] == location],
    )


def totals(exposure: air.Exposure) -> Table:
    above = exposure.above.sum(axis=(1, 2))
    measured = exposure.measured.sum(axis=(1, 2))
    rows = {"room": exposure.locations, "above": above, "share": above / measured}
    table = pd.DataFrame(rows | {"link": addresses("", "room", exposure.locations)})
    columns = [
        Column("room", "Room", link="link", width=170),
        Column("above", "Hours above", ",.1f"),
        Column("share", "Share of time", ".1%"),
    ]
    return Table(table.iloc[_worst_first(exposure)], columns)


def _worst_first(exposure: air.Exposure) -> np.ndarray:
    return np.argsort(-exposure.above.sum(axis=(1, 2)), kind="stable")


def _numbers(exposure: air.Exposure) -> pd.DataFrame:
    index = pd.MultiIndex.from_product(
        [exposure.locations, list(day_abbr), range(24)], names=["room", "day", "hour"]
    )
    hours = {"hours above": exposure.above.ravel(), "hours measured": exposure.measured.ravel()}
    return pd.DataFrame(hours, index).reset_index()
