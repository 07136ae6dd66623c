"""The time axis that the page's charts share."""

from typing import Any

import numpy as np
import pandas as pd

from core.floor import Day


def clock_axis(**settings: Any) -> dict[str, Any]:
    """For times given by `moments`."""
    return {
        "type": "date",
        "tickformat": "%H:%M",
        "hoverformat": "%H:%M",
        "title": {"text": "Time of day"},
        **settings,
    }


def evenly(day: Day, every: int = 1) -> dict[str, Any]:
    """A trace's x for every so many steps. Plotly reads it far faster than a list of times."""
    step = int(day.clock[1] - day.clock[0]) if len(day) > 1 else 1
    return {"x0": str(np.datetime64(int(day.clock[0]), "s")), "dx": 1000 * step * every}


def moments(seconds: np.ndarray) -> np.ndarray:
    return seconds.astype(np.int64).astype("datetime64[s]")


def whole_day(day: Day) -> list[str]:
    """An axis's range."""
    return [str(end) for end in moments(day.clock[[0, -1]])]


def times(day: Day) -> pd.Index:
    """Each step's time as text, for a download."""
    return pd.to_datetime(day.clock, unit="s").strftime("%H:%M:%S")
