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
from core.meters import faults
from core.meters.fuels import DRAWN, ELECTRICITY
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset, Series
from core.times import DAY, local_seconds

STATES = ("Outside its period", "Complete", "Partly missing", "Flat run", "Gap", "Spike")
OUTSIDE, COMPLETE, PARTIAL, FLAT, GAP, SPIKE = range(len(STATES))
"""In rising order: a cell of several days shows the highest."""
MOST_COLUMNS = 370
WHOLE_DAY = 0.9


@dataclass(frozen=True)
class Coverage:
    columns: list[str]
    """Each column's first date, or an undated day's name."""
    days_per_column: int
    states: NDArray[np.uint8]
    """Series × columns."""
    table: pd.DataFrame
    """A row for each series: name, first, last, and how many days are in each state."""


def day_states(series: Series, zone: str = "UTC", *, may_rest: bool = False) -> tuple[int, NDArray[np.uint8]]:
    """The first day since 1970 and each day's state, on the zone's clock.

    Flat runs and spikes are those of `core.meters.faults`; a series that `may_rest` is never flat at zero.
    """
    start = np.maximum.accumulate(local_seconds(series.start, zone))
    steps = np.diff(start, append=start[-1])
    typical = max(int(np.median(steps)), 1)
    seconds = np.where(series.seconds > 0, series.seconds, np.clip(steps, 1, 2 * typical))
    first = int(start[0] // DAY)
    day = start // DAY - start[0] // DAY
    last = max(local_seconds(series.start[-1:] + seconds[-1] - 1, zone)[0], start[-1]) // DAY
    edges = np.arange(first, last + 2) * DAY
    at = (np.searchsorted(start, edges, side="right") - 1).clip(0)
    covered = np.diff((seconds.cumsum() - seconds)[at] + np.clip(edges - start[at], 0, seconds[at])) / DAY
    states = np.select([covered >= WHOLE_DAY, covered > 0], [COMPLETE, PARTIAL], GAP).astype(np.uint8)
    states[[0, -1]] = COMPLETE  # A series may begin and end at any hour.

    states[day[faults.stuck(series.value, seconds, may_rest=may_rest)]] = FLAT
    states[day[faults.spikes(series.value / np.maximum(series.seconds, 1), day)]] = SPIKE
    return first, states


@cached(slow=True)
def coverage(dataset: Dataset) -> Coverage:
    if dataset.kind == "occupancy":
        return _of_sensors(dataset)
    found = {
        name: day_states(series, zone, may_rest=may_rest)
        for name, series, zone, may_rest in _series(dataset)
        if len(series)
    }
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


def _series(dataset: Dataset) -> Iterator[tuple[str, Series, str, bool]]:
    """Each series with its name, its zone, and whether it may rest at zero. Bills fill in for readings."""
    if dataset.kind == "meters":
        table = meters.all_meters(dataset)
        may_rest = (table["fuel"] != ELECTRICITY) | (table["direction"] != DRAWN)
        for done, record in enumerate(meters.iter_records(dataset, table.index)):
            progress("Checking each meter", done / len(table))
            yield record.meter, _as_read(record), record.timezone, bool(may_rest[record.meter])
    elif dataset.kind == "regions":
        tables = regions.ranked_tables(dataset)
        for name in regions.region_names(dataset):
            series = reduce(Series.updated, (dataset.series(table, name) for table in tables))
            yield name, series, "UTC", False
    else:
        zone = dataset.document(pollutants.SITE)["timezone"]
        for table in dataset.tables(pollutants.READINGS):
            measure = pollutants.POLLUTANTS[table.removeprefix(pollutants.READINGS)].name
            for name, series in dataset.iter_series(table):
                yield f"{name}, {measure}", series, zone, True


def _as_read(record: meters.Record) -> Series:
    """A meter's use with each bill or estimate in one piece: spread over its days, it would look flat."""
    filled = record.filled
    if len(filled.series) == len(record.readings):
        return record.readings
    series = filled.series
    follows = series.start[1:] == (series.start + series.seconds)[:-1]
    firsts = np.flatnonzero(np.append(True, ~follows | (np.diff(filled.period) != 0)))
    return Series(
        series.start[firsts], *(np.add.reduceat(own, firsts) for own in (series.seconds, series.value))
    )


def _of_sensors(dataset: Dataset) -> Coverage:
    """A floor's days may have no dates, and its sensors are meant to be quiet, so only silence counts."""
    floor = storage.load_floor(dataset)
    names = storage.day_names(dataset)
    heard = np.array(
        [np.isfinite(storage.load_day(dataset, floor, name).readings).mean(axis=0) for name in names]
    ).T
    grid = np.select([heard >= WHOLE_DAY, heard > 0], [COMPLETE, PARTIAL], GAP).astype(np.uint8)
    return Coverage(names, 1, grid, _table([sensor.id for sensor in floor.sensors], names, grid))


def _table(names: list[str], days: list[str], grid: NDArray[np.uint8]) -> pd.DataFrame:
    inside = grid != OUTSIDE
    labels = np.array(days)
    counts = {STATES[state]: (grid == state).sum(axis=1) for state in range(COMPLETE, len(STATES))}
    first = labels[inside.argmax(axis=1)]
    last = labels[::-1][inside[:, ::-1].argmax(axis=1)]
    return pd.DataFrame({"name": names, "first": first, "last": last, **counts})
