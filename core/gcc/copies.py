"""Series that copy each other: one meter entered twice, or shared out between buildings by a fixed ratio."""

import numpy as np

from core.arrays import Floats, Ints
from core.gcc.limits import MIN_DAYS

FEWEST_CHANGES = MIN_DAYS - 7
SAME_DIRECTION = 0.8  # the mean product of signs that makes a pair worth a closer look
MISFIT = 0.1  # of the change from a week before; rounding stays below it, and real neighbours far above
MOST_DAYS = 0.9


def find_copies(levels: Floats) -> list[Ints]:
    """Return the sets of columns that are multiples of each other on nine in ten of the days they share.

    levels: (days, series), in any unit, NaN where unknown.
    """
    changes = levels[7:] - levels[:-7]
    signs = np.nan_to_num(np.sign(changes)).astype(np.float32)
    shared = np.abs(signs).T @ np.abs(signs)
    alike = (shared >= FEWEST_CHANGES) & (signs.T @ signs >= SAME_DIRECTION * shared)
    sets = np.arange(levels.shape[1])
    for one, other in np.argwhere(np.triu(alike, 1)).tolist():
        if sets[one] != sets[other]:
            days = signs[:, one] * signs[:, other] != 0
            if _proportional(levels[7:][days, one], levels[7:][days, other], changes[days, one]):
                sets[sets == max(sets[[one, other]])] = min(sets[[one, other]])
    return [np.flatnonzero(sets == first) for first in np.flatnonzero(np.bincount(sets) > 1)]


def _proportional(one: Floats, other: Floats, changes: Floats) -> bool:
    drawing = other != 0
    if not drawing.any():
        return False
    misfit = np.abs(one - np.median(one[drawing] / other[drawing]) * other)
    return bool(np.quantile(misfit, MOST_DAYS) <= MISFIT * np.quantile(np.abs(changes), MOST_DAYS))
