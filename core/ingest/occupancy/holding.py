"""From a log's events to a floor's steps: each state holds until the next."""

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.floor import NUMERIC_TYPES, Floor
from core.ingest.dates import NO_OFFSET
from core.ingest.occupancy.logs import Log, is_polled
from core.ingest.vocabulary import plain
from core.times import DAY

MISSED_POLLS = 4
LEVEL_SECONDS = 3 * 3600
"""A sensor is silent once it has missed so many of its regular reports, or a level has stood this long."""


def sensor_of(floor: Floor, log: Log) -> int | None:
    """The position of the floor's sensor whose log this is."""
    for form in (str, plain):
        names = set(map(form, log.names))
        for i, sensor in enumerate(floor.sensors):
            if sensor.type != "robot" and {form(sensor.id), form(sensor.column or sensor.id)} & names:
                return i
    return None


def local_times(log: Log, zone: str | None) -> Ints:
    """Seconds since 1970 on the floor's clock. Times that state no offset are on it already."""
    if not zone or (log.offsets == NO_OFFSET).all():
        return log.wall
    moments = pd.to_datetime(log.wall - log.offsets, unit="s", utc=True).tz_convert(zone).tz_localize(None)
    return np.where(log.offsets == NO_OFFSET, log.wall, moments.as_unit("s").to_numpy().astype(np.int64))


def covered_dates(times: Ints) -> Ints:
    """Days since 1970: those with an event, and a silent weekend between two of them.

    A weekday without any is left out, as nothing shows that the log was running.
    """
    heard = np.unique(times // DAY)
    between = np.setdiff1d(np.intersect1d([*heard + 1, *heard + 2], [*heard - 1, *heard - 2]), heard)
    return np.union1d(heard, between[~np.is_busday(between.astype("datetime64[D]"))])


def covered_steps(dates: Ints, times: Ints, step: int) -> Ints:
    """The start of each step on those dates, from the first event's step to the last's."""
    starts = (dates[:, None] * DAY + np.arange(0, DAY, step)).ravel()
    return starts[(starts + step > times.min()) & (starts <= times.max())]


def on_steps(kind: str, times: Ints, values: Floats, starts: Ints, step: int) -> Floats:
    """A sensor's reading in each step: for motion, whether there was any; for a door counter, how many
    crossed; and otherwise the last value.
    """
    order = _in_order(times, values)
    times = times[order]
    values = values[order]
    within = np.searchsorted(starts, times, side="right") - 1
    if kind == "door_counter":
        return np.bincount(within, _crossings(values), len(starts)).astype(float)
    if kind != "motion":
        return _held(kind, times, values, starts + step - 1)
    fired = np.bincount(within, values > 0, len(starts)) > 0
    if not (values == 0).any():  # it reports each motion, and never its end
        return fired.astype(float)
    held = np.minimum(_held(kind, times, values, starts), 1)
    if values[0] > 0 and not is_polled(times):  # it changed to on, so it had been off
        held[starts < times[0]] = 0
    heard = np.bincount(within, np.isfinite(values), len(starts)) > 0
    return np.where(fired, 1, np.where(heard, np.nan_to_num(held), held))


def _in_order(times: Ints, values: Floats) -> Ints:
    """By time, and without the reports that overlapping files repeat."""
    reports = pd.DataFrame({"time": times, "value": values}).drop_duplicates(keep="last")
    return reports.sort_values("time", kind="stable").index.to_numpy()


def _held(kind: str, times: Ints, values: Floats, moments: Ints) -> Floats:
    latest = np.searchsorted(times, moments, side="right") - 1
    patience = LEVEL_SECONDS if kind in NUMERIC_TYPES else np.inf
    if is_polled(times):
        patience = MISSED_POLLS * float(np.median(np.diff(times)))
    return np.where((latest >= 0) & (moments - times[latest] <= patience), values[latest], np.nan)


def _crossings(values: Floats) -> Floats:
    """Each report's own number or, from a counter that only climbs between resets, its rise."""
    known = pd.Series(values).ffill().fillna(0).to_numpy()
    rises = np.diff(known, prepend=known[0])
    if known.max() > 10 and (rises < 0).sum() * 10 < (rises > 0).sum():
        return np.where(rises < 0, known, rises)
    return np.nan_to_num(values)
