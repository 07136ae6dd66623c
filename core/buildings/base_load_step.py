"""A base load that stepped up during the year, for weeks or for good.

The year's 10th percentile still shows the old level, and the days around each day share the new one,
so neither the peers' rule nor the search for unusual days can see it.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.history import FORTNIGHT, History, median, robust_spread, running_median
from core.buildings.signature import fit_signature

MIN_DAYS_BEFORE = 21
MAX_SHARE = 0.8  # of the days
ROUNDS = 4
SIGMAS = 4.0
MIN_RISE = 0.1  # of the mean load above the load at rest


@dataclass(frozen=True)
class Rise:
    first: date
    last: date
    kw: float
    share_of_days: float  # that have the higher load


def find_rise(days: History) -> Rise | None:
    """The clearest raised plateau in the days' load at rest that weather does not explain."""
    quiet = days.quiet_kw
    residual = quiet - fit_signature(days.temperature, quiet).predict(days.temperature)
    smooth = running_median(residual, FORTNIGHT // 2)
    halfway = (smooth.min() + smooth.max()) / 2
    starts = _plateau(residual, (smooth.mean() + smooth.max()) / 2), _plateau(residual, halfway)
    found = [rise for raised in starts if (rise := _refined(days, residual, raised))]
    return max(found, key=lambda rise: rise.kw * rise.share_of_days, default=None)


def without_rise(days: History, rise: Rise | None) -> History:
    """The days as they would have been without the rise."""
    return days.plus(np.where(days.within((rise.first, rise.last)), -rise.kw, 0)) if rise else days


def _refined(days: History, residual: Floats, raised: Mask) -> Rise | None:
    """Fit the step and the weather in turn, since each hides part of the other."""
    quiet = days.quiet_kw
    for _ in range(ROUNDS):
        if not _is_spell(raised):
            return None
        kw = median(residual[raised]) - median(residual[~raised])
        residual = quiet - fit_signature(days.temperature, quiet - kw * raised).predict(days.temperature)
        raised = _plateau(residual, float(median(residual[raised]) + median(residual[~raised])) / 2)
    if not _is_spell(raised):
        return None
    usual = max(median(residual[~raised]), median(residual[: raised.argmax()]))
    kw = median(residual[raised]) - usual
    scatter = max(_scatter(residual[raised]), _scatter(residual[~raised]))
    if kw <= max(SIGMAS * scatter, MIN_RISE * (days.kwh.mean() - quiet.mean()), 1e-9):
        return None
    return Rise(*days[raised].extent, float(kw), float(raised.mean()))


def _plateau(values: Floats, level: float) -> Mask:
    """The run of values that exceeds a level by the largest sum."""
    total = np.concatenate([[0], np.cumsum(values - level)])
    end = (total - np.minimum.accumulate(total)).argmax()
    places = np.arange(len(values))
    return np.asarray((places >= total[: end + 1].argmin()) & (places < end))


def _scatter(values: Floats) -> float:
    """The robust spread, which is zero for a coarse meter, or else the mean deviation."""
    return max(robust_spread(values), float(np.abs(values - median(values)).mean()))


def _is_spell(raised: Mask) -> bool:
    """A load that was high from the start, or nearly always, did not rise."""
    return bool(raised.argmax() >= MIN_DAYS_BEFORE and FORTNIGHT <= raised.sum() <= MAX_SHARE * len(raised))
