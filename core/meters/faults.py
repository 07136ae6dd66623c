"""Readings that a meter or its logger got wrong. Each rule marks values; NaN is never marked."""

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.times import DAY

WEEK = 7 * DAY
SHORTEST_STUCK = DAY
ALWAYS_STUCK = 2 * WEEK
MIN_STUCK_READINGS = 6
STUCK_OVER_USUAL = 3
RESTING_BELOW = 0.1  # of the busy load
SPIKE_OVER_BUSY_DAY = 3
LONGEST_SPIKE = 3  # days in a row; more is a new level
COMMON_ZEROS = 0.25  # share of the days
NEAR_ZERO = 0.25  # of the median load


def stuck(values: Floats, seconds: Ints | int, *, may_rest: bool = False) -> Mask:
    """Runs of one value for a day and six readings, and three times the longest run of a usual week.

    A coarse meter, or one that reads zero every weekend, has long runs in every week; two weeks are
    too long for any. `values` are in order of time, and `seconds` is each one's length. A meter that
    `may_rest`, as a boiler's does all summer, is never stuck at or near zero.
    """
    lengths = np.broadcast_to(seconds, values.shape)
    starts = _firsts(values) if len(values) else np.zeros(0, np.int64)
    readings = np.diff(starts, append=len(values))
    if readings.max(initial=0) < MIN_STUCK_READINGS:
        return np.zeros(len(values), dtype=bool)
    lasts = np.repeat(np.add.reduceat(lengths, starts) * (readings >= MIN_STUCK_READINGS), readings)
    judged = ~np.isnan(values)
    if may_rest:
        judged &= np.abs(values) > RESTING_BELOW * _busy(np.abs(values))
    if not judged.any():
        return judged
    weeks = (np.cumsum(lengths) // WEEK)[judged]
    usual = np.median(np.maximum.reduceat(lasts[judged], _firsts(weeks)))
    return np.asarray(judged & (lasts >= np.clip(STUCK_OVER_USUAL * usual, SHORTEST_STUCK, ALWAYS_STUCK)))


def spikes(loads: Floats, days: Ints) -> Mask:
    """Loads over three times the 95th percentile of the daily peaks, on at most three days in a row.

    `loads` are rates, such as kW, in order of time, and `days` numbers each one's day.
    """
    if not len(loads):
        return np.zeros(0, dtype=bool)
    firsts = _firsts(days)
    peaks = np.fmax.reduceat(loads, firsts)
    limit = SPIKE_OVER_BUSY_DAY * _busy(peaks)
    if not (high := peaks > limit).any():
        return np.zeros(len(loads), dtype=bool)
    spell = np.cumsum(np.diff(high, prepend=False))
    brief = np.bincount(spell)[spell] <= LONGEST_SPIKE
    return np.asarray((loads > limit) & np.repeat(brief, np.diff(firsts, append=len(loads))))


def dropouts(loads: Floats, days: Ints) -> Mask:
    """Zeros from a meter that otherwise stays well above zero: gaps that a logger filled in.

    Not for a meter that may rest. One that reads zero on a quarter of its days does so by nature.
    """
    zero = loads == 0
    drawn = np.sort(loads[loads > 0]) if zero.any() else loads[:0]
    if not len(drawn) or drawn[len(drawn) // 50] < NEAR_ZERO * drawn[len(drawn) // 2]:
        return np.zeros(len(loads), dtype=bool)
    common = len(_firsts(days[zero])) > COMMON_ZEROS * len(_firsts(days[~np.isnan(loads)]))
    return np.asarray(zero & (not common))


def _busy(loads: Floats) -> float:
    """The 95th percentile of the loads above zero; infinite if there are none."""
    drawn = np.sort(loads[loads > 0])
    return float(drawn[int(0.95 * (len(drawn) - 1))]) if len(drawn) else np.inf


def _firsts(labels: Ints | Floats) -> Ints:
    """Where each run of equal labels begins."""
    return np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))
