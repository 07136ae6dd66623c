"""Each building's local days of 24 hourly values, from readings of any interval."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.errors import InputError
from core.meters.clock import Grid, grid
from core.meters.table import buildings, meters
from core.store import Dataset, Series
from core.times import DAY, HOUR

READS = ("readings", "meters", "buildings", "corrections")
# Loggers stamp a few seconds early or late, so neither an hour's length nor its cover is exact.
LONGEST_HOUR = 1.1 * HOUR
LONGEST_DAY = 24 * HOUR + LONGEST_HOUR
FULL_COVER = 0.99


@dataclass(frozen=True)
class Days:
    """One building's consecutive local days, from its first reading to its last. Energy is in kWh.

    When the clock changes, the skipped hour is NaN in `hourly` and the repeated hour is the mean
    of its two passes, while `total` holds the true energy of the 23 or 25 hours.
    """

    building: str
    timezone: str
    dates: NDArray[np.datetime64]
    hourly: Floats  # day x 24; NaN unless readings of an hour or less cover the hour
    total: Floats  # NaN unless readings of a day or less cover the whole day
    complete: Mask  # a day of 24 hours, all of them in `hourly`
    metered: Floats  # energy of the covered hours, longer readings prorated
    coverage: Floats  # the share of the day that `metered` covers, 0 to 1


def iter_days(
    dataset: Dataset, ids: Iterable[str] | None = None, *, corrected: bool = True
) -> Iterator[Days]:
    """Stream the buildings that have readings, in order of id, holding one at a time.

    `corrected=False` ignores the user's clock shifts and excluded spans.
    """
    owners, zones = meters(dataset)["building"], buildings(dataset)["timezone"]
    if ids is not None:
        owners = owners[owners.isin(list(ids))]
    corrections = (dataset.document("corrections") or {}) if corrected else {}
    owner_of = owners.sort_values(kind="stable").to_dict()
    stream = dataset.iter_series("readings", owner_of)
    for building, named in groupby(stream, key=lambda item: owner_of[item[0]]):
        fix = corrections.get(building, {})
        readings = [series for _, series in named]
        yield to_days(building, readings, zones[building], fix.get("shift_hours", 0), fix.get("excluded", ()))


def building_days(dataset: Dataset, building: str, *, corrected: bool = True) -> Days:
    """The days of one building."""
    for days in iter_days(dataset, [building], corrected=corrected):
        return days
    raise InputError(
        f"There are no readings for a building called {building!r}.",
        "Pick a building from the table of buildings.",
    )


def to_days(
    building: str,
    readings: Sequence[Series],
    timezone: str,
    shift_hours: int = 0,
    excluded: Sequence[Sequence[str]] = (),
) -> Days:
    """Sum a building's meters into local days.

    `shift_hours` is added to every stamp; `excluded` holds the first and last ISO dates of spans
    to treat as unmetered.
    """
    shift = shift_hours * HOUR
    start = min(int(series.start[0]) for series in readings) + shift
    end = max(int((series.start + series.seconds).max()) for series in readings) + shift
    clock = grid(timezone, start, max(end, start + 1))
    energy, resolution = _sum_meters(readings, clock, shift)
    dates = clock.dates
    for first, last in excluded:
        dropped = (dates >= np.datetime64(first)) & (dates <= np.datetime64(last))
        resolution[dropped[clock.cells // 24]] = np.inf

    covered = np.isfinite(resolution)
    slots = clock.per_hour(None)
    kwh = clock.per_hour(np.where(covered, energy, 0.0))
    known = (clock.per_hour(resolution <= LONGEST_HOUR) == slots) & (slots > 0)
    hourly = np.full(kwh.shape, np.nan)
    np.divide(kwh, slots * (clock.step / HOUR), out=hourly, where=known)

    day_of_slot = clock.cells // 24
    day_slots = np.maximum(np.bincount(day_of_slot), 1)
    metered = kwh @ np.ones(24)
    whole = np.bincount(day_of_slot, resolution <= LONGEST_DAY) == day_slots
    return Days(
        building=building,
        timezone=timezone,
        dates=dates,
        hourly=hourly,
        total=np.where(whole, metered, np.nan),
        complete=known.all(axis=1) & (day_slots * clock.step == DAY),
        metered=metered,
        coverage=np.bincount(day_of_slot, covered) / day_slots,
    )


def _sum_meters(readings: Sequence[Series], clock: Grid, shift: int) -> tuple[Floats, Floats]:
    """Per slot, the building's kWh and its longest reading in seconds (infinite if not covered).

    A slot needs every meter, or a missing one would pass for a drop in load. A meter that
    replaces another is not asked for outside its own time in service.
    """
    if len(readings) == 1:
        return _spread(readings[0], clock, shift)
    energy, longest, reporting, in_service = np.zeros((4, len(clock.cells)))
    for series in readings:
        kwh, resolution = _spread(series, clock, shift)
        covered = np.isfinite(resolution)
        energy += np.where(covered, kwh, 0.0)
        longest = np.maximum(longest, np.where(covered, resolution, 0.0))
        reporting += covered
        in_service += np.maximum.accumulate(covered) & np.maximum.accumulate(covered[::-1])[::-1]
    # An old and a new meter may overlap briefly; meters that run together longer are all needed.
    handover = min(2 * DAY // clock.step, len(in_service) // 4)
    needed = max(np.sort(in_service)[-1 - handover], 1)
    return energy, np.where(reporting >= np.maximum(in_service, needed), longest, np.inf)


def _spread(series: Series, clock: Grid, shift: int) -> tuple[Floats, Floats]:
    """One meter's kWh and longest reading per slot; a reading is prorated over those it spans."""
    step, size = clock.step, len(clock.cells)
    start, length, kwh = series.start + (shift - clock.origin), series.seconds, series.value
    usable = np.isfinite(kwh) & (length > 0)
    if not usable.all():
        start, length, kwh = start[usable], length[usable], kwh[usable]
    slot, seconds = start // step, length
    pieces = (start + length - 1) // step - slot + 1
    if (pieces > 1).any():
        reading = np.repeat(np.arange(len(slot)), pieces)
        slot = np.arange(len(reading)) + (slot - np.cumsum(pieces) + pieces)[reading]
        start, length = start[reading], length[reading]
        seconds = np.minimum(start + length, (slot + 1) * step) - np.maximum(start, slot * step)
        kwh = kwh[reading] * (seconds / length)
    longest = np.zeros(size, np.int64)
    np.maximum.at(longest, slot, length)
    covered = np.bincount(slot, seconds, size) >= FULL_COVER * step
    return np.bincount(slot, kwh, size).astype(np.float64), np.where(covered, longest, np.inf)
