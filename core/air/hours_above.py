"""How long each location has been above the limit, by weekday and hour."""

from dataclasses import dataclass

import numpy as np

from core.air.grid import STEPS_PER_HOUR, STEPS_PER_WEEK
from core.air.source import grid_of
from core.runtime.cache import cached
from core.store import Dataset


@dataclass(frozen=True)
class Exposure:
    """Hours, as location × weekday (Monday first) × hour on the local clock."""

    locations: tuple[str, ...]
    above: np.ndarray
    measured: np.ndarray


@cached(slow=True)
def exposure(dataset: Dataset, key: str, threshold: float) -> Exposure:
    """The hours above `threshold`, in the unit of the pollutant `key`, over all readings."""
    grid = grid_of(dataset, key)
    hour_of_week = grid.slots % STEPS_PER_WEEK // STEPS_PER_HOUR

    def hours(chosen: np.ndarray) -> np.ndarray:
        counts = [np.bincount(hour_of_week[row], minlength=7 * 24) for row in chosen]
        return np.reshape(counts, (-1, 7, 24)) / STEPS_PER_HOUR

    return Exposure(grid.locations, hours(grid.level > threshold), hours(~np.isnan(grid.level)))
