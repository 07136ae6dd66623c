"""Who must have been there, in hindsight: people sit still, so a short pause in motion is no absence."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.floor import Day, Floor
from core.occupancy.base import Estimate
from core.occupancy.cost import charged_counts

PAUSE_SECONDS = 600
LULL_SECONDS = 7200
LULL_SHARE = 0.25
"""A sensor that spends this share of a day in lulls this long raises next to no false alarms."""


def presence(floor: Floor, day: Day) -> Floats:
    """Steps x areas: 1 during motion and in pauses of up to `PAUSE_SECONDS`, and otherwise 0.

    NaN without a motion sensor, or with one whose false alarms could bridge real absences.
    """
    present = np.full(day.counts.shape, np.nan)
    for area in np.flatnonzero(floor.watched("motion") & floor.inside):
        own = [i for i in floor.sensors_of("motion") if floor.watched_by(floor.sensors[i]) == (area,)]
        motion = np.fmax.reduce(day.readings[:, own], axis=1)
        before = _steps_since(motion > 0)
        after = _steps_since(motion[::-1] > 0)[::-1]
        quiet = motion == 0
        seconds = (before + after) * floor.step_seconds
        if (quiet & (seconds > LULL_SECONDS)).sum() > LULL_SHARE * np.isfinite(motion).sum():
            position = np.arange(len(day))
            enclosed = (before <= position) & (after <= position[::-1])
            present[:, area] = motion + (quiet & enclosed & (seconds <= PAUSE_SECONDS + floor.step_seconds))
    return present


def to_learn_from(floor: Floor, day: Day) -> Day:
    """The day, with its `presence` as the count of each area in which nobody counted."""
    uncounted = np.asarray(np.isnan(day.counts).all(axis=0))
    if not uncounted[floor.inside].any():
        return day
    return replace(day, counts=np.where(uncounted, presence(floor, day), day.counts).astype(np.float32))


def in_hindsight(floor: Floor, day: Day, estimate: Estimate) -> Estimate:
    """The filter's estimate, overruled by the day's `presence` wherever that is known.

    It stands in for true counts, so that a policy is not judged by its own opinion alone.
    """
    assert estimate.people is not None
    present = presence(floor, day)
    people = charged_counts(floor, present) * np.maximum(estimate.people, 1)
    return Estimate(
        np.where(np.isnan(present), estimate.occupied, present),
        np.where(np.isnan(people), estimate.people, people),
    )


def _steps_since(fired: Mask) -> Ints:
    position = np.arange(len(fired))
    return position - np.maximum.accumulate(np.where(fired, position, -1))
