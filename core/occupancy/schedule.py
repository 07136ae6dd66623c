"""The floor's daily rhythm: when it fills, when it empties, and where people are meanwhile."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.floor import Floor

RUSH_SECONDS = 150
RUSH_SHARE = 0.2
RUSH_PEOPLE = 3
"""A rush: over this share of the peak head count, and of people, come or go within `RUSH_SECONDS`."""
STRAGGLE_SECONDS = 1800
MOST_STRAGGLERS = 4


@dataclass(frozen=True)
class Schedule:
    """Per time of day, in steps.

    Attributes:
        people: The floor's head count, taken to rise to one peak and then to fall.
        spread: Its variance about that, infinite if it was never counted.
        usual, occupied: Time x areas, the mean head count, and how often anybody is in.
        stragglers: Time x areas, the people who have just gone home, were they held up at the exits.
        days: How many days it was learned from.
        rush: Whether a crowd is coming or going.
    """

    people: Floats
    spread: Floats
    usual: Floats
    occupied: Floats
    stragglers: Floats
    days: int
    rush: Mask

    @property
    def rise(self) -> Floats:
        """People who arrive in each step."""
        return np.maximum(np.diff(self.people, prepend=self.people[0]), 0)

    @property
    def fall(self) -> Floats:
        """Each person's chance of going home in each step."""
        before = np.append(self.people[0], self.people[:-1])
        return np.maximum(before - self.people, 0) / (before + 0.1)


def slots(floor: Floor, clock: Ints) -> Ints:
    """Times of day, in steps."""
    return clock // floor.step_seconds % floor.steps_per_day


def by_time_of_day(slot: Ints, values: Floats, length: int) -> Floats:
    """Each column's mean per slot, ignoring NaN, interpolated where nothing was seen."""
    means = np.zeros((length, values.shape[1]))
    for column, series in enumerate(values.T):
        known = np.isfinite(series)
        seen = np.bincount(slot[known], minlength=length)
        filled = np.flatnonzero(seen)
        if len(filled):
            sums = np.bincount(slot[known], series[known], length)
            means[:, column] = np.interp(np.arange(length), filled, sums[filled] / seen[filled])
    return means


def learn_schedule(floor: Floor, slot: Ints, counts: Floats) -> Schedule:
    """The rhythm of the given head counts (steps x areas)."""
    from scipy.ndimage import uniform_filter1d
    from scipy.optimize import isotonic_regression

    counts = counts * floor.inside
    usual = by_time_of_day(slot, counts, floor.steps_per_day)
    total = usual.sum(axis=1)
    peak = int(uniform_filter1d(total, max(3600 // floor.step_seconds, 1), mode="nearest").argmax())
    rising = isotonic_regression(total[: peak + 1]).x
    people = np.append(rising[:-1], isotonic_regression(total[peak:], increasing=False).x)
    misses = (counts.sum(axis=1) - people[slot]) ** 2
    spread = by_time_of_day(slot, misses[:, None], floor.steps_per_day)[:, 0]
    reach = RUSH_SECONDS // floor.step_seconds
    # An empty floor before the first reading, so that a day which starts with a crowd is a rush.
    around = np.pad(np.where(np.arange(len(people)) < slot.min(), 0, people), reach, mode="edge")
    change = around[2 * reach :] - around[: len(people)]
    occupied = by_time_of_day(slot, np.minimum(counts, 1), floor.steps_per_day)
    usual, occupied = (
        uniform_filter1d(v, reach // 4 * 2 + 1, axis=0, mode="nearest") for v in (usual, occupied)
    )
    return Schedule(
        people=people,
        spread=uniform_filter1d(spread, 4 * reach + 1, mode="nearest"),
        usual=usual,
        occupied=occupied,
        stragglers=_stragglers(floor, people),
        days=int(np.bincount(slot).max()),
        rush=np.abs(change) > max(RUSH_SHARE * people.max(), RUSH_PEOPLE),
    )


def _stragglers(floor: Floor, people: Floats) -> Floats:
    inside = floor.inside
    exits = inside & [not inside[list(near)].all() for near in floor.neighbours]
    earlier = people[np.maximum(np.arange(len(people)) - STRAGGLE_SECONDS // floor.step_seconds, 0)]
    gone = np.maximum(earlier - people, 0) / max(exits.sum(), 1)
    return np.outer(np.minimum(gone, MOST_STRAGGLERS), exits)
