"""The days that are dropped so that all series cover the same ones, and who is responsible."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Mask
from core.gcc.gaps import longest_windows
from core.gcc.levels import Texts
from core.gcc.limits import MIN_SERIES

WORTH_OFFERING = 0.9  # of the days that could be won back at all


@dataclass(frozen=True)
class Shortfall:
    days: int
    """The days, within the chosen dates, on which any series has data."""
    dropped: int
    responsible: tuple[str, ...] = ()
    """The fewest regions that would have to be left out to win most of them back."""
    days_without: int = 0
    """The days that the other regions share."""


def shortfall(known: Mask, kept: slice, places: Texts | None) -> Shortfall:
    """Account for the days outside `kept`.

    known: (days, series). places: each series' region, or None if series make way for days by themselves.
    """
    days = int(known.any(axis=1).sum())
    length = kept.stop - kept.start
    if places is None or days == length:
        return Shortfall(days, days - length)
    present = known.any(axis=0)
    names, sizes = np.unique(places[present], return_counts=True)
    covers = np.column_stack([known[:, present & (places == name)].all(axis=1) for name in names])
    fewest = min(int(np.ceil(MIN_SERIES / sizes.min())), len(names))
    lengths = longest_windows(covers)[:, max(fewest, min(len(names), 2)) - 1 :]
    gains = lengths.max(axis=0) - length
    if gains.max() <= 0:
        return Shortfall(days, days - length)
    best = lengths[:, np.flatnonzero(gains >= WORTH_OFFERING * gains.max())[-1]]
    window = covers[best.argmax() :][: best.max()]
    return Shortfall(days, days - length, tuple(names[~window.all(axis=0)].tolist()), len(window))
