"""The week as a grid of weekdays by hours."""

from calendar import day_abbr, day_name
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from dashboard import theme
from dashboard.components.chart import HOUR_NAMES, Chart, Trace, hour_axis, hover, row_axis

WEEKDAY_AXIS = row_axis(list(day_abbr))


def heat(values: np.ndarray) -> Trace:
    """A heatmap's settings for something unwanted, of which none is best."""
    return {"colorscale": theme.HEAT, "zmin": 0, "zmax": max(float(values.max()), 1)}


def week_grid(
    values: np.ndarray, unit: str, amount: str, frames: Sequence[dict[str, Any]] = (), **settings: Any
) -> Chart:
    """`values` is 7 x 24, from Monday. `amount` opens the hover, and `frames` are Plotly shapes."""
    trace = {
        "type": "heatmap",
        "z": values,
        "x0": 0.5,
        "dx": 1,
        "text": [[f"{day}s in the hour from {hour}" for hour in HOUR_NAMES] for day in day_name],
        "xgap": 1,
        "ygap": 1,
        "colorbar": {"title": {"text": unit}},
        **hover(f"{amount} on %{{text}}"),
        **settings,
    }
    hours = hour_axis(6, range=[0, 24], fixedrange=True, zeroline=False)
    rows = pd.Index(list(day_name), name="Weekday")
    columns = [f"{hour} ({unit})" for hour in HOUR_NAMES]
    return Chart(
        [trace],
        {"xaxis": hours, "yaxis": WEEKDAY_AXIS, "shapes": list(frames)},
        lambda: pd.DataFrame(values, rows, columns).reset_index(),
    )
