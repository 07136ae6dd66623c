"""A base load that stepped up during the year and stayed there.

The year's 10th percentile still shows the old level, and the days around each day share the new one,
so neither the peers' rule nor the search for unusual days can see it.
"""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.buildings.history import Floats, History, median, robust_spread
from core.buildings.signature import fit_signature

MIN_SHARE_BEFORE = 0.15  # of the days; an earlier rise is in the 10th percentile already
MIN_DAYS = 21
ROUNDS = 4
SIGMAS = 4.0
MIN_RISE = 0.1  # of the mean load above the base


@dataclass(frozen=True)
class Rise:
    since: date
    kw: float
    share_of_days: float  # that have the higher load

    def removed_from(self, days: History) -> History:
        """The days as they would have been without the rise."""
        return replace(days, kwh=days.kwh - self.kw * (days.dates >= np.datetime64(self.since))[:, None])


def find_rise(days: History) -> Rise | None:
    """The best single step in the days' quiet load, if it is upward and weather does not explain it."""
    earliest = max(MIN_DAYS, int(MIN_SHARE_BEFORE * len(days)))
    if len(days) - MIN_DAYS <= earliest:
        return None
    quiet = days.quiet_kw
    residual = quiet
    for _ in range(ROUNDS):  # the step and the weather each hide part of the other
        start = _best_split(residual, earliest)
        after = np.arange(len(days)) >= start
        kw = float(median(residual[after]) - median(residual[~after]))
        residual = quiet - fit_signature(days.temperature, quiet - kw * after).predict(days.temperature)
    kw = float(min(median(residual[after]), median(residual[-MIN_DAYS:])) - median(residual[~after]))
    scatter = max(robust_spread(residual[after]), robust_spread(residual[~after]))
    if kw <= max(SIGMAS * scatter, MIN_RISE * (days.kwh.mean() - quiet.mean()), 1e-9):
        return None
    return Rise(days.dates[start].item(), kw, float(after.mean()))


def _best_split(values: Floats, earliest: int) -> int:
    """Where an upward step leaves the least squared error."""
    before = np.arange(earliest, len(values) - MIN_DAYS + 1)
    shortfall = -np.cumsum(values - values.mean())[before - 1]
    return int(before[(shortfall / np.sqrt(before * (len(values) - before))).argmax()])
