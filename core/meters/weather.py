"""Outdoor temperature on a building's own days and hours."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Dates, Floats
from core.meters.clock import grid
from core.meters.table import READS, all_buildings
from core.runtime.cache import cached
from core.store import Dataset, Scope, Series
from core.times import DAY, HOUR, local_seconds

if TYPE_CHECKING:
    from core.meters.days import Days

TABLE = "weather/temperature"
LONGEST_GAP = 10 * HOUR  # some airports close for the night
HOURS_FOR_A_MEAN = 20


@dataclass(frozen=True)
class Temperature:
    """Degrees Celsius, row for row with a building's `Days`; NaN where the station was silent."""

    station: str
    hourly: Floats  # day x 24
    mean: Floats


def temperature(dataset: Dataset, days: "Days") -> Temperature | None:
    """The weather of a building's station, or None."""
    return temperature_on(dataset, days.building, days.dates)


def temperature_on(dataset: Dataset, building: str, dates: Dates) -> Temperature | None:
    """The weather of a building's station on some of its local days, or None."""
    station, timezone = stations(dataset)[building]
    if not station:
        return None
    first_day, hourly = _station_days(replace(dataset, scope=Scope()), station, timezone)
    rows = dates.astype(np.int64) - first_day
    inside = (rows >= 0) & (rows < len(hourly))
    aligned = np.full((len(rows), 24), np.nan)
    aligned[inside] = hourly[rows[inside]]
    hours = np.isfinite(aligned).sum(axis=1)
    mean = np.nansum(aligned, axis=1) / np.where(hours >= HOURS_FOR_A_MEAN, hours, np.nan)
    return Temperature(station, aligned, mean)


def daily_celsius(dataset: Dataset, building: str, dates: Dates) -> Floats | None:
    weather = temperature_on(dataset, building, dates)
    return weather.mean if weather else None


@cached(reads=(*READS, TABLE))
def stations(dataset: Dataset) -> dict[str, tuple[str, str]]:
    """Each building's station, or "", and its zone. A dataset's only station serves by default."""
    known = dataset.series_names(TABLE)
    table = all_buildings(dataset)
    named = table["weather"].replace("", known[0]) if len(known) == 1 else table["weather"]
    found = named.where(named.isin(known), "")
    return dict(zip(table.index, zip(found, table["timezone"], strict=True), strict=True))


@cached(reads=(TABLE,))
def _station_days(dataset: Dataset, station: str, timezone: str) -> tuple[int, Floats]:
    return hourly_temperature(dataset.series(TABLE, station), timezone)


def hourly_temperature(series: Series, timezone: str) -> tuple[int, Floats]:
    """The first local day (since 1970) and day x 24 values at mid-hour, bridging short gaps."""
    known = np.isfinite(series.value)
    times = series.start[known]
    celsius = series.value[known]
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
