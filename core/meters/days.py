"""Each building's local days of 24 hourly values, from readings of any interval."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask, is_among
from core.errors import InputError
from core.meters import table, weather
from core.meters.bills import HEATING_BASE
from core.meters.clock import Grid, grid
from core.meters.estate import Estate
from core.meters.filled import Filled
from core.meters.records import iter_records
from core.meters.storage import OTHER_UNITS, SERIES_TABLES
from core.meters.summing import metering, sum_meters
from core.runtime.cache import cached
from core.store import Dataset, Series
from core.times import DAY, HOUR

READS = (*table.READS, weather.TABLE, "corrections")
YEAR = 365
BEARING_ON_USE = ("fuel", "stated_unit", "unit", "kwh_per_m3", "in_service_from", "in_service_to")
# Loggers stamp a few seconds early or late, so neither an hour's length nor its cover is exact.
LONGEST_HOUR = 1.1 * HOUR
LONGEST_DAY = 24 * HOUR + LONGEST_HOUR


@dataclass(frozen=True)
class Days:
    """One building's consecutive local days, from its first reading to its last, in kWh (water: m³).

    When the clock changes, the skipped hour is NaN in `hourly` and the repeated hour is the mean
    of its two passes, while `total` holds the true energy of the 23 or 25 hours.
    """

    building: str
    timezone: str
    dates: NDArray[np.datetime64]
    hourly: Floats  # day x 24; NaN unless readings of an hour or less cover the hour
    total: Floats  # NaN unless readings of a day or less cover the whole day
    complete: Mask  # a day of 24 hours, all of them in `hourly`
    metered: Floats  # energy of the covered hours, with longer readings and bills spread over theirs
    coverage: Floats  # the share of the day that `metered` covers, 0 to 1
    periods: Ints  # rows of the first day and the day after the last, of each bill that `metered` rests on
    metering: Ints  # days with different numbers rest on different meters, and cannot be compared
    degree_days: Floats | None = None  # for a fuel that heats: of the 365 days before `dates`, then of those


def iter_days(
    dataset: Dataset, ids: Iterable[str] | None = None, *, corrected: bool = True
) -> Iterator[Days]:
    """Stream the buildings that draw the dataset's fuel, in order of id, holding one at a time.

    `corrected=False` ignores the user's clock shifts and excluded spans.
    """
    owners = table.counted_meters(dataset)["building"]
    if ids is not None:
        owners = owners[is_among(owners, list(ids))]
    corrections = (dataset.document("corrections") or {}) if corrected else {}
    owner_of = owners.sort_values(kind="stable").to_dict()
    for building, own in groupby(iter_records(dataset, owner_of), key=lambda record: owner_of[record.meter]):
        records = [record for record in own if len(record.filled.series)]
        fix = corrections.get(building, {})
        if records:
            filled = [record.filled for record in records]
            days = to_days(
                building, filled, records[0].timezone, fix.get("shift_hours", 0), fix.get("excluded", ())
            )
            weather_on = records[0].daily_celsius
            celsius = weather_on(np.arange(days.dates[0] - YEAR, days.dates[-1] + 1)) if weather_on else None
            yield days if celsius is None else replace(days, degree_days=(HEATING_BASE - celsius).clip(0))


@cached(reads=READS)
def building_keys(dataset: Dataset) -> dict[str, str]:
    """For each building, a key that changes whenever its days or its weather do, and seldom otherwise."""
    tables = (*SERIES_TABLES, *dataset.tables(OTHER_UNITS))
    series = [dataset.series_keys(name) for name in tables]
    temperatures = dataset.series_keys(weather.TABLE)
    corrections = dataset.document("corrections") or {}
    stations = weather.stations(dataset)
    rows = Estate.of(dataset).meters
    parts = table.sub_meters(dataset)
    digests = {}
    for supply, building in table.counted_meters(dataset)["building"].to_dict().items():
        if building not in digests:
            station, zone = stations[building]
            shared = zone, temperatures.get(station), station, corrections.get(building)
            digests[building] = hashlib.sha256(repr(shared).encode())
        for meter in (supply, *parts.get(supply, ())):
            stated = [rows.get(meter, {}).get(field) for field in BEARING_ON_USE]
            digests[building].update(repr((meter, stated, [keys.get(meter) for keys in series])).encode())
    return {building: digest.hexdigest()[:32] for building, digest in digests.items()}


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
    readings: Sequence[Series | Filled],
    timezone: str,
    shift_hours: int = 0,
    excluded: Sequence[Sequence[str]] = (),
) -> Days:
    """Sum a building's meters into local days.

    `shift_hours` is added to every stamp; `excluded` holds the first and last ISO dates of spans
    to treat as unmetered.
    """
    shift = shift_hours * HOUR
    meters = [each if isinstance(each, Filled) else Filled.of(each) for each in readings]
    start = min(int(each.series.start[0]) for each in meters) + shift
    end = max(int((each.series.start + each.series.seconds).max()) for each in meters) + shift
    clock = grid(timezone, start, max(end, start + 1))
    energy, resolution = sum_meters(meters, clock, shift)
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
        periods=_billing_periods(meters, clock, shift),
        metering=metering(meters, clock.midnights[:-1] + DAY // 2 - shift),
    )


def _billing_periods(meters: Sequence[Filled], clock: Grid, shift: int) -> Ints:
    """Those of the meter that has most in bills, or in readings as long as bills."""
    billed = [each.read_over > LONGEST_DAY for each in meters]
    largest = int(
        np.argmax([each.series.value[long].sum() for each, long in zip(meters, billed, strict=True)])
    )
    pieces = meters[largest].series[billed[largest]]
    if not len(pieces):
        return np.empty((0, 2), np.int64)
    period = meters[largest].period[billed[largest]]
    first = np.flatnonzero(np.diff(period, prepend=period[0] - 1))
    spans = np.column_stack([pieces.start[first], np.maximum.reduceat(pieces.start + pieces.seconds, first)])
    days = np.searchsorted(clock.midnights, spans + shift - DAY // 2)
    return days[days[:, 1] > days[:, 0]]
