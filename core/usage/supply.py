"""Each meter's use over its whole time in service: what was metered, and estimates for the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats, Ints, Mask, is_among
from core.meters import Record, faults
from core.meters.weather import daily_celsius, stations
from core.runtime.progress import progress
from core.store import Dataset, Series
from core.store.series import spread_evenly
from core.tariffs.load import Load, Timeline, timeline
from core.times import DAY, HOUR, local_seconds
from core.usage import gaps, weather
from core.usage.extent import extent, known_by
from core.usage.unread_peaks import short_readings, unread_peaks, with_predecessors

STEPS = (3600, 1800, 900, 600, 300)
JITTER = 0.01  # the share of a step that may be missing and be no gap
WHOLE_DAY = 0.9


@dataclass(frozen=True)
class Supply:
    """`metered` and `estimated` are kWh, or m³, in each step of the timeline."""

    meter: Any  # its row of `meters.all_meters`
    record: Record  # without false zeros
    timeline: Timeline
    metered: Floats
    estimated: Floats
    in_service: Floats  # the share of each date
    weather: weather.Response
    known_kw: dict[np.datetime64, float] = field(default_factory=dict)  # as in `Load`

    @property
    def load(self) -> Load:
        return Load(self.timeline, self.metered + self.estimated, self.known_kw)

    @property
    def interval_readings(self) -> Series:
        return short_readings(self.record.readings)


def iter_supplies(
    dataset: Dataset, ids: Iterable[str], until: date | None = None, *, continued: bool = False
) -> Iterator[Supply]:
    """Stream those of these meters that hold anything, reporting progress.

    With `continued`, each begins with the meters that it replaced.
    """
    table = meters.all_meters(dataset).loc[list(ids)]
    places = stations(dataset)
    countries = meters.all_buildings(dataset)["country"].to_dict()
    span = extent(dataset, until)
    known = np.arange(*span.whole.edges, dtype="datetime64[D]")
    every = meters.all_meters(dataset)
    generating = set(every["building"][every["direction"] != meters.DRAWN])
    still_counted = every["counts"] & ~is_among(every.index, list(span.predecessors.values()))
    supplies = Counter(every["building"][still_counted & (every["fuel"] == meters.ELECTRICITY)])
    example_of = {place: building for building, place in places.items()}

    @cache
    def climate(place: tuple[str, str], first: np.datetime64, last: np.datetime64) -> weather.Climate:
        celsius = daily_celsius(dataset, example_of[place], known)
        dates = np.arange(first, last + 1, dtype="datetime64[D]")
        return weather.climate_on(dates, known, np.full(len(known), np.nan) if celsius is None else celsius)

    records = iter_records_with_progress(dataset, list(table.index), "Adding up the meters")
    for meter, stored in zip(table.itertuples(), records, strict=True):
        record = known_by(stored, until)
        if not len(record.filled.series):
            continue
        service = np.array(span.in_service[record.meter])
        whole = with_predecessors(dataset, record, span.predecessors)
        if continued and whole is not record:
            service[0] = span.in_service[whole.meter][0]
            record = known_by(replace(whole, meter=record.meter), until)
        months = (
            (local_seconds(service - np.array([0, 1]), record.timezone))
            .astype("datetime64[s]")
            .astype("datetime64[M]")
        )
        calendar = timeline(record.timezone, countries[meter.building], *months, usual_step(record.readings))
        if meter.fuel == meters.ELECTRICITY and meter.direction == meters.DRAWN:
            is_only_supply = meter.counts and supplies[meter.building] == 1
            false = gaps.false_zeros(record.readings, meter.building in generating, is_only_supply)
            record = replace(record, readings=record.readings[~false])
        supply = _supply(meter, record, calendar, service, climate(places[meter.building], *months))
        yield replace(supply, known_kw=unread_peaks(whole, service[0]))


def iter_records_with_progress(dataset: Dataset, ids: Sequence[str], step: str) -> Iterator[Record]:
    for done, record in enumerate(meters.iter_records(dataset, ids)):
        if done % 20 == 0:
            progress(step, done / len(ids))
        yield record


def usual_step(readings: Series) -> int:
    """The meter's usual interval or, if that has changed, the shorter."""
    usual = np.quantile(readings.seconds, 0.05) if len(readings) else HOUR
    return next((step for step in STEPS if step <= 1.1 * usual), STEPS[-1])


def _supply(
    meter: Any, record: Record, calendar: Timeline, service: Ints, climate: weather.Climate
) -> Supply:
    filled = record.filled
    held = filled.series
    edges = calendar.edges
    guessed = filled.source == meters.ESTIMATE
    if record.bills.estimated.any():
        guessed |= (filled.source == meters.BILL) & np.isin(
            filled.period, record.bills.start[record.bills.estimated]
        )
    amounts = np.array([held.value * ~guessed, held.value * guessed, held.seconds / calendar.step])
    metered, stated, covered = spread_evenly(held, amounts, edges)
    in_service = np.diff(edges.clip(*service)) / calendar.step
    steps = calendar.per_day(np.ones(len(calendar)))
    cover = calendar.per_day(covered) / steps.clip(1)
    daily = calendar.per_day(metered + stated) / np.where(cover >= WHOLE_DAY, cover, np.nan)
    rest = calendar.day_types != meters.WEEKDAY
    response = weather.response(daily, rest, climate, _felt(record, calendar, climate.own))
    missing = np.where(in_service - covered > JITTER, in_service - covered, 0)
    if missing.any():
        stated = stated + missing * gaps.likely_use(
            calendar, metered + stated, covered, response.expected, rest
        )
    return Supply(
        meter, record, calendar, metered, stated, calendar.per_day(in_service) / steps.clip(1), response
    )


def _felt(record: Record, calendar: Timeline, celsius: Floats) -> Floats:
    """Each day's temperature or, for a day in a longer reading that is spread evenly, that reading's mean."""
    filled = record.filled
    by_degree_days = (filled.source == meters.BILL) & (record.daily_celsius is not None)
    long: Mask = (filled.read_over > 2 * DAY) & ~by_degree_days
    if not long.any():
        return celsius
    noons = calendar.midnights[:-1] + DAY // 2
    piece = (np.searchsorted(filled.series.start, noons, side="right") - 1).clip(0)
    means = pd.Series(celsius).groupby(filled.period[piece]).transform("mean").to_numpy()
    return np.where(long[piece], means, celsius)


def spikes(readings: Series) -> Mask:
    """Each year is judged by itself, as on the building's own page."""
    years = readings.start.astype("datetime64[s]").astype("datetime64[Y]")
    breaks = np.flatnonzero(np.diff(years)) + 1
    loads = np.split(readings.value / readings.seconds, breaks)
    return np.concatenate(list(map(faults.spikes, loads, np.split(readings.start // DAY, breaks))))
