"""A meter's use with no time counted twice, and where each piece of it is from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints
from core.store import Series

READING, ESTIMATE, BILL = range(3)

Service = tuple[int | None, int | None]  # Unix seconds from and until, where they were stated


@dataclass(frozen=True)
class Filled:
    """A bill is here as a piece for each of its days."""

    series: Series
    source: NDArray[np.int8]  # READING, ESTIMATE or BILL
    period: Ints  # when the reading or bill that each piece is from starts
    read_over: Ints  # and its length in seconds
    service: Service = (None, None)

    @classmethod
    def of(cls, readings: Series, service: Service = (None, None)) -> "Filled":
        return cls(
            readings, np.full(len(readings), READING, np.int8), readings.start, readings.seconds, service
        )
