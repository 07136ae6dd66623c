"""Statistics that a few odd values do not move."""

import numpy as np

from core.arrays import Floats, Mask


def median(values: Floats) -> Floats:
    """The median along the first axis, ignoring NaN; many times quicker than NumPy's."""
    import bottleneck

    return np.asarray(bottleneck.nanmedian(values, axis=0))


def running_median(values: Floats, reach: int) -> Floats:
    """The median of each value and up to `reach` neighbours on either side."""
    import bottleneck

    padding = np.full(reach, np.nan)
    padded = np.concatenate([padding, values, padding])
    return np.asarray(bottleneck.move_median(padded, 2 * reach + 1, min_count=1)[2 * reach :])


def robust_spread(values: Floats) -> float:
    """A standard deviation that outliers do not move: the scaled median absolute deviation."""
    return 1.4826 * float(median(np.abs(values - median(values)).ravel()))


def plateau(values: Floats, level: float) -> Mask:
    """The run of values that exceeds a level by the largest sum."""
    total = np.concatenate([[0], np.cumsum(values - level)])
    end = (total - np.minimum.accumulate(total)).argmax()
    places = np.arange(len(values))
    return np.asarray((places >= total[: end + 1].argmin()) & (places < end))
