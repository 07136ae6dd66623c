"""Energy day by day: the record, the calendar and unusual days."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core import shapes
from core.arrays import Dates, Floats
from core.buildings.examination import Examination
from core.buildings.history import History
from core.buildings.shape_peers import DayClusters
from core.buildings.unusual import UnusualDay
from core.errors import InputError
from core.times import day_numbers
from dashboard import theme
from dashboard.components.chart import DAY_MS, Chart, Trace, axis, date_axis, hover, legend_entry, line, steps
from dashboard.components.table import Column, Table
from dashboard.components.week import WEEKDAY_AXIS
from dashboard.pages.building.figures.hourly import DATE
from dashboard.theme import digits

CALENDAR_DAYS = 2 * 366
NO_SHAPE = "No shape"
NOT_FOR_HEATING = "Single days of heating vary too much to judge; “Findings” has the days that wasted it"


def day_line(
    dates: Dates, values: Floats, colour: str, name: str, sentence: str, width: float = 1.5
) -> Trace:
    """A line through days that breaks where days are missing."""
    offsets = (dates - dates[0]).astype(int)
    every_day = np.full(offsets[-1] + 1, np.nan)
    every_day[offsets] = values
    return line(None, every_day, colour, width, name=name, x0=str(dates[0]), dx=DAY_MS, **hover(sentence))


def calendar(found: DayClusters) -> Chart:
    dates = found.dates[-CALENDAR_DAYS:]
    labels = found.labels[-CALENDAR_DAYS:]
    names = [*(cluster.name for cluster in found.clusters), NO_SHAPE]
    colours = [
        *(theme.category(cluster.colour) for cluster in found.clusters),
        theme.faded(theme.MUTED, 0.25),
    ]
    places = np.where(labels == shapes.NONE, len(names) - 1, labels)
    week, weekday = np.divmod(day_numbers(dates), 7)
    cells = weekday, week - week[0]
    z = np.full((7, cells[1][-1] + 1), np.nan)
    text = np.full((7, cells[1][-1] + 1), "", dtype=object)
    z[cells] = places
    text[cells] = [
        f"{day:%A} {theme.day(day)}: {names[place]}"
        for day, place in zip(dates.tolist(), places, strict=True)
    ]
    squares = {
        "type": "heatmap",
        "z": z,
        "x0": str(dates[0] - weekday[0] + 3),
        "dx": 7 * DAY_MS,
        "xgap": 2,
        "ygap": 2,
    }
    squares |= {"text": text.tolist(), "hoverongaps": False, **steps(colours), **hover("%{text}")}
    shares = np.bincount(places, minlength=len(names)) / len(places)
    key = [
        legend_entry(f"{name} {theme.percent(share)}", colour)
        for name, colour, share in zip(names, colours, shares, strict=True)
        if share
    ]
    layout = {
        "xaxis": date_axis(showline=False),
        "yaxis": WEEKDAY_AXIS,
        "showlegend": True,
        "margin": {"l": 48},
    }
    return Chart([squares, *key], layout, pd.DataFrame({"Date": dates, "Shape": np.array(names)[places]}))


def record(history: History) -> Chart:
    """For a building without hourly readings."""
    days = history.metered()
    if not len(days):
        raise InputError("This building has no whole day of readings or bills", "Import more")
    sentence = f"%{{y:{digits(days.daily)}}} kWh a day on {DATE}"
    trace = day_line(days.dates, days.daily, theme.ACCENT, "Measured", sentence)
    trace |= {"fill": "tozeroy", "fillcolor": theme.faded(theme.ACCENT, 0.16), "showlegend": False}
    layout = {"xaxis": date_axis(), "yaxis": axis("Energy (kWh a day)", rangemode="tozero")}
    return Chart([trace], layout, pd.DataFrame({"Date": days.dates, "Energy (kWh a day)": days.daily}))


def against_expected(year: Examination) -> Chart:
    if year.expected is None:
        raise InputError(NOT_FOR_HEATING)
    days = year.days
    unusual = year.unusual_days
    kwh = f"%{{y:{digits(days.daily)}}} kWh"
    traces = [
        day_line(
            days.dates,
            year.expected,
            theme.faded(theme.MUTED, 0.7),
            "Expected",
            f"{kwh} expected on {DATE}",
            1,
        ),
        day_line(days.dates, days.daily, theme.ACCENT, "Measured", f"{kwh} on {DATE}"),
        _marks([day for day in unusual if day.excess_kwh > 0], "Unusually high", theme.BAD, "triangle-up"),
        _marks([day for day in unusual if day.excess_kwh < 0], "Unusually low", theme.COLD, "triangle-down"),
    ]
    layout = {
        "xaxis": date_axis(),
        "yaxis": axis("Energy (kWh a day)", rangemode="tozero"),
    }
    numbers = pd.DataFrame(
        {"Date": days.dates, "Measured (kWh)": days.daily, "Expected (kWh)": year.expected}
    )
    return Chart(traces, layout, numbers)


def unusual_days(year: Examination) -> Table:
    if not year.unusual_days:
        raise InputError(NOT_FOR_HEATING if year.expected is None else "No day of the year was unusual")
    rows = pd.DataFrame(year.unusual_days).astype({"day": str})
    size = digits(rows["kwh"])
    columns = [
        Column("day", "Date"),
        Column("reason", "What happened", width=380),
        Column("kwh", "Used (kWh)", size),
        Column("excess_kwh", "Excess (kWh)", f"+{size}"),
    ]
    return Table(rows, columns)


def _marks(days: Sequence[UnusualDay], name: str, colour: str, symbol: str) -> Trace:
    return {
        "mode": "markers",
        "name": name,
        "x": [str(day.day) for day in days],
        "y": [day.kwh for day in days],
        "text": [f"{theme.day(day.day)}: {day.reason} ({theme.energy(abs(day.excess_kwh))})" for day in days],
        "marker": {"color": colour, "size": 10, "symbol": symbol},
        **hover("%{text}"),
    }
