"""Outdoor temperature on a building's own days and hours."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.meters.clock import grid
from core.meters.days import Days
from core.meters.table import buildings
from core.runtime.cache import cached
from core.store import Dataset, Series
from core.times import DAY, HOUR, local_seconds

TABLE = "weather/temperature"
LONGEST_GAP = 10 * HOUR  # some airports close for the night
HOURS_FOR_A_MEAN = 20


@dataclass(frozen=True)
class Temperature:
    """Degrees Celsius, row for row with a building's `Days`; NaN where the station was silent."""

    station: str
    hourly: Floats  # day x 24
    mean: Floats


def temperature(dataset: Dataset, days: Days) -> Temperature | None:
    """The weather of a building's station, or None. A dataset's only station serves by default."""
    stations = dataset.series_names(TABLE)
    station = str(buildings(dataset).at[days.building, "weather"])
    if not station and len(stations) == 1:
        station = stations[0]
    if station not in stations:
        return None
    first_day, hourly = _station_days(dataset, station, days.timezone)
    rows = days.dates.astype(np.int64) - first_day
    inside = (rows >= 0) & (rows < len(hourly))
    aligned = np.full((len(rows), 24), np.nan)
    aligned[inside] = hourly[rows[inside]]
    hours = np.isfinite(aligned).sum(axis=1)
    mean = np.nansum(aligned, axis=1) / np.where(hours >= HOURS_FOR_A_MEAN, hours, np.nan)
    return Temperature(station, aligned, mean)


@cached(reads=(TABLE,))
def _station_days(dataset: Dataset, station: str, timezone: str) -> tuple[int, Floats]:
    return hourly_temperature(dataset.series(TABLE, station), timezone)


def hourly_temperature(series: Series, timezone: str) -> tuple[int, Floats]:
    """The first local day (since 1970) and day x 24 values at mid-hour, bridging short gaps."""
    known = np.isfinite(series.value)
    times, celsius = series.start[known], series.value[known]
    if len(times) < 2:
        return 0, np.zeros((0, 24))
    clock = grid(timezone, int(times[0]), int(times[-1]) + 1)
    spacing = np.median(np.diff(times))
    if spacing >= DAY - HOUR:  # daily means: each stands for its whole day
        daily = np.full(clock.days, np.nan)
        daily[local_seconds(times, timezone) // DAY - clock.first_day] = celsius
        return clock.first_day, np.repeat(daily[:, None], 24, axis=1)
    middles = clock.origin + clock.step * (np.arange(len(clock.cells)) + 0.5)
    after = np.searchsorted(times, middles).clip(1, len(times) - 1)
    bridged = times[after] - times[after - 1] <= max(LONGEST_GAP, spacing)
    bridged &= (middles > times[0] - HOUR) & (middles < times[-1] + HOUR)
    sums = clock.per_hour(np.where(bridged, np.interp(middles, times, celsius), 0.0))
    counts = clock.per_hour(bridged)
    return clock.first_day, sums / np.where(counts > 0, counts, np.nan)
