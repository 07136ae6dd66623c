"""Unix seconds, wall clocks and weekdays."""

import numpy as np
import pandas as pd

from core.arrays import Dates, Ints

HOUR = 3600
DAY = 24 * HOUR


def local_seconds(utc: Ints, timezone: str) -> Ints:
    """Unix seconds as they read on the zone's wall clock."""
    moments = pd.DatetimeIndex(utc.astype("datetime64[s]"), tz="UTC")
    return moments.tz_convert(timezone).tz_localize(None).to_numpy().astype(np.int64)


def day_numbers(dates: Dates) -> Ints:
    """Days since a Monday, so that division by seven gives the week and the weekday."""
    return (dates - np.datetime64("1970-01-05")).astype(np.int64)
