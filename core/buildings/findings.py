"""What is found in a building: energy that it need not have used, of some kind, with the evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.buildings.history import History

BASE_LOAD, OUT_OF_HOURS, UNUSUAL_DAYS, WARM_WEATHER, EARLY_START, HEATING_SLOPE = PARTS = (
    "base_load",
    "out_of_hours",
    "unusual_days",
    "warm_weather",
    "early_start",
    "heating_slope",
)


@dataclass(frozen=True)
class Finding:
    """A yearly saving. A building's findings never overlap."""

    part: str
    when: NDArray[np.float32]  # kWh a year, by weekday and hour
    evidence: str
    shown: bool = True  # by the building's own record; otherwise only its peers suggest it

    @property
    def kwh(self) -> float:
        return float(self.when.sum(dtype=float))


@dataclass(frozen=True)
class Waste:
    """A finding as it fell on the days examined."""

    part: str
    kwh: Floats  # day x hour
    evidence: str
    shown: bool = True

    def yearly(self, days: History, to_a_year: float) -> Finding:
        when = to_a_year * by_week_hour(days, self.kwh)
        return Finding(self.part, when.astype(np.float32), self.evidence, self.shown)


def by_week_hour(days: History, kwh: Floats) -> Floats:
    """Sum day x hour energy into weekday x hour."""
    return np.asarray(np.equal.outer(np.arange(7), days.weekday) @ kwh)


def all_day(kw: Floats) -> Floats:
    """Each day's constant load, as day x hour."""
    return np.repeat(kw[:, None], 24, axis=1)


def shaped_like(hours: Floats, daily_kwh: Floats) -> Floats:
    """Each day's energy, spread over its hours in proportion to these."""
    total = hours.sum(axis=1)
    return np.asarray(hours * (daily_kwh / np.where(total > 0, total, np.inf))[:, None])
