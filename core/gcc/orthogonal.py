"""Window determinants by QR, for the few series too close to singular for the fast recursion."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.arrays import Floats

# A window whose unexplained part is below this, in standard deviations, holds only rounding error.
SINGULAR = 1e-10


def log_determinants(scores: Floats, max_lag: int) -> Floats:
    """Return log det of the windows' centred scatter at lags 0..max_lag; -inf where singular.

    `scores` is (days, channels), z-scored. A shorter lag has fewer columns and one more row,
    so each factor is an update of the one before it.
    """
    days, channels = scores.shape
    windows = sliding_window_view(scores, max_lag + 1, axis=0).transpose(0, 2, 1)
    rows = np.column_stack([np.ones(len(windows)), windows.reshape(len(windows), -1)])
    result = np.full(max_lag + 1, -np.inf)
    for lag in range(max_lag, -1, -1):
        factor = np.asarray(np.linalg.qr(rows, mode="r"))
        diagonal = np.abs(np.diag(factor)[1:])
        if diagonal.min() > SINGULAR * np.sqrt(days):
            result[lag] = 2 * np.log(diagonal).sum()
        last_window = np.append(1.0, scores[days - lag :])
        rows = np.vstack([factor[:-channels, :-channels], last_window])
    return result
