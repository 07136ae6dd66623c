"""Day by day, how complete and how believable each series of a dataset is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import meters, pollutants, regions
from core.errors import InputError
from core.floor import storage
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset, Series
from core.times import DAY

STATES = ("Outside its period", "Complete", "Partly missing", "Flat run", "Gap", "Spike")
OUTSIDE, COMPLETE, PARTIAL, FLAT, GAP, SPIKE = range(len(STATES))
"""In rising order: a cell of several days shows the highest."""
MOST_COLUMNS = 370
WHOLE_DAY = 0.9
SPIKE_OVER_BUSY_DAY = 3


@dataclass(frozen=True)
class Coverage:
    columns: list[str]
    """Each column's first date, or an undated day's name."""
    days_per_column: int
    states: NDArray[np.uint8]
    """Series × columns."""
    table: pd.DataFrame
    """A row for each series: name, first, last, and how many days are in each state."""


def day_states(series: Series, offset: int = 0) -> tuple[int, NDArray[np.uint8]]:
    """The first day since 1970 and each day's state, on a clock `offset` seconds ahead of the stamps.

    A flat run is one value for 24 hours and at least 6 readings. A spike is over three times the
    95th percentile of the daily peaks.
    """
    start = series.start + offset
    steps = np.diff(start, append=start[-1])
    typical = max(int(np.median(steps)), 1)
    seconds = np.where(series.seconds > 0, series.seconds, np.clip(steps, 1, 2 * typical))
    first, day = int(start[0] // DAY), start // DAY - start[0] // DAY
    edges = (first + np.arange((start[-1] + seconds[-1] - 1) // DAY - first + 2)) * DAY
    at = (np.searchsorted(start, edges, side="right") - 1).clip(0)
    covered = np.diff((seconds.cumsum() - seconds)[at] + np.clip(edges - start[at], 0, seconds[at])) / DAY
    states = np.select([covered >= WHOLE_DAY, covered > 0], [COMPLETE, PARTIAL], GAP).astype(np.uint8)
    states[[0, -1]] = COMPLETE  # A series may begin and end at any hour.

    run = np.cumsum(np.diff(series.value, prepend=np.nan) != 0)
    states[day[((np.bincount(run, seconds) >= DAY) & (np.bincount(run) >= 6))[run]]] = FLAT
    level = series.value / np.maximum(series.seconds, 1)
    busy = np.quantile(
        np.maximum.reduceat(level, np.flatnonzero(np.diff(day, prepend=-1))), 0.95, method="lower"
    )
    if busy > 0:
        states[day[level > SPIKE_OVER_BUSY_DAY * busy]] = SPIKE
    return first, states


@cached(slow=True)
def coverage(dataset: Dataset) -> Coverage:
    if dataset.kind == "occupancy":
        return _of_sensors(dataset)
    found = {name: day_states(series, _offset(series, zone)) for name, series, zone in _series(dataset)}
    if not found:
        raise InputError("This dataset has no readings yet.", "Import some under its name.")
    origin = min(first for first, _ in found.values())
    days = max(first + len(states) for first, states in found.values()) - origin
    width = -(-days // MOST_COLUMNS)
    grid = np.zeros((len(found), -(-days // width) * width), np.uint8)
    for row, (first, states) in zip(grid, found.values(), strict=True):
        row[first - origin : first - origin + len(states)] = states
    dates = np.datetime_as_string((origin + np.arange(grid.shape[1])).astype("datetime64[D]")).tolist()
    return Coverage(
        dates[::width],
        width,
        grid.reshape(len(grid), -1, width).max(axis=2),
        _table(list(found), dates, grid),
    )


def _series(dataset: Dataset) -> Iterator[tuple[str, Series, str]]:
    if dataset.kind == "meters":
        zones = meters.all_meters(dataset)["timezone"]
        for done, (name, series) in enumerate(dataset.iter_series("readings")):
            progress("Checking each meter", done / len(zones))
            yield name, series, zones[name]
    elif dataset.kind == "regions":
        tables = regions.ranked_tables(dataset)
        for name in regions.region_names(dataset):
            yield name, reduce(Series.updated, (dataset.series(table, name) for table in tables)), "UTC"
    else:
        zone = dataset.document(pollutants.SITE)["timezone"]
        for table in dataset.tables(pollutants.READINGS):
            measure = pollutants.POLLUTANTS[table.removeprefix(pollutants.READINGS)].name
            yield from ((f"{name}, {measure}", series, zone) for name, series in dataset.iter_series(table))


def _offset(series: Series, zone: str) -> int:
    return int(pd.Timestamp(series.start[0], unit="s", tz=zone).utcoffset().total_seconds())


def _of_sensors(dataset: Dataset) -> Coverage:
    """A floor's days may have no dates, and its sensors are meant to be quiet, so only silence counts."""
    floor, names = storage.load_floor(dataset), storage.day_names(dataset)
    heard = np.array(
        [np.isfinite(storage.load_day(dataset, floor, name).readings).mean(axis=0) for name in names]
    ).T
    grid = np.select([heard >= WHOLE_DAY, heard > 0], [COMPLETE, PARTIAL], GAP).astype(np.uint8)
    return Coverage(names, 1, grid, _table([sensor.id for sensor in floor.sensors], names, grid))


def _table(names: list[str], days: list[str], grid: NDArray[np.uint8]) -> pd.DataFrame:
    inside, labels = grid != OUTSIDE, np.array(days)
    counts = {STATES[state]: (grid == state).sum(axis=1) for state in range(COMPLETE, len(STATES))}
    first, last = labels[inside.argmax(axis=1)], labels[::-1][inside[:, ::-1].argmax(axis=1)]
    return pd.DataFrame({"name": names, "first": first, "last": last, **counts})
