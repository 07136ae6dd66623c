"""Energy day by day: the calendar, the nights, unusual days and the weather."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core import shapes
from core.buildings.assessment import Assessment
from core.buildings.detail import WeatherFit, YearDetail
from core.buildings.history import Dates, Floats, History, day_numbers
from core.buildings.shape_peers import DayClusters
from core.buildings.unusual import UnusualDay
from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import DAY_MS, Chart, Trace, axis, date_axis, hover, legend_entry, line, steps
from dashboard.components.table import Column, Table
from dashboard.components.week import WEEKDAY_AXIS
from dashboard.pages.building.figures.hourly import DATE, level
from dashboard.theme import digits

CALENDAR_DAYS = 2 * 366
NO_SHAPE = "No shape"


def day_line(
    dates: Dates, values: Floats, colour: str, name: str, sentence: str, width: float = 1.5
) -> Trace:
    """A line through days that breaks where days are missing."""
    offsets = (dates - dates[0]).astype(int)
    every_day = np.full(offsets[-1] + 1, np.nan)
    every_day[offsets] = values
    return line(None, every_day, colour, width, name=name, x0=str(dates[0]), dx=DAY_MS, **hover(sentence))


def calendar(found: DayClusters) -> Chart:
    dates, labels = found.dates[-CALENDAR_DAYS:], found.labels[-CALENDAR_DAYS:]
    names = [*(cluster.name for cluster in found.clusters), NO_SHAPE]
    colours = [
        *(theme.category(cluster.colour) for cluster in found.clusters),
        theme.faded(theme.MUTED, 0.25),
    ]
    places = np.where(labels == shapes.NONE, len(names) - 1, labels)
    week, weekday = np.divmod(day_numbers(dates), 7)
    cells = weekday, week - week[0]
    z, text = np.full((7, cells[1][-1] + 1), np.nan), np.full((7, cells[1][-1] + 1), "", dtype=object)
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


def load_at_rest(year: Assessment, days: History, excess_kw: float) -> Chart:
    sentence = f"%{{y:{digits(days.quiet_kw)}}} kW at rest on {DATE}"
    levels = [level(year.base_kw, "Base load", theme.MUTED)]
    if excess_kw > 0:
        levels.append(level(year.base_kw - excess_kw, "Peers' norm", theme.COLD))
    if year.rise:
        risen = level(year.base_kw + year.rise.kw, "Risen to", theme.BAD)
        levels.append(risen | {"xref": "x", "x0": str(year.rise.first), "x1": str(year.rise.last)})
    layout = {
        "xaxis": date_axis(),
        "yaxis": axis("Load (kW)", rangemode="tozero"),
        "shapes": levels,
        "showlegend": True,
    }
    trace = day_line(days.dates, days.quiet_kw, theme.ACCENT, "At rest", sentence)
    return Chart([trace], layout, pd.DataFrame({"Date": days.dates, "Load at rest (kW)": days.quiet_kw}))


def against_expected(year: YearDetail, unusual: Sequence[UnusualDay]) -> Chart:
    days, kwh = year.days, f"%{{y:{digits(year.days.daily)}}} kWh"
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


def unusual_days(unusual: Sequence[UnusualDay]) -> Table:
    if not unusual:
        raise InputError("No day of the latest year was unusual")
    rows = pd.DataFrame(unusual).astype({"day": str})
    size = digits(rows["kwh"])
    columns = [
        Column("day", "Date"),
        Column("reason", "What happened", width=380),
        Column("kwh", "Used (kWh)", size),
        Column("excess_kwh", "Excess (kWh)", f"+{size}"),
    ]
    return Table(rows, columns)


def signature(fit: WeatherFit, units: theme.Units) -> Chart:
    days, degrees = fit.days, units.temperature
    sentence = f"%{{y:{digits(days.daily)}}} kWh at %{{x:.1f}} {degrees.label}"
    kinds = (
        ("Working days", ~fit.rest, fit.signatures.working, theme.category(0)),
        ("Rest days", fit.rest, fit.signatures.resting, theme.category(1)),
    )
    traces = []
    for name, chosen, fitted, colour in (kind for kind in kinds if kind[1].any()):
        outdoors = days.temperature[chosen]
        corners = np.clip(
            [-np.inf, fitted.heating_below, fitted.cooling_above, np.inf], outdoors.min(), outdoors.max()
        )
        dots = {
            "mode": "markers",
            "x": degrees(outdoors),
            "y": days.daily[chosen],
            "name": name,
            "legendgroup": name,
        }
        dots |= {
            "marker": {"color": colour, "size": 6, "opacity": 0.55},
            "text": [theme.day(day) for day in days.dates[chosen].tolist()],
        }
        traces += [
            dots | hover(f"{sentence} on %{{text}}"),
            line(
                degrees(corners),
                fitted.predict(corners),
                colour,
                3,
                legendgroup=name,
                showlegend=False,
                **hover(f"The fit gives {sentence}"),
            ),
        ]
    layout = {
        "xaxis": axis(f"Mean outdoor temperature ({degrees.label})", zeroline=False),
        "yaxis": axis("Energy (kWh a day)", rangemode="tozero"),
    }
    numbers = {
        "Date": days.dates,
        "Rest day": fit.rest,
        f"Temperature ({degrees.label})": degrees(days.temperature),
        "Measured (kWh)": days.daily,
        "Fitted (kWh)": fit.signatures.predict(days.temperature, fit.rest),
    }
    return Chart(traces, layout, pd.DataFrame(numbers))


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
