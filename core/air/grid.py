"""Irregular readings as 15-minute means: a row per location, and a column per step."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.store import Series

STEP_SECONDS = 900
STEPS_PER_HOUR = 4
STEPS_PER_DAY = 24 * STEPS_PER_HOUR
STEPS_PER_WEEK = 7 * STEPS_PER_DAY
LIVELY = 72  # changes of value in a week
FIRST_MONDAY = np.datetime64("1970-01-05")


@dataclass(frozen=True, eq=False)
class Axis:
    """Step i covers `start` + i × 15 minutes up to, but without, its end, and is labelled by that end."""

    start: int  # Unix seconds
    timezone: str

    def end_of(self, step: int) -> int:
        return self.start + (int(step) + 1) * STEP_SECONDS

    def times_of(self, steps: np.ndarray) -> pd.DatetimeIndex:
        return local_times(self.start + (np.asarray(steps, np.int64) + 1) * STEP_SECONDS, self.timezone)

    def second_of(self, moment: date) -> int:
        """The Unix second of a date or a time, which is on the site's clock unless it has an offset."""
        time = pd.Timestamp(moment)
        if time.tzinfo is None:
            time = time.tz_localize(self.timezone, ambiguous=True, nonexistent="shift_forward")
        return int(time.timestamp())

    def time_of(self, step: int) -> pd.Timestamp:
        return pd.Timestamp(self.end_of(step), unit="s", tz=self.timezone)


@dataclass(frozen=True, eq=False)
class Grid(Axis):
    locations: tuple[str, ...]
    level: np.ndarray  # float32, NaN where there was no reading
    indoor: Mapping[str, np.ndarray] = field(default_factory=dict)  # other channels, shaped like `level`
    weather: Mapping[str, np.ndarray] = field(default_factory=dict)  # per step, the day before's mean
    coordinates: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # latitude, longitude
    country: str = ""  # whose holidays it keeps, such as "DE-BW"; by default the time zone's

    @property
    def steps(self) -> int:
        return self.level.shape[1]

    @cached_property
    def slots(self) -> np.ndarray:
        """Each step's start on the local clock, in quarters of an hour since a Monday's midnight."""
        return local_slots(self.start + STEP_SECONDS * np.arange(self.steps), self.timezone)

    def step_at(self, second: int) -> int:
        """How many steps have ended by a Unix second."""
        return int(np.clip((second - self.start) // STEP_SECONDS, 0, self.steps))

    def before(self, step: int) -> "Grid":
        """The grid as it stood before a step: locations that had yet to report are not in it."""
        known = ~np.isnan(self.level[:, :step]).all(axis=1)
        rows = slice(None) if known.all() else known  # a slice copies nothing
        return replace(
            self,
            locations=tuple(name for name, kept in zip(self.locations, known, strict=True) if kept),
            level=self.level[rows, :step],
            indoor={name: values[rows, :step] for name, values in self.indoor.items()},
            weather={name: values[:step] for name, values in self.weather.items()},
        )

    def digest(self) -> str:
        """Changes exactly when the contents do."""
        site = self.timezone, self.country, self.locations, self.coordinates
        described = self.start, site, [*self.indoor, *self.weather]
        digest = hashlib.sha256(repr(described).encode())
        for rows in (self.level, *self.indoor.values(), self.weather.values()):
            for row in rows:
                digest.update(np.nan_to_num(row, nan=-np.inf))
        return digest.hexdigest()


def local_times(seconds: np.ndarray, timezone: str) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.asarray(seconds, "datetime64[s]"), tz="UTC").tz_convert(timezone)


def local_slots(seconds: np.ndarray, timezone: str) -> np.ndarray:
    on_the_wall = local_times(seconds, timezone).tz_localize(None).to_numpy()
    return (on_the_wall - FIRST_MONDAY) // np.timedelta64(STEP_SECONDS, "s")


def quarter_hour_means(readings: Series, start: int, steps: int) -> np.ndarray:
    """One location's row. A logger slower than the grid, up to hourly, holds its value until it is due."""
    step = (readings.start - start) // STEP_SECONDS
    inside = (step >= 0) & (step < steps)
    means = _means(step[inside], readings.value[inside], steps)
    seen = np.flatnonzero(~np.isnan(means))
    if len(seen) > 3:
        gaps = np.diff(seen)
        pace = np.minimum(np.minimum(gaps[:-2], gaps[1:-1]), gaps[2:])  # only the past may set the pace
        until = np.minimum(seen[3:] + pace, np.append(seen[4:], steps))
        for held in range(1, STEPS_PER_HOUR):
            source = seen[3:][(pace <= STEPS_PER_HOUR) & (seen[3:] + held < until)]
            means[source + held] = means[source]
    return means


def unstuck(row: np.ndarray, limit: float) -> np.ndarray:
    """Without what a lively sensor repeats once it has frozen: for a day above the limit, or else a week.

    An empty room may well rest on a sensor's lowest value over a weekend.
    """
    read = np.flatnonzero(~np.isnan(row))
    changes = np.flatnonzero(np.diff(row[read], prepend=np.nan) != 0)
    ends = np.append(changes[1:], len(read))
    for run in np.flatnonzero(ends - changes > STEPS_PER_DAY):
        since = read[changes[run]]
        if run >= LIVELY and since - read[changes[run - LIVELY]] <= STEPS_PER_WEEK:
            believed = STEPS_PER_DAY if row[since] > limit else STEPS_PER_WEEK
            row[read[changes[run] + believed : ends[run]]] = np.nan
    return row


def day_before_means(stations: Iterable[Series], slots: np.ndarray, timezone: str) -> np.ndarray:
    """For each step, the mean of the local day before: a day's weather is known only once it is over."""
    stations = list(stations)
    yesterday = slots // STEPS_PER_DAY - 1
    first = yesterday[0]
    days = yesterday[-1] - yesterday[0] + 1
    day = (
        local_slots(np.concatenate([station.start for station in stations]), timezone) // STEPS_PER_DAY
        - first
    )
    value = np.concatenate([station.value for station in stations])
    inside = (day >= 0) & (day < days)
    return _means(day[inside], value[inside], days)[yesterday - first]


def _means(group: np.ndarray, value: np.ndarray, groups: int) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (np.bincount(group, value, groups) / np.bincount(group, minlength=groups)).astype(np.float32)
