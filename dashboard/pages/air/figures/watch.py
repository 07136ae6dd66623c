"""The watch list, and the risk of each room over the last days."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core import air
from core.air.grid import STEPS_PER_WEEK, Axis
from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import DAY_MS, Chart, hover, leads_to, row_axis
from dashboard.components.table import Column, Table
from dashboard.components.view import address, addresses
from dashboard.pages.air import hindsight
from dashboard.pages.air.gauge import Gauge

COLOURS = {"above": theme.BAD, "warning": theme.WARNING, "stale": theme.MUTED, "clear": theme.GOOD}
MOST_ROWS = 30
RISK_STEPS = STEPS_PER_WEEK


def wall_clock(axis: Axis, steps: np.ndarray) -> np.ndarray:
    """Times as the site's clock shows them."""
    return axis.times_of(steps).tz_localize(None).to_numpy().astype("datetime64[m]")


def room_axis(names: list[str]) -> dict[str, Any]:
    return row_axis(names, tickfont={"size": 11})


def watch_list(
    watches: Sequence[air.Watch], gauge: Gauge, *, old: bool, sequels: Mapping[str, air.Sequel] | None = None
) -> Table:
    """With `sequels`, what happened takes the place of what to expect."""
    names = [watch.location for watch in watches]
    rows = {
        "room": names,
        "link": addresses("", "room", names, tab="timeline"),
        "colour": [COLOURS["stale" if old else watch.state] for watch in watches],
        "level": gauge.unit(np.array([watch.level for watch in watches], float)).round(gauge.digits),
        "chance": np.array([watch.probability for watch in watches], float),
        "crossing": [watch.crossing and watch.clock(watch.crossing) for watch in watches],
        "sentence": [gauge.sentence(watch) for watch in watches],
    }
    heading = "What was expected (out of date)" if old else "What to expect"
    if sequels:
        heading = "What happened"
        rows["colour"] = [hindsight.COLOURS[sequels[name].verdict] for name in names]
        rows["sentence"] = [hindsight.of_room(watch, sequels[watch.location], gauge) for watch in watches]
    columns = [
        Column("room", "Room", link="link", width=145),
        Column("level", f"Level ({gauge.unit.label})", f",.{gauge.digits}f", width=76, minor=True),
        Column("chance", "Chance", ".0%", width=80),
        Column("crossing", "From", width=90),
        Column("sentence", heading, swatch="colour", width=305),
    ]
    return Table(pd.DataFrame(rows), columns)


def risk(replay: air.Replay, watches: Sequence[air.Watch], now: int) -> Chart:
    names = [watch.location for watch in watches]
    steps = np.arange(max(now - RISK_STEPS + 1, replay.first), now + 1)
    chance = replay.probability(steps[0], now, np.array([replay.row_of[name] for name in names]))
    drawn = np.flatnonzero(np.isfinite(chance).any(axis=1))[:MOST_ROWS]
    if not len(drawn):
        raise InputError("No sensor reported in the week before this moment", "Choose another day")
    shown = [names[row] for row in drawn]
    labels = ["(silent) " * (watches[row].state == "stale") + names[row] for row in drawn]
    x, once = np.unique(wall_clock(replay, steps), return_index=True)  # an autumn hour comes twice
    trace = {
        "type": "heatmap",
        "x": x,
        "z": chance[drawn][:, once],
        "zmin": 0,
        "zmax": 1,
        "colorscale": theme.HEAT,
        "showscale": False,
        "hoverongaps": False,
        **hover("At %{x|%a %H:%M}, the chance for %{y} was %{z:.0%}"),
        **leads_to(address(tab="timeline", room=""), shown),
    }
    layout = {
        "xaxis": {"type": "date", "tickformat": "%a", "dtick": DAY_MS, "ticklabelmode": "period"},
        "yaxis": room_axis(labels),
    }

    def numbers() -> pd.DataFrame:
        return pd.DataFrame(chance.T, replay.times_of(steps).rename("time"), names).reset_index(
            allow_duplicates=True
        )

    return Chart([trace], layout, numbers)
