"""A sensor's response to the head count, as a table, and what such tables are built from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.occupancy.running_summaries import Memory

DEFAULT_WEIGHT = 4.0
"""The defaults count as this many observations."""
TRAILS_SECONDS = (45, 120, 360, 1200, 3600)


@dataclass(frozen=True)
class Response:
    """`likelihood[k, n]` is the weight of a reading nearest to `values[k]`, given n people.

    Attributes:
        weights: For a level, those of its `trails`, whose sum is looked up in place of the reading.
        holds: If a motion sensor holds its signal, the likelihoods after a quiet step and a firing one.
    """

    values: Floats
    likelihood: Floats
    weights: Floats | None = None
    holds: Floats | None = None

    @property
    def table(self) -> Floats:
        """All the likelihoods, which `rows` point into."""
        return self.likelihood if self.holds is None else np.vstack([self.likelihood, *self.holds])

    def rows(self, readings: Floats, step_seconds: int, memory: Memory, name: str) -> NDArray[np.intp]:
        """The row of `table` for each of a day's next readings."""
        if self.weights is not None:
            readings = trails(readings, step_seconds, memory, name) @ self.weights
        rows = np.searchsorted(edges_of(self.values), readings)
        if self.holds is None:
            return rows
        before = memory.previous(name, readings[:, None], np.nan)[:, 0]
        return rows + len(self.values) * np.nan_to_num(before + 1).astype(np.intp)


def trails(readings: Floats, step_seconds: int, memory: Memory, name: str = "") -> Floats:
    """Steps x terms: a level, and how far it stands above each of its running averages."""
    level = memory.held(name, readings[:, None])
    rise = np.nan_to_num(level - memory.previous(f"{name} before", level, np.nan))
    spans = sorted({max(round(seconds / step_seconds), 1) + 1 for seconds in TRAILS_SECONDS})
    above = [(span - 1) * memory.averaged(name, rise, span, first=0) for span in spans]
    return np.column_stack([readings, *above])


def edges_of(values: Floats) -> Floats:
    """The bounds between the bins around some rising values."""
    return (values[:-1] + values[1:]) / 2


def known_pairs(readings: Floats, counts: Floats) -> tuple[Floats, Ints]:
    """The readings and the counts of the steps that have both."""
    both = np.isfinite(readings + counts)
    return readings[both], counts[both].astype(np.int64)


def bell(edges: Floats, centre: Floats, spread: Floats | float) -> Floats:
    """Bins x counts: a normal distribution's share in each bin."""
    from scipy.special import ndtr

    return np.diff(ndtr((edges[:, None] - centre) / spread), axis=0, prepend=0, append=1)


def tally(bins: NDArray[np.intp], columns: NDArray[np.intp], shape: tuple[int, ...]) -> Floats:
    """Bins x columns: how often each pair was seen."""
    cells = np.ravel_multi_index((bins, columns), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)
