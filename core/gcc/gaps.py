"""Fill short gaps, and find the days that the series share. Arrays are (days, series)."""

import numpy as np

from core.arrays import Floats, Ints, Mask

LONGEST_GAP_HOURS = 3
LONGEST_GAP_DAYS = 3


def fill_hours(day_by_slot: Floats) -> Floats:
    """Bridge one region's gaps of up to LONGEST_GAP_HOURS along the clock, in a straight line.

    day_by_slot: (days, equal parts of the day), in any unit, NaN where unknown.
    """
    longest = LONGEST_GAP_HOURS * day_by_slot.shape[1] // 24
    filled = _interpolate(day_by_slot.ravel(), longest).reshape(day_by_slot.shape)
    # A time of day that is never reported is not a gap.
    return np.where(np.isnan(day_by_slot).all(axis=0), np.nan, filled)


def fill_days(series: Floats) -> Floats:
    """Bridge gaps of up to LONGEST_GAP_DAYS, keeping each series' usual weekly pattern.

    series: consecutive days, in any unit, NaN where unknown.
    """
    weekday = np.arange(len(series)) % 7
    known = ~np.isnan(series)
    on_weekday = (weekday == np.arange(7)[:, None]).astype(float)
    with np.errstate(invalid="ignore"):
        usual = (on_weekday @ np.where(known, series, 0)) / (on_weekday @ known)
    filled = series.copy()
    next_to_gap = np.diff(known, axis=0).sum(axis=0) > 1
    for column in np.flatnonzero(next_to_gap):
        pattern = usual[weekday, column]
        bridged = _interpolate(series[:, column] - pattern, LONGEST_GAP_DAYS) + pattern
        np.copyto(filled[:, column], bridged, where=~known[:, column])
    return filled


def _interpolate(values: Floats, longest: int) -> Floats:
    missing = np.isnan(values)
    known = np.flatnonzero(~missing)
    gaps = np.flatnonzero(missing)
    after = np.searchsorted(known, gaps)
    inside = (after > 0) & (after < len(known))
    gaps = gaps[inside]
    after = after[inside]
    gaps = gaps[known[after] - known[after - 1] - 1 <= longest]
    if not gaps.size:
        return values
    filled = values.copy()
    filled[gaps] = np.interp(gaps, known, values[known])
    return filled


def longest_shared_span(known: Mask) -> slice:
    """Return the longest run of days that every series covers; it may be empty."""
    ahead = _days_ahead(np.all(known, axis=1)[:, None])[:, 0]
    first = int(ahead.argmax())
    return slice(first, first + int(ahead[first]))


def fullest_window(known: Mask, min_days: int, min_series: int) -> slice:
    """Return the run of days that holds the most series × days; it may be empty."""
    lengths = longest_windows(known)
    counts = np.arange(1, known.shape[1] + 1)
    lengths[(lengths < min_days) | (counts < min_series)] = 0
    first, rank = np.unravel_index((lengths * counts).argmax(), lengths.shape)
    return slice(int(first), int(first + lengths[first, rank]))


def longest_windows(known: Mask) -> Ints:
    """Return, from each day, the days in a row that any one series covers, any two, any three..."""
    return -np.sort(-_days_ahead(known), axis=1)


def _days_ahead(known: Mask) -> Ints:
    """Count, from each day, how many days in a row each series covers."""
    day = np.arange(len(known))[:, None]
    next_gap = np.minimum.accumulate(np.where(known, len(known), day)[::-1], axis=0)[::-1]
    ahead: Ints = next_gap - day
    return ahead
