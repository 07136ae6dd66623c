"""Load hour by hour: the carpet, the duration curve and the week."""

from typing import Any

import numpy as np
import pandas as pd

from core.buildings.assessment import Assessment
from core.buildings.history import WEEKDAYS, Floats, History
from core.buildings.schedule import Schedule
from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hour_axis, hover, line
from dashboard.pages.building.findings import figure

DAY_MS = 86_400_000
DATE = "%{x|%A %-d %b %Y}"
HOURS = [theme.clock(hour) for hour in range(24)]
WEEKDAY_AXIS = {
    "tickvals": list(range(7)),
    "ticktext": [name[:3] for name in WEEKDAYS],
    "range": [6.5, -0.5],
    "showgrid": False,
    "zeroline": False,
    "fixedrange": True,
}


def digits(values: Any) -> str:
    """A d3 format that suits the size of some values."""
    return (
        ",.0f" if np.nanmax(np.abs(values)) >= 100 else ",.1f" if np.nanmax(np.abs(values)) >= 10 else ".2f"
    )


def level(value: float, label: str, colour: str, side: str) -> dict[str, Any]:
    """A labelled line across a chart."""
    text = {
        "text": f"{label} {figure(value)} kW",
        "textposition": "end",
        "yanchor": side,
        "font": {"color": colour},
    }
    style = {"color": colour, "width": 1.5, "dash": "dash"}
    return {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": value,
        "y1": value,
        "line": style,
        "label": text,
    }


def carpet(history: History, building: str) -> Chart:
    if np.isnan(history.kwh).all():
        raise InputError("No day of this building has readings of a day or less", "Import interval data")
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
    layout = {"xaxis": {"type": "date"}, "yaxis": hours, "uirevision": building, "margin": {"b": 28}}
    return Chart(
        [trace],
        layout,
        lambda: pd.DataFrame(
            history.kwh, pd.Index(history.dates, name="Date"), [f"{hour} (kWh)" for hour in HOURS]
        ).reset_index(),
    )


def load_duration(year: Assessment, loads: Floats) -> Chart:
    share = np.linspace(0, 100, len(loads))
    curve = line(share, loads, theme.ACCENT, fill="tozeroy", fillcolor=theme.faded(theme.ACCENT, 0.16))
    curve |= hover(f"Load is above %{{y:{digits(loads)}}} kW in %{{x:.1f}}% of hours")
    layout = {
        "xaxis": axis("Share of hours", ticksuffix="%", range=[0, 100]),
        "yaxis": axis("Load (kW)"),
        "shapes": [level(year.base_kw, "Base load", theme.MUTED, "top")],
    }
    return Chart([curve], layout, pd.DataFrame({"Share of hours (%)": share, "Load exceeded (kW)": loads}))


def typical_week(week: Floats, schedule: Schedule) -> Chart:
    return _week(week, "kW", f"A typical load of %{{z:{digits(week)}}} kW on %{{text}}", schedule, {})


def waste_by_hour(kwh: Floats, schedule: Schedule | None = None) -> Chart:
    """Yearly kWh by weekday and hour."""
    scale = {"colorscale": theme.HEAT, "zmax": max(float(kwh.max()), 1), "zmin": 0}
    return _week(kwh, "kWh a year", "%{z:,.0f} kWh a year on %{text}", schedule, scale)


def _week(grid: Floats, unit: str, sentence: str, schedule: Schedule | None, scale: Trace) -> Chart:
    trace = {
        "type": "heatmap",
        "z": grid,
        "x0": 0.5,
        "dx": 1,
        "text": [[f"{day}s in the hour from {hour}" for hour in HOURS] for day in WEEKDAYS],
        "xgap": 1,
        "ygap": 1,
        "colorbar": {"title": {"text": unit}},
        **scale,
        **hover(sentence),
    }
    frames = _frames(schedule, theme.category(0) if scale else theme.WARNING) if schedule else []
    layout = {
        "xaxis": hour_axis(6, range=[0, 24], fixedrange=True, zeroline=False),
        "yaxis": WEEKDAY_AXIS,
        "shapes": frames,
    }
    numbers = pd.DataFrame(grid, pd.Index(WEEKDAYS, name="Weekday"), [f"{hour} ({unit})" for hour in HOURS])
    return Chart([trace], layout, numbers.reset_index())


def _frames(schedule: Schedule, colour: str) -> list[dict[str, Any]]:
    style = {"color": colour, "width": 2}
    return [
        {"type": "rect", "x0": start, "x1": end, "y0": day - 0.44, "y1": day + 0.44, "line": style}
        for day, hours in enumerate(schedule.week or ())
        if hours
        for start, end in ([hours] if hours[0] < hours[1] else [(0, hours[1]), (hours[0], 24)])
    ]
