"""A building's yearly energy and its energy use intensity (EUI)."""

from dataclasses import dataclass

import numpy as np

from core.meters.days import YEAR, Days

LEAST_SPREAD = 2.0  # of the metered days' degree days, to tell what a colder day needs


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
    kwh = float(days.metered[year].sum()) * YEAR / covered + _for_the_weather(days, year)
    return AnnualUse(kwh, kwh / float(area_m2) if area_m2 > 0 else np.nan, covered, round(covered) < YEAR)


def _for_the_weather(days: Days, year: slice) -> float:
    """What heating needed more, or less, on the year's unmetered days than on its metered ones."""
    if days.degree_days is None:
        return 0.0
    whole_year = days.degree_days[year.stop : year.stop + YEAR]
    own = days.degree_days[YEAR:][year]
    fitted = (days.coverage[year] == 1) & np.isfinite(own)
    if np.isfinite(whole_year).mean() < 0.9 or not fitted.any() or own[fitted].std() < LEAST_SPREAD:
        return 0.0
    use = days.metered[year][fitted]
    slope = np.clip(np.polyfit(own[fitted], use, 1)[0], 0, max(use.mean(), 0) / own[fitted].mean())
    usual = float(np.nanmean(whole_year))
    metered = np.average(np.nan_to_num(own, nan=usual), weights=days.coverage[year])
    return float(slope * (usual - metered) * YEAR)
