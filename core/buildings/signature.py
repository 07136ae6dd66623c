"""The weather signature: a change-point fit of daily energy to outdoor temperature.

The models are the one- to five-parameter ones of ASHRAE Guideline 14, in degree-day form.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

BALANCE_POINTS = 13  # candidates, spread over the temperatures seen
MIN_DAYS = 20
BILLS_PER_SLOPE = 4  # each slope brings a balance point too
MIN_RANGE = 4.0  # °C between the outer candidates
SLOPE_PENALTY = 6.0  # gain in n ln(SSE) that a slope and its balance point must earn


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
    if known.sum() < MIN_DAYS:
        return Signature(float(energy.mean()))
    temperature, energy = temperature[known], energy[known]
    ordered = np.sort(temperature)
    coldest, warmest = ordered[len(ordered) // 10], ordered[-len(ordered) // 10]
    if warmest - coldest < MIN_RANGE:
        return Signature(float(energy.mean()))
    points = np.linspace(coldest, warmest, BALANCE_POINTS)
    below, above = np.append(-np.inf, points), np.append(points, np.inf)
    cold = np.maximum(below[:, None] - temperature, 0)
    warm = np.maximum(temperature - above[:, None], 0)
    readings = len(energy)
    if reading is not None:
        cold, warm = (np.stack([mean_by(reading[known], row) for row in side]) for side in (cold, warm))
        readings = len(np.unique(reading[known]))
    heating, cooling, error = _solve_all_pairs(cold, warm, energy)
    slopes = np.isfinite(below)[:, None].astype(int) + np.isfinite(above)
    score = readings * np.log(error) + SLOPE_PENALTY * slopes
    score[
        (heating < 0) | (cooling < 0) | (below[:, None] > above) | (BILLS_PER_SLOPE * slopes > readings)
    ] = np.inf
    i, j = np.unravel_index(score.argmin(), score.shape)
    base = energy.mean() - heating[i, j] * cold[i].mean() - cooling[i, j] * warm[j].mean()
    return Signature(*map(float, (base, heating[i, j], below[i], cooling[i, j], above[j])))


def mean_by(labels: Ints, values: Floats) -> Floats:
    """Each value replaced by the mean of those with its label."""
    group = np.unique(labels, return_inverse=True)[1]
    return np.asarray((np.bincount(group, values) / np.bincount(group))[group])


def _solve_all_pairs(cold: Floats, warm: Floats, energy: Floats) -> tuple[Floats, Floats, Floats]:
    """Both slopes and the squared error for every pair of rows, by Cramer's rule."""
    tiny = 1e-9  # gives the all-zero rows, which stand for "no such slope", a slope of zero
    cold = cold - cold.mean(axis=1, keepdims=True)
    warm = warm - warm.mean(axis=1, keepdims=True)
    energy = energy - energy.mean()
    cc, ww = (cold**2).sum(axis=1)[:, None] + tiny, (warm**2).sum(axis=1) + tiny
    cw, ce, we = cold @ warm.T, (cold @ energy)[:, None], warm @ energy
    determinant = np.maximum(cc * ww - cw**2, tiny**2)
    heating, cooling = (ce * ww - we * cw) / determinant, (we * cc - ce * cw) / determinant
    return heating, cooling, np.maximum(energy @ energy - heating * ce - cooling * we, tiny)
