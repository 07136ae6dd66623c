"""A building's usual day, month by month. Unlike a z-scored day, it keeps how far the load swings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Dates, Floats, Ints

NEARLY_FLAT = 0.15  # from the lowest hour to the highest, as a share of the mean
FEWEST_DAYS = 8  # in a month
IDLE = 0.2  # of the busiest month: a boiler's summer has no habits


@dataclass(frozen=True)
class Habits:
    """Days are 24 hourly loads, as shares of their mean."""

    usual: Floats
    months: Ints  # since January 1970
    by_month: NDArray[np.float32]


def habits(dates: Dates, hourly: Floats) -> Habits:
    """Average some complete days, so that each counts by its energy.

    dates: in order, at least one. hourly: day x hour, in any unit.
    """
    months, firsts, days = np.unique(dates.astype("datetime64[M]"), return_index=True, return_counts=True)
    totals = np.add.reduceat(hourly, firsts)
    level = np.abs(totals).mean(axis=1) / days
    kept = (days >= FEWEST_DAYS) & (level > IDLE * level.max())
    return Habits(
        relative(totals.sum(axis=0)), months[kept].astype(int), relative(totals[kept]).astype(np.float32)
    )


def relative(days: Floats) -> Floats:
    """Return hourly loads, along the last axis, as shares of their mean."""
    shares: Floats = days / np.maximum(np.abs(days).mean(axis=-1, keepdims=True), np.finfo(float).tiny)
    return shares


def swing(days: NDArray[np.floating]) -> Floats:
    """Return the rise from the lowest hour to the highest, for days that are shares of their mean."""
    rise: Floats = np.ptp(days, axis=-1)
    return rise
