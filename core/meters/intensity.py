"""A building's yearly energy and its energy use intensity (EUI)."""

from dataclasses import dataclass

import numpy as np

from core.meters.days import Days

YEAR = 365


@dataclass(frozen=True)
class AnnualUse:
    """NaN stands for unknown: nothing metered, or no floor area."""

    kwh: float
    eui: float  # kWh per m² and year
    days: float  # how many of the 365 days were metered
    extrapolated: bool


def annual_use(days: Days, area_m2: float) -> AnnualUse:
    """The energy of the latest 365 days, scaled up and marked so when some were not metered."""
    with_readings = np.flatnonzero(days.coverage)
    if not len(with_readings):
        return AnnualUse(np.nan, np.nan, 0.0, False)
    end = int(with_readings[-1]) + 1
    # A longer record that stops at noon still holds a whole year, which ends the day before.
    if end > YEAR and days.coverage[end - 1] < 1:
        end -= 1
    year = slice(max(end - YEAR, 0), end)
    if not days.coverage[year].any():
        year = slice(end, end + 1)
    covered = float(days.coverage[year].sum())
    kwh = float(days.metered[year].sum()) * YEAR / covered
    return AnnualUse(kwh, kwh / float(area_m2) if area_m2 > 0 else np.nan, covered, round(covered) < YEAR)
