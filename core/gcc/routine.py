"""A series' weekly routine: what the same weekday is like in the weeks around."""

import numpy as np

from core.arrays import Floats, Mask

WEEKS_AROUND = 4
WILD = 4  # standard deviations
ROUNDING = 1e-9


def departures(values: Floats, live: Mask) -> Floats:
    """Departures from the weekly routine, in standard deviations, with wild days cut down to size.

    All other days are treated linearly, or the weather could not be subtracted from them afterwards.
    """
    around = np.sort(_weeks_around(values, live))
    count = np.isfinite(around).sum(axis=1)
    middle = np.take_along_axis(around, np.column_stack([(count - 1) // 2, count // 2]), axis=1).mean(axis=1)
    sizes = np.abs(values - middle)[live & (count > 0)]
    sizes = sizes[sizes > ROUNDING * np.abs(middle[live & (count > 0)])]
    if not len(sizes):
        return np.zeros(len(values))
    spread = np.median(sizes) / 0.6745
    tamed = middle + np.clip(values - middle, -WILD * spread, WILD * spread)
    scaled: Floats = np.clip(less_routine(tamed, live & (count > 0)) / spread, -WILD, WILD)
    return scaled


def less_routine(values: Floats, known: Mask) -> Floats:
    """Each day less the mean of the same weekday in the weeks around it; 0 where there is none.

    values: consecutive days, in any unit, which the result keeps. known: the days to use.
    """
    around = _weeks_around(values, known)
    count = np.isfinite(around).sum(axis=1)
    return np.where(known & (count > 0), values - np.nansum(around, axis=1) / np.maximum(count, 1), 0)


def _weeks_around(values: Floats, known: Mask) -> Floats:
    padded = np.pad(np.where(known, values, np.nan), 7 * WEEKS_AROUND, constant_values=np.nan)
    weeks = (week for week in range(2 * WEEKS_AROUND + 1) if week != WEEKS_AROUND)
    return np.column_stack([padded[7 * week :][: len(values)] for week in weeks])
