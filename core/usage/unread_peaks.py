"""Peaks that a meter's own readings do not show: those on its bills, and those of the meters it replaced."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import TypeVar

import numpy as np

from core import meters
from core.meters import Bills, Record
from core.meters.days import LONGEST_HOUR
from core.store import Dataset, Series
from core.times import DAY, HOUR, local_seconds

HALF_A_MONTH = 15 * DAY
MOST_REPLACED = 4  # each has to be read again for every later one

Held = TypeVar("Held", Series, Bills)


def with_predecessors(dataset: Dataset, record: Record, predecessors: Mapping[str, str]) -> Record:
    """A meter's figures after those of the meters that it replaced, under the id of the earliest."""
    for _ in range(MOST_REPLACED):
        if earlier := predecessors.get(record.meter):
            record = _followed_by(next(meters.iter_records(dataset, [earlier])), record)
    return record


def unread_peaks(whole: Record, since: int) -> dict[np.datetime64, float]:
    """By month, in kW: the demand on bills, and the highest readings before the Unix second `since`."""
    earlier = whole.readings[: int(whole.readings.start.searchsorted(since))]
    return _billed_kw(whole) | (_monthly_kw(earlier, whole.timezone) if len(earlier) else {})


def short_readings(readings: Series) -> Series:
    """Those of an hour or less, which alone can show a peak."""
    return readings[(readings.seconds <= LONGEST_HOUR) & np.isfinite(readings.value)]


def _followed_by(old: Record, new: Record) -> Record:
    handover = new.filled.series.start[0]

    def joined(earlier: Held, later: Held) -> Held:
        earlier = earlier[earlier.start + earlier.seconds <= handover]
        return type(later)(*map(np.concatenate, zip(astuple(earlier), astuple(later), strict=True)))

    return replace(
        old,
        readings=joined(old.readings, new.readings),
        estimates=joined(old.estimates, new.estimates),
        bills=joined(old.bills, new.bills),
        service=(old.service[0], new.service[1]),
    )


def _monthly_kw(readings: Series, timezone: str) -> dict[np.datetime64, float]:
    """The highest reading of each month that has any of an hour or less."""
    readings = short_readings(readings)
    months = local_seconds(readings.start, timezone).astype("datetime64[s]").astype("datetime64[M]")
    months, first = np.unique(months, return_index=True)
    return dict(
        zip(months, np.maximum.reduceat(readings.value * HOUR / readings.seconds, first), strict=True)
    )


def _billed_kw(record: Record) -> dict[np.datetime64, float]:
    """The demand that bills state, for each month without readings whose middle they hold."""
    bills = record.bills[record.bills.demand_kw > 0]
    if not len(bills):
        return {}
    read = _monthly_kw(record.readings, record.timezone)
    firsts, ends = (
        (moments + HALF_A_MONTH).astype("datetime64[s]").astype("datetime64[M]")
        for moments in (bills.start, bills.end)
    )
    return {
        month: kw
        for first, end, kw in zip(firsts, ends, bills.demand_kw, strict=True)
        for month in np.arange(first, end)
        if month not in read
    }
