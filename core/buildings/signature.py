"""The weather signature: a change-point fit of daily energy to outdoor temperature.

The models are the one- to five-parameter ones of ASHRAE Guideline 14, in degree-day form.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Ints

BALANCE_POINTS = 13  # candidates, spread over the temperatures seen
MIN_DAYS = 20
BILLS_PER_SLOPE = 4  # each slope brings a balance point too
MIN_RANGE = 4.0  # °C between the outer candidates
SLOPE_PENALTY = 6.0  # gain in n ln(SSE) that a slope and its balance point must earn
TINY = 1e-9  # gives the all-zero rows, which stand for "no such slope", a slope of zero


@dataclass(frozen=True)
class Signature:
    """kWh a day = base + heating x degrees below one point + cooling x degrees above another."""

    base: float
    heating: float = 0.0
    heating_below: float = -np.inf
    cooling: float = 0.0
    cooling_above: float = np.inf

    def parts(self, temperature: Floats) -> tuple[Floats, Floats]:
        """Heating and cooling kWh on days of these temperatures; 0 where one is unknown."""
        return (
            self.heating * np.fmax(self.heating_below - temperature, 0),
            self.cooling * np.fmax(temperature - self.cooling_above, 0),
        )

    def predict(self, temperature: Floats) -> Floats:
        """kWh on days of these mean temperatures."""
        heating, cooling = self.parts(temperature)
        return self.base + heating + cooling


def fit_signature(temperature: Floats, energy: Floats, reading: Ints | None = None) -> Signature:
    """Least squares over a grid of balance points, keeping only slopes that earn their place.

    Days of unknown temperature are left out; with too few others, the result is the mean.
    Days with one `reading` number share a bill, and are fitted on their mean degree days.
    """
    known = ~np.isnan(temperature)
    shared = None if reading is None else reading[known].astype(np.int64).tobytes()
    if (grid := _grid_of(temperature[known].astype(float).tobytes(), shared)) is None:
        return Signature(float(energy.mean()))
    return grid.fit(energy[known])


def mean_by(labels: Ints, values: Floats) -> Floats:
    """Each value replaced by the mean of those with its label."""
    group = np.unique(labels, return_inverse=True)[1]
    return np.asarray((np.bincount(group, values) / np.bincount(group))[group])


class _Grid:
    """Every pair of balance points on some days' temperatures, ready to be solved for any energy."""

    def __init__(self, temperature: Floats, points: Floats, reading: Ints | None) -> None:
        self.below = np.append(-np.inf, points)
        self.above = np.append(points, np.inf)
        degrees = np.maximum([self.below[:, None] - temperature, temperature - self.above[:, None]], 0)
        self.readings = len(temperature) if reading is None else len(np.unique(reading))
        if reading is not None:
            degrees = np.apply_along_axis(lambda row: mean_by(reading, row), 2, degrees)
        self.means = degrees.mean(axis=2)
        self.cold, self.warm = degrees - self.means[:, :, None]
        self.cc = (self.cold**2).sum(axis=1)[:, None] + TINY
        self.ww = (self.warm**2).sum(axis=1) + TINY
        self.cw = self.cold @ self.warm.T
        self.determinant = np.maximum(self.cc * self.ww - self.cw**2, TINY**2)
        slopes = np.isfinite(self.below)[:, None].astype(int) + np.isfinite(self.above)
        allowed = (self.below[:, None] <= self.above) & (BILLS_PER_SLOPE * slopes <= self.readings)
        self.penalty = np.where(allowed, SLOPE_PENALTY * slopes, np.inf)

    def fit(self, energy: Floats) -> Signature:
        """Both slopes of every pair by Cramer's rule, and the pair with the best score."""
        mean = energy.mean()
        centred = energy - mean
        ce = (self.cold @ centred)[:, None]
        we = self.warm @ centred
        heating = (ce * self.ww - we * self.cw) / self.determinant
        cooling = (we * self.cc - ce * self.cw) / self.determinant
        error = np.maximum(centred @ centred - heating * ce - cooling * we, TINY)
        score = self.readings * np.log(error) + self.penalty
        score[(heating < 0) | (cooling < 0)] = np.inf
        i, j = divmod(int(score.argmin()), len(self.above))
        base = mean - heating[i, j] * self.means[0, i] - cooling[i, j] * self.means[1, j]
        return Signature(*map(float, (base, heating[i, j], self.below[i], cooling[i, j], self.above[j])))


@lru_cache(maxsize=128)
def _grid_of(temperatures: bytes, readings: bytes | None) -> _Grid | None:
    """The buildings of one station share theirs. None for too few days, or too narrow a range."""
    temperature = np.frombuffer(temperatures)
    if len(temperature) < MIN_DAYS:
        return None
    ordered = np.sort(temperature)
    coldest = ordered[len(ordered) // 10]
    warmest = ordered[-len(ordered) // 10]
    if warmest - coldest < MIN_RANGE:
        return None
    reading = None if readings is None else np.frombuffer(readings, np.int64)
    return _Grid(temperature, np.linspace(coldest, warmest, BALANCE_POINTS), reading)
