"""Bills, and how each is shared among the days of its period."""

from dataclasses import dataclass, fields

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.store import Series

HEATING_BASE = 15.5  # °C, the usual base of British degree days
FEWEST_TO_FIT = 4


@dataclass(frozen=True)
class Bills:
    """A meter's bills in order of `start`, in Unix seconds. An unknown cost or demand is NaN."""

    start: Ints
    seconds: Ints
    quantity: Floats
    cost: Floats
    demand_kw: Floats
    estimated: Mask

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Bills":
        return Bills(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def end(self) -> Ints:
        return self.start + self.seconds


NO_BILLS = Bills(
    np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0), np.empty(0), np.empty(0, bool)
)


@dataclass(frozen=True)
class Shares:
    """Pieces of periods. Each has the `share` of its period, which is row `period` of what was cut."""

    period: Ints
    start: Ints
    seconds: Ints
    share: Floats

    def __getitem__(self, rows: Mask) -> "Shares":
        return Shares(self.period[rows], self.start[rows], self.seconds[rows], self.share[rows])


def cut(periods: Bills | Series, edges: Ints) -> Shares:
    """Cut periods at the sorted `edges`, sharing each by time."""
    start = periods.start
    end = start + periods.seconds
    first = np.searchsorted(edges, start, side="right")
    count = np.maximum(np.searchsorted(edges, end) - first, 0) + 1
    period = np.repeat(np.arange(len(start)), count)
    edge = np.arange(len(period)) + (first - np.cumsum(count) + count)[period]
    bounds = np.concatenate([[np.iinfo(np.int64).min], edges, [np.iinfo(np.int64).max]])
    begins = np.maximum(bounds[edge], start[period])
    seconds = np.minimum(bounds[edge + 1], end[period]) - begins
    return Shares(period, begins, seconds, seconds / periods.seconds[period])


def spread(bills: Bills, midnights: Ints, celsius: Floats | None, also_at: Ints) -> Shares:
    """Share each bill among its days: equally or, given each day's mean temperature, by degree days.

    midnights: the Unix seconds between the local days that the bills touch, with both ends.
    also_at: further moments at which to cut.
    """
    pieces = cut(bills, np.union1d(midnights, also_at))
    day = np.searchsorted(midnights, pieces.start, side="right") - 1
    weight = pieces.seconds / np.diff(midnights)[day]
    if celsius is not None:
        weight *= _heating_need(bills, pieces.period, weight, np.maximum(HEATING_BASE - celsius[day], 0))
    share = weight / np.bincount(pieces.period, weight)[pieces.period]
    return Shares(pieces.period, pieces.start, pieces.seconds, share)


def _heating_need(bills: Bills, bill: Ints, days: Floats, degrees: Floats) -> Floats:
    """Each piece's degree days, plus the use that does not follow the weather, counted in degree days.

    Without that second part, one cool day would get a whole summer's hot water.
    """
    known = np.isfinite(degrees)
    known_days = np.bincount(bill, days * known)
    mean = np.bincount(bill, days * np.nan_to_num(degrees)) / np.maximum(known_days, 1e-9)
    degrees = np.where(known, degrees, mean[bill])
    steady = 0.5
    seen = known_days > 0
    if seen.sum() >= FEWEST_TO_FIT and np.ptp(mean[seen]) > 1:
        slope, intercept = np.polyfit(mean[seen], (bills.quantity / np.bincount(bill, days))[seen], 1)
        if slope <= 0:
            return np.ones(len(bill))
        steady = max(intercept / slope, 0.01)
    return degrees + steady
