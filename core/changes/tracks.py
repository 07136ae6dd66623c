"""The three figures that are watched in a building: its quietest hours, its working days and its weekends."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats, Mask
from core.buildings.history import DAYS_IN_YEAR, History
from core.changes.episodes import WEEK
from core.changes.track import Track, lagged, trailing_mean
from core.meters.faults import COMMON_ZEROS
from core.meters.fuels import COOLING

QUIET_HOURS = 3
HEATING_BELOW, COOLING_ABOVE = 14.0, 19.0  # daily means in °C
DEGREES = 5.0  # the unit of the weather's terms, which sets how hard the ridge holds them back
YESTERDAY = 0.4  # its part in the temperature that a building feels
CALENDAR_WEIGHT = 2.0  # weekdays are learnt from the first weeks, the weather only slowly
FEWEST_HOURS = 20  # for a day's quietest to be known
WEEKS_BEFORE = 4


@dataclass(frozen=True)
class Bar:
    floor: float  # a share of the mean load
    caution: float


# Whole days vary more than quiet hours, for reasons that are no fault.
QUIET = Bar(0.07, 0.7)
WORKDAYS = Bar(0.12, 5)
WEEKENDS = Bar(0.25, 8)
READ_DAILY = Bar(0.08, 1.5)  # working days, where there are no quiet hours to go by
HEATING_FLOOR = 0.5


@dataclass(frozen=True)
class Tracks:
    """A track without enough days, as `quiet` is for a meter that is read daily, is None."""

    quiet: Track | None
    workdays: Track | None
    weekends: Track | None

    @property
    def all(self) -> list[Track]:
        return [track for track in (self.quiet, self.workdays, self.weekends) if track]

    @property
    def whole_days(self) -> list[Track]:
        return [track for track in (self.workdays, self.weekends) if track]

    def judge_week_to(self, day: date) -> bool:
        """Whether any has a day in that week, and enough before it for a reference."""
        return any(
            day - track.dates[-1].item() < WEEK and np.isfinite(track.departures[-1, -1])
            for track in self.all
        )


def tracks_of(days: History, fuel: str, left_out: Mask) -> Tracks:
    """A fuel that heats or cools needs each day's temperature; another takes the last one known."""
    heats = fuel in (*meters.HEATING_FUELS, COOLING)
    usable = ~left_out & ~(heats & np.isnan(days.temperature))
    dropped = _dropouts(days.kwh) & (fuel == meters.ELECTRICITY)
    load = np.where(usable & ~dropped.any(axis=1), days.daily / 24, np.nan)
    hours = np.sort(np.where(dropped, np.nan, days.kwh), axis=1)
    quietest = np.where(np.isnan(hours[:, FEWEST_HOURS - 1]), np.nan, hours[:, :QUIET_HOURS].mean(axis=1))
    # As it stood a week before, so that a change does not raise its own bar.
    mean = lagged(trailing_mean(np.abs(load), DAYS_IN_YEAR), 7)
    calendar = CALENDAR_WEIGHT * np.column_stack(
        [days.on_weekend | days.holiday, days.holiday, days.weekday == days.weekend[-1]]
    )
    weather = _weather_terms(days.temperature)

    def track(values: Floats, chosen: Mask, bar: Bar, recent: int) -> Track | None:
        rows = np.flatnonzero(chosen & np.isfinite(values))
        if len(rows) <= 2 * recent:
            return None
        floor = (bar.floor + heats * HEATING_FLOOR) * mean[rows]
        terms = calendar[rows], weather[rows]
        spans = recent, WEEKS_BEFORE * recent
        celsius = days.temperature[rows] if heats else None
        return Track(days.dates[rows], values[rows], *terms, floor, bar.caution, *spans, celsius)

    quiet = track(quietest, usable, QUIET, 7)
    workdays = ~days.on_weekend & ~days.holiday
    return Tracks(
        quiet,
        track(load, workdays, WORKDAYS if quiet else READ_DAILY, 7 - len(days.weekend)),
        track(load, days.on_weekend, WEEKENDS, 2),
    )


def _dropouts(kwh: Floats) -> Mask:
    """Hours of zero, in a building that has had few days with one."""
    zero = kwh == 0
    usual = trailing_mean(zero.any(axis=1).astype(float), 8 * 7) >= COMMON_ZEROS
    return np.asarray(zero & ~usual[:, None])


def _weather_terms(celsius: Floats) -> Floats:
    known = pd.Series(celsius).ffill().fillna(HEATING_BELOW).to_numpy()
    felt = (1 - YESTERDAY) * known + YESTERDAY * np.concatenate([known[:1], known[:-1]])
    hinges = np.column_stack([HEATING_BELOW - felt, felt - HEATING_BELOW, felt - COOLING_ABOVE])
    return np.asarray(hinges.clip(0) / DEGREES)
