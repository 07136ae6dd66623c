"""Load hour by hour: the carpet, the duration curve and the week."""

from typing import Any

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.buildings.assessment import Assessment
from core.buildings.findings import EARLY_START, OUT_OF_HOURS
from core.buildings.history import History
from core.buildings.schedule import Schedule
from dashboard import theme
from dashboard.components.buildings import waste_by_hour
from dashboard.components.chart import DAY_MS, HOUR_NAMES, Chart, axis, date_axis, hour_axis, hover, line
from dashboard.components.week import week_grid
from dashboard.theme import digits, figure

DATE = "%{x|%A %-d %b %Y}"


def level(value: float, label: str, colour: str) -> dict[str, Any]:
    """A line across a chart. It is named in the legend, where no curve can run through its label."""
    place = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value}
    style = {"color": colour, "width": 1.5, "dash": "dash"}
    return place | {"line": style, "name": f"{label} {figure(value)} kW", "showlegend": True}


def carpet(history: History) -> Chart:
    low, high = np.nanpercentile(history.kwh, [0.5, 99.5])  # a spike must not wash out the rest
    trace = {
        "type": "heatmap",
        "z": history.kwh.T,
        "x0": str(history.dates[0]),
        "dx": DAY_MS,
        "zmin": low,
        "zmax": high,
        "hoverongaps": False,
        "colorbar": {"title": {"text": "Load (kW)"}},
        **hover(f"%{{z:{digits(high)}}} kW in the hour from %{{y:02d}}:00 on {DATE}"),
    }
    hours = hour_axis(range=[23.5, -0.5], showgrid=False, zeroline=False)
    hours["tickvals"] = [hour - 0.5 for hour in hours["tickvals"]]
    layout = {"xaxis": date_axis(), "yaxis": hours}
    return Chart(
        [trace],
        layout,
        lambda: pd.DataFrame(
            history.kwh, pd.Index(history.dates, name="Date"), [f"{hour} (kWh)" for hour in HOUR_NAMES]
        ).reset_index(),
    )


def load_duration(year: Assessment, days: History) -> Chart:
    share = np.linspace(0, 100, 201)
    loads = np.percentile(days.kwh, 100 - share)
    curve = line(share, loads, theme.ACCENT, fill="tozeroy", fillcolor=theme.faded(theme.ACCENT, 0.16))
    curve |= {"showlegend": False} | hover(f"Load is above %{{y:{digits(loads)}}} kW in %{{x:.1f}}% of hours")
    layout = {
        "xaxis": axis("Share of hours", ticksuffix="%", range=[0, 100]),
        "yaxis": axis("Load (kW)"),
        "shapes": [level(year.base_kw, "Base load", theme.MUTED)] if np.isfinite(year.base_kw) else [],
        "showlegend": True,
    }
    return Chart([curve], layout, pd.DataFrame({"Share of hours (%)": share, "Load exceeded (kW)": loads}))


def typical_week(week: Floats, schedule: Schedule) -> Chart:
    return week_grid(week, "Load, kW", f"A typical load of %{{z:{digits(week)}}} kW", _frames(schedule))


def running_when_shut(year: Assessment) -> Chart:
    grids = (each.when for each in year.findings if each.shown and each.part in (OUT_OF_HOURS, EARLY_START))
    return waste_by_hour(sum(grids, np.zeros((7, 24))), _frames(year.schedule))


def _frames(schedule: Schedule) -> list[dict[str, Any]]:
    """The opening hours."""
    style = {"color": theme.OPENING_HOURS, "width": 2}
    return [
        {"type": "rect", "x0": start, "x1": end, "y0": day - 0.44, "y1": day + 0.44, "line": style}
        for day, start, end in schedule.stretches
    ]
