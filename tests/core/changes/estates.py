"""Small estates whose every change is planted, so that the right answer is known."""

from datetime import date, timedelta

import numpy as np

from core import store
from core.meters import Estate, storage
from core.store import Series
from core.times import DAY, HOUR

FIRST, DAYS = date(2023, 1, 2), 140  # a Monday, and twenty weeks
WORKING = (np.arange(DAYS) % 7 < 5)[:, None] & (np.abs(np.arange(24) - 12.5) < 5)
CELSIUS = 10 + 7 * np.sin(np.arange(DAYS) / 3) + 3 * np.sin(np.arange(DAYS) / 11)


def day(number):
    return FIRST + timedelta(number)


def office(seed=0):
    """40 kW at rest and 100 kW from 8 to 18 on weekdays."""
    return (40 + 60 * WORKING) * np.random.default_rng(seed).normal(1, 0.02, (DAYS, 24))


def plus(kwh, kw, first, stop=None):
    changed = kwh.copy()
    changed[first:stop] += kw
    return changed


def series(values, seconds=None):
    """From a row of 24 hours, or one value, for each day. NaN is left out."""
    step = HOUR if values.ndim == 2 else DAY
    start = np.datetime64(FIRST).astype(int) * DAY + step * np.arange(values.size)
    lengths = np.full(values.size, step if seconds is None else seconds)
    return Series(start, lengths, values.ravel())[np.isfinite(values.ravel())]


def stored(loads, name="site", stated=None, celsius=None, buildings=None):
    rows = {id: {"timezone": "UTC"} | (stated or {}).get(id, {}) for id in loads}
    with store.edit(name, "meters", "Imported") as draft:
        quantities = {id: storage.Quantities(series(kwh)) for id, kwh in loads.items()}
        storage.add(draft, Estate(buildings or {}, rows), quantities)
        if celsius is not None:
            hourly = np.repeat(celsius[:, None], 24, axis=1)
            draft.add_series("weather/temperature", {"station": series(hourly, 0)})
    return store.dataset(name)
