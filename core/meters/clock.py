"""A zone's wall clock, as a regular grid of UTC slots that each lie within one local hour."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.times import DAY, HOUR, local_seconds

QUARTER = 900
# Grids are built for round spans of time, so that the buildings of a zone share them.
SPAN = 512 * DAY


@dataclass(frozen=True)
class Grid:
    """Whole local days, cut into equal slots of real time."""

    origin: int  # Unix seconds at the start of the first slot, a local midnight
    step: int  # seconds in a slot: an hour, unless the zone's clock changes by less
    first_day: int  # days since 1970 on the local calendar
    cells: NDArray[np.int64]  # each slot's local hour, counted from the first midnight

    @property
    def days(self) -> int:
        return int(self.cells[-1]) // 24 + 1

    @property
    def dates(self) -> NDArray[np.datetime64]:
        return np.arange(self.first_day, self.first_day + self.days).astype("datetime64[D]")

    @property
    def midnights(self) -> NDArray[np.int64]:
        """The Unix seconds at which each day starts, and the last one ends."""
        return self.origin + self.step * np.searchsorted(self.cells // 24, np.arange(self.days + 1))

    def per_hour(self, slots: NDArray[np.floating] | Mask | None) -> Floats:
        """Slot values summed into day x 24 local hours; None counts the slots."""
        sums = np.bincount(self.cells, slots, self.days * 24)
        return sums.astype(np.float64, copy=False).reshape(-1, 24)


def grid(timezone: str, start: int, end: int) -> Grid:
    """The local days that the Unix seconds from `start` up to `end` touch."""
    margin = 2 * DAY
    origin, step, hours = _local_hours(timezone, (start - margin) // SPAN, (end + margin) // SPAN)
    first_day = int(hours[(start - origin) // step]) // 24
    last_day = int(hours[(end - 1 - origin) // step]) // 24
    low, high = np.searchsorted(hours, [first_day * 24, (last_day + 1) * 24])
    cells = np.maximum(hours[low:high] - first_day * 24, 0)
    return Grid(origin + int(low) * step, step, first_day, cells)


@lru_cache(maxsize=128)
def _local_hours(timezone: str, first: int, last: int) -> tuple[int, int, NDArray[np.int64]]:
    """The origin, the slot length, and each slot's local hour since 1970."""
    utc = np.arange(first * SPAN, (last + 1) * SPAN, HOUR)
    past_the_hour = np.unique((local_seconds(utc, timezone) - utc) % HOUR)
    if len(past_the_hour) == 1:
        step = HOUR
        slots = utc - past_the_hour[0]
    else:
        step = QUARTER
        slots = np.arange(utc[0], utc[-1], QUARTER)
    return int(slots[0]), step, local_seconds(slots, timezone) // HOUR
