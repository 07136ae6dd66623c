"""A timeline cut wherever a day or one of a tariff's bands ends, so that a bill needs few sums."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.tariffs.load import Load, Timeline
from core.tariffs.tariff import Tariff


@dataclass(frozen=True)
class Stretches:
    """Runs of steps within which nothing about the tariff changes."""

    step: int  # seconds: short enough for the tariff's bands
    starts: Ints  # each stretch's first step
    day: Ints
    month: Ints
    month_starts: Ints  # each month's first stretch
    band: Ints  # of energy
    in_demand: Mask  # demand bands x stretches

    def sums(self, load: Load) -> Floats:
        """The quantity in each stretch."""
        return np.add.reduceat(load.at_step(self.step).quantity, self.starts)

    def highest(self, load: Load) -> Floats:
        """The highest quantity of a step in each stretch."""
        return np.maximum.reduceat(load.at_step(self.step).quantity, self.starts)


@lru_cache(maxsize=256)
def stretches(tariff: Tariff, timeline: Timeline) -> Stretches:
    step = int(np.gcd(timeline.step, tariff.edge_seconds))
    timeline = timeline if step == timeline.step else timeline.at_step(step)
    cells = timeline.cells(tariff.names_holidays)
    kind = tariff.changes_by[cells] + timeline.day * len(tariff.changes_by)
    starts = np.flatnonzero(np.diff(kind, prepend=-1))
    month = timeline.month[starts]
    first_cells = cells[starts]
    schedules = tariff.schedules[:, first_cells]
    month_starts = np.searchsorted(month, np.arange(len(timeline.months)))
    return Stretches(step, starts, timeline.day[starts], month, month_starts, schedules[0], schedules[1:] > 0)
