"""The evidence for a building's findings."""

import numpy as np
import pandas as pd

from core.buildings.assessment import Assessment
from core.buildings.detail import Detail
from core.buildings.examination import Examination
from dashboard import theme
from dashboard.components.buildings import PART_COLOURS, PART_NAMES
from dashboard.components.chart import DAY_MS, Chart, axis, date_axis, hover
from dashboard.pages.building.figures.daily import day_line
from dashboard.pages.building.figures.hourly import DATE, level
from dashboard.theme import digits


def day_by_day(year: Examination) -> Chart:
    """Each part is one filled outline, not 365 bars: far quicker to draw. Days left out stay empty."""
    wasted = year.shown_by_day
    series = {"The rest of its use": (year.days.daily - sum(wasted.values()), theme.faded(theme.MUTED, 0.45))}
    series |= {PART_NAMES[part]: (kwh, PART_COLOURS[part]) for part, kwh in wasted.items()}
    amount = f"%{{y:{digits(year.days.daily)}}} kWh"
    dates = year.days.dates
    every_day = np.arange(dates[0], dates[-1] + 1)
    traces = [
        {"x0": str(dates[0]), "dx": DAY_MS, "y": pd.Series(kwh, dates).reindex(every_day), "name": name}
        | {"stackgroup": "all", "mode": "lines", "line": {"width": 0, "shape": "hvh"}, "fillcolor": colour}
        | hover(f"{name}: {amount} on {DATE}")
        for name, (kwh, colour) in series.items()
    ]
    layout = {"xaxis": date_axis(), "yaxis": axis("Energy (kWh a day)"), "hoverdistance": -1}
    numbers = {f"{name} (kWh)": kwh for name, (kwh, _) in series.items()}
    return Chart(traces, layout, pd.DataFrame({"Date": dates} | numbers))


def load_at_rest(year: Assessment, found: Detail) -> Chart:
    assert found.year
    heats = found.building.own.known.heats
    name = "Mean load" if heats else "At rest"
    traces = []
    frames = []
    for label, days, colour in (
        ("Earlier years", found.earlier.examinable(hourly=True), theme.faded(theme.MUTED, 0.7)),
        ("This year", found.year.days, theme.ACCENT),
    ):
        if len(days):
            kw = days.daily / 24 if heats else days.quiet_kw
            traces.append(
                day_line(days.dates, kw, colour, label, f"{name}: %{{y:{digits(kw)}}} kW on {DATE}")
            )
            frames.append(pd.DataFrame({"Date": days.dates, f"{name} (kW)": kw}))
    levels = [level(year.base_kw, "Base load", theme.MUTED)] if np.isfinite(year.base_kw) else []
    if (excess_kw := found.building.base_excess_kw) > 0:
        levels.append(level(year.base_kw - excess_kw, "Peers' norm", theme.COLD))
    if year.rise:
        risen = level(year.rise.from_kw + year.rise.kw, "Risen to", theme.BAD)
        levels.append(risen | {"xref": "x", "x0": str(year.rise.first), "x1": str(year.rise.last)})
    layout = {
        "xaxis": date_axis(),
        "yaxis": axis("Load (kW)", rangemode="tozero"),
        "shapes": levels,
        "showlegend": True,
    }
    return Chart(traces, layout, pd.concat(frames, ignore_index=True))
