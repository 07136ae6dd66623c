"""A timeline cut wherever a day or one of a tariff's bands ends, so that a bill needs few sums."""

from dataclasses import dataclass
from functools import lru_cache
from math import gcd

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
    month_starts: Ints  # each month's first stretch
    band: np.ndarray  # of energy
    rate: Floats  # that band's, beyond any tiers
    demand_rates: Floats  # for each row of `watched`; 0 for one with tiers
    watched: Mask  # all times, then each demand band x months: whether it has a peak that matters
    members: Ints  # the stretches of each of those peaks in turn
    member_starts: Ints

    def sums(self, load: Load) -> Floats:
        """The quantity in each stretch."""
        return np.add.reduceat(load.at_step(self.step).quantity, self.starts)

    def highest(self, load: Load) -> Floats:
        """The highest quantity of a step in each stretch, where that is not negative."""
        # From 0 up, floats are in the order of their bits, and integers compare twice as fast.
        bits = np.asarray(load.at_step(self.step).quantity, np.float64).view(np.int64)
        return np.maximum.reduceat(bits, self.starts).view(np.float64)

    def peaks(self, highest: Floats) -> Floats:
        """Each month's highest of these: in one row at any time, and then in a row for each demand band."""
        peaks = np.zeros(self.watched.shape)
        peaks[self.watched] = np.maximum.reduceat(highest.take(self.members), self.member_starts)
        return np.maximum(peaks, 0.0)


@lru_cache(maxsize=256)
def stretches(tariff: Tariff, timeline: Timeline) -> Stretches:
    step = gcd(timeline.step, tariff.edge_seconds)
    timeline = timeline if step == timeline.step else timeline.at_step(step)
    cells = timeline.cells(tariff.names_holidays)
    kind = tariff.changes_by.take(cells)
    begins = timeline.begins_day.copy()
    begins[1:] |= kind[1:] != kind[:-1]
    (starts,) = begins.nonzero()
    day = timeline.day.take(starts)
    month_starts = day.searchsorted(timeline.first_days)
    schedules = tariff.schedules.take(cells.take(starts), axis=1)
    band = schedules[0]
    applies = schedules > 0
    applies[0] = True
    demand_rates = [0.0]
    for row, each in enumerate(tariff.demand, 1):
        demand_rates.append(0.0 if each.tiers else each.rate)
        if not (each.rate or each.tiers):
            applies[row] = False
    counts = np.add.reduceat(applies, month_starts, axis=1)
    watched = counts > 0
    sizes = counts[watched]
    return Stretches(
        step,
        starts,
        day,
        month_starts,
        band,
        rate=np.array([each.rate for each in tariff.bands]).take(band),
        demand_rates=np.array(demand_rates),
        watched=watched,
        members=np.concatenate([row.nonzero()[0] for row in applies]),
        member_starts=sizes.cumsum() - sizes,
    )
