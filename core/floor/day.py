"""One day of readings on a floor, as arrays with a row per step."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask

NOWHERE = -1
SATURDAY = 5


def date_of(name: str) -> date | None:
    """A day's date, unless it is named after a file."""
    with suppress(ValueError):
        if (found := date.fromisoformat(name)).isoformat() == name:
            return found
    return None


def is_weekend(name: str) -> bool:
    """A day without a date counts as a weekday."""
    found = date_of(name)
    return found is not None and found.weekday() >= SATURDAY


@dataclass(frozen=True)
class Day:
    """Consecutive steps; a slice of a day, down to one step, is a `Day` too.

    Attributes:
        clock: Seconds since midnight.
        readings: Steps x sensors. Motion is 0 or 1, a robot gives its head count, NaN is silence.
        places: Steps x sensors. The area that a robot reports from, otherwise `NOWHERE`.
        price: Cents that one light costs for that step, by the floor's step rule.
        counts: Steps x areas. The true head counts, NaN where nobody counted.
    """

    name: str
    clock: NDArray[np.int64]
    readings: NDArray[np.float32]
    places: NDArray[np.int16]
    price: Floats
    counts: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.clock)

    def __getitem__(self, steps: slice) -> "Day":
        arrays = (self.clock, self.readings, self.places, self.price, self.counts)
        return Day(self.name, *(array[steps] for array in arrays))  # type: ignore[arg-type]

    @property
    def has_counts(self) -> bool:
        """Whether any true count is known."""
        return bool(np.isfinite(self.counts).any())

    @property
    def weekend(self) -> bool:
        """Whether it is a Saturday or a Sunday."""
        return is_weekend(self.name)

    def without_counts(self) -> "Day":
        """The day as a controller sees it."""
        return replace(self, counts=np.full_like(self.counts, np.nan))

    def silenced(self, silent: Mask) -> "Day":
        """The day with the marked readings (steps x sensors) missing."""
        readings = self.readings.copy()
        places = self.places.copy()
        readings[silent] = np.nan
        places[silent] = NOWHERE
        return replace(self, readings=readings, places=places)


def joined(days: Sequence[Day]) -> Day:
    """All the steps of several days, one after the other."""
    fields = ("clock", "readings", "places", "price", "counts")
    return Day("", *(np.concatenate([getattr(day, field) for day in days]) for field in fields))
