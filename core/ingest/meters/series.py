"""Arithmetic on series whose intervals differ."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.ingest.meters.intervals import usual
from core.meters.bills import cut
from core.store import Series


def over(series: Series, periods: Series) -> Floats:
    """The series' quantity in each period, or NaN where it does not cover all of one."""
    if not len(series):
        return np.full(len(periods), np.nan)
    same = series[np.searchsorted(series.start, periods.start).clip(max=len(series) - 1)]
    if np.array_equal(same.start, periods.start) and np.array_equal(same.seconds, periods.seconds):
        return same.value
    quantity, seconds = _within(series, periods)
    return np.where(seconds > periods.seconds - 0.5, quantity, np.nan)


def _within(series: Series, periods: Series) -> tuple[Floats, Floats]:
    """The quantity and the time that the series has in each period."""

    def until(times: Ints, amounts: np.ndarray) -> Floats:
        at = (np.searchsorted(series.start, times, side="right") - 1).clip(0)
        share = ((times - series.start[at]) / np.maximum(series.seconds[at], 1)).clip(0, 1)
        return np.append(0, amounts.cumsum())[at] + share * amounts[at]

    end = periods.start + periods.seconds
    quantity, seconds = (until(end, of) - until(periods.start, of) for of in (series.value, series.seconds))
    return quantity, seconds


def total_of(parts: Sequence[Series]) -> Series:
    """The sum of registers that may be read at different times, each spread evenly over its interval."""
    if len(parts) == 1:
        return parts[0]
    edges = np.unique(np.concatenate([edge for p in parts for edge in (p.start, p.start + p.seconds)]))
    start = edges[:-1]
    seconds = np.diff(edges)
    total = np.zeros(len(start))
    covered = np.zeros(len(start), dtype=bool)
    for part in filter(len, parts):
        at = np.searchsorted(part.start, start, side="right") - 1
        inside = (at >= 0) & (start < (part.start + part.seconds)[at])
        total += np.where(inside, part.value[at] * (seconds / part.seconds[at]), 0)
        covered |= inside
    return Series(start, seconds, total)[covered]


def filled(series: Series, other: Series) -> Series:
    """With its gaps filled from another record of the same use: each by what the other has beyond it."""
    if not len(series) or not len(other):
        return series if len(series) else other
    quantity, seconds = _within(series, other)
    lacking = other.seconds - seconds > 0.5
    if not lacking.any():
        return series
    rate = (other.value - quantity)[lacking] / (other.seconds - seconds)[lacking]
    other = other[lacking]
    rate = np.where(other.value >= 0, rate.clip(0), rate)
    pieces = cut(other, np.setxor1d(series.start, series.start + series.seconds))
    is_whole = pieces.seconds == other.seconds[pieces.period]
    values = np.where(is_whole, other.value[pieces.period], rate[pieces.period] * pieces.seconds)
    gaps = Series(pieces.start, pieces.seconds, values)
    return series.updated(gaps[~gaps.overlaps(series) & (is_whole | (np.abs(values) > 1e-9))])


def is_coarser(one: Series, other: Series) -> bool:
    return usual(one.seconds) >= 1.9 * usual(other.seconds)


def replaced(older: Series, newer: Series) -> Series:
    """The newer wins, but a coarser reading never replaces finer ones, nor is the rest of one lost."""
    if not len(older) or not len(newer):
        return newer if len(newer) else older
    clash = older.overlaps(newer)
    if clash.any() and is_coarser(newer[newer.overlaps(older)], older[clash]):
        return filled(older, newer)
    if clash.any() and is_coarser(older[clash], newer[newer.overlaps(older)]):
        return filled(newer, older)
    return older.updated(newer)


def compared(older: Series, newer: Series) -> tuple[int, int, int]:
    """Of the readings in the time that both cover: how many agree, how many differ, and how many are idle."""
    if not len(older) or not len(newer) or not (clash := older.overlaps(newer)).any():
        return 0, 0, 0
    coarse = older[clash]
    fine = newer[newer.overlaps(older)]
    if is_coarser(fine, coarse):
        coarse, fine = fine, coarse
    theirs = over(fine, coarse)
    same = np.isclose(theirs, coarse.value, rtol=0.01 if is_coarser(coarse, fine) else 1e-9, atol=1e-9)
    return int(same.sum()), int((~same & np.isfinite(theirs)).sum()), int((same & (coarse.value == 0)).sum())
