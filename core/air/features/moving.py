"""Summaries of a series that look only backwards, and skip gaps."""

import bottleneck as bn
import numpy as np

Columns = dict[str, np.ndarray]  # a feature is named "topic.detail"


def lagged(values: np.ndarray, steps: int) -> np.ndarray:
    return np.concatenate([np.full(steps, np.nan), values])[: len(values)]


def change(values: np.ndarray, steps: int) -> np.ndarray:
    return values - lagged(values, steps)


def moving(statistic: str, values: np.ndarray, steps: int) -> np.ndarray:
    """The "mean", "max", "min" or "std" of the last `steps` values, the current one included."""
    padded = np.concatenate([values, np.full(max(steps - len(values), 0), np.nan)])
    return getattr(bn, f"move_{statistic}")(padded, steps, 1)[: len(values)]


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
