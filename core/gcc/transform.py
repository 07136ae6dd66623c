"""From levels to the stationary, standardised series that are compared. Arrays are (days, series)."""

from collections.abc import Iterable

import numpy as np

from core.arrays import Floats, Mask


def difference(series: Floats, periods: Iterable[int]) -> Floats:
    """Take the change over each of `periods` days in turn; (1, 7) shortens the series by 8 days."""
    for period in periods:
        series = series[period:] - series[:-period]
    return series


def zscores(series: Floats) -> Floats:
    """Give each series mean 0 and standard deviation 1."""
    centred = series - series.mean(axis=0)
    # Series far from zero keep a rounding error as their mean, which the kernel takes to be 0.
    centred -= centred.mean(axis=0)
    scores: Floats = centred / centred.std(axis=0)
    return scores


def is_constant(series: Floats, levels: Floats | None = None) -> Mask:
    """Mark series that vary by no more than the rounding error of their `levels`."""
    size = np.abs(series if levels is None else levels).max(axis=0)
    constant: Mask = np.ptp(series, axis=0) <= 1e-12 * size
    return constant
