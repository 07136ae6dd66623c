"""Before and after."""

import numpy as np
import pandas as pd

from core.buildings.history import WEEKDAYS
from core.buildings.verification import Comparison
from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import HOUR_NAMES, Chart, axis, band, date_axis, hover, line
from dashboard.pages.building.figures.daily import day_line
from dashboard.pages.building.figures.hourly import DATE
from dashboard.theme import digits


def measured_and_expected(found: Comparison) -> Chart:
    kwh = f"%{{y:{digits(found.actual)}}} kWh"
    traces = [
        day_line(found.dates, found.expected, theme.MUTED, "Expected", f"{kwh} expected on {DATE}"),
        day_line(found.dates, found.actual, theme.ACCENT, "Measured", f"{kwh} on {DATE}"),
    ]
    layout = {
        "xaxis": date_axis(),
        "yaxis": axis("Energy (kWh a day)", rangemode="tozero"),
    }
    numbers = {"Date": found.dates, "Measured (kWh)": found.actual, "Expected (kWh)": found.expected}
    return Chart(traces, layout, pd.DataFrame(numbers))


def avoided(found: Comparison) -> Chart:
    total = np.cumsum(found.expected - found.actual)
    so_far = np.cumsum(found.expected) / found.expected.sum()
    most, least = (so_far * (found.drift.expected_kwh - max(kwh, 0)) for kwh in found.drift.ordinary)
    traces = [
        band(found.dates, least, most, theme.MUTED, 0.22),
        line(
            found.dates, total, theme.ACCENT, showlegend=False, **hover(f"%{{y:,.0f}} kWh avoided by {DATE}")
        ),
    ]
    yaxis = axis("Energy avoided (kWh)", zerolinecolor=theme.MUTED)
    numbers = {
        "Date": found.dates,
        "Avoided so far (kWh)": total,
        "Ordinary drift from (kWh)": least,
        "Ordinary drift to (kWh)": most,
    }
    return Chart(traces, {"xaxis": date_axis(), "yaxis": yaxis}, pd.DataFrame(numbers))


def typical_weeks(found: Comparison) -> Chart:
    if found.weeks is None:
        raise InputError("This needs readings of an hour or less in both periods")
    hours = np.arange(168) + 0.5
    names = [f"{day} {hour}" for day in WEEKDAYS for hour in HOUR_NAMES]
    weeks = {"Before": found.weeks[0].ravel(), "After": found.weeks[1].ravel()}
    traces = [
        line(
            hours,
            week,
            colour,
            name=name,
            text=names,
            **hover(f"{name}: %{{y:{digits(week)}}} kW on %{{text}}"),
        )
        for (name, week), colour in zip(weeks.items(), (theme.MUTED, theme.ACCENT), strict=True)
    ]
    layout = {
        "xaxis": {"tickvals": list(range(12, 168, 24)), "ticktext": WEEKDAYS, "range": [0, 168]},
        "yaxis": axis("Load (kW)", rangemode="tozero"),
    }
    return Chart(
        traces, layout, pd.DataFrame({"Hour": names} | {f"{name} (kW)": week for name, week in weeks.items()})
    )
