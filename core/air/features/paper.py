"""The features of Mangarella's "Predicting Toxic Air Events", but for weather, which is in `extras`."""

import bottleneck as bn
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.air.features.moving import Columns, change
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR, STEPS_PER_WEEK

WINDOW_HOURS = (1, 4, 8)


def paper_features(level: np.ndarray, slots: np.ndarray, at: np.ndarray) -> Columns:
    """Date and time, general trend, rate of change and level, computed only at the steps `at`."""
    level = level.astype(np.float64)
    rate = change(level, 1)
    columns = {
        "calendar.hour": slots[at] % STEPS_PER_DAY / STEPS_PER_HOUR,
        "calendar.weekday": slots[at] % STEPS_PER_WEEK // STEPS_PER_DAY,
        "level.reading": level[at],
    }
    for hours in WINDOW_HOURS:
        levels, rates = (_windows(values, hours * STEPS_PER_HOUR)[at] for values in (level, rate))
        trend = _centre_and_spread(levels) | {"max": bn.nanmax(levels, axis=1)}
        columns |= {f"trend.rolling_{name}_{hours}h": values for name, values in trend.items()}
        shape = _centre_and_spread(rates) | _skew_and_kurtosis(rates)
        columns |= {f"rate.rolling_{name}_{hours}h": values for name, values in shape.items()}
    return columns


def _windows(values: np.ndarray, steps: int) -> np.ndarray:
    return sliding_window_view(np.concatenate([np.full(steps - 1, np.nan), values]), steps)


def _centre_and_spread(windows: np.ndarray) -> Columns:
    return {
        "mean": bn.nanmean(windows, axis=1),
        "median": bn.nanmedian(windows, axis=1),
        "std": bn.nanstd(windows, axis=1, ddof=1),
    }


def _skew_and_kurtosis(windows: np.ndarray) -> Columns:
    """The unbiased forms, as in pandas; from centred values, because power sums lose precision."""
    n = np.count_nonzero(~np.isnan(windows), axis=1)
    centred = windows - bn.nanmean(windows, axis=1)[:, None]
    squares = centred * centred
    second, third, fourth = (bn.nanmean(squares * factor, axis=1) for factor in (1, centred, squares))
    with np.errstate(invalid="ignore", divide="ignore"):
        skew = np.sqrt(n * (n - 1)) / (n - 2) * third / second**1.5
        kurtosis = (n - 1) / ((n - 2) * (n - 3)) * ((n + 1) * fourth / second**2 - 3 * (n - 1))
    return {"skew": np.where(n > 2, skew, np.nan), "kurt": np.where(n > 3, kurtosis, np.nan)}
