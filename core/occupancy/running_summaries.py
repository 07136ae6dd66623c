"""Running summaries of a day's past, which do not depend on how the day is cut into calls."""

import numpy as np

from core.arrays import Floats


class Memory:
    """Named running summaries that carry on from one call to the next."""

    def __init__(self) -> None:
        self.last: dict[str, Floats] = {}

    def averaged(self, name: str, values: Floats, steps: int, first: float | None = None) -> Floats:
        """The exponential moving average down each column, from `first` or else from the first row."""
        from scipy.signal import lfilter

        name = f"{name} over {steps}"
        keep = 1 - 1 / steps
        before = keep * self.last.get(name, values[:1] if first is None else np.full_like(values[:1], first))
        result: Floats = lfilter([1 - keep], [1, -keep], values, axis=0, zi=before)[0]
        self.last[name] = result[-1:]
        return result

    def previous(self, name: str, values: Floats, first: float = 0) -> Floats:
        """Each row's predecessor."""
        before = self.last.get(name, np.full_like(values[:1], first))
        self.last[name] = values[-1:]
        return np.vstack([before, values[:-1]])

    def held(self, name: str, values: Floats, first: Floats | float = np.nan) -> Floats:
        """Each column with its last known value in place of NaN."""
        rows = np.vstack([self.last.get(name, np.zeros((1, values.shape[1])) + first), values])
        latest = np.where(np.isnan(rows), 0, np.arange(len(rows))[:, None])
        result = np.take_along_axis(rows, np.maximum.accumulate(latest)[1:], axis=0)
        self.last[name] = result[-1:]
        return result
