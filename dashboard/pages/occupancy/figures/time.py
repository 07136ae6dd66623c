"""The time axis that the page's charts share."""

from typing import Any

import numpy as np
import pandas as pd

from core.floor import Day


def clock_axis(**settings: Any) -> dict[str, Any]:
    """For times given by `milliseconds`."""
    return {
        "type": "date",
        "tickformat": "%H:%M",
        "hoverformat": "%H:%M",
        "title": {"text": "Time of day"},
        **settings,
    }


def milliseconds(seconds: np.ndarray) -> np.ndarray:
    return seconds * 1000.0


def times(day: Day) -> pd.Index:
    """Each step's time as text, for a download."""
    return pd.to_datetime(day.clock, unit="s").strftime("%H:%M:%S")
