"""How far a building's use moves from one year to the next when nobody has fixed anything.

The constants were fitted to half of the University of Cambridge's buildings (Langtry and Choudhary,
2024). docs/methods/savings.md gives the model, and how it fares on the other half.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.buildings.history import DAYS_IN_YEAR, History
from core.buildings.signature import mean_by

RARE = 1 / 8  # a change is called once drift would match it less often than this
LEAST_MARGIN = 0.05
LAST_DAYS = 60
SHORT_BASELINE = ((90, 330), (1.35, 1.0))  # days, and how much they widen the floor


@dataclass(frozen=True)
class Habits:
    """How the buildings of one kind of fuel drift."""

    floor: float  # the scale of the steadiest building's drift
    wander: float  # how much of its monthly wander adds to that
    carried: float  # how much of the level at the baseline's end lasts
    carried_spread: float
    cushion: float  # mean days added to both sides of the ratio, so that a resting boiler gives none
    tails: float  # degrees of freedom of Student's t


POWER = Habits(floor=0.057, wander=0.22, carried=0.67, carried_spread=0.38, cushion=0.01, tails=2.3)
HEATING = Habits(floor=0.064, wander=0.31, carried=0.0, carried_spread=0.0, cushion=0.1, tails=4.0)


@dataclass(frozen=True)
class Drift:
    """Student's t for ln((measured + cushion) / (expected + cushion)) over a period without a fix."""

    centre: float
    scale: float
    tails: float
    expected_kwh: float
    cushion_kwh: float

    @property
    def ordinary(self) -> tuple[float, float]:
        """The least and the most kWh that it would be no surprise to measure."""
        low, high = (self._centre_for(side) + side * self._reach for side in (-1, 1))
        padded = self.expected_kwh + self.cushion_kwh
        return padded * np.exp(low) - self.cushion_kwh, padded * np.exp(min(high, 50)) - self.cushion_kwh

    def chance_of(self, measured_kwh: float) -> float:
        """The share of years in which such a building moves as far as this, either way."""
        from scipy.special import stdtr

        ratio = (measured_kwh + self.cushion_kwh) / (self.expected_kwh + self.cushion_kwh)
        moved = np.log(max(ratio, 1e-9))
        side = 1 if moved > 0 else -1
        return float(min(2 * stdtr(self.tails, -side * (moved - self._centre_for(side)) / self.scale), 1))

    @property
    def _reach(self) -> float:
        from scipy.special import stdtrit

        return float(self.scale * stdtrit(self.tails, 1 - RARE / 2))

    def _centre_for(self, side: int) -> float:
        """However the baseline ended, a period that is close to what was expected is no change."""
        return side * max(side * self.centre, LEAST_MARGIN - self._reach)


def drift_after(
    baseline: History, residual: Floats, later: History, expected_kwh: float, habits: Habits
) -> Drift:
    """The drift to allow for on the `later` days, whose readings are not used.

    residual: the baseline's daily kWh less its weather signatures.
    """
    mean = max(float(np.abs(baseline.daily).mean()), 1e-9)
    month = (baseline.day_number - baseline.day_number[0]) * 12 // DAYS_IN_YEAR
    wander = mean_by(month, residual).std() / mean * np.sqrt(DAYS_IN_YEAR / min(len(later), DAYS_IN_YEAR))
    centre = habits.carried * residual[-LAST_DAYS:].mean() / mean
    floor = habits.floor * np.interp(len(baseline), *SHORT_BASELINE)
    years_on = max((later.day_number[-1] - baseline.day_number[-1]) / DAYS_IN_YEAR, 1)
    scale = np.linalg.norm(
        [floor * np.sqrt(years_on), habits.wander * wander, habits.carried_spread * centre]
    )
    # Drift is an amount of energy, so it is a larger share of a quiet season.
    cushion = habits.cushion * mean * len(later)
    quieter = (mean * len(later) + cushion) / (expected_kwh + cushion)
    return Drift(float(centre), float(scale * quieter), habits.tails, expected_kwh, cushion)
