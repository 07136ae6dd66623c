"""Faults to plant in a simulated building, the portfolio's `row`.

Those that change consumption return the kWh that they add on each day: the truth to test against.
"""

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.demo.portfolio.loads import Portfolio

DailyKwh = NDArray[np.float64]


def raise_base_load(portfolio: Portfolio, row: int, share: float, first_day: int = 0) -> DailyKwh:
    """Add a constant load, as a share of the building's mean load."""
    changed = portfolio.kwh[row].copy()
    changed[first_day:] += share * changed.mean()
    return _replace(portfolio, row, changed)


def run_at_weekends(portfolio: Portfolio, row: int, every: int = 1) -> DailyKwh:
    """Make one weekend in `every` repeat the Wednesday and Thursday before it."""
    days = np.arange(len(portfolio.dates))
    weekday = portfolio.dates.day_of_week.to_numpy()
    running = days[(weekday >= 5) & ((days - weekday) // 7 % every == 0) & (days >= 3)]
    changed = portfolio.kwh[row].copy()
    changed[running] = changed[running - 3]
    return _replace(portfolio, row, changed)


def leave_on_overnight(portfolio: Portfolio, row: int, every: int) -> DailyKwh:
    """On one day in `every`, hold most of the afternoon's load until the next morning."""
    changed = portfolio.kwh[row].copy()
    hours = changed.reshape(-1)
    for afternoon in range(15, len(hours) - 24, 24 * every):
        night = slice(afternoon, afternoon + 17)
        hours[night] = np.maximum(hours[night], 0.7 * hours[afternoon] + 0.3 * hours[night])
    return _replace(portfolio, row, changed)


def retrofit(portfolio: Portfolio, row: int, first_day: int, cut: float = 0.1) -> DailyKwh:
    """Cut all consumption by a share from one day on."""
    changed = portfolio.kwh[row].copy()
    changed[first_day:] *= 1 - cut
    return _replace(portfolio, row, changed)


def shift_clock(portfolio: Portfolio, row: int, hours: int) -> None:
    """Stamp every reading `hours` too late."""
    portfolio.kwh[row] = np.roll(portfolio.kwh[row], hours)


def stick_meter(portfolio: Portfolio, row: int, first_day: int, days: int) -> None:
    """Repeat one reading for whole days."""
    portfolio.kwh[row, first_day : first_day + days] = portfolio.kwh[row, first_day, 0]


def spike(portfolio: Portfolio, row: int, day: int, times: float = 20) -> None:
    """Make one reading a multiple of the building's peak."""
    portfolio.kwh[row, day, 11] = times * np.nanmax(portfolio.kwh[row])


def lose_readings(portfolio: Portfolio, row: int, first_hour: int, hours: int) -> None:
    """Leave a gap."""
    portfolio.kwh[row].reshape(-1)[first_hour : first_hour + hours] = np.nan


def _replace(portfolio: Portfolio, row: int, changed: Floats) -> DailyKwh:
    added: DailyKwh = (changed - portfolio.kwh[row]).sum(axis=1)
    portfolio.kwh[row] = changed
    return added
