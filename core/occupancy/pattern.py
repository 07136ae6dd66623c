"""Rooms that have hours of their own, as a kitchen has at noon, as far as the days prove them.

Chance alone makes a room busier at some hours. So what the days show is shrunk by the share of its
variance that is real (empirical Bayes).
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Mask
from core.floor import Day, Floor
from core.occupancy.schedule import slots

BLUR_SECONDS = 1800
LASTING_SECONDS = 1200
"""A real excess of people outlasts this; one person's visit seldom does."""
FEW = 0.05
"""People added to both sides of a ratio, so that it stays tame in a nearly empty room."""
MARGIN = 1.0
"""Standard errors by which one day's evidence is discounted."""


def learn_pattern(floor: Floor, days: Sequence[Day], rush: Mask) -> Floats:
    """Time of day x areas: an area's head count, as a multiple of its usual share of the floor's.

    The times of day of a `rush`, when people move as a crowd, are left out.
    """
    counted = [day for day in days if np.isfinite(day.counts[:, floor.lit]).any()]
    if not counted:
        return np.ones((floor.steps_per_day, len(floor.areas)))
    known = [np.isfinite(day.counts) & ~rush[slots(floor, day.clock), None] & floor.inside for day in counted]
    people = [np.where(its, day.counts, 0).astype(float) for day, its in zip(counted, known, strict=True)]
    totals = np.vstack(people).sum(axis=0)
    share = totals / (totals.sum() + 1e-9)
    due, excess, squares, seen = np.zeros((4, floor.steps_per_day, len(floor.areas)))
    for day, counts, its in zip(counted, people, known, strict=True):
        slot = slots(floor, day.clock)
        expected = counts.sum(axis=1, keepdims=True) * share * its
        blurred = _blurred(floor, counts - expected) * its
        due[slot] += _blurred(floor, expected) * its
        excess[slot] += blurred
        squares[slot] += blurred**2
        seen[slot] += its
    times = np.maximum(seen, 1)
    scale = due.sum(axis=0) + 1e-6
    say = np.minimum(scale / np.maximum(seen.sum(axis=0), 1), 0.5)[floor.lit]  # crowded rooms get no more
    observed = (excess**2 / times).sum(axis=0) / scale
    if len(counted) == 1:
        real = min(
            _proven(sign[floor.lit] / scale[floor.lit], say)
            for sign in _signs(floor, counts, expected, share)
        )
        trust = np.full(len(share), real / (np.average(observed[floor.lit], weights=say) + 1e-9))
    else:
        shared = ((excess**2 - squares) / np.maximum(times - 1, 1)).sum(axis=0) / scale
        own = (len(counted) - 1) / (len(counted) + 2)  # a room's own evidence, against the whole floor's
        shared, observed = (
            own * v + (1 - own) * np.average(v[floor.lit], weights=say) for v in (shared, observed)
        )
        trust = shared / (observed + 1e-9)
    return np.maximum(1 + np.clip(trust, 0, 1) * excess / (due + FEW * times), FEW)


def _signs(floor: Floor, counts: Floats, expected: Floats, share: Floats) -> tuple[Floats, Floats]:
    """Two measures of real variance within one day, summed over its steps.

    One is what exceeds the binomial variance of people who move independently; the other is what lasts.
    """
    excess = counts - expected
    lag = max(LASTING_SECONDS // floor.step_seconds, 1)
    return (excess**2 - expected * (1 - share)).sum(axis=0), (excess[lag:] * excess[:-lag]).sum(axis=0)


def _proven(values: Floats, say: Floats) -> float:
    """The rooms' weighted mean, less `MARGIN` standard errors."""
    mean = np.average(values, weights=say)
    error = np.sqrt(((say * (values - mean)) ** 2).sum()) / say.sum()
    return float(mean - MARGIN * error) if len(values) > 2 else 0.0


def _blurred(floor: Floor, values: Floats) -> Floats:
    """Three running means in turn: close to a normal blur, at a cost that ignores its width."""
    from scipy.ndimage import uniform_filter1d

    for _ in range(3):
        values = uniform_filter1d(values, BLUR_SECONDS // floor.step_seconds * 2 + 1, axis=0, mode="nearest")
    return values
