import numpy as np
import pandas as pd
import pytest

from core import store
from core.shapes import z_score
from core.store import Series

MONDAY = int(pd.Timestamp("2024-01-01", tz="UTC").timestamp())


@pytest.fixture(scope="session")
def noisy_days():
    """Day x 24 kWh, each with a bump at its hour in `peaks`."""

    def days(peaks, noise=0.15):
        gap = (np.arange(24) - np.asarray(peaks)[:, None] + 12) % 24 - 12
        return 2 + np.exp(-(gap**2) / 12) + np.random.default_rng(0).normal(0, noise, gap.shape)

    return days


@pytest.fixture(scope="session")
def points(noisy_days):
    """Z-scored days of four overlapping shapes, in random order."""
    peaks = np.random.default_rng(1).choice([2, 9, 13, 19], 2000, p=[0.1, 0.2, 0.4, 0.3])
    return z_score(noisy_days(peaks, noise=0.3))[0]


@pytest.fixture(scope="session")
def stored():
    """Store each building's readings, which start on a Monday, as a dataset."""

    def dataset(readings, table=None, seconds=3600):
        with store.edit("test", "meters", "test") as draft:
            for name, kwh in readings.items():
                start = MONDAY + seconds * np.arange(kwh.size)
                draft.add_series("readings", {name: Series(start, np.full(kwh.size, seconds), kwh.ravel())})
            if table:
                draft.put_frame("buildings", pd.DataFrame({"id": list(readings), **table}))
        return store.dataset("test")

    return dataset
