"""Summaries of a series that look only backwards, and skip gaps."""

import bottleneck as bn
import numpy as np
import pandas as pd

from core.air.grid import STEPS_PER_DAY
from core.air.models.fitting import sigmoid

Columns = dict[str, np.ndarray]  # a feature is named "topic.detail"


def lagged(values: np.ndarray, steps: int) -> np.ndarray:
    return np.concatenate([np.full(steps, np.nan), values])[: len(values)]


def change(values: np.ndarray, steps: int) -> np.ndarray:
    return values - lagged(values, steps)


def close_call(peak: np.ndarray, slack: float = 0.05) -> np.ndarray:
    """From 0 for a peak far within the limit to 1 for one far above; a half at `slack` below it."""
    return sigmoid((peak + slack) / 0.1)


def logged(values: np.ndarray, least: float) -> np.ndarray:
    """Shares and rates multiply the odds, so a regression needs their logarithm."""
    return np.log(np.maximum(values, 0) + least)


def moving(statistic: str, values: np.ndarray, steps: int) -> np.ndarray:
    """The "mean", "max", "min" or "std" of the last `steps` values, the current one included."""
    padded = np.concatenate([values, np.full(max(steps - len(values), 0), np.nan)])
    return getattr(bn, f"move_{statistic}")(padded, steps, 1)[: len(values)]


def fading_mean(values: np.ndarray, half_life_days: float) -> np.ndarray:
    """The mean so far, with weights that halve over so many days of readings."""
    return pd.Series(values).ewm(halflife=half_life_days * STEPS_PER_DAY, ignore_na=True).mean().to_numpy()


def usual(values: np.ndarray, period: int, half_life: float) -> np.ndarray:
    """The mean of earlier periods at the same phase, with weights that halve every `half_life` periods.

    `values` holds whole periods along its last axis. A gap does not age what came before it,
    so a timetable is remembered across a sensor's outage.
    """
    periods = np.moveaxis(values.reshape(*values.shape[:-1], -1, period), -2, 0)
    present = ~np.isnan(periods)
    kept = np.where(present, 0.5 ** (1 / half_life), 1.0)
    added = np.stack([np.where(present, periods, 0.0), present], axis=1)
    sums = np.zeros_like(added)
    for index in range(1, len(periods)):
        sums[index] = sums[index - 1] * kept[index - 1] + added[index - 1]
    with np.errstate(invalid="ignore"):
        return np.moveaxis(sums[:, 0] / sums[:, 1], 0, -2).reshape(values.shape)
